// Element by element. A work-group takes PASSES consecutive tiles.
//
// Where runs cannot be whole, neighbouring items take neighbouring elements instead, which keeps
// their accesses together.

#define TILE (GROUP * BATCH * WIDTH)

KERNEL map(long first_group, PARAMETERS, int aligned, long len) {
  int item = get_local_id(0);
  long tile = (first_group + get_group_id(0)) * (PASSES * TILE);
  for (int pass = 0; pass < PASSES && tile < len; pass++, tile += TILE) {
    bool whole = aligned && tile + TILE <= len;
    Run runs[BATCH];
    EACH(b, BATCH) runs[b] = run_before(tile + (b * GROUP * WIDTH + item * (whole ? WIDTH : 1)), len);
    Values values[BATCH];
    evaluate(ARGUMENTS, runs, whole, values);
  }
}
