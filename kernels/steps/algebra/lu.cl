// One step of the LU factorisation of a *panel* P: the `rows` from `top` on, column by column.
//
// A work-group takes a *strip* of WIDTH columns, from column `done` on, and takes the strip before those
// out of it. The first group then factors its own. So a launch does WIDTH columns and waits for nothing.
//
// No row moves. Instead it has a *rank*: the place that swaps would have brought it to. `ranks` has two
// sets of them, which the launches write in turn. `pivots` has each column's pivot row, and `tally` ends
// with the number of swaps.
//
// P has room for whole strips. What lies in that beyond its rows and columns reaches none of them.
//
// Given: WIDTH; and RUN, the rows that an item keeps in registers, or 0 if those are too few.

#if RUN
#define EACH_ROW(i) EACH(i, RUN)
#define OWN(i, col) own[i][col]
#define RANK(i) own_ranks[i]
#define MULTIPLIER(i) own_multipliers[i]
#else
// With a WIDTH of 1.
#define EACH_ROW(i) for (int i = 0; ROW(i) < height; i++)
#define OWN(i, col) strip[(i) * ITEMS]
#define RANK(i) (is_first ? new_ranks : old_ranks)[(i) * ITEMS]
#define MULTIPLIER(i) (RANK(i) > j ? multipliers[(i) * ITEMS] : ZERO)
#endif

#define ROW(i) ((i) * ITEMS + item)
// Whether any item has such a row.
#define IS_NEEDED(i) ((i) * ITEMS < height)

// The item that has the row of rank `j` shows it to all. One test keeps the others out of this code.
#define SHOW_PIVOT_ROW(also)                                                         \
    int found = -1;                                                                  \
    EACH_ROW(i) found = RANK(i) == j ? i : found;                                    \
    if (found >= 0) {                                                                \
        EACH_ROW(i) if (RANK(i) == j) EACH(col, WIDTH) pivot_row[col] = OWN(i, col); \
        also;                                                                        \
    }

// The greatest that any item of the group offers. The place starts as 0.
INLINE uint greatest_of(local uint *place, uint own) {
    atomic_max(place, own);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *place;
}

// The same for sizes, whose bits are in the same order.
INLINE real greatest_size(local uint *places, real own) {
#if WORD_BITS == 32
    return as_float(greatest_of(places, as_uint(own)));
#else
    uint2 words = as_uint2(own);
    uint high = greatest_of(places, words.y);
    return as_double((uint2)(greatest_of(places + 1, words.y == high ? words.x : 0), high));
#endif
}

KERNEL eliminate(ulong first_group, HOOK_PARAMETERS, global int *ranks, global int *pivots, MATRIX(p),
                 MATRIX(tally), long top, long rows, long cols, long first_col) {
    local number pivot_rows[2][WIDTH];
    local uint contests[WIDTH][3];
    OPEN(p);
    int item = get_local_id(0), height = rows - top, done = first_col;
    bool is_first = GROUP == 0;
    global number *strip = p.first + (done + GROUP * WIDTH) * p.right + item;
    global int *old_ranks = ranks + (done / WIDTH % 2 ? 0 : p.right) + item;
    global int *new_ranks = ranks + (done / WIDTH % 2 ? p.right : 0) + item;
    for (int at = item; at < 3 * WIDTH; at += ITEMS) contests[at / 3][at % 3] = 0;

#if RUN
    number own[RUN][WIDTH];
    int own_ranks[RUN];
    EACH(col, WIDTH) EACH_ROW(i) OWN(i, col) = IS_NEEDED(i) ? (strip + col * p.right)[i * ITEMS] : ZERO;
    // The multipliers of a column are on their way while the one before is taken out.
    number next[RUN];
    global const number *earliest = p.first + (done - WIDTH) * p.right + item;
    EACH_ROW(i) next[i] = done > 0 && IS_NEEDED(i) ? earliest[i * ITEMS] : ZERO;
#endif
    // A row past the end counts as one that has been a pivot.
    if (done == 0) {
        EACH_ROW(i) RANK(i) = ROW(i) < height ? ROW(i) : -1;
    } else if (RUN || is_first) {
        EACH_ROW(i) RANK(i) = old_ranks[i * ITEMS];
    }

    ROLLED for (int j = max(done - WIDTH, 0); j < done; j++) {
        local number *pivot_row = pivot_rows[j % 2];
        global const number *multipliers = p.first + j * p.right + item;
#if RUN
        number own_multipliers[RUN];
        EACH_ROW(i) own_multipliers[i] = RANK(i) > j ? next[i] : ZERO;
        EACH_ROW(i) if (j + 1 < done && IS_NEEDED(i)) next[i] = (multipliers + p.right)[i * ITEMS];
#endif
        SHOW_PIVOT_ROW()
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_ROW(i) EACH(col, WIDTH) {
            OWN(i, col) = plus_product(OWN(i, col), -MULTIPLIER(i), pivot_row[col]);
        }
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    int swaps = 0;
    ROLLED for (int n = 0; n < (is_first ? min((int)cols - done, WIDTH) : 0); n++) {
        int j = done + n;
        local number *pivot_row = pivot_rows[j % 2];
        // The first of the greatest. NaN counts as 0.
        real greatest = 0;
        EACH_ROW(i) {
            real size = size_of(OWN(i, 0));
            greatest = (RANK(i) >= j) & (size > greatest) ? size : greatest;
        }
        greatest = greatest_size(contests[n], greatest);
        // Counted from `j`, a row that has been a pivot is far beyond the others.
        uint rank = greatest == 0 ? 0 : INT_MAX;
        EACH_ROW(i) rank = min(rank, size_of(OWN(i, 0)) == greatest ? (uint)(RANK(i) - j) : rank);
        rank = j + ~greatest_of(contests[n] + 2, ~rank);

        swaps += rank != j;
        EACH_ROW(i) RANK(i) = RANK(i) == rank ? j : RANK(i) == j ? rank : RANK(i);
        SHOW_PIVOT_ROW(pivots[j] = ROW(found))
        barrier(CLK_LOCAL_MEM_FENCE);

        // Registers have no index, so the other columns move left.
        Divisor pivot = divisor_of(greatest == 0 ? from_real(1) : pivot_row[0]);
        EACH_ROW(i) {
            number multiplier = over(RANK(i) > j ? OWN(i, 0) : ZERO, pivot);
            if (IS_NEEDED(i)) (strip + n * p.right)[i * ITEMS] = RANK(i) > j ? multiplier : OWN(i, 0);
            EACH(col, WIDTH - 1) {
                OWN(i, col) = plus_product(OWN(i, col + 1), -multiplier, pivot_row[col + 1]);
            }
        }
    }

    global int *all_swaps = (global int *)(tally_buffer + tally_at) + rows;
    if (is_first && item == 0) *all_swaps = swaps + (top + done > 0 ? *all_swaps : 0);
#if RUN
    if (is_first) {
        EACH_ROW(i) new_ranks[i * ITEMS] = RANK(i);
    } else {
        EACH(col, WIDTH) EACH_ROW(i) if (IS_NEEDED(i)) (strip + col * p.right)[i * ITEMS] = OWN(i, col);
    }
#endif
}
