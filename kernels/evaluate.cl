// Running the program. The host has generated `Values`, `load`, `derive`, `compute` and `store`,
// and the lists PARAMETERS and ARGUMENTS.
//
// Whole runs and others differ only in how they are moved. They share the arithmetic, so an
// element's result does not depend on where it sits.

// Starts all of a batch's loads, so that their waits overlap.
INLINE void load_batch(PARAMETERS, const Run *runs, bool whole, Values *values) {
  if (whole) {
    EACH(b, BATCH) load(ARGUMENTS, runs[b], true, &values[b]);
  } else {
    EACH(b, BATCH) load(ARGUMENTS, runs[b], false, &values[b]);
  }
}

// Takes a loaded run to its stores and terms.
INLINE void evaluate(PARAMETERS, Run run, bool whole, Values *values) {
  derive(ARGUMENTS, run, whole, values);
  EACH(slot, RUN) compute(ARGUMENTS, slot, values);
  if (whole) {
    store(ARGUMENTS, run, true, values);
  } else {
    store(ARGUMENTS, run, false, values);
  }
}
