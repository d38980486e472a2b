// What each kernel in this folder starts with. A complex number is a `real2`.
//
// Given: the types REAL and REAL2, and the number of ITEMS in a work-group.

typedef REAL real;
typedef REAL2 real2;

#define INLINE static inline __attribute__((always_inline))
#define KERNEL kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void

INLINE real2 times(real2 a, real2 b) {
    return (real2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE real2 times_minus_i(real2 a) {
    return (real2)(a.y, -a.x);
}

INLINE real2 conjugate(real2 a) {
    return (real2)(a.x, -a.y);
}
