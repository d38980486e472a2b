// Overwrites B with the X of L·X = B, where the lower triangle L has at most SIDE · OWN rows.
//
// The items are SIDE by SIDE, and each keeps in registers every SIDE-th element of one column of B.
// L passes through local memory, a *panel* of SIDE columns at a time. One item for each column of B
// solves with the panel's triangle, and then all take what it has found out of the rows below.
//
// Given: SIDE; OWN, the rows of an item; and the flag HAS_ONES, for a diagonal that is not stored.

#define PITCH (SIDE + PIECE_LEN)

// This item's part of the panel whose diagonal starts at row `top`.
INLINE void fetch(number *own, Matrix l, int top, int rows, int y, int x) {
    global const number *from = place_of(l, top + y, top + x);
    int left = top + x < rows ? rows - top - y : 0;
    EACH(i, OWN) own[i] = i * SIDE < left && (i > 0 || x <= y) ? from[i * SIDE * l.down] : ZERO;
}

KERNEL substitute(ulong first_group, HOOK_PARAMETERS, MATRIX(l), MATRIX(b), long order, long cols) {
    local number panel[SIDE * OWN][PITCH] __attribute__((aligned(16))), known[SIDE][SIDE];
    local Divisor divisors[SIDE];
    OPEN(l);
    OPEN(b);
    int x = get_local_id(0) % SIDE, y = get_local_id(0) / SIDE, rows = order;
    long col = (long)GROUP * SIDE + x;
    int left = col < cols ? rows - y : 0;
    global number *first = place_of(b, y, col);

    number own[OWN], next[OWN];
    EACH(i, OWN) own[i] = i * SIDE < left ? first[i * SIDE * b.down] : ZERO;
    fetch(next, l, 0, rows, y, x);

    ROLLED for (int top = 0; top < rows; top += SIDE) {
        EACH(i, OWN) panel[i * SIDE + y][x] = conj_if(l.conjugates, next[i]);
        if (!HAS_ONES && x == y) divisors[y] = divisor_of(top + y < rows ? panel[y][x] : from_real(1));
        known[y][x] = own[0];
        fetch(next, l, top + SIDE, rows, y, x);
        barrier(CLK_LOCAL_MEM_FENCE);

        number found[SIDE];
        if (y == 0) {
            EACH(j, SIDE) found[j] = known[j][x];
            EACH(j, SIDE) {
                if (!HAS_ONES) found[j] = over(found[j], divisors[j]);
                EACH(i, SIDE) if (i > j) found[i] = plus_product(found[i], -panel[i][j], found[j]);
            }
            EACH(j, SIDE) known[j][x] = found[j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (top < left) first[top * b.down] = known[y][x];
        EACH(j, SIDE) found[j] = known[j][x];
        // Registers have no index, so the other rows move up. Four at a time hide each other's waits.
        EACH(n, (OWN + 2) / 4) if (top + (4 * n + 1) * SIDE < rows) {
            EACH(i, OWN - 1) if (i / 4 == n) {
                number factors[SIDE];
                EACH_START(j, SIDE) take_some(factors + j, &panel[(i + 1) * SIDE + y][j], SIDE);
                own[i] = own[i + 1];
                EACH(j, SIDE) own[i] = plus_product(own[i], -factors[j], found[j]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
