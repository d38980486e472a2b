// The core of `matmul.cl` for the double-precision matrix units of NVIDIA's Hopper. One instruction has
// the 32 items of a warp add the product of 16 × 4 and 4 × 8 numbers to 16 × 8 sums.
//
// Singles go through them too. That is as quick as the FMA units' peak, and unlike TF32 it loses no bit.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define DEPTH_OF_STEP 4
#define SHARERS 2

// The instruction fixes who has what: a warp is 8 seats down and 8 across.
INLINE Seat seat_of(int item) {
    int top = item / 32 / (ACROSS / 8) * 8, left = item / 32 % (ACROSS / 8) * 8;
    return (Seat){top + item / 4 % 8, left + item / 4 % 8, item % 4, left + item % 4 * 2};
}

#if COMPLEX_OPERAND
typedef double2 Sum;
INLINE number rounded(Sum sum) { return (number)((real)sum.x, (real)sum.y); }
#else
typedef double Sum;
INLINE number rounded(Sum sum) { return sum; }
#endif

INLINE double4 mma(double4 c, double upper, double lower, double b) {
    double c0 = c.x, c1 = c.y, c2 = c.z, c3 = c.w;
    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                     " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
                     : "d"(upper), "d"(lower), "d"(b));
    return (double4)(c0, c1, c2, c3);
}

// Adds to one `part` of the sums the product of a part of A, with a `sign`, and one of B.
#define ADD_PRODUCT(part, sign, a_part, b_part)                                              \
    EACH(i, OWN_ROWS / 2) EACH(j, OWN_COLS) {                                                \
        Sum *upper = sums[2 * i][j], *lower = sums[2 * i + 1][j];                            \
        double4 c = (double4)(upper[0] part, upper[1] part, lower[0] part, lower[1] part);   \
        c = mma(c, sign of_a[2 * i] a_part, sign of_a[2 * i + 1] a_part, of_b[j] b_part);    \
        upper[0] part = c.x, upper[1] part = c.y, lower[0] part = c.z, lower[1] part = c.w;  \
    }

INLINE void accumulate(Sum sums[OWN_ROWS][OWN_COLS][SHARERS], const number *of_a, const number *of_b) {
#if COMPLEX_OPERAND
    ADD_PRODUCT(.x, +, .x, .x)
    ADD_PRODUCT(.y, +, .x, .y)
    ADD_PRODUCT(.x, -, .y, .y)
    ADD_PRODUCT(.y, +, .y, .x)
#else
    ADD_PRODUCT(, +, , )
#endif
}
