// Quicker forms of some primitives on NVIDIA's GPUs, in double precision.

#if NVIDIA

// The built-in device's polynomial.
constant double EXP2_SERIES[] = {
    4.4541377374137075e-10, 7.071042265040656e-09,  1.017806711697198e-07, 1.321545135092047e-06,
    1.5252733820997734e-05, 0.00015403530425155354, 0.0013333558146423129, 0.009618129107618507,
    0.05550410866482158,    0.24022650695910075,    M_LN2,                 1};

INLINE double exp2_of_fraction(double fraction) {
  double power = EXP2_SERIES[0];
  EACH(i, 11) power = fma(power, fraction, EXP2_SERIES[i + 1]);
  return power;
}

// It is exact on whole numbers.
RARE double far_exp2(double x) { return exp2(x); }

INLINE double exp2_f64(double x) {
  double shifted = x + 0x1.8p52;
  uint2 words = as_uint2(exp2_of_fraction(x - (shifted - 0x1.8p52)));
  words.y += as_uint2(shifted).x << 20;
  // Comparing the high words tells whether |x| < 1021, and leaves the units for doubles free.
  bool is_near = fabs(as_float2(x).y) < as_float2(1021.0).y;
  return is_near ? as_double(words) : far_exp2(x);
}

INLINE double two_to_the(int n) { return as_double((int2)(0, (n + 1023) << 20)); }

// The two below have no branch, unlike the driver's, so that the compiler interleaves a run's elements.

INLINE double exp_f64(double x) {
  uint2 words = as_uint2(x);
  words.y = fabs(x) > 1024 ? (words.y & 0x80000000) | as_uint2(1024.0).y : words.y;
  x = as_double(words);
  double shifted = fma(x, M_LOG2E, 0x1.8p52), whole = shifted - 0x1.8p52;
  double power = exp2_of_fraction(fma(x, 0x1.777d0ffda0d24p-56, fma(x, M_LOG2E, -whole)));
  // Two factors reach the subnormal numbers, and infinity.
  int n = as_int2(shifted).x, first = n >> 1;
  return power * two_to_the(first) * two_to_the(n - first);
}

// The instruction gives 20 bits, and takes no subnormal number. One step of Halley's triples them.
INLINE double rsqrt_f64(double x) {
  bool is_tiny = (as_uint2(x).y & 0x7ff00000) == 0;
  double rough, scaled = x * (is_tiny ? 0x1p54 : 1);
  __asm__("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(scaled));
  double error = fma(scaled * rough, -rough, 1.0);
  double root = as_double(as_uint2(rough) + (uint2)(0, is_tiny ? 27 << 20 : 0));
  // The error is NaN for 0 and infinity.
  return fabs(as_float2(error).y) < 1 ? fma(fma(0.375, error, 0.5) * error, root, root) : rough;
}

#endif
