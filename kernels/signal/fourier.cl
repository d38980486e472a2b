// One pass of a Stockham FFT: transforms of POINTS points, in registers and local memory.
//
// A row of `size` numbers is a matrix of POINTS rows, whose columns are the *lines* to transform.
// Earlier passes have done transforms of `done` points. With a single pass, a line is a whole row.
//
// Given: POINTS; LINES per work-group; LANES, the work items per line; PITCH; the flags FIRST and
// LAST for the pass, FROM_REAL, FROM_HALF, TO_REAL and TO_HALF for the layouts, and CHIRP_IN,
// SPECTRUM_OUT and CHIRP_OUT for Bluestein's algorithm; and STAGES, the butterflies.

#define WHOLE (FIRST && LAST)

// Number `at` of a row of `len`. An inverse transform is a forward one between two conjugations.
INLINE real2 load(global const real *row, uint at, uint len, bool inverse,
                  global const real2 *chirp) {
    if (CHIRP_IN && at >= len) return (real2)0;
    real2 value;
    if (FROM_REAL) {
        value = (real2)(row[at], 0);
    } else if (FROM_HALF) {
        value = ((global const real2 *)row)[min(at, len - at)];
        value.y = at == 0 || 2 * at == len ? 0 : 2 * at > len ? -value.y : value.y;
    } else {
        value = ((global const real2 *)row)[at];
    }
    if (inverse) value = conjugate(value);
    return CHIRP_IN ? times(value, chirp[at]) : value;
}

INLINE void store(global real *row, uint at, uint len, real2 value, real2 scale,
                  global const real2 *factors) {
    if ((CHIRP_OUT && at >= len) || (TO_HALF && at > len / 2)) return;
    if (SPECTRUM_OUT) value = conjugate(times(value, factors[at]));
    if (CHIRP_OUT) value = times(conjugate(value), factors[at]);
    value *= scale;
    if (TO_HALF && (at == 0 || 2 * at == len)) value.y = 0;
    if (TO_REAL) {
        row[at] = value.x;
    } else {
        ((global real2 *)row)[at] = value;
    }
}

// exp(-2 pi i turn / size), from a table of coarse steps and one of fine steps less 1.
INLINE real2 root(global const real2 *coarse, global const real2 *fine, uint fine_bits, uint turn) {
    real2 step = coarse[turn >> fine_bits];
    return step + times(step, fine[turn & ((1u << fine_bits) - 1)]);
}

// A gap after every 16 keeps strided writes on different banks.
#define PADDED(point) ((point) + (point) / 16)

// What STAGES is written in. The first stage reads memory as `reader`; the rest work as `writer`.
#define INPUT(point) load(in, source + (point) * columns, in_len, inverse_in, tables + before)
#define ROOT(point) root(tables + coarse, tables + fine, fine_bits, (point) * turn)
#define TWIDDLE(index) twiddles[index]
#define SHARED(who, point) shared[who.line * PITCH + PADDED(point)]
#define OUTPUT(point, value) \
    if (live) store(out, target + (point) * spacing, out_len, value, scale, tables + after)

typedef struct {
    uint line, lane;
} role;

// Adjacent work items take whichever of lines and points are adjacent in memory.
INLINE role role_of(bool along_line) {
    uint item = get_local_id(0);
    return along_line ? (role){item / LANES, item % LANES} : (role){item % LINES, item / LINES};
}

KERNEL pass(global const real *restrict in, global real *restrict out,
            global const real2 *restrict tables, ulong in_offset, ulong out_offset, ulong rows,
            ulong size, ulong done, ulong in_len, ulong out_len, ulong inverse_in,
            ulong inverse_out, ulong own_twiddles, ulong coarse, ulong fine, ulong fine_bits,
            ulong before, ulong after) {
    local real2 shared[PITCH ? LINES * PITCH : 1];
    global const real2 *twiddles = tables + own_twiddles;
    role reader = role_of(WHOLE), writer = role_of(FIRST);

    // Lines past the end repeat the last one, and store nothing.
    uint columns = WHOLE ? 1 : (uint)size / POINTS, spacing = FIRST ? 1 : done;
    uint group = get_group_id(0), groups = (columns + LINES - 1) / LINES;
    ulong row = WHOLE ? (ulong)group * LINES + reader.line : group / groups;
    uint source = WHOLE ? 0 : min(group % groups * LINES + reader.line, columns - 1);
    uint column = WHOLE ? 0 : group % groups * LINES + writer.line;
    bool live = row < rows && column < columns;
    row = min(row, rows - 1);

    uint place = column % spacing, target = (column - place) * POINTS + place;
    uint turn = place * (columns / spacing);
    in += in_offset + row * (FROM_REAL ? in_len : 2 * (FROM_HALF ? in_len / 2 + 1 : in_len));
    out += out_offset + row * (TO_REAL ? out_len : 2 * (TO_HALF ? out_len / 2 + 1 : out_len));
    // The first entry of the tables is (1 / n, -1 / n).
    real2 scale = inverse_out ? tables[0] : (real2)1;

    STAGES
}
