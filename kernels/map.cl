// Element by element. A work-group takes PASSES consecutive tiles.
//
// Where runs cannot be whole, neighbouring items take neighbouring elements instead, which keeps
// their accesses together. The tiles start `skew` elements early, which aligns the first output.

#define TILE (GROUP * BATCH * WIDTH)

KERNEL map(long first_group, PARAMETERS, int aligned, int skew, long len) {
  int item = get_local_id(0);
  long tile = (first_group + get_group_id(0)) * (PASSES * TILE) - skew;
  ROLLED for (int pass = 0; pass < PASSES && tile < len; pass++, tile += TILE) {
    bool whole = aligned && tile >= 0 && tile + TILE <= len;
    int left = (int)min(len - tile, (long)TILE);
    Run runs[BATCH];
    EACH(b, BATCH) {
      int start = b * GROUP * WIDTH, at = start + item * (whole ? WIDTH : 1);
      // The skew is less than GROUP, so only an item's first element can lie before the data.
      at += !whole && tile + at < 0 ? GROUP : 0;
      runs[b].first = tile + at;
      runs[b].left = min(left, start + GROUP * WIDTH) - at;
    }
    Values values[BATCH];
    load_batch(ARGUMENTS, runs, whole, values);
    EACH(b, BATCH) evaluate(ARGUMENTS, runs[b], whole, &values[b]);
  }
}
