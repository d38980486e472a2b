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

INLINE State join(int zero, State a, State b) {
  return ADDITIVE ? add_terms(a, b) : append(zero, a, b);
}

// The state of a run, from pairs of neighbours. A sum's has only its terms.
INLINE State fold_run(int zero, const Values *values) {
#if RUN == 1
  return lift(values, 0);
#elif RUN == 4
  return join(zero, join(zero, lift(values, 0), lift(values, 1)),
              join(zero, lift(values, 2), lift(values, 3)));
#endif
}

// What an item has folded. A sum's terms wait in `low` and `high`, each for half of a tile.
typedef struct {
  State state, low, high;
} Tally;

// Folds in run number `depth` of a tile.
INLINE void take(int zero, Tally *tally, int depth, const Values *values) {
  State run = fold_run(zero, values);
  if (!ADDITIVE) {
    tally->state = merge(zero, tally->state, run);
  } else if (depth < DEPTH / 2) {
    tally->low = add_terms(tally->low, run);
  } else {
    tally->high = add_terms(tally->high, run);
  }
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
  Tally tally = {neutral()};
  for (long top = start + member * WIDTH; top < end; top += leap) {
    int left = (int)min(end - top, (long)tile), depth = 0;
    tally.low = tally.high = neutral();
#if BATCH > 1
    // With no test between them, the compiler interleaves the arithmetic of a batch's runs.
    ROLLED for (; depth < DEPTH && (depth + BATCH - 1) * pitch + WIDTH <= left; depth += BATCH) {
      Run runs[BATCH];
      EACH(b, BATCH) runs[b] = (Run){top + (depth + b) * pitch, WIDTH};
      Values values[BATCH];
      load_batch(ARGUMENTS, runs, aligned, values);
      EACH(b, BATCH) {
        evaluate(ARGUMENTS, runs[b], aligned, &values[b]);
        take(zero, &tally, depth + b, &values[b]);
      }
    }
#endif
    ROLLED for (; depth < DEPTH && depth * pitch < left; depth++) {
      Run run = {top + depth * pitch, left - depth * pitch};
      bool full = run.left >= WIDTH, whole = aligned && full;
      Values values;
      if (whole) {
        load(ARGUMENTS, run, true, &values);
      } else {
        load(ARGUMENTS, run, false, &values);
      }
      evaluate(ARGUMENTS, run, whole, &values);
      if (!full) pad(run, &values);
      take(zero, &tally, depth, &values);
    }
#if ADDITIVE
    tally.state = merge(zero, tally.state, add_terms(tally.low, tally.high));
#endif
  }

  State state = merge_team(zero, merge_lanes(zero, tally.state), member, team, 1, shared);
  if (member == 0 && row < rows) {
    write_states(states + states_at + part * rows + row, parts * rows, state, 1);
  }
}
