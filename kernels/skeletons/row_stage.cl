// One stage of a fold along rows: a sweep over a team's share, and the merging of its states.
//
// The order is the same whether a row is kept in registers or read again, and for any BATCH.

#ifndef SHARE
#define SHARE
// An item's part of a row: DEPTH runs that are `pitch` apart, and the same again after each `leap`.
typedef struct UNPADDED {
  long row, start, end, leap;
  int pitch, tile;
  bool aligned;
} Share;
#endif

// Takes a computed run, as pairs of neighbours.
INLINE void STAGE(take_run)(int zero, Run run, Values *values, State *total, State *pending) {
  if (run.left < WIDTH) STAGE(pad)(run, values);
#if RUN == 1
  State state = STAGE(lift)(values, 0);
#elif RUN == 4
  State state = STAGE(join)(zero, STAGE(join)(zero, STAGE(lift)(values, 0), STAGE(lift)(values, 1)),
                            STAGE(join)(zero, STAGE(lift)(values, 2), STAGE(lift)(values, 3)));
#endif
  STAGE(take)(zero, total, pending, state);
}

#if KEPT

// All of an item's runs stay in `kept` from stage to stage.
INLINE State STAGE(sweep)(PARAMETERS, Share share, const Shared *shared, Values *kept) {
  Run runs[KEPT];
  // Then a run is either whole or absent. An absent one loads the row's first, and is not used.
  bool whole = share.aligned && cols % WIDTH == 0;
  EACH(n, KEPT) {
    long first = share.start + n * share.pitch;
    int left = (int)clamp(share.end - first, 0L, (long)WIDTH);
    runs[n] = (Run){left > 0 ? first : share.row * cols, left, share.row};
  }
  LOAD_ALL(KEPT, runs, whole, kept)
  State total = STAGE(neutral)(), pending = total;
  EACH(n, KEPT) {
    if (runs[n].left > 0) {
      STAGE(evaluate)(ARGUMENTS, runs[n], whole, &kept[n], shared);
      STAGE(take_run)(zero, runs[n], &kept[n], &total, &pending);
    }
    if (n % DEPTH == DEPTH - 1 && runs[n - n % DEPTH].left > 0) STAGE(flush)(zero, &total, &pending);
  }
  return total;
}

#else

INLINE State STAGE(sweep)(PARAMETERS, Share share, const Shared *shared, Values *unused) {
  State total = STAGE(neutral)(), pending = total;
  for (long top = share.start; top < share.end; top += share.leap) {
    int left = (int)min(share.end - top, (long)share.tile), pitch = share.pitch, depth = 0;
#if BATCH > 1
    // With no test between them, the compiler interleaves the arithmetic of a batch's runs.
    ROLLED for (; depth < DEPTH && (depth + BATCH - 1) * pitch + WIDTH <= left; depth += BATCH) {
      Run runs[BATCH];
      EACH(b, BATCH) runs[b] = (Run){top + (depth + b) * pitch, WIDTH, share.row};
      Values values[BATCH];
      LOAD_ALL(BATCH, runs, share.aligned, values)
      EACH(b, BATCH) {
        STAGE(evaluate)(ARGUMENTS, runs[b], share.aligned, &values[b], shared);
        STAGE(take_run)(zero, runs[b], &values[b], &total, &pending);
      }
    }
#endif
    ROLLED for (; depth < DEPTH && depth * pitch < left; depth++) {
      // Arrays, since indexing the address of a plain variable crashes Mesa's compiler.
      Run run[1] = {{top + depth * pitch, left - depth * pitch, share.row}};
      Values values[1];
      bool whole = share.aligned && run[0].left >= WIDTH;
      LOAD_ALL(1, run, whole, values)
      STAGE(evaluate)(ARGUMENTS, run[0], whole, &values[0], shared);
      STAGE(take_run)(zero, run[0], &values[0], &total, &pending);
    }
    STAGE(flush)(zero, &total, &pending);
  }
  return total;
}

#endif

// Gives every lane of every member the state of its whole team. All items of the work-group call it.
//
//   room:  a0 a1 a2 a3 b0 b1 b2 b3 | a01 a23 b01 b23      Each level merges neighbours into the other
//          a  b                    |                      half, so the items at work stay together.
INLINE State STAGE(merge_team)(int zero, State state, int team, local FieldPack *room) {
#if LANES > 1
  ROLLED for (int lanes = LANES; lanes > 1; lanes /= 2) {
    State even = state, odd = state;
    EACH(f, FIELDS) {
      even.field[f] = state.field[f].s02460246;
      odd.field[f] = state.field[f].s13571357;
    }
    state = STAGE(merge)(zero, even, odd);
  }
#endif
#if GROUP > 1 && FIELDS > 0
  const int pitch = GROUP + GROUP / 2;
  int item = get_local_id(0), from = 0, count = GROUP;
  EACH(f, FIELDS) room[f * pitch + item] = state.field[f];
  barrier(CLK_LOCAL_MEM_FENCE);
  ROLLED for (int rest = team; rest > 1; rest /= 2) {
    count /= 2;
    if (item < count) {
      State even = state, odd = state;
      EACH(f, FIELDS) {
        even.field[f] = room[f * pitch + from + 2 * item];
        odd.field[f] = room[f * pitch + from + 2 * item + 1];
      }
      even = STAGE(merge)(zero, even, odd);
      EACH(f, FIELDS) room[f * pitch + GROUP - from + item] = even.field[f];
    }
    from = GROUP - from;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  EACH(f, FIELDS) state.field[f] = room[f * pitch + from + (item >> (31 - clz(team)))];
  if (!IS_LAST) barrier(CLK_LOCAL_MEM_FENCE);
#endif
  return state;
}

INLINE void STAGE(fold_row)(PARAMETERS, Share share, int team, Lanes lanes, Shared *shared,
                            Values *kept, local FieldPack *room) {
  State state = STAGE(sweep)(ARGUMENTS, share, shared, kept);
  state = STAGE(merge_team)(zero, state, team, room);
  if (!IS_LAST || lanes.count > 0) STAGE(finish)(ARGUMENTS, state, 0, lanes, shared);
}
