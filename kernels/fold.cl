// What both kinds of fold share. The host has generated `State`, `neutral`, `merge` and `append`,
// and defined FIELDS, TERMS, ADDITIVE, DEPTH, the types `Field` and `FieldPack`, and OF_FIELD,
// which names the helpers for their precision.

#define FOLD_PARAMETERS                                                                \
  int aligned, global Field *states, long states_at, long rows, long cols, long parts, \
      long share, int team_bits

// The state of one pack of elements.
INLINE State lift(const Values *values, int slot) {
  State state = neutral();
  EACH(t, TERMS) state.field[t] = OF_FIELD(get)(values->terms[t], slot);
  return state;
}

// For sums: a few terms may be added plainly, which is cheaper than merging them.
INLINE State add_terms(State a, State b) {
  EACH(t, TERMS) a.field[t] += b.field[t];
  return a;
}

// Merges the states of `size` items that are `spacing` apart into that of member 0. All items of
// the work-group call it together.
INLINE State merge_team(int zero, State state, int member, int size, int spacing,
                        local FieldPack *shared) {
#if GROUP > 1
  int item = get_local_id(0);
  for (int rest = size / 2; rest > 0; rest /= 2) {
    if (member >= rest && member < 2 * rest) {
      EACH(f, FIELDS) shared[f * GROUP + item] = state.field[f];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (member < rest) {
      State other;
      EACH(f, FIELDS) other.field[f] = shared[f * GROUP + item + rest * spacing];
      state = merge(zero, state, other);
    }
  }
#endif
  return state;
}

// Writes the first `count` lanes as the states of consecutive lines.
INLINE void write_states(global Field *to, long field_pitch, State state, int count) {
  EACH(f, FIELDS) {
    Field lanes[LANES];
    OF_FIELD(put)(lanes, 0, state.field[f]);
    EACH(j, LANES) {
      if (j < count) to[f * field_pitch + j] = lanes[j];
    }
  }
}
