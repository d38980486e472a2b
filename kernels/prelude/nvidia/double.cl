// A quicker exp2 on NVIDIA's GPUs, in double precision.

#if NVIDIA

// The built-in device's polynomial.
constant double EXP2_SERIES[] = {
    4.4541377374137075e-10, 7.071042265040656e-09,  1.017806711697198e-07, 1.321545135092047e-06,
    1.5252733820997734e-05, 0.00015403530425155354, 0.0013333558146423129, 0.009618129107618507,
    0.05550410866482158,    0.24022650695910075,    M_LN2,                 1};

// It is exact on whole numbers.
RARE double far_exp2(double x) { return exp2(x); }

INLINE double exp2_f64(double x) {
  double shifted = x + 0x1.8p52, fraction = x - (shifted - 0x1.8p52), power = EXP2_SERIES[0];
  EACH(i, 11) power = fma(power, fraction, EXP2_SERIES[i + 1]);
  uint2 words = as_uint2(power);
  words.y += as_uint2(shifted).x << 20;
  // Comparing the high words tells whether |x| < 1021, and leaves the units for doubles free.
  bool is_near = fabs(as_float2(x).y) < as_float2(1021.0).y;
  return is_near ? as_double(words) : far_exp2(x);
}

#endif
