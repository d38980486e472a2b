// One pass of a Stockham FFT: transforms of POINTS points, in registers and local memory.
//
// A row of `size` numbers is a matrix of POINTS rows, whose columns are the *lines* to transform.
// Earlier passes have done transforms of `done` points. With a single pass, a line is a whole row.
//
// A row with a huge number in it is *shrunk* as it is loaded and grown again as it is stored, so
// that no sum overflows on the way. The first of several passes can only shrink its own lines. It
// *marks* those and their row, by writing `stamp`, and the second pass shrinks the others.
//
// For a result of powers, a line of the last pass takes `summed` rows in turn, as the *terms* of a sum.
//
// Given: POINTS; LINES per work-group; LANES, the work items per line; HELD, the most points of an item;
// PITCH, and the type `word`; the flags FIRST and LAST for a pass of a transform, STARTS and ENDS for one
// that has the step's input or output, and EVENS_OUT for the second; FROM_ and TO_ with the name of a
// `Layout`, where FROM_REAL also holds for a folded row; CHIRP for Bluestein's algorithm, which is two
// transforms; PAIRED, where a point is two neighbours of a real row; SEQUEL; GREATEST; and STAGES.

#define WHOLE (FIRST && LAST)

// What a pass that has whole rows goes on to do: as `Sequel` in `fourier/mod.rs`.
enum { NO_SEQUEL, THEN_CHIRP, THEN_TRANSFORM, THEN_TRANSPOSE };

// No sum grows by more than its inverse.
#define SHRINK 0x1p-40f

// The tables start with (s, -s), where s scales an inverse. A cosine transform's factors follow.
#define INVERSE_SCALE tables[0]
#define COSINE_FACTOR(bin) tables[1 + (bin)]

// Where number `at` of a folded row lies.
INLINE uint unfolded(uint at, uint len) { return 2 * at < len ? 2 * at : 2 * (len - at) - 1; }

// Number `at` of a row of `len`.
INLINE real2 fetch(HOOK_PARAMETERS, global const real2 *in, global const real2 *tables, ulong row,
                   uint at, uint len) {
    if (!STARTS) return (in + row * len)[at];
    if (CHIRP && at >= len) return (real2)0;
    if (FROM_FOLDED) at = unfolded(at, len);
    Run cell = FROM_HALF ? cell_of(row, min(at, len - at), len / 2 + 1) : cell_of(row, at, len);
    real2 value = read_operand(HOOKS, cell);
    if (FROM_HALF) value.y = at == 0 || 2 * at == len ? 0 : 2 * at > len ? -value.y : value.y;
    if (FROM_COSINE) {
        real mirror = read_operand(HOOKS, cell_of(row, at ? len - at : 0, len)).x;
        real2 factor = conjugate(COSINE_FACTOR(at));
        value = at ? times(factor / 2, (real2)(value.x, -mirror)) : factor * value.x;
    }
    return value;
}

INLINE real add_power(real sum, real2 bin) { return sum + fma(bin.x, bin.x, bin.y * bin.y); }

// There are `rows` in all.
INLINE void store(HOOK_PARAMETERS, global real2 *out, ulong row, ulong rows, uint at, uint len,
                  uint dropped, real2 value, real2 scale, global const real2 *tables,
                  global const real2 *factors) {
    if ((CHIRP && ENDS && at >= len) || (TO_HALF && at > len / 2) || (TO_PARTS && at < dropped)) return;
    if (CHIRP && LAST && !TO_POWER) {
        value = ENDS ? times(conjugate(value), factors[at]) : conjugate(times(value, factors[at]));
    }
    if (TO_COSINE) value = times(value, COSINE_FACTOR(at));
    if (TO_FOLDED) at = unfolded(at, len);
    if (ENDS && !TO_POWER) value *= scale;
    if (TO_HALF && (at == 0 || 2 * at == len)) value.y = 0;
    Run cell = cell_of(row, at, TO_HALF ? len / 2 + 1 : len);
    if (SEQUEL == THEN_TRANSPOSE) {
        write_result(HOOKS, cell_of(at, row, rows), pass_on(HOOKS, cell, value));
    } else if (TO_PARTS) {
        uint kept = len - dropped;
        write_result(HOOKS, cell_of(row, at - dropped, 2L * kept), value.xx);
        write_result(HOOKS, cell_of(row, at - dropped + kept, 2L * kept), value.yy);
    } else if (ENDS) {
        write_result(HOOKS, cell, value);
    } else {
        (out + row * len)[at] = value;
    }
}

// exp(-2 pi i turn / size), from a table of coarse steps and one of fine steps less 1.
INLINE real2 root(global const real2 *coarse, global const real2 *fine, uint fine_bits, uint turn) {
    real2 step = coarse[turn >> fine_bits];
    return step + times(step, fine[turn & ((1u << fine_bits) - 1)]);
}

typedef struct {
    uint line, lane;
} role;

// Adjacent work items take whichever of lines and points are adjacent in memory.
INLINE role role_of(bool along_line) {
    uint item = (uint)get_local_id(0) % ITEMS; // the compiler may not know the size of the group
    return along_line ? (role){item / LANES, item % LANES} : (role){item % LINES, item / LINES};
}

// Sets the vote of each line for which `holds` is true in any work item.
INLINE void vote(local int *votes, role who, bool holds) {
    if (who.lane == 0) votes[who.line] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (holds) atomic_or(votes + who.line, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
}

// What STAGES is written in. The first stage reads memory as `reader`; the rest work as `writer`.
// The kernel's first `transform` has the number 0, and a sequel 1.
#define IN_ROW_AT(point) (from + (point) * columns)
#define FETCH_AT(at) fetch(HOOKS, in, tables, in_row + row, at, in_len)
#define FETCH(point) \
    (PAIRED ? (real2)(FETCH_AT(2 * (point)).x, FETCH_AT(2 * (point) + 1).x) : FETCH_AT(IN_ROW_AT(point)))
#define EVEN_OUT(point) (marks[1 + IN_ROW_AT(point) / spacing] == stamp ? 1 : SHRINK)
#define IS_REAL(transform) (FROM_REAL && !PAIRED && transform == 0)
#define MEASURE(transform, value)           \
    largest = fmax(largest, fabs(value.x)); \
    if (!IS_REAL(transform)) largest = fmax(largest, fabs(value.y))
// An inverse transform is a forward one between two conjugations.
#define IS_INVERSE(transform) (inverse >> transform & 1)
#define OUT_SCALE(transform) (IS_INVERSE(transform) ? INVERSE_SCALE : (real2)1) * (shrunk ? 1 / SHRINK : 1)
#define CHOOSE_SCALE(transform)                                                    \
    vote(votes[transform], reader, largest > GREATEST * SHRINK);                   \
    shrunk = votes[transform][reader.line];                                        \
    if (!WHOLE && shrunk && reader.lane == 0) marks[0] = marks[1 + from] = stamp;  \
    in_scale = (real2)(1, IS_INVERSE(transform) ? -1 : 1) * (shrunk ? SHRINK : 1); \
    if (SEQUEL == THEN_TRANSPOSE) shrunk = votes[transform][writer.line];          \
    out_scale = OUT_SCALE(transform)
#define SCALED(transform, value) \
    (IS_REAL(transform) ? (real2)(value.x * in_scale.x, 0) : value * in_scale)
#define CHIRPED(point, value) \
    (IN_ROW_AT(point) < (uint)in_len ? times(value, (tables + chirp)[IN_ROW_AT(point)]) : value)
#define ROOT(point) root(tables + coarse, tables + fine, fine_bits, (point) * turn)
#define TWIDDLE(index) twiddles[index]
#define SHARED(who, place, offset) shared[(int)(who.line * PITCH + place) + offset]
#define BETWEEN(point, value)                                                   \
    (SEQUEL == THEN_CHIRP ? conjugate(times(value, (tables + spectrum)[point])) \
                          : pass_on(HOOKS, cell_of(in_row + row, point, POINTS), value * out_scale))
#define LOAD_AFRESH AFRESH(twiddles), AFRESH(factors)
#define OUTPUT(point, value)                                                              \
    if (live) store(HOOKS, out, out_row + own_row, rows, to + (point) * spacing, out_len, \
                    dropped, value, out_scale, tables, factors)
// The last chirp of Bluestein's algorithm is left out, as it changes no modulus.
#define ADD_POWER(n, value) powers[n] = add_power(powers[n], value * out_scale)
#define POWER(n) (real2)(powers[n], 0)
#define ROW_EXISTS (first_row + term < rows)
#define IS_LAST_TERM (term == terms - 1)
// The sum with the mirror image is the transform of the even numbers, and the difference that of the odd.
#define MIRROR(point) SHARED(writer, ((point) ? POINTS - (point) : 0), 0)
#define UNTANGLED(point, own, mirror) \
    (own + conjugate(mirror)) / 2 + times(own - conjugate(mirror), (tables + untangling)[point])
#define LAST_BIN(first) \
    if (writer.lane == 0) { OUTPUT(POINTS, (real2)(first.x - first.y, 0)); }

// It takes `rows` rows, from `in_row` and to `out_row` on.
KERNEL pass(ulong first_group, HOOK_PARAMETERS, global const real2 *restrict in,
            global real2 *restrict out, global const real2 *restrict tables,
            global ulong *restrict all_marks, ulong in_row, ulong out_row, ulong rows, ulong size,
            ulong done, ulong in_len, ulong out_len, ulong dropped, ulong summed, ulong inverse,
            ulong stamp, ulong marks_per_row, ulong own_twiddles, ulong coarse, ulong fine,
            ulong fine_bits, ulong chirp, ulong spectrum, ulong untangling) {
    local word shared[PITCH ? LINES * PITCH : 1];
    local int votes[2][LINES];
    global const real2 *twiddles = tables + own_twiddles;
    global const real2 *factors = tables + (ENDS ? chirp : spectrum);
    role reader = role_of(WHOLE);
    role writer = PITCH ? role_of(FIRST && SEQUEL != THEN_TRANSPOSE) : reader;

    // Lines past the end repeat the last one, and store nothing.
    uint columns = WHOLE ? 1 : (uint)size / POINTS, spacing = FIRST ? 1 : done;
    uint groups = (columns + LINES - 1) / LINES;
    uint terms = TO_POWER ? summed : 1;
    ulong first_row = (WHOLE ? (ulong)GROUP * LINES + reader.line : GROUP / groups) * terms;
    ulong own_row = WHOLE ? (ulong)GROUP * LINES + writer.line : GROUP / groups;
    uint from = WHOLE ? 0 : min(GROUP % groups * LINES + reader.line, columns - 1);
    uint column = WHOLE ? 0 : GROUP % groups * LINES + writer.line;
    bool live = own_row * terms < rows && column < columns;

    uint place = column % spacing, to = (column - place) * POINTS + place;
    uint turn = place * (columns / spacing);
    // The compiler can then drop the half of a spectrum that is not stored.
    if (!CHIRP && WHOLE) in_len = out_len = PAIRED ? 2 * POINTS : POINTS;

    uint term = 0;
#if TO_POWER
    real powers[HELD] = {0};
    for (; term < terms; term++, AFRESH(twiddles))
#endif
    {
        ulong row = min(first_row + term, rows - 1);
        global ulong *marks = all_marks + (WHOLE ? 0 : row * marks_per_row);
        bool shrunk = !STARTS && (EVENS_OUT || ENDS) && marks[0] == stamp;
        real largest;
        real2 in_scale, out_scale = OUT_SCALE(0);
        STAGES
    }
}
