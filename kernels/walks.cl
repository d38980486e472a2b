// Which element position k of a gather reads, or -1 where the value is zero.

// k / a for k >= 0, where `inverse` is 2^(63 + bits) / a, rounded up. Division itself is slow.
INLINE long quotient(long k, long a, long inverse) {
  int bits = 64 - (int)clz(a - 1);
  return (long)(mul_hi((ulong)k << 1, (ulong)inverse) >> bits);
}

INLINE long walk_stride(long k, long a, long b) { return b + k * a; }

INLINE long walk_wrap(long k, long a, long b) { return k + a < b ? k + a : k + a - b; }

INLINE long walk_shift(long k, long a, long b) { return k >= a && k - a < b ? k - a : k; }

INLINE long walk_spread(long k, long a, long b, long inverse) {
  long index = quotient(k - b, a, inverse);
  return k >= b && index * a == k - b ? index : -1;
}

INLINE long walk_repeat(long k, long a, long b, long inverse) { return quotient(k, a, inverse); }

INLINE long walk_cycle(long k, long a, long b, long inverse) {
  return k - quotient(k, a, inverse) * a;
}
