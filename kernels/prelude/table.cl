// A template: reading a buffer at indices that the kernel computes.

// One part of `len` elements, which is at least 1.
typedef struct UNPADDED {
  global const REAL *first;
  long len;
  int parts;
} TYPED(Table);

#define TABLE TYPED(Table)
#define INDICES PACKED(long)

INLINE PACK TYPED(look_up)(TABLE table, INDICES index) {
  long at[LANES];
  REAL found[LANES];
  put_i64(at, 0, clamp(index, (INDICES)0, (INDICES)(table.len - 1)) * table.parts);
  EACH(j, LANES) found[j] = table.first[at[j]];
  return TYPED(get)(found, 0);
}

// NaN comes last.
INLINE bool TYPED(precedes)(REAL entry, REAL x, bool if_equal) {
  return if_equal ? (entry <= x) | (x != x) : (entry < x) | ((x != x) & (entry == entry));
}

INLINE int TYPED(search_one)(TABLE table, REAL x, bool if_equal) {
  global const REAL *entries = table.first;
  int last = (int)table.len - 1;
  // Most tables are evenly spaced, and then the first guess is right.
  float start = (float)entries[0], width = (float)entries[last] - start;
  int guess = convert_int_sat(((float)x - start) * native_divide((float)last, width));
  int below = clamp(guess, 0, max(last - 1, 0)), above = min(below + 1, last);
  bool is_past = TYPED(precedes)(entries[above], x, if_equal);
  if (TYPED(precedes)(entries[below], x, if_equal) & !is_past) return above;
  if (!TYPED(precedes)(entries[0], x, if_equal)) return 0;
  if (TYPED(precedes)(entries[last], x, if_equal)) return last + 1;

  // From the top, all items read the same few entries.
  below = 0;
  int count = last;
#if CUTS_LOOPS
  EACH(level, 31) {
#else
  while (count > 1) {
#endif
    int middle = below + count / 2;
    below = TYPED(precedes)(entries[middle], x, if_equal) ? middle : below;
    count -= count / 2;
  }
  return below + 1;
}

INLINE INDICES TYPED(search)(TABLE table, PACK x, bool if_equal) {
  REAL wanted[LANES];
  long found[LANES];
  TYPED(put)(wanted, 0, x);
  EACH(j, LANES) found[j] = TYPED(search_one)(table, wanted[j], if_equal);
  return get_i64(found, 0);
}
