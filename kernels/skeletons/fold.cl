// What both kinds of fold share. The states of a stage's folds lie side by side in one `State`.
//
// The host has defined `Field`, `FieldPack`, OF_FIELD, which names the helpers for their precision,
// MOST_FIELDS and DEPTH. For each stage it defines FIELDS, and generates:
//   neutral  the state of no elements
//   lift     that of one pack of a run
//   pad      makes the terms of elements that do not exist neutral
//   join     the state of two neighbours in a run
//   take     folds a run in. A sum's terms only go to `pending`, where they are added plainly
//   flush    merges what is pending
//   merge    the state of any two
//   finish   computes what follows from a line's state, and stores what is wanted of that
// It also generates `load_shared`, for the leaves that are constant along a line.

#define FOLD_PARAMETERS \
  int aligned, long rows, long parts, long line_pitch, long part_pitch, long share, int team

typedef struct {
  FieldPack field[MOST_FIELDS];
} State;

// Where the lanes of a state belong.
typedef struct UNPADDED {
  int count;          // the lanes that are to be stored
  long line;          // the first one's; the others follow it
  long state[LANES];  // each one's place in a field of the stored states
  long field_pitch;
} Lanes;

INLINE void store_states(global Field *to, Lanes lanes, const FieldPack *fields, int count) {
  SOME(f, count, MOST_FIELDS) {
    Field numbers[LANES];
    OF_FIELD(put)(numbers, 0, fields[f]);
    SOME(j, lanes.count, LANES) to[f * lanes.field_pitch + lanes.state[j]] = numbers[j];
  }
}
