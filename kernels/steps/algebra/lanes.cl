// The core of `matmul.cl` for any device. An item multiplies the numbers that it has read itself.

#define DEPTH_OF_STEP 1
#define SHARERS 1

INLINE Seat seat_of(int item) {
#if DOWN % 4 == 0 && ACROSS % 8 == 0
    // Each 32 items are 4 by 8, and so read few different pieces of the slabs.
    int y = item / 8 % 4 + item / (4 * ACROSS) * 4, x = item % 8 + item / 32 % (ACROSS / 8) * 8;
#else
    int y = item / ACROSS, x = item % ACROSS;
#endif
    return (Seat){y, x, 0, x};
}

typedef number Sum;

INLINE number rounded(Sum sum) { return sum; }

INLINE void accumulate(Sum sums[OWN_ROWS][OWN_COLS][SHARERS], const number *of_a, const number *of_b) {
    EACH(i, OWN_ROWS) EACH(j, OWN_COLS) sums[i][j][0] = plus_product(sums[i][j][0], of_a[i], of_b[j]);
}
