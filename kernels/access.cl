// A template: moving a run between a buffer and a private array. An element has `parts` reals.

INLINE void TYPED(load)(global const REAL *from, int parts, Run run, bool whole, REAL *values) {
  from += run.first * parts;
  if (whole && LANES > 1) {
    EACH(i, WIDTH * parts / 8) vstore8(vload8(i, from), i, values);
  } else if (whole && WIDTH * parts >= PIECE) {
    // vload promises no alignment, and so moves one real at a time.
    global const JOIN(REAL, PIECE) *pieces = (global const JOIN(REAL, PIECE) *)from;
    EACH(i, WIDTH * parts / PIECE) JOIN(vstore, PIECE)(pieces[i], i, values);
  } else if (whole && WIDTH * parts == 2) {
    vstore2(*(global const JOIN(REAL, 2) *)from, 0, values);
  } else {
    EACH_ELEMENT(j) EACH(part, parts) {
      values[j * parts + part] = exists(run, whole, j) ? from[j * SPACING * parts + part] : 0;
    }
  }
}

INLINE void TYPED(store)(global REAL *to, int parts, Run run, bool whole, const REAL *values) {
  to += run.first * parts;
  if (whole && LANES > 1) {
    EACH(i, WIDTH * parts / 8) vstore8(vload8(i, values), i, to);
  } else if (whole && WIDTH * parts >= PIECE) {
    global JOIN(REAL, PIECE) *pieces = (global JOIN(REAL, PIECE) *)to;
    EACH(i, WIDTH * parts / PIECE) pieces[i] = JOIN(vload, PIECE)(i, values);
  } else if (whole && WIDTH * parts == 2) {
    *(global JOIN(REAL, 2) *)to = vload2(0, values);
  } else {
    EACH_ELEMENT(j) EACH(part, parts) {
      if (exists(run, whole, j)) to[j * SPACING * parts + part] = values[j * parts + part];
    }
  }
}

// Reads one element of a gather.
INLINE void TYPED(fetch)(global const REAL *from, int parts, long index, bool wanted, REAL *value) {
  EACH(part, parts) value[part] = wanted && index >= 0 ? from[index * parts + part] : 0;
}

// Each position as two exact parts.
INLINE void TYPED(count)(long start, Run run, bool whole, REAL *values) {
  EACH(j, WIDTH) {
    long k = start + position(run, whole, j);
    values[2 * j] = (REAL)(int)(k >> POSITION_BITS) * (1 << POSITION_BITS);
    values[2 * j + 1] = (REAL)((int)k & ((1 << POSITION_BITS) - 1));
  }
}

INLINE void TYPED(put_complex)(REAL *values, int slot, TYPED(pack) re, TYPED(pack) im) {
#if LANES == 1
  GET_RE(values, slot) = re;
  GET_IM(values, slot) = im;
#else
  vstore16((JOIN(REAL, 16))(re, im).s08192a3b4c5d6e7f, slot, values);
#endif
}
