// A template: the primitives that are not simply OpenCL's built-in functions.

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

INLINE PACK TYPED(max)(PACK x, PACK y) { return ((x != x) | (x >= y)) ? x : y; }

INLINE PACK TYPED(logb)(PACK x) {
  PACK size = fabs(x);
  MASK tiny = size < TYPED(power_of_two)(1 - BIAS);
  PACK exponent = TYPED(exponent_field)(tiny ? size * ((BITS)1 << FRACTION) : size);
  return ((size > 0) & (size < INFINITY)) ? (tiny ? exponent - FRACTION : exponent) : (PACK)0;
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

// `nvidia/` has the functions that are left out here.
#if !NVIDIA || PIECE == 2
INLINE PACK TYPED(rough_log2)(PACK x) { return log2(x); }
INLINE PACK TYPED(rough_inverse)(PACK x) { return 1 / x; }
#endif

#if !NVIDIA
INLINE PACK TYPED(exp2)(PACK x) {
  // Adding this leaves the nearest whole number in the lowest bits.
  const REAL shift = (BITS)3 << (FRACTION - 1);
  PACK shifted = x + shift, rounded = exp2(x);
  MASK n = TO_BITS(fabs(shifted)) - TO_BITS((PACK)shift);
  PACK power = TYPED(power_of_two)(n >> 1) * TYPED(power_of_two)(n - (n >> 1));
  return ((shifted - shift == x) & (fabs(x) < 2 * BIAS - 2)) ? power : rounded;
}
#endif

INLINE PACK TYPED(log2)(PACK x) {
  PACK rounded = log2(x);
  MASK exact = ((TO_BITS(x) & (((BITS)1 << FRACTION) - 1)) == 0) & (x > 0) & (x < INFINITY);
  return exact ? TYPED(exponent_field)(x) : rounded;
}

#if LANES > 1 && PIECE == 2
// With AVX-512, PoCL's pow of eight lanes can be wrong and its fmod endless. With four they work.
INLINE PACK TYPED(pow)(PACK x, PACK y) { return (PACK)(pow(x.lo, y.lo), pow(x.hi, y.hi)); }
INLINE PACK TYPED(fmod)(PACK x, PACK y) { return (PACK)(fmod(x.lo, y.lo), fmod(x.hi, y.hi)); }
#else
INLINE PACK TYPED(pow)(PACK x, PACK y) { return pow(x, y); }
#if !CUTS_LOOPS || PIECE == 2
INLINE PACK TYPED(fmod)(PACK x, PACK y) { return fmod(x, y); }
#endif
#endif

#if LANES == 1

INLINE PACK TYPED(tan)(PACK x) { return tan(x); }
#if !NVIDIA
INLINE PACK TYPED(rsqrt)(PACK x) { return rsqrt(x); }
#endif
#if !NVIDIA || PIECE == 4
INLINE PACK TYPED(exp)(PACK x) { return exp(x); }
#endif
#if !NVIDIA || PIECE == 2
INLINE PACK TYPED(sin)(PACK x) { return sin(x); }
INLINE PACK TYPED(cos)(PACK x) { return cos(x); }
#endif

#else

INLINE PACK TYPED(rsqrt)(PACK x) { return 1 / sqrt(x); }

// PoCL overflows a little too soon in double precision.
INLINE PACK TYPED(exp)(PACK x) {
  MASK huge = x > NUMBER(709.78);
  return exp(huge ? x - 1 : x) * (huge ? (PACK)NUMBER(0x1.5bf0a8b145769p1) : (PACK)1);
}

// One large lane sends all of PoCL's lanes down another path, which is wrong for small numbers.
// So large ones are computed alone.
#define CIRCULAR(name, function)                                          \
  static PACK name(PACK x) {                                              \
    MASK small = fabs(x) < 125;                                           \
    PACK y = function(small ? x : (PACK)0);                               \
    if (all(small)) return y;                                             \
    REAL lanes[LANES];                                                    \
    TYPED(put)(lanes, 0, x);                                              \
    ROLLED for (int j = 0; j < LANES; j++) lanes[j] = function(lanes[j]); \
    return small ? y : TYPED(get)(lanes, 0);                              \
  }
CIRCULAR(TYPED(sin), sin)
CIRCULAR(TYPED(cos), cos)
CIRCULAR(TYPED(tan), tan)

#endif
