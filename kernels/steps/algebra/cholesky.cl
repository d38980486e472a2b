// Overwrites the lower triangle of a block on the diagonal with its Cholesky factor, in one work-group.
//
// The items are SIDE by SIDE, and each keeps in registers every SIDE-th element of every SIDE-th row.
//
// Given: SIDE, and OWN, the rows of an item.

KERNEL cholesky(ulong first_group, HOOK_PARAMETERS, MATRIX(a), long order) {
    local number columns[2][SIDE * OWN];
    OPEN(a);
    int y = get_local_id(0) % SIDE, x = get_local_id(0) / SIDE, rows = order;

    // All who have a part of a column keep its diagonal element too, so that they need not wait for it.
    number own[OWN][OWN];
    real diagonal[OWN];
    EACH(j, OWN) {
        int col = j * SIDE + x;
        diagonal[j] = col < rows ? real_part(get(a, col, col)) : 1;
        EACH(i, OWN) {
            int row = i * SIDE + y;
            own[i][j] = row < rows && row > col ? get(a, row, col) : ZERO;
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    // Registers have no index, so after SIDE columns the rest moves up and to the left.
    ROLLED for (int done = 0; done < rows; done++) {
        local number *column = columns[done % 2];
        int corner = done / SIDE * SIDE;
        if (x == done - corner) {
            // All wait for this, so one function gives both the root and its inverse.
            real inverse = rsqrt(diagonal[0]), root = diagonal[0] * inverse;
            root = fma(fma(-root, root, diagonal[0]), inverse / 2, root);
            Divisor divisor = {from_real(root), from_real(inverse), 1};
            EACH(i, OWN) {
                column[i * SIDE + y] = i == 0 && y == x ? from_real(root) : over(own[i][0], divisor);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        // The last items have the least to do.
        for (int row = done + ITEMS - 1 - get_local_id(0); row < rows; row += ITEMS) {
            put(a, row, done, column[row - corner]);
        }
        EACH(j, OWN) {
            number right = CONJ(column[j * SIDE + x]);
            diagonal[j] -= squared(right);
            EACH(i, OWN) if (i >= j) own[i][j] = plus_product(own[i][j], -column[i * SIDE + y], right);
        }
        if (done - corner == SIDE - 1) EACH(j, OWN - 1) {
            diagonal[j] = diagonal[j + 1];
            EACH(i, OWN - 1) if (i >= j) own[i][j] = own[i + 1][j + 1];
        }
    }
}
