// Brings the rows of A from `top` on into the order that `lu.cl` has found for a panel of `width`
// columns. The last work-group does the same to the `tally`, which has the origin of each row.
//
// Only the pivot rows move, and the first `width` rows, which make room for them.
//
// Given: the COLS of a work-group, which divide ITEMS; and MOVES, the most for an item.

// From where, and to where. The same, if there is nothing to do.
INLINE int2 move_of(int n, global const int *ranks, global const int *pivots, int width) {
    int at = n * (ITEMS / COLS) + get_local_id(0) / COLS;
    if (at < width) return (int2)(pivots[at], at);
    at -= width;
    return at < width && ranks[at] >= width ? (int2)(at, ranks[at]) : (int2)0;
}

KERNEL permute(ulong first_group, HOOK_PARAMETERS, global const int *ranks, global const int *pivots,
               MATRIX(a), MATRIX(tally), long top, long width, long rows, long cols, long ranks_at) {
    OPEN(a);
    global int *origins = (global int *)(tally_buffer + tally_at) + top;
    long left = (long)GROUP * COLS, col = left + get_local_id(0) % COLS;
    bool takes_tally = left >= cols && col == left;
    if (left >= cols && top == 0) {
        for (int row = get_local_id(0); row < rows; row += ITEMS) origins[row] = row;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    number own[MOVES];
    int own_origins[MOVES], places[MOVES];
    EACH(n, MOVES) {
        int2 move = move_of(n, ranks + ranks_at, pivots, width);
        places[n] = move.x == move.y ? -1 : move.y;
        if (places[n] >= 0 && col < cols) own[n] = get(a, top + move.x, col);
        if (places[n] >= 0 && takes_tally) own_origins[n] = origins[move.x];
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    EACH(n, MOVES) {
        if (places[n] >= 0 && col < cols) put(a, top + places[n], col, own[n]);
        if (places[n] >= 0 && takes_tally) origins[places[n]] = own_origins[n];
    }
}
