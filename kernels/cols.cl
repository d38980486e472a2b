// Folds down columns. A work-group takes `share` rows of a strip of columns. Each item keeps the
// states of one run of columns, and a team of 2^team_bits items takes turns with their rows.

KERNEL fold_cols(long first_group, PARAMETERS, FOLD_PARAMETERS) {
  local FieldPack shared[FIELDS * GROUP];
  int item = get_local_id(0), team = 1 << team_bits, teams = GROUP >> team_bits;
  int member = item / teams;
  long group = first_group + get_group_id(0), strips = (cols - 1) / (teams * WIDTH) + 1;
  long part = group / strips, col = ((group - part * strips) * teams + item % teams) * WIDTH;
  long end = col < cols ? min(rows, (part + 1) * share) : 0;
  int width = (int)clamp(cols - col, 0L, (long)WIDTH);

  // The order of merging is the same for any BATCH, which divides DEPTH.
  State state[RUN];
  EACH(slot, RUN) state[slot] = neutral();
  for (long top = part * share + member; top < end; top += DEPTH * team) {
    State sum[RUN];
    EACH(slot, RUN) sum[slot] = neutral();
    ROLLED for (int depth = 0; depth < DEPTH; depth += BATCH) {
      Run runs[BATCH];
      EACH(b, BATCH) {
        long row = top + (depth + b) * team;
        runs[b].first = row * cols + col;
        runs[b].left = row < end ? width : 0;
      }
      Values values[BATCH];
      bool whole = aligned && runs[BATCH - 1].left == WIDTH;
      load_batch(ARGUMENTS, runs, whole, values);
      EACH(b, BATCH) {
        if (runs[b].left == 0) continue;
        evaluate(ARGUMENTS, runs[b], whole, &values[b]);
#if ADDITIVE
        EACH(slot, RUN) sum[slot] = add_terms(sum[slot], lift(&values[b], slot));
#else
        EACH(slot, RUN) state[slot] = merge(zero, state[slot], lift(&values[b], slot));
#endif
      }
    }
#if ADDITIVE
    EACH(slot, RUN) state[slot] = merge(zero, state[slot], sum[slot]);
#endif
  }

  global Field *to = states + states_at + part * cols + col;
  EACH(slot, RUN) {
    State total = merge_team(zero, state[slot], member, team, teams, shared);
    if (member == 0) write_states(to + slot * LANES, parts * cols, total, width - slot * LANES);
#if GROUP > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }
}
