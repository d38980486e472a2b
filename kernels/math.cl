// A template: the primitives that are not simply OpenCL's built-in functions.

#define PACK TYPED(pack)
#define MASK TYPED(mask)
#define TO_BITS JOIN(as_, PACKED(BITS))
#define FROM_BITS JOIN(as_, PACKED(REAL))
#define TO_WHOLE JOIN(convert_, PACKED(int))
#define WIDEN JOIN(convert_, PACKED(BITS))
#define FROM_WHOLE JOIN(convert_, PACKED(REAL))

// The same number, of which the compiler knows nothing, since `zero` is an argument of the kernel.
// It can then neither evaluate a function of it, nor blend that with the code that came before.
INLINE PACK TYPED(hide)(PACK x, int zero) { return FROM_BITS(TO_BITS(x) ^ (BITS)(uint)zero); }

INLINE PACK TYPED(power_of_two)(MASK n) { return FROM_BITS((n + BIAS) << FRACTION); }

INLINE PACK TYPED(exponent_field)(PACK positive) {
  return FROM_WHOLE(TO_WHOLE(TO_BITS(positive) >> FRACTION) - BIAS);
}

INLINE PACK TYPED(max)(PACK x, PACK y) { return (x != x) | (x >= y) ? x : y; }

INLINE PACK TYPED(logb)(PACK x) {
  PACK size = fabs(x);
  MASK tiny = size < TYPED(power_of_two)(1 - BIAS);
  PACK exponent = TYPED(exponent_field)(tiny ? size * ((BITS)1 << FRACTION) : size);
  return (size > 0) & (size < INFINITY) ? (tiny ? exponent - FRACTION : exponent) : (PACK)0;
}

// The largest factor comes last, so a product that was rounded before it ends as zero anyway.
INLINE PACK TYPED(ldexp)(PACK x, PACK exponent) {
  PACKED(int) n = TO_WHOLE(exponent);
  PACKED(int) last = clamp(n, 1 - BIAS, BIAS);
  PACKED(int) middle = clamp(n - last, 1 - BIAS, BIAS);
  PACKED(int) first = clamp(n - last - middle, 1 - BIAS, BIAS);
  return x * TYPED(power_of_two)(WIDEN(first)) * TYPED(power_of_two)(WIDEN(middle)) *
         TYPED(power_of_two)(WIDEN(last));
}

INLINE PACK TYPED(exp2)(PACK x) {
  // Adding this leaves the nearest whole number in the lowest bits.
  const REAL shift = (BITS)3 << (FRACTION - 1);
  PACK shifted = x + shift, rounded = exp2(x);
  MASK exact = (shifted - shift == x) & (x > -BIAS) & (x <= BIAS);
  return exact ? TYPED(power_of_two)(TO_BITS(shifted)) : rounded;
}

INLINE PACK TYPED(log2)(PACK x) {
  PACK rounded = log2(x);
  MASK exact = ((TO_BITS(x) & (((BITS)1 << FRACTION) - 1)) == 0) & (x > 0) & (x < INFINITY);
  return exact ? TYPED(exponent_field)(x) : rounded;
}

#if LANES == 1
#define CIRCULAR(name, function) \
  INLINE PACK name(PACK x) { return function(x); }
#else
// One large lane sends all of PoCL's lanes down another path, which is wrong for small numbers.
// So large ones are computed alone.
#define CIRCULAR(name, function)                                        \
  static PACK name(PACK x) {                                            \
    MASK small = fabs(x) < 125;                                         \
    PACK y = function(small ? x : (PACK)0);                             \
    if (all(small)) return y;                                           \
    REAL xs[LANES], ys[LANES];                                          \
    PUT(xs, 0, x);                                                      \
    _Pragma("unroll 1") for (int j = 0; j < LANES; j++) ys[j] = function(xs[j]); \
    return small ? y : GET(ys, 0);                                      \
  }
#endif
CIRCULAR(TYPED(sin), sin)
CIRCULAR(TYPED(cos), cos)
CIRCULAR(TYPED(tan), tan)
