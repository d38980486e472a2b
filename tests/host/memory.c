/* Memory stays level, and running out of it loses nothing. */

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "host.h"

/* A fifth of the budget. */
enum { LENGTH = 1 << 20, BYTES = LENGTH * sizeof(float), BUDGET = 5 * BYTES };

static int64_t heap_bytes(void) {
  OK(Clv_FinishDevice(current_device()));
  const struct mallinfo2 heap = mallinfo2();
  return (int64_t)(heap.uordblks + heap.hblkhd);
}

/* Twenty calls: objects come and go, and `constant` gains readers that are never computed. */
static void churn(ClvHandle constant, ClvHandle tally, int64_t pass) {
  ClvHandle a, b, view, buffer;
  double number;
  OK(Clv_CreateVector(&a));
  OK(Clv_CreateMatrix(&b));
  OK(Clv_CreateVector(&view));
  OK(Mul_Vec_Real(a, constant, (double)(pass % 100)));
  OK(Add_Vec_Vec(b, a, constant));
  OK(SetSubRange_Vec_Idx(view, a, pass % 8, 8));
  OK(Sum_All(view, &number));
  CHECK(number == 8.0 * (double)(pass % 100));
  OK(Reverse_Vec(b, constant));
  OK(Sin_Vec_Idx(b, constant, 1, 0, CLV_TO_END));
  OK(Clv_SetReal(tally, pass % 16, (double)(pass % 100)));
  OK(SubFrom_Real(tally, 1));
  OK(Clv_GetReal(tally, pass % 16, &number));
  CHECK(number == 1.0 - (double)(pass % 100));
  OK(Copy_Vec(a, constant));
  OK(Clv_GetBuffer(a, &buffer));
  FAILS(Add_Vec(a, view), CLV_INVALID_ARGUMENT, "Length");
  OK(Clv_Size(b, 1 + pass % 1000, CLV_SINGLE, 1));
  OK(Clv_Free(a));
  OK(Clv_Free(b));
  OK(Clv_Free(view));
  FAILS(Clv_Free(a), CLV_INVALID_HANDLE, "");
}

static void memory_stays_level(void) {
  const int64_t passes = (at_length ? 10000000 : 100000) / 20, settled = passes / 5;
  ClvHandle constant = uploaded(16, 1), tally = uploaded(16, 0);
  for (int64_t pass = 0; pass < settled; pass++) churn(constant, tally, pass);
  const int64_t heap = heap_bytes(), device = counter("device_bytes");
  for (int64_t pass = settled; pass < passes; pass++) churn(constant, tally, pass);
  const int64_t growth = heap_bytes() - heap;
  printf("the heap grew by %lld bytes\n", (long long)growth);
  /* The least that malloc gives, on each pass, would be twice this in the short run. */
  CHECK(growth < 64 << 10 && counter("device_bytes") == device);
}

static void use_the_budget(void) {
  char bytes[32];
  sprintf(bytes, "%d", BUDGET);
  setenv("CLVEC_MEMORY_LIMIT", bytes, 1);
}

/* Once five vectors are stored, no sixth can be. */
static void run_out_and_recover(void) {
  static float numbers[LENGTH];
  ClvHandle stored[5], pending;
  for (int n = 0; n < 5; n++) stored[n] = uploaded(LENGTH, (float)n);
  OK(Clv_CreateVector(&pending));
  OK(Add_Vec_Vec(pending, stored[1], stored[2]));
  FAILS(Clv_Finish(pending), CLV_OUT_OF_MEMORY, "no room");
  FAILS(Clv_LoadF32(stored[3], numbers, LENGTH, 0), CLV_OUT_OF_MEMORY, "no room");
  CHECK(counter("device_bytes") <= BUDGET);

  /* In place, it takes none. */
  OK(Add_Real(stored[4], 1));
  for (int n = 0; n < 5; n++) CHECK(is_filled(stored[n], LENGTH, n == 4 ? 5.0f : (float)n));
  OK(Clv_Free(stored[0]));
  CHECK(is_filled(pending, LENGTH, 3));

  /* The pool holds these, and has no block of the size that is wanted next. */
  for (int n = 1; n < 5; n++) OK(Clv_Free(stored[n]));
  CHECK(is_filled(uploaded(3 * LENGTH, 6), 3 * LENGTH, 6));
  CHECK(counter("device_bytes") <= BUDGET);
}

static void the_limit_is_honoured(void) {
  use_the_budget();
  run_out_and_recover();
}

static void a_driver_may_run_out_first(void) {
  Shim *shim = use_shim();
  /* The stages of transfers count too, if the device has any. */
  OK(Clv_Free(uploaded(3 * LENGTH, 0)));
  OK(Clv_TrimDevice(current_device()));
  shim->memory = shim->live_bytes + BUDGET;
  run_out_and_recover();
}

/* Called one by one, these loops would hold three vectors at most. */
static void pending_work_gives_back_what_it_shares(void) {
  ClvHandle sums, squares;
  use_the_budget();
  OK(Clv_CreateVector(&sums));
  OK(Clv_CreateVector(&squares));
  OK(Clv_Size(sums, LENGTH, CLV_SINGLE, 0));
  OK(Clv_Size(squares, LENGTH, CLV_SINGLE, 0));
  for (int pass = 0; pass < 20; pass++) {
    ClvHandle sample = uploaded(LENGTH, 3);
    OK(Add_Vec(sums, sample));
    OK(AddProduct_Vec_Vec(squares, sample, sample));
    OK(Clv_Free(sample));
  }
  CHECK(is_filled(sums, LENGTH, 60) && is_filled(squares, LENGTH, 180));
}

static void pending_work_gives_back_though_it_was_used(void) {
  ClvHandle sums, mean;
  use_the_budget();
  OK(Clv_CreateVector(&sums));
  OK(Clv_CreateVector(&mean));
  OK(Clv_Size(sums, LENGTH, CLV_SINGLE, 0));
  for (int pass = 1; pass <= 20; pass++) {
    ClvHandle sample = uploaded(LENGTH, 3);
    OK(Add_Vec(sums, sample));
    OK(Divide_Vec_Real(mean, sums, pass));
    OK(Clv_Free(sample));
  }
  CHECK(is_filled(sums, LENGTH, 60) && is_filled(mean, LENGTH, 3));
}

const Test MEMORY_TESTS[] = {
    TEST(memory_stays_level, ANY_DEVICE),
    TEST(the_limit_is_honoured, ANY_DEVICE),
    TEST(a_driver_may_run_out_first, OPENCL),
    TEST(pending_work_gives_back_what_it_shares, ANY_DEVICE),
    TEST(pending_work_gives_back_though_it_was_used, ANY_DEVICE),
    {0},
};
