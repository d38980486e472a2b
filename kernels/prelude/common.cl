// What every generated kernel starts with. The host defines before it:
//   LANES          elements in a `pack`, the type that formulas compute with: 1, or 8 on most CPUs
//   RUN            packs in a run, the elements that a work item moves at once
//   BATCH          runs that an item loads before it computes any
//   PASSES         batches that an item takes, if the kernel folds nothing
//   GROUP          items in a work-group
//   SPACING        the distance between the elements of a run that is not `whole`
//   IN_ROW         whether a run knows its row
//   WRAPS          whether a run that is not whole may pass the end of the data, and go on at its start
//   CUTS_LOOPS     whether the device cuts long loops short; if so, LANES is 1
//   NVIDIA         whether PTX may be used; if so, LANES is 1
//   LIMITS_REGISTERS  whether the compiler is given a limit on them
//   LONE_ITEMS        whether every work-group on the device has one item
//   SPOILS_PADDING    whether the compiler can lose a member when it copies a struct that has padding

#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline)) // inlined, it would cost every run registers
#define KERNEL KERNEL_OF(GROUP)
#define ROLLED _Pragma("unroll 1")
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

// NVIDIA's compiler ignores a limit on the registers of a kernel that declares its size.
#if LIMITS_REGISTERS
#define KERNEL_OF(items) kernel void
#else
#define KERNEL_OF(items) kernel __attribute__((reqd_work_group_size(items, 1, 1))) void
#endif

// One item waits for nobody. With a barrier, PoCL 7 may load a value again after its memory has changed.
#if LONE_ITEMS
#undef barrier
#define barrier(fence) (void)0
#endif

// For every struct that would have padding, and is assigned or passed by value.
#if SPOILS_PADDING
#define UNPADDED __attribute__((packed))
#else
#define UNPADDED
#endif

#define WIDTH (RUN * LANES)

// Arrays stay in a GPU's registers only if all loops over them are unrolled. Compilers may try that
// before they inline, so a count that comes from a parameter needs a constant bound.
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define SOME(i, count, bound) EACH(i, bound) if (i < (count))

#if LANES == 1
#define PACKED(type) type
#define EACH_ELEMENT(j) EACH(j, WIDTH)
#else
#define PACKED(type) JOIN(type, 8)
#define EACH_ELEMENT(j) ROLLED for (int j = 0; j < WIDTH; j++)
#endif

// A run is `whole` if it is WIDTH consecutive elements, aligned in every buffer and, where something
// is broadcast, in one row. Otherwise its elements are SPACING apart, and those from `first + left`
// on do not exist.
typedef struct UNPADDED {
  long first;
  int left;
  long row; // if IN_ROW, or for the leaves of a step whose rows are known
  long len; // of the data, if WRAPS
  int cell, place_down; // its place in a tile of a stencil, and among the item's runs there
  long col; // for those leaves
} Run;

#if WRAPS
RARE long wrapped(long k, long len) { return (k % len + len) % len; }
#endif

INLINE long position(Run run, bool whole, int j) {
  long k = run.first + j * (whole ? 1 : SPACING);
#if WRAPS
  if (!whole && k >= run.len) return wrapped(k, run.len);
#endif
  return k;
}

INLINE bool exists(Run run, bool whole, int j) { return whole || j * SPACING < run.left; }
