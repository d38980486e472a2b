// Several steps of a stencil, on tiles that overlap: see `backend/tiles.rs`. Between two stages the
// items put what their neighbours need into local memory. Cells at the edge of a tile read rubbish,
// which reaches no inner cell.
//
// Given: what `planes.cl` lists; PLANE_WORDS of local memory; and EACH_STAGE. The host generates
// `exchange` for each stage, which puts a run where that stage looks for it.

#define RUNS (DOWN * (ACROSS / SPAN))
#define ROW(n) \
  (HALO_ROWS > 0 ? item / SPAN * DOWN + (n) % DOWN : (n) % DOWN * (GROUP / SPAN) + item / SPAN)
#define COL(n) ((item % SPAN + (n) / DOWN * SPAN) * WIDTH)

#if RUNS <= 16
#define EACH_RUN(n) EACH(n, RUNS)
#else
#define EACH_RUN(n) ROLLED for (int n = 0; n < RUNS; n++)
#endif

KERNEL tiles(long first_group, PARAMETERS, int aligned, long len, long pitch, long across) {
  local long planes[PLANE_WORDS];
  const bool is_plane = HALO_ROWS > 0;
  const int inner_rows = TILE_ROWS - 2 * HALO_ROWS;
  const int inner_cols = (is_plane ? TILE_COLS : TILE_ROWS * TILE_COLS) - 2 * HALO_COLS;
  int item = get_local_id(0);
  long tile = first_group + get_group_id(0), down = is_plane ? tile / across : 0;
  long left = (tile - down * across) * inner_cols - HALO_COLS, step = is_plane ? pitch : TILE_COLS;
  long origin = (down * inner_rows - HALO_ROWS) * pitch + left;

  Run runs[RUNS];
  Values values[RUNS];
  Shared shared = {planes};
  bool whole = aligned && origin >= 0 && origin + (TILE_ROWS - 1) * step + TILE_COLS <= len;
  EACH_RUN(n) {
    long first = origin + ROW(n) * step + COL(n);
    runs[n] = (Run){first, WIDTH, 0, len, (ROW(n) * TILE_COLS + COL(n)) / RUN, n % DOWN};
  }
  if (whole) {
    EACH_RUN(n) load_0(ARGUMENTS, runs[n], true, &values[n]);
  } else {
    EACH_RUN(n) {
      if ((ulong)runs[n].first >= len) runs[n].first = wrapped(runs[n].first, len);
      load_0(ARGUMENTS, runs[n], WIDTH == 1, &values[n]);
    }
  }

#define RUN_STAGE(s)                                                                          \
  if (s > 1) barrier(CLK_LOCAL_MEM_FENCE);                                                    \
  EACH_RUN(n) exchange_##s(runs[n], &values[n], &shared);                                     \
  if (s > 0) barrier(CLK_LOCAL_MEM_FENCE);                                                    \
  EACH_RUN(n) compute_##s(ARGUMENTS, runs[n], whole || WIDTH == 1, &values[n], &shared);
  EACH_STAGE(RUN_STAGE)

  EACH_RUN(n) {
    int col = COL(n) + (is_plane ? 0 : ROW(n) * TILE_COLS);
    long first = origin + ROW(n) * step + COL(n);
    bool is_inner = (uint)(ROW(n) - HALO_ROWS) < inner_rows && (uint)(col - HALO_COLS) < inner_cols;
    // The last tiles reach past the ends of the rows, and of the data.
    int stored = (int)clamp(min(pitch - left - col, len - first), 0L, (long)WIDTH);
    Run run = {first, is_inner ? stored : 0, 0, len};
    if (run.left == WIDTH && (aligned || WIDTH == 1)) {
      STAGE(store)(ARGUMENTS, run, true, &values[n]);
    } else if (WIDTH > 1) {
      STAGE(store)(ARGUMENTS, run, false, &values[n]);
    }
  }
}
