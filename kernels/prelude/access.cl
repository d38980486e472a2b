// A template: moving a run between a buffer and a private array, where its elements are laid out
// the same way. An element has `parts` reals.

#define PACK TYPED(pack)
#define MASK TYPED(mask)

// A pack at the address of any real. PoCL's vload8 and vstore8 would move it in halves.
typedef PACK __attribute__((aligned(sizeof(REAL)))) TYPED(loose);

INLINE PACK TYPED(get)(const REAL *values, int slot) {
  return ((const TYPED(loose) *)values)[slot];
}

INLINE void TYPED(put)(REAL *values, int slot, PACK x) { ((TYPED(loose) *)values)[slot] = x; }

// Part 0 or 1 of a pack of complex numbers.
INLINE PACK TYPED(get_part)(const REAL *values, int slot, int part) {
#if LANES == 1
  return values[2 * slot + part];
#else
  PACK low = TYPED(get)(values, 2 * slot), high = TYPED(get)(values, 2 * slot + 1);
  return part == 0 ? (PACK)(low.even, high.even) : (PACK)(low.odd, high.odd);
#endif
}

INLINE void TYPED(put_complex)(REAL *values, int slot, PACK re, PACK im) {
#if LANES == 1
  values[2 * slot] = re;
  values[2 * slot + 1] = im;
#else
  TYPED(put)(values, 2 * slot, ((PACK)(re.lo, im.lo)).s04152637);
  TYPED(put)(values, 2 * slot + 1, ((PACK)(re.hi, im.hi)).s04152637);
#endif
}

INLINE void TYPED(load)(global const REAL *from, int parts, Run run, bool whole, REAL *values) {
  from += run.first * parts;
  if (whole && LANES > 1) {
    SOME(i, RUN * parts, RUN * 2) TYPED(put)(values, i, ((global const TYPED(loose) *)from)[i]);
  } else if (whole && WIDTH * parts >= PIECE) {
    // vload promises no alignment, and so moves one real at a time.
    global const JOIN(REAL, PIECE) *pieces = (global const JOIN(REAL, PIECE) *)from;
    SOME(i, WIDTH * parts / PIECE, WIDTH) JOIN(vstore, PIECE)(pieces[i], i, values);
  } else if (whole && WIDTH * parts == 2) {
    vstore2(*(global const JOIN(REAL, 2) *)from, 0, values);
  } else {
    EACH_ELEMENT(j) SOME(part, parts, 2) {
      values[j * parts + part] = exists(run, whole, j) ? from[j * SPACING * parts + part] : 0;
    }
  }
}

INLINE void TYPED(store)(global REAL *to, int parts, Run run, bool whole, const REAL *values) {
  to += run.first * parts;
  if (whole && LANES > 1) {
    SOME(i, RUN * parts, RUN * 2) ((global TYPED(loose) *)to)[i] = TYPED(get)(values, i);
  } else if (whole && WIDTH * parts >= PIECE) {
    global JOIN(REAL, PIECE) *pieces = (global JOIN(REAL, PIECE) *)to;
    SOME(i, WIDTH * parts / PIECE, WIDTH) pieces[i] = JOIN(vload, PIECE)(i, values);
  } else if (whole && WIDTH * parts == 2) {
    *(global JOIN(REAL, 2) *)to = vload2(0, values);
  } else {
    EACH_ELEMENT(j) SOME(part, parts, 2) {
      if (exists(run, whole, j)) to[j * SPACING * parts + part] = values[j * parts + part];
    }
  }
}

// Reads one element.
INLINE void TYPED(fetch)(global const REAL *from, int parts, long index, bool wanted, REAL *value) {
  SOME(part, parts, 2) value[part] = wanted ? from[index * parts + part] : 0;
}

// Each position reads the one `by` further on, in a ring of `len`.
INLINE void TYPED(load_rotated)(global const REAL *from, int parts, long by, long len, Run run,
                                bool whole, REAL *values) {
  int until_end = (int)clamp(len - by - run.first, 0L, (long)(WIDTH * SPACING));
  from += (run.first + by) * parts;
  global const REAL *from_start = from - len * parts;
  EACH_ELEMENT(j) {
    int at = j * (whole ? 1 : SPACING);
    TYPED(fetch)(at < until_end ? from : from_start, parts, at, exists(run, whole, j),
                 values + j * parts);
  }
}

// Gives all elements of a run the value of the first.
INLINE void TYPED(spread)(int parts, REAL *values) {
  SOME(i, WIDTH * parts, WIDTH * 2) values[i] = values[i % parts];
}
