// What each kernel in this folder starts with. A complex number is a `real2`.
//
// Before it stand the stages of the work that is fused with the step: the first gives its
// operand, and the last takes its result. They are its *hooks*. A plain step only loads and stores.
//
// Given: the types STEP_REAL and STEP_REAL2, which have WORD_BITS bits to a number; the flags
// COMPLEX_OPERAND and INTEGER_OPERAND; and the number of ITEMS in a work-group. HOOK_PARAMETERS and
// HOOKS are PARAMETERS and ARGUMENTS by other names.

typedef STEP_REAL real;
typedef STEP_REAL2 real2;

// A position whose row and column are known, in rows of `len`.
INLINE Run cell_of(long row, long col, long len) { return (Run){row * len + col, 1, row, 0, 0, 0, col}; }

INLINE real2 read_operand(HOOK_PARAMETERS, Run run) {
  Values values;
  load_0(HOOKS, run, true, &values);
  compute_0(HOOKS, run, true, &values, 0);
  return (real2)(values.step[0], COMPLEX_OPERAND ? values.step[1] : 0);
}

// Where a second step follows, the stage between the two.
INLINE real2 pass_on(HOOK_PARAMETERS, Run run, real2 result) {
  Values values;
  values.step[0] = result.x;
  values.step[1] = result.y;
  load_1(HOOKS, run, true, &values);
  compute_1(HOOKS, run, true, &values, 0);
  return (real2)(values.step[0], values.step[1]);
}

INLINE void write_result(HOOK_PARAMETERS, Run run, real2 result) {
  Values values;
  values.step[0] = result.x;
  values.step[1] = result.y;
  STAGE(load)(HOOKS, run, true, &values);
  STAGE(evaluate)(HOOKS, run, true, &values, 0);
}

// The ways to a step's operand and result, at position `start + at`.
#if COMPLEX_OPERAND
#define READ(start, at) read_operand(HOOKS, (Run){(long)(start) + (at), 1})
#else
#define READ(start, at) read_operand(HOOKS, (Run){(long)(start) + (at), 1}).x
#endif
#define WRITE(start, at, value) write_result(HOOKS, (Run){(long)(start) + (at), 1}, (real2)(value))

// The result's buffer, for a step that nothing is fused after.
#define RESULT(type) ((global type *)(hook_out0 + hook_out0_at))

#undef GROUP
#undef KERNEL
#undef LANES
#undef RUN
#undef WIDTH

#define KERNEL KERNEL_OF(ITEMS)
#define UNROLLED _Pragma("unroll")

// The compiler cannot tell that this adds 0. So it computes or loads again what follows from `x`, and
// does not keep that in registers meanwhile.
#define AFRESH(x) x += hook_zero

// A long job is cut into several launches, each of which is told its `first_group`.
#define GROUP ((uint)first_group + (uint)get_group_id(0))

#if !INTEGER_OPERAND

// Each `fma` is written out. Left to a compiler, they could differ with the hooks.
INLINE real2 times(real2 a, real2 b) {
  return (real2)(fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x));
}

INLINE real2 add_product(real2 sum, real2 a, real2 b) {
  return fma((real2)(-a.y, a.y), b.yx, fma(a.xx, b, sum));
}

INLINE real2 times_minus_i(real2 a) { return (real2)(a.y, -a.x); }

INLINE real2 conjugate(real2 a) { return (real2)(a.x, -a.y); }

#endif
