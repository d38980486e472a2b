// What every generated kernel starts with. The host defines before it:
//   LANES   elements in a `pack`, the type that formulas compute with: 1, or 8 on a CPU
//   RUN     packs in a run, the elements that a work item moves at once
//   BATCH   runs that an item loads before it computes any
//   GROUP   items in a work-group
//   SPACING the distance between the elements of a run that is not `whole`

#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline))
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define UNROLLED _Pragma("unroll")
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#define WIDTH (RUN * LANES)

// Values wait in private arrays, laid out as in memory. These move packs in and out of them.
#if LANES == 1
#define PACKED(type) type
#define GET(values, slot) (values)[slot]
#define GET_RE(values, slot) (values)[2 * (slot)]
#define GET_IM(values, slot) (values)[2 * (slot) + 1]
#define PUT(values, slot, x) ((values)[slot] = (x))
#define EACH_ELEMENT(j) UNROLLED for (int j = 0; j < WIDTH; j++)
#else
#define PACKED(type) JOIN(type, 8)
#define GET(values, slot) vload8(slot, values)
#define GET_RE(values, slot) vload16(slot, values).even
#define GET_IM(values, slot) vload16(slot, values).odd
#define PUT(values, slot, x) vstore8(x, slot, values)
#define EACH_ELEMENT(j) _Pragma("unroll 1") for (int j = 0; j < WIDTH; j++)
#endif

#define EACH(i, count) UNROLLED for (int i = 0; i < (count); i++)

// A run is `whole` if it is WIDTH consecutive elements, aligned in every buffer. Otherwise its
// elements are SPACING apart, and those from `first + left` on do not exist.
typedef struct {
  long first;
  int left;
} Run;

INLINE Run run_before(long first, long end) {
  Run run = {first, (int)clamp(end - first, 0L, (long)(WIDTH * SPACING))};
  return run;
}

INLINE long position(Run run, bool whole, int j) { return run.first + j * (whole ? 1 : SPACING); }

INLINE bool exists(Run run, bool whole, int j) { return whole || j * SPACING < run.left; }
