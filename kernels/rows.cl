// Folds along rows. A team of 2^team_bits items takes one part of one row, a tile at a time.

// Makes the terms of elements that do not exist neutral.
INLINE void pad(Run run, Values *values) {
  State none = neutral();
  EACH(t, TERMS) {
    Field lanes[LANES];
    OF_FIELD(put)(lanes, 0, none.field[t]);
    EACH_ELEMENT(j) values->terms[t][j] = j < run.left ? values->terms[t][j] : lanes[0];
  }
}

// The plain sum of a run's terms, in pairs.
INLINE State add_run(const Values *values) {
#if RUN == 1
  return lift(values, 0);
#elif RUN == 4
  return add_terms(add_terms(lift(values, 0), lift(values, 1)),
                   add_terms(lift(values, 2), lift(values, 3)));
#endif
}

// Merges all lanes into the first.
INLINE State merge_lanes(int zero, State state) {
#if LANES > 1
  ROLLED for (int lanes = LANES; lanes > 1; lanes /= 2) {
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
  int pitch = team * WIDTH, tile = (int)min(share, (long)(DEPTH * pitch));
  // On a GPU the parts take turns, and so sweep through memory together. On a CPU each has a
  // stretch of `share` elements, for its core's prefetcher.
  bool turns = GROUP > 1;
  long start = row * cols + part * (turns ? tile : share), leap = turns ? parts * tile : tile;
  long end = row < rows ? row * cols + (turns ? cols : min(cols, (part + 1) * share)) : 0;

  // The order of merging is the same for any BATCH, which divides DEPTH.
  State state = neutral();
  for (long top = start + member * WIDTH; top < end; top += leap) {
    int left = (int)min(end - top, (long)tile);
    State low = neutral(), high = neutral();
    ROLLED for (int depth = 0; depth < DEPTH && depth * pitch < left; depth += BATCH) {
      Run runs[BATCH];
      EACH(b, BATCH) {
        runs[b].first = top + (depth + b) * pitch;
        runs[b].left = left - (depth + b) * pitch;
      }
      bool full = runs[BATCH - 1].left >= WIDTH, whole = aligned && full;
      Values values[BATCH];
      load_batch(ARGUMENTS, runs, whole, values);
      EACH(b, BATCH) {
        if (!full && runs[b].left <= 0) continue;
        evaluate(ARGUMENTS, runs[b], whole, &values[b]);
        if (!full) pad(runs[b], &values[b]);
#if ADDITIVE
        if (depth + b < DEPTH / 2) {
          low = add_terms(low, add_run(&values[b]));
        } else {
          high = add_terms(high, add_run(&values[b]));
        }
#else
        EACH(slot, RUN) state = merge(zero, state, lift(&values[b], slot));
#endif
      }
    }
#if ADDITIVE
    state = merge(zero, state, add_terms(low, high));
#endif
  }

  state = merge_team(zero, merge_lanes(zero, state), member, team, 1, shared);
  if (member == 0 && row < rows) {
    write_states(states + states_at + part * rows + row, parts * rows, state, 1);
  }
}
