// How the items of `tiles.cl` find their neighbours: in their own registers if they can, and else in a
// *plane* of local memory. That has the first slots of all runs, then the second, and so on, so that
// neighbouring items use neighbouring banks.
//
// Given: TILE_ROWS and TILE_COLS; HALO_ROWS and HALO_COLS. With no HALO_ROWS, a tile is one stretch of
// the data, folded into rows.

#define ACROSS (TILE_COLS / WIDTH)
#define SPAN (GROUP < ACROSS ? GROUP : ACROSS)
// In a plane, so many runs of an item lie below one another.
#define DOWN (TILE_ROWS / (GROUP / SPAN))

// Of a slot, which may be beyond the run: the slot that it is in its own run, and how far off that is.
#define SLOT_IN_RUN(slot) ((slot) & (RUN - 1))
#define PACKS_OFF(slot) (((slot) - SLOT_IN_RUN(slot)) / RUN)

#define CELL(plane, slot, down)                                                \
  ((plane) + run.cell + SLOT_IN_RUN(slot) * (TILE_ROWS * TILE_COLS / RUN) +    \
   (down) * (TILE_COLS / RUN) + PACKS_OFF(slot))

#define IS_OWN(slot, down) (PACKS_OFF(slot) == 0 && (uint)(run.place_down + (down)) < DOWN)

#define NEIGHBOUR(suffix, variable, plane, slot, down)            \
  (IS_OWN(slot, down) ? get_##suffix(values[down].variable, slot) \
                      : *(local const loose_##suffix *)CELL(plane, slot, down))

// For the others, who read at most so many rows and columns away.
#define SHARE_RUN(suffix, variable, plane, rows, cols)                                    \
  EACH(slot, RUN) if (!IS_OWN(slot - cols, -rows) || !IS_OWN(slot + cols, rows)) {        \
    *(local loose_##suffix *)CELL(plane, slot, 0) = get_##suffix(values->variable, slot); \
  }
