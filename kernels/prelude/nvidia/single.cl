// Quicker forms of some primitives on NVIDIA's GPUs, in single precision.

#if NVIDIA

// One instruction each, with errors that NVIDIA documents.
INLINE float rough_log2_f32(float x) {
  __asm__("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

INLINE float rough_inverse_f32(float x) {
  __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// Without `ftz`, it takes subnormal numbers too.
INLINE float rsqrt_f32(float x) {
  __asm__("rsqrt.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

// The instruction is exact on whole numbers, but gives no subnormal ones.
INLINE float exp2_f32(float x) {
  bool tiny = x < -126;
  float power = tiny ? x + 64 : x;
  __asm__("ex2.approx.ftz.f32 %0, %0;" : "+f"(power));
  return tiny ? power * 0x1p-64f : power;
}

// The sine of x >= 0 plus some quarter turns, within 1.5 ulps, by the built-in device's
// polynomials. Two calls on one x share nearly all of their work.
INLINE float shifted_sine(float x, uint shift) {
  // Adding this leaves the nearest whole number in the lowest bits.
  float shifted = fma(x, M_2_PI_F, 0x1.8p23f), n = shifted - 0x1.8p23f;
  float r = fma(n, 0x1.ee59dap-50f, fma(n, 0x1.777a5cp-25f, fma(n, -0x1.921fb6p0f, x))), z = r * r;
  float odd = fma(fma(fma(2.72335e-06f, z, -0.00019839956f), z, 0.008333332f), z, -0.16666667f);
  float even = fma(fma(fma(2.4534387e-05f, z, -0.0013888238f), z, 0.041666664f), z, -0.5f);
  float sine = fma(odd, z * r, r), cosine = fma(even, z, 1.0f);
  uint quarters = as_uint(shifted) + shift;
  return as_float(as_uint(quarters & 1 ? cosine : sine) ^ (quarters << 30 & 0x80000000));
}

// Beyond this, three parts of pi / 2 are too few.
#define FAR 0x1p17f

RARE float far_sin(float x) { return sin(x); }
RARE float far_cos(float x) { return cos(x); }

INLINE float sin_f32(float x) {
  float y = as_float(as_uint(shifted_sine(fabs(x), 0)) ^ (as_uint(x) & 0x80000000));
  return fabs(x) > FAR ? far_sin(x) : y;
}

INLINE float cos_f32(float x) {
  float y = shifted_sine(fabs(x), 1);
  return fabs(x) > FAR ? far_cos(x) : y;
}

#endif
