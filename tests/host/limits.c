/* What is past a limit is refused, in little memory and time. */

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "host.h"
#include "workload.h"

static int64_t longest(void) {
  int64_t bytes;
  OK(Clv_GetDeviceNumber(current_device(), "max_allocation", &bytes));
  return bytes / (int64_t)sizeof(float);
}

static void no_object_outgrows_its_device(void) {
  const int64_t lengths[] = {longest() + 1, INT64_C(1) << 48, INT64_C(1) << 62, INT64_MAX};
  ClvHandle a = uploaded(4, 1), matrix;
  OK(Clv_CreateMatrix(&matrix));
  cap(16 * MIB, 1);
  for (int n = 0; n < COUNT(lengths); n++) {
    FAILS(Clv_Size(a, lengths[n], CLV_SINGLE, 0), CLV_OUT_OF_MEMORY, "elements");
    FAILS(Clv_SetLength(a, lengths[n]), CLV_OUT_OF_MEMORY, "elements");
    FAILS(Clv_SizeMatrix(matrix, lengths[n], lengths[n], 0, 1), CLV_OUT_OF_MEMORY, "elements");
    FAILS(UpSample_Vec_Int_Int(a, a, lengths[n], 0), CLV_OUT_OF_MEMORY, "elements");
  }
  CHECK(is_filled(a, 4, 1));
}

static void the_host_may_run_out_first(void) {
  const int64_t length = 64 * MIB;
  int64_t is_cpu;
  double element;
  ClvHandle a = uploaded(4, 1), large;
  CHECK(is_filled(a, 4, 1));
  OK(Clv_GetDeviceNumber(current_device(), "is_cpu", &is_cpu));
  /* Its driver needs address space, and no memory of the host's. */
  if (!is_cpu) return;
  OK(Clv_CreateVector(&large));
  /* This compiles the kernel that fills it. */
  OK(Clv_Size(large, MIB, CLV_SINGLE, 0) || Clv_GetReal(large, 0, &element));
  OK(Clv_Size(large, length, CLV_SINGLE, 0));
  cap(length, 1);
  FAILS(Clv_GetReal(large, 0, &element), CLV_OUT_OF_MEMORY, "no room for");
  CHECK(is_filled(a, 4, 1));
}

static void a_compiler_needs_room(void) {
  OK(Clv_SetCacheDir(""));
  ClvHandle a = uploaded(4, 1), b = uploaded(4, 1);
  CHECK(is_filled(a, 4, 1));
  cap(32 * MIB, 1);
  OK(Sin_All(b));
  FAILS(Clv_Finish(b), CLV_OUT_OF_MEMORY, "no room on the host to compile");
  CHECK(is_filled(a, 4, 1));
}

static void objects_are_counted(void) {
  enum { MOST = 1 << 22 };
  ClvHandle last = uploaded(1, 1), refused;
  cap(3072 * MIB, 60);
  for (int n = 1; n < MOST; n++) OK(Clv_CreateVector(&last));
  FAILS(Clv_CreateVector(&refused), CLV_OUT_OF_MEMORY, "at most 4194304 objects");
  OK(Clv_Free(last));
  OK(Clv_CreateVector(&last));
}

static void kernels_and_their_arguments_are_bounded(void) {
  const int64_t most_source = 16 * MIB, argument_bytes = 1024 * MIB;
  char *text = calloc((size_t)most_source + 2, 1);
  void *argument = mmap(NULL, argument_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ClvHandle device = current_device(), program, kernel;
  memset(text, ' ', (size_t)most_source + 1);
  OK(Clv_BuildProgram(device, "kernel void take(int number) {}", "", 0, &program));
  OK(Clv_GetKernelAt(program, 0, &kernel));
  cap(8 * MIB, 1);
  FAILS(Clv_BuildProgram(device, text, "", 0, &program), CLV_INVALID_ARGUMENT, "source");
  FAILS(Clv_BuildProgram(device, "", text, 0, &program), CLV_INVALID_ARGUMENT, "options");
  FAILS(Clv_SetArgBytes(kernel, 0, argument, argument_bytes), CLV_INVALID_ARGUMENT, "bytes");
  FAILS(Clv_SetArgLocal(kernel, 0, INT64_MAX), CLV_INVALID_ARGUMENT, "");
}

static void a_driver_may_take_local_memory_of_its_own(void) {
  const int64_t size = 1;
  int64_t all, left;
  ClvHandle program, kernel;
  use_shim()->own_local_bytes = 16;
  OK(Clv_BuildProgram(current_device(), "kernel void take(local int4 *x) {}", "", 0, &program));
  OK(Clv_GetKernelAt(program, 0, &kernel));
  OK(Clv_GetDeviceNumber(current_device(), "local_mem_size", &all));
  OK(Clv_GetKernelNumber(kernel, "free_local_memory", &left));
  CHECK(all - 1024 < left && left <= all - 16);
  OK(Clv_SetArgLocal(kernel, 0, left + 1));
  FAILS(Clv_EnqueueKernel(kernel, 1, NULL, &size, NULL), CLV_INVALID_ARGUMENT, "local bytes");
  OK(Clv_SetArgLocal(kernel, 0, left));
  OK(Clv_EnqueueKernel(kernel, 1, NULL, &size, NULL));
}

static void work_groups_may_be_small(void) {
  Shim *shim = use_shim();
  shim->as_gpu = true, shim->device_group = shim->kernel_group = 48;
  run_workload();
}

static void a_kernel_may_allow_fewer_items_than_its_device(void) {
  Shim *shim = use_shim();
  shim->as_gpu = true, shim->kernel_group = 24;
  run_workload();
}

/* One driver cuts long loops short, and says nothing. */
static void long_rows_and_columns_are_summed_to_their_end(void) {
  const int64_t length = 4 * MIB;
  ClvHandle matrix, sums;
  OK(Clv_CreateMatrix(&matrix));
  OK(Clv_CreateVector(&sums));
  OK(Clv_SizeMatrix(matrix, length, 2, CLV_SINGLE, 0));
  OK(SetVal_Real(matrix, 1));
  CHECK(sum(matrix) == 2 * length);
  OK(SumCols_Vec(sums, matrix));
  CHECK(is_filled(sums, 2, (float)length));
}

/* A driver's fmod may take a pass of a loop for each bit of the quotient. */
static void remainders_of_huge_quotients_are_exact(void) {
  const int64_t length = 20000;
  const ClvHandle x = uploaded(length, 0x1p126f), rest = uploaded(length, 0);
  /* 2^226 leaves 2 when it is divided by 7. */
  OK(Rem_Vec_Real(rest, x, 0x7p-100));
  CHECK(sum(rest) == length * 0x2p-100);
  CHECK(is_filled(rest, length, 0x2p-100f));
}

const Test LIMIT_TESTS[] = {
    TEST(no_object_outgrows_its_device, ANY_DEVICE),
    TEST(the_host_may_run_out_first, ANY_DEVICE),
    TEST(a_compiler_needs_room, OPENCL),
    TEST(objects_are_counted, ANY_DEVICE),
    TEST(kernels_and_their_arguments_are_bounded, OPENCL),
    TEST(a_driver_may_take_local_memory_of_its_own, OPENCL),
    TEST(work_groups_may_be_small, OPENCL),
    TEST(a_kernel_may_allow_fewer_items_than_its_device, OPENCL),
    TEST(long_rows_and_columns_are_summed_to_their_end, OPENCL),
    TEST(remainders_of_huge_quotients_are_exact, ANY_DEVICE),
    {0},
};
