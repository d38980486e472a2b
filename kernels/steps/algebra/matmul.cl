// C = A·Bᵀ, a tile of C to a work-group. Each element is one chain of FMAs along k, whatever the tile.
//
// A group takes one part of k, of `part_len`. The products of the parts lie one below the other.
//
// Before this stand `slabs.cl` and a *core*, which multiplies DEPTH_OF_STEP values of k at a time.
//
// Given: DOWN, ACROSS, OWN_ROWS, OWN_COLS, SLAB and SINK; the LOCAL_NUMBERS for two slabs of each
// factor, or for TURN_ROWS rows of each seat; and the flags A_ALONG_K and B_ALONG_K, which say how the
// factors lie in memory.

// Tiles are taken in bands of so many rows, whose factors then stay in the cache.
#define BAND 8

#define STEPS (SLAB / DEPTH_OF_STEP)
#define B_SLAB ROW_OF(SLAB, TILE_ROWS)
#define SLABS_LEN (B_SLAB + ROW_OF(SLAB, TILE_COLS))

#define TURN_PITCH (TILE_COLS + PIECE_LEN)
#define TURN_LEN (TURN_ROWS * OWN_COLS * SHARERS)
// The results that an item delivers side by side.
#define FLIGHT (TURN_LEN < 8 ? TURN_LEN : 8)

#define FETCH(k) fa = fetch(next_a, fa, k, len), fb = fetch(next_b, fb, k, len)
#define STAGE_SLABS stage(slabs, next_a, fa), stage(slabs + B_SLAB, next_b, fb)
#define TAKE(step) take(of_a[(step) % 2], of_b[(step) % 2], slabs, (step) * DEPTH_OF_STEP, seat)

// An item's numbers for the step at `k` of the slabs.
INLINE void take(number *of_a, number *of_b, local const number *slabs, int k, Seat seat) {
    local const number *a = slabs + ROW_OF(seat.k, TILE_ROWS) + ROW_OF(k, TILE_ROWS);
    local const number *b = slabs + ROW_OF(seat.k, TILE_COLS) + ROW_OF(k, TILE_COLS) + B_SLAB;
    EACH_START(i, OWN_ROWS) take_some(of_a + i, a + line_of(seat.y, DOWN, i, OWN_ROWS), OWN_ROWS);
    EACH_START(j, OWN_COLS) take_some(of_b + j, b + line_of(seat.x, ACROSS, j, OWN_COLS), OWN_COLS);
}

// Those of a turn's rows of the tile, from local memory.
INLINE void deliver_turn(HOOK_PARAMETERS, Matrix c, int sink, local const number *results, int turn,
                         long2 corner, int2 size) {
    ROLLED for (int first = 0; first < TURN_LEN; first += FLIGHT) {
        int rows[FLIGHT], cols[FLIGHT];
        number old[FLIGHT], found[FLIGHT];
        EACH(n, FLIGHT) {
            uint2 place = place_in_rows(first + n, ITEMS, get_local_id(0), TILE_COLS);
            uint at = place.x;
            int col = cols[n] = place.y;
            rows[n] = line_of(at / TURN_ROWS, DOWN, turn + at % TURN_ROWS, OWN_ROWS);
            found[n] = results[(at % TURN_ROWS * DOWN + at / TURN_ROWS) * TURN_PITCH + col];
            bool exists = rows[n] < size.x && col < size.y;
            old[n] = exists ? minuend(c, sink, corner.x + rows[n], corner.y + col) : ZERO;
        }
#define DELIVER(n) deliver(HOOKS, c, sink, corner.x + rows[n], corner.y + cols[n], old[n], found[n])
        // With no test between them, the compiler interleaves their hooks.
        if (size.x == TILE_ROWS && size.y == TILE_COLS) {
            EACH(n, FLIGHT) DELIVER(n);
        } else {
            EACH(n, FLIGHT) if (rows[n] < size.x && cols[n] < size.y) DELIVER(n);
        }
    }
}

KERNEL matmul(ulong first_group, HOOK_PARAMETERS, MATRIX(a), MATRIX(b), MATRIX(c), long rows,
              long cols, long inner, long part_len) {
    local number memory[LOCAL_NUMBERS] __attribute__((aligned(16)));
    OPEN(a);
    OPEN(b);
    OPEN(c);
    uint down = (rows + TILE_ROWS - 1) / TILE_ROWS, across = (cols + TILE_COLS - 1) / TILE_COLS;
    uint part = GROUP / (down * across), tile = GROUP % (down * across);
    uint band = tile / across / BAND * BAND, height = min(down - band, (uint)BAND);
    tile -= band * across;
    long top = (long)(band + tile % height) * TILE_ROWS, left = (long)(tile / height) * TILE_COLS;
    if (SINK == SUBTRACT_LOWER && left >= top + TILE_ROWS) return;

    long begin = part * part_len;
    int len = min(inner - begin, part_len);
    Factor fa = factor_from(a, top, begin, rows, len, TILE_ROWS, A_ALONG_K);
    Factor fb = factor_from(b, left, begin, cols, len, TILE_COLS, B_ALONG_K);
    Seat seat = seat_of(get_local_id(0));

    Sum sums[OWN_ROWS][OWN_COLS][SHARERS];
    EACH(i, OWN_ROWS) EACH(j, OWN_COLS) EACH(n, SHARERS) sums[i][j][n] = 0;

    // While a step is multiplied, the next is on its way from local memory, and a slab from global.
    number next_a[OWN_PIECES(TILE_ROWS)][PIECE_LEN] = {{ZERO}};
    number next_b[OWN_PIECES(TILE_COLS)][PIECE_LEN] = {{ZERO}};
    number of_a[2][OWN_ROWS], of_b[2][OWN_COLS];
    local number *slabs = memory;
    FETCH(0), STAGE_SLABS, FETCH(SLAB);
    barrier(CLK_LOCAL_MEM_FENCE);
    TAKE(0);
    ROLLED for (int k = 0; k < len; k += SLAB) {
        EACH(step, STEPS - 1) TAKE(step + 1), accumulate(sums, of_a[step % 2], of_b[step % 2]);
        slabs = memory + (k & SLAB ? 0 : SLABS_LEN);
        STAGE_SLABS, FETCH(k + 2 * SLAB);
        barrier(CLK_LOCAL_MEM_FENCE);
        TAKE(0), accumulate(sums, of_a[1], of_b[1]);
    }

    // Through local memory, so that stores run along rows and the hook's code stands only a few times.
    ROLLED for (int turn = 0; turn < OWN_ROWS; turn += TURN_ROWS) {
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(i, TURN_ROWS) EACH(n, SHARERS) {
            number results[OWN_COLS];
            EACH(j, OWN_COLS) results[j] = rounded(sums[i][j][n]);
            local number *row = memory + (i * DOWN + seat.y) * TURN_PITCH;
            EACH_START(j, OWN_COLS) {
                give_some(row + line_of(seat.result_x + n, ACROSS, j, OWN_COLS), results + j, OWN_COLS);
            }
        }
        // Registers have no index, so the later rows move up.
        EACH(i, OWN_ROWS - TURN_ROWS) EACH(j, OWN_COLS) EACH(n, SHARERS) {
            sums[i][j][n] = sums[i + TURN_ROWS][j][n];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        long2 corner = (long2)(part * rows + top, left);
        deliver_turn(HOOKS, c, SINK, memory, turn, corner, (int2)(fa.lines, fb.lines));
    }
}
