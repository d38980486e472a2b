// A template: from a position to the index that a leaf reads. `ir::Map` describes each map.
//
// Given: INDEX, the type that it computes in; and INDEXED, which adds that to a name.

// k / divisor for k >= 0, where `inverse` is 2^(63 + bits) / divisor, rounded up. Division itself
// is slow.
INLINE INDEX INDEXED(quotient)(INDEX k, long divisor, long inverse) {
  int bits = 64 - (int)clz(divisor - 1);
  if (sizeof(INDEX) == 4) return mul_hi((uint)k << 1, (uint)((ulong)inverse >> 32) + 1) >> bits;
  return (long)(mul_hi((ulong)k << 1, (ulong)inverse) >> bits);
}

INLINE INDEX INDEXED(row_of)(Run run, bool whole, int j, long cols, long inverse) {
  return IN_ROW ? run.row : INDEXED(quotient)(position(run, whole, whole ? 0 : j), cols, inverse);
}

INLINE INDEX INDEXED(col_of)(Run run, bool whole, int j, long cols, long inverse) {
  return (INDEX)position(run, whole, j) - INDEXED(row_of)(run, whole, j, cols, inverse) * (INDEX)cols;
}

INLINE INDEX INDEXED(map_linear)(INDEX k, INDEX offset, INDEX stride) { return offset + k * stride; }

INLINE INDEX INDEXED(map_wrap)(INDEX k, INDEX by, INDEX len) {
  return k + (k < len - by ? by : by - len);
}

INLINE INDEX INDEXED(map_clamp)(INDEX k, INDEX by, INDEX len) {
  return clamp(k + by, (INDEX)0, len - 1);
}

INLINE INDEX INDEXED(map_cell)(INDEX row, INDEX col, INDEX row_stride, INDEX col_stride) {
  return row * row_stride + col * col_stride;
}

INLINE INDEX INDEXED(map_matrix)(INDEX k, long cols, long inverse, INDEX row_stride, INDEX col_stride) {
  INDEX row = INDEXED(quotient)(k, cols, inverse);
  return INDEXED(map_cell)(row, k - row * (INDEX)cols, row_stride, col_stride);
}

#undef INDEX
#undef INDEXED
