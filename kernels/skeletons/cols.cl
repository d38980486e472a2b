// Folds down columns, in one stage. Each item keeps the states of one run of columns, and a team of
// items takes turns with their rows. A work-group takes `share` rows of a strip `across` runs wide.
//
// Rows that do not fill whole runs are seen several at a time, as one row of `width`:
//
//   a b c a | b c a b | c a b c       Three columns, in rows of twelve. Each of the four
//   a b c a | b c a b | c a b c       copies of a column is one more part of it.

#define PLAIN_ROWS (2 * DEPTH)

KERNEL fold_cols(long first_group, PARAMETERS, FOLD_PARAMETERS, long width, int across) {
  local FieldPack room[MOST_FIELDS * GROUP];
  int item = get_local_id(0), member = item / across;
  long group = first_group + get_group_id(0), strips = (width - 1) / (across * WIDTH) + 1;
  long band = group / strips, col = ((group - band * strips) * across + item % across) * WIDTH;
  long len = rows * cols, end = member < team ? min(len, (band + 1) * share * width) : 0;
  int own = (int)clamp(width - col, 0L, (long)WIDTH);

  Shared shared;
  load_shared(ARGUMENTS, (Run){col, own}, false, &shared);
  State total[RUN], pending[RUN];
  EACH(slot, RUN) total[slot] = pending[slot] = neutral_0();
  // The order of merging is the same for any BATCH, which divides PLAIN_ROWS.
  long pitch = team * width;
  for (long top = (band * share + member) * width + col; own > 0 && top < end; top += PLAIN_ROWS * pitch) {
    int depth = 0;
#if BATCH > 1
    ROLLED for (; depth < PLAIN_ROWS; depth += BATCH) {
      // A full batch has no test between its runs, so that the compiler interleaves them.
      if (own < WIDTH || top + (depth + BATCH - 1) * pitch + WIDTH > end) break;
      Run runs[BATCH];
      Values values[BATCH];
      EACH(b, BATCH) runs[b] = (Run){top + (depth + b) * pitch, WIDTH};
      LOAD_ALL(BATCH, runs, aligned, values)
      EACH(b, BATCH) {
        evaluate_0(ARGUMENTS, runs[b], aligned, &values[b], &shared);
        EACH(slot, RUN) take_0(zero, &total[slot], &pending[slot], lift_0(&values[b], slot));
      }
    }
#endif
    ROLLED for (; depth < PLAIN_ROWS && top + depth * pitch < end; depth++) {
      long first = top + depth * pitch;
      Run run[1] = {{first, (int)min(end - first, (long)own)}};
      Values values[1];
      bool whole = aligned && run[0].left == WIDTH;
      LOAD_ALL(1, run, whole, values)
      evaluate_0(ARGUMENTS, run[0], whole, &values[0], &shared);
      if (!whole) pad_0(run[0], &values[0]);
      EACH(slot, RUN) take_0(zero, &total[slot], &pending[slot], lift_0(&values[0], slot));
    }
    EACH(slot, RUN) flush_0(zero, &total[slot], &pending[slot]);
  }

  EACH(slot, RUN) {
    State state = total[slot];
#if GROUP > 1
    // The upper half of the team hands its states to the lower, and so on.
    ROLLED for (int size = team; size > 1; size = (size + 1) / 2) {
      int half_size = (size + 1) / 2;
      if (member >= half_size && member < size) EACH(f, FIELDS) room[f * GROUP + item] = state.field[f];
      barrier(CLK_LOCAL_MEM_FENCE);
      if (member + half_size < size) {
        State other = state;
        EACH(f, FIELDS) other.field[f] = room[f * GROUP + item + half_size * across];
        state = merge_0(zero, state, other);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    Lanes lanes = {member == 0 ? own - slot * LANES : 0, col + slot * LANES, {0}, cols * parts};
    EACH(j, LANES) {
      long copy = quotient_long(lanes.line + j, cols, inverse), line = lanes.line + j - copy * cols;
      long part = band * quotient_long(width, cols, inverse) + copy;
      lanes.state[j] = line * line_pitch + part * part_pitch;
    }
    if (lanes.count > 0) finish_0(ARGUMENTS, state, slot, lanes, &shared);
  }
}
