// Folds along rows. A team of 2^team_bits items takes one share of one row: `share` elements.

// Makes the terms of elements that do not exist neutral.
INLINE void pad(Run run, Values *values) {
  State none = neutral();
  EACH(t, TERMS) {
    Field lanes[LANES];
    PUT(lanes, 0, none.field[t]);
    EACH_ELEMENT(j) values->terms[t][j] = j < run.left ? values->terms[t][j] : lanes[0];
  }
}

INLINE State absorb(int zero, State state, const Values *values) {
  State terms[RUN];
  EACH(slot, RUN) terms[slot] = lift(values, slot);
#if ADDITIVE
  UNROLLED for (int rest = RUN / 2; rest > 0; rest /= 2) {
    EACH(slot, rest) terms[slot] = add_terms(terms[slot], terms[slot + rest]);
  }
#endif
  EACH(slot, ADDITIVE ? 1 : RUN) state = merge(zero, state, terms[slot]);
  return state;
}

// Merges all lanes into the first.
INLINE State merge_lanes(int zero, State state) {
#if LANES > 1
  _Pragma("unroll 1") for (int lanes = LANES; lanes > 1; lanes /= 2) {
    State even, odd;
    EACH(f, FIELDS) {
      even.field[f] = state.field[f].s02460246;
      odd.field[f] = state.field[f].s13571357;
    }
    state = merge(zero, even, odd);
  }
#endif
  return state;
}

KERNEL fold_rows(long first_group, PARAMETERS, FOLD_PARAMETERS) {
  local FieldPack shared[FIELDS * GROUP];
  int item = get_local_id(0), team = 1 << team_bits, member = item & (team - 1);
  long task = ((first_group + get_group_id(0)) * GROUP + item) >> team_bits;
  long row = parts == 1 ? task : task / parts, part = task - row * parts;
  long end = row < rows ? row * cols + min(cols, (part + 1) * share) : 0;
  int pitch = team * WIDTH;

  // The order of merging is the same for any BATCH.
  State state = neutral();
  for (long at = row * cols + part * share + member * WIDTH; at < end; at += BATCH * pitch) {
    bool full = at + ((BATCH - 1) * pitch + WIDTH) <= end;
    Run runs[BATCH];
    EACH(b, BATCH) runs[b] = run_before(at + b * pitch, end);
    Values values[BATCH];
    evaluate(ARGUMENTS, runs, aligned && full, values);
    if (!full) {
      EACH(b, BATCH) pad(runs[b], &values[b]);
    }
    EACH(b, BATCH) {
      if (full || runs[b].left > 0) state = absorb(zero, state, &values[b]);
    }
  }

  state = merge_team(zero, merge_lanes(zero, state), member, team, 1, shared);
  if (member == 0 && row < rows) {
    write_states(states + states_at + part * rows + row, parts * rows, state, 1);
  }
}
