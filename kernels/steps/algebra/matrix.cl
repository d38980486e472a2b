// What each kernel in this folder starts with: real or complex numbers, and matrices of them.

#if COMPLEX_OPERAND

typedef real2 number;

INLINE number from_real(real x) { return (number)(x, 0); }
INLINE real real_part(number a) { return a.x; }
INLINE real squared(number a) { return fma(a.x, a.x, a.y * a.y); }
INLINE real size_of(number a) { return fabs(a.x) + fabs(a.y); }
INLINE number conj_if(bool wanted, number a) { return wanted ? conjugate(a) : a; }
INLINE number plus_product(number sum, number a, number b) { return add_product(sum, a, b); }
INLINE number product(number a, number b) { return times(a, b); }
INLINE number inverse_of(number a) { return conjugate(a) / squared(a); }

#else

typedef real number;

INLINE number from_real(real x) { return x; }
INLINE real real_part(number a) { return a; }
INLINE real squared(number a) { return a * a; }
INLINE real size_of(number a) { return fabs(a); }
INLINE number conj_if(bool wanted, number a) { return a; }
INLINE number plus_product(number sum, number a, number b) { return fma(a, b, sum); }
INLINE number product(number a, number b) { return a * b; }
INLINE number inverse_of(number a) { return 1 / a; }

#endif

#define ZERO from_real(0)
#define CONJ(a) conj_if(true, a)

// A number that many are divided by. It is scaled to near 1, so that its inverse is in range.
typedef struct UNPADDED {
    number scaled, inverse;
    real scale;
} Divisor;

INLINE Divisor divisor_of(number a) {
#if WORD_BITS == 32
    real scale = as_float((254 - clamp(as_int(size_of(a)) >> 23, 1, 253)) << 23);
#else
    long exponent = 2046 - clamp(as_int2(size_of(a)).y >> 20, 1, 2045);
    real scale = JOIN(as_, STEP_REAL)(exponent << 52);
#endif
    return (Divisor){a * scale, inverse_of(a * scale), scale};
}

// The remainder corrects the product, so that an exact quotient comes out exact.
INLINE number over(number a, Divisor d) {
    number rough = product(a * d.scale, d.inverse);
    return plus_product(rough, plus_product(a * d.scale, -rough, d.scaled), d.inverse);
}

// A *piece* is the 16 bytes that one access moves.
#define PIECE_LEN (128 / WORD_BITS >> COMPLEX_OPERAND)

INLINE bool starts_piece(global const number *at) { return (size_t)at % 16 == 0; }

#if WORD_BITS == 32
typedef float4 Piece;
#define TO_PIECE(numbers) vload4(0, (const real *)(numbers))
#define FROM_PIECE(numbers, piece) vstore4(piece, 0, (real *)(numbers))
#else
typedef real2 Piece;
#define TO_PIECE(numbers) vload2(0, (const real *)(numbers))
#define FROM_PIECE(numbers, piece) vstore2(piece, 0, (real *)(numbers))
#endif

INLINE void load_piece(number *own, global const number *from) {
    FROM_PIECE(own, *(global const Piece *)from);
}

// The same from any address, if only `count` numbers exist. The others are zeros.
INLINE void load_some(number *own, global const number *from, long stride, int count) {
    EACH(n, PIECE_LEN) own[n] = n < count ? from[n * stride] : ZERO;
}

// From and to local memory. They move a piece, which must be aligned, or fewer numbers.
INLINE void take_some(number *own, local const number *from, int count) {
    if (count >= PIECE_LEN) FROM_PIECE(own, *(local const Piece *)from);
    SOME(n, count < PIECE_LEN ? count : 0, PIECE_LEN) own[n] = from[n];
}

INLINE void give_some(local number *to, const number *own, int count) {
    if (count >= PIECE_LEN) *(local Piece *)to = TO_PIECE(own);
    SOME(n, count < PIECE_LEN ? count : 0, PIECE_LEN) to[n] = own[n];
}

// Where each piece of so many numbers starts.
#define EACH_START(n, count) _Pragma("unroll") for (int n = 0; n < (count); n += PIECE_LEN)

typedef struct UNPADDED {
    global number *first;
    long down, right;
    bool conjugates; // when it is read
} Matrix;

// The parameters of a matrix, and the declaration that gathers them.
#define MATRIX(m) global number *m##_buffer, long m##_at, long m##_down, long m##_right, long m##_conj
#define OPEN(m) Matrix m = {m##_buffer + m##_at, m##_down, m##_right, m##_conj != 0}

INLINE global number *place_of(Matrix m, long row, long col) {
    return m.first + row * m.down + col * m.right;
}

INLINE number get(Matrix m, long row, long col) {
    return conj_if(m.conjugates, *place_of(m, row, col));
}

INLINE void put(Matrix m, long row, long col, number a) { *place_of(m, row, col) = a; }

// The row and column of number `n · stride + first`, in rows of `len`. Both of those are powers of two,
// and `first` is below the stride. Taken apart like this, it is seen to move evenly with `n`.
INLINE uint2 place_in_rows(uint n, uint stride, uint first, uint len) {
    return (uint2)(n * stride / len + first / len, n * stride % len + first % len);
}

// What becomes of a product: as `Sink` in `matmul.rs`.
enum { TO_HOOK, ASSIGN, SUBTRACT, SUBTRACT_LOWER };

// What a product is subtracted from, if it is. Loading several of these first overlaps their waits.
INLINE number minuend(Matrix m, int sink, long row, long col) {
    return sink == SUBTRACT || sink == SUBTRACT_LOWER ? *place_of(m, row, col) : ZERO;
}

INLINE void deliver(HOOK_PARAMETERS, Matrix m, int sink, long row, long col, number old, number a) {
    if (sink == TO_HOOK) {
        write_result(HOOKS, cell_of(row, col, m.down), (real2)(a));
    } else if (sink != SUBTRACT_LOWER || row >= col) {
        put(m, row, col, sink == ASSIGN ? a : old - a);
    }
}
