// Runs the program on a batch. The host has generated `Values`, `load`, `compute` and `store`, and
// the lists PARAMETERS and ARGUMENTS.
//
// Whole runs and others differ only in how they are moved. There is one copy of the arithmetic, so
// an element's result cannot depend on where it sits.
INLINE void evaluate(PARAMETERS, const Run *runs, bool whole, Values *values) {
  if (whole) {
    EACH(b, BATCH) load(ARGUMENTS, runs[b], true, &values[b]);
  } else {
    EACH(b, BATCH) load(ARGUMENTS, runs[b], false, &values[b]);
  }
  EACH(b, BATCH) EACH(slot, RUN) compute(ARGUMENTS, slot, &values[b]);
  if (whole) {
    EACH(b, BATCH) store(ARGUMENTS, runs[b], true, &values[b]);
  } else {
    EACH(b, BATCH) store(ARGUMENTS, runs[b], false, &values[b]);
  }
}
