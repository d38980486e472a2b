// A block of the full convolution of an image, summed directly.
//
// A work-group takes a tile of outputs, and a work item RUN of them, one below another. For each patch
// of the taps, the tile's samples and their border are loaded into local memory.
//
// Given: the type `number`, RUN, TILE_COLS, which divides ITEMS, PATCH, and the flag ONE_PATCH.

#define TILE_ROWS (ITEMS / TILE_COLS * RUN)
#define WINDOW_ROWS (TILE_ROWS + PATCH - 1)
#define WINDOW_COLS (TILE_COLS + PATCH - 1)
#define WINDOW_LEN (WINDOW_ROWS * WINDOW_COLS)

// An item loads every so many rows of its own column, and then a share of the columns beyond the tile's.
#define DOWN (ITEMS / TILE_COLS)
#define IN_COLUMN ((WINDOW_ROWS + DOWN - 1) / DOWN)
#define SHARE (IN_COLUMN + (WINDOW_ROWS * (PATCH - 1) + ITEMS - 1) / ITEMS)

// For a single patch, the compiler is spared the loops. With `?:` the 1 would be a long, and Mesa 22.3
// skips a loop whose int counts up to a long constant.
#if ONE_PATCH
#define EXTENT(count) 1
#else
#define EXTENT(count) count
#endif

INLINE int2 place_in_window(uint n, uint item) {
    if (n < IN_COLUMN) return (int2)(n * DOWN + item / TILE_COLS, item % TILE_COLS);
    uint at = (n - IN_COLUMN) * ITEMS + item;
    return (int2)(at / (PATCH - 1), TILE_COLS + at % (PATCH - 1));
}

// Of `count` numbers from `first` on, where those start and end that are from 0 up to `len`.
INLINE int2 inside(long first, long len, long count) {
    return (int2)((int)clamp(-first, 0L, count), (int)clamp(len - first, 0L, count));
}

INLINE bool is_within(int n, int2 ends) { return (n >= ends.x) & (n < ends.y); }

// The output at `row` and `col` of the full convolution, one product after the other. It never touches
// the zeros round the image, which an infinite tap makes NaN.
INLINE number sum_in_turn(HOOK_PARAMETERS, global const real *taps, long rows, long cols, int tap_rows,
                          int tap_cols, long row, long col) {
    int2 down = inside(rows - 1 - row, rows, tap_rows), right = inside(cols - 1 - col, cols, tap_cols);
    number plain = 0, shrunk = 0;
    // One loop, since llvmpipe ends an item's loops after 65535 passes in all.
    for (int r = down.x, c = right.x; r < down.y && !(is_lost(plain) && is_lost(shrunk));) {
        number weight = taps[r * tap_cols + c], sample = READ((row - r) * cols + col, -c);
        plain = fma(weight, sample, plain);
        shrunk = fma(weight * SHRINK, sample, shrunk);
        if (++c == right.y) r++, c = right.x;
    }
    return best((sum){plain, shrunk});
}

KERNEL convolve_image(ulong first_group, HOOK_PARAMETERS, global const real *restrict taps,
                      ulong taps_offset, ulong rows, ulong cols, long tap_rows, long tap_cols,
                      long first_row, long first_col, long out_rows, long out_cols) {
    local number window[WINDOW_LEN];
    local real weights[PATCH * PATCH];
    uint item = get_local_id(0), own_row = item / TILE_COLS * RUN, own_col = item % TILE_COLS;
    uint across = (out_cols + TILE_COLS - 1) / TILE_COLS;
    long top = (long)(GROUP / across) * TILE_ROWS, left = (long)(GROUP % across) * TILE_COLS;
    // The last tap meets the sample that lies farthest up and to the left.
    global const real *last = taps + taps_offset + tap_rows * tap_cols - 1;
    long sample_top = first_row + top - (tap_rows - 1);
    long sample_left = first_col + left - (tap_cols - 1);

    number sums[RUN];
    UNROLLED for (uint i = 0; i < RUN; i++) sums[i] = 0;
    for (int down = 0; down < EXTENT(tap_rows); down += PATCH) {
        for (int right = 0; right < EXTENT(tap_cols); right += PATCH) {
            uint height = min((int)tap_rows - down, PATCH), width = min((int)tap_cols - right, PATCH);
            long row = sample_top + down, col = sample_left + right;
            int2 across = inside(col, cols, TILE_COLS + width - 1);
            int2 along = inside(row, rows, TILE_ROWS + height - 1);
            // All loads start before any is needed.
            number samples[SHARE];
            UNROLLED for (uint n = 0; n < SHARE; n++) {
                int2 at = place_in_window(n, item), first = place_in_window(n < IN_COLUMN ? 0 : n, item);
                bool exists = is_within(at.x, along) & is_within(at.y, across);
                long start = (row + first.x) * cols + col + first.y;
                samples[n] = exists ? READ(start, (n < IN_COLUMN ? n * DOWN : 0) * cols) : (number)0;
            }
            UNROLLED for (uint n = 0; n < SHARE; n++) {
                int2 at = place_in_window(n, item);
                if (at.x < WINDOW_ROWS) window[at.x * WINDOW_COLS + at.y] = samples[n];
            }
            for (uint at = item; at < PATCH * PATCH; at += ITEMS) {
                int r = at / PATCH, c = at % PATCH, back = (down + r) * (int)tap_cols + right + c;
                if (r < height && c < width) weights[at] = last[-back];
            }
            barrier(CLK_LOCAL_MEM_FENCE);

            UNROLLED for (uint c = 0; c < PATCH; c++) {
                if (c >= width) continue;
                number column[RUN + PATCH - 1];
                UNROLLED for (uint i = 0; i < RUN + PATCH - 1; i++) {
                    column[i] = window[(own_row + i) * WINDOW_COLS + own_col + c];
                }
                UNROLLED for (uint r = 0; r < PATCH; r++) {
                    if (r >= height) continue;
                    number weight = weights[r * PATCH + c];
                    UNROLLED for (uint i = 0; i < RUN; i++) {
                        sums[i] = fma(weight, column[r + i], sums[i]);
                    }
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }

    long row = top + own_row, col = left + own_col;
    int wanted = col < out_cols ? inside(row, out_rows, RUN).y : 0;
    uint doubtful = 0;
    UNROLLED for (int i = 0; i < RUN; i++) {
        if (i < wanted) WRITE(row * out_cols + col, i * out_cols, sums[i]);
        if (!is_finite(sums[i])) doubtful |= 1 << i;
    }
    for (int i = 0; i < wanted && doubtful >> i; i++) {
        if (!(doubtful >> i & 1)) continue;
        WRITE(row * out_cols + col, i * out_cols,
              sum_in_turn(HOOKS, taps + taps_offset, rows, cols, tap_rows, tap_cols,
                          first_row + row + i, first_col + col));
    }
}
