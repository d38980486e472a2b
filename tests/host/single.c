/* A device without double precision. */

#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "workload.h"

static regex_t comment, doubled;
static int sources;

static void refuse_doubles(const char *text, bool is_options) {
  regmatch_t found;
  if (is_options) return;
  char *code = strdup(text);
  for (char *at = code; regexec(&comment, at, 1, &found, 0) == 0; at += found.rm_eo) {
    memset(at + found.rm_so, ' ', (size_t)(found.rm_eo - found.rm_so));
  }
  const bool has_doubles = regexec(&doubled, code, 1, &found, 0) == 0;
  if (has_doubles) printf("in a kernel: %.60s\n", code + found.rm_so);
  CHECK(!has_doubles);
  free(code);
  sources++;
}

static Shim *hide_doubles(void) {
  /* The type, its extension, and literals without a suffix. `NUMBER(…)` adds one. */
  const char *pattern =
      "double|fp64|(^|[^[:alnum:]_.(]|[^R]\\()"
      "([0-9]+\\.[0-9]*(e[-+]?[0-9]+)?|[0-9]+e[-+]?[0-9]+|0x[0-9a-f.]+p[-+]?[0-9]+)"
      "([^[:alnum:].]|$)";
  CHECK(regcomp(&comment, "//.*|/\\*[^*]*\\*/", REG_EXTENDED | REG_NEWLINE) == 0);
  CHECK(regcomp(&doubled, pattern, REG_EXTENDED | REG_NEWLINE) == 0);
  const char *wrong[] = {"x * 0.5;", "f(1e-3)", "= 0x1.8p+1,", "double4 x"};
  for (int n = 0; n < COUNT(wrong); n++) CHECK(regexec(&doubled, wrong[n], 0, NULL, 0) == 0);

  Shim *shim = use_shim();
  shim->without_fp64 = true, shim->on_text = refuse_doubles;
  return shim;
}

static void single_works_and_double_is_refused(void) {
  hide_doubles();
  run_workload();
  ClvHandle a = uploaded(3, 1);
  FAILS(Clv_Size(a, 3, CLV_DOUBLE, 0), CLV_UNSUPPORTED, "has no double precision");
  FAILS(Clv_SetPrecision(a, CLV_DOUBLE), CLV_UNSUPPORTED, "has no double precision");
  CHECK(is_filled(a, 3, 1));
}

static void singles_and_scalars_need_no_doubles(void) {
  hide_doubles();
  OK(Clv_SetCacheDir(""));
  const int16_t samples[] = {1, 2, 3, 4};
  const double tenth = 0.1;
  ClvHandle x = uploaded(4, 10), t, whole, gain;
  OK(Clv_CreateVector(&t) || Clv_CreateVector(&whole) || Clv_CreateValue(&gain));
  OK(Clv_Size(t, 4, CLV_ANY_PRECISION, 0) || Ramp_OffStep(t, 0, 0.1) || Clv_SetReal(t, 0, 0.4));
  OK(Clv_LoadI16(whole, samples, 4, 0) || Clv_LoadF64(gain, &tenth, 1, 0));
  OK(Mul_Vec(x, t) || Mul_Vec(whole, gain) || Add_Vec(x, whole));
  CHECK(fabs(sum(x) - 11) < 1e-5 && sources > 0);
  FAILS(Clv_LoadF64(t, &tenth, 1, 0), CLV_UNSUPPORTED, "set FloatPrecision to single");
}

static void integers_that_singles_would_round_are_not_compared(void) {
  hide_doubles();
  const int32_t numbers[] = {-(1 << 24), 1 << 24, (1 << 24) + 1};
  const float ends[] = {-0x1p24f, 0, 0x1p24f};
  ClvHandle x, edges, found, bins;
  int32_t counts[2], is_equal;
  OK(Clv_CreateVectorInt(&x) || Clv_CreateVectorInt(&found));
  OK(Clv_CreateVector(&edges) || Clv_CreateVector(&bins) || Clv_LoadF32(edges, ends, 3, 0));
  OK(Clv_LoadI32(x, numbers, 2) || CountBins_Vec_Vec(found, x, edges));
  OK(Clv_LoadI32(x, numbers, 3));
  FAILS(CountBins_Vec_Vec(found, x, edges), CLV_UNSUPPORTED, "Data holds 16777217");
  FAILS(SearchSorted_Vec_Vec(found, edges, x), CLV_UNSUPPORTED, "X holds 16777217");
  FAILS(SearchSorted_Vec_Vec(found, x, edges), CLV_UNSUPPORTED, "Sorted holds 16777217");
  FAILS(Histogram_Int_Vec_Vec_Bool(x, 2, found, bins, 0), CLV_UNSUPPORTED, "no double precision");
  FAILS(Clv_FindIndexes(found, x, "=", edges), CLV_UNSUPPORTED, "holds 16777217");
  FAILS(IsEqual_Vec(edges, x, &is_equal), CLV_UNSUPPORTED, "holds 16777217");
  OK(IsEqual_Vec_Idx(edges, x, 0, 0, 1, &is_equal) || Clv_ReadI32(found, counts, 2, 0, 2));
  CHECK(is_equal && counts[0] == 1 && counts[1] == 1);
}

/* The operands of `methods.inc`, which has a call of each method and is made from the header. */
static bool complex_objects;
/* Bit k says that object k is an integer vector. */
static int integers;
static ClvStatus (*create)(ClvHandle *);
static ClvCplx results[1];

static ClvHandle object(int place) {
  static const float numbers[32];
  static const int32_t positions[16];
  ClvHandle handle;
  if (integers >> place & 1) {
    OK(Clv_CreateVectorInt(&handle) || Clv_LoadI32(handle, positions, 16));
    return handle;
  }
  OK(create(&handle));
  const int count = 16 << complex_objects;
  OK(create == Clv_CreateMatrix ? Clv_LoadMatrixF32(handle, numbers, count, 4, 4, complex_objects)
                                : Clv_LoadF32(handle, numbers, count, complex_objects));
  return handle;
}

static ClvHandle generator(void) {
  ClvHandle handle;
  OK(Clv_CreateGenerator(1, &handle));
  return handle;
}

static void check_the_status(ClvStatus status) {
  CHECK(status == CLV_OK || status == CLV_BUILD_FAILED || status == CLV_INVALID_ARGUMENT ||
        status == CLV_RANGE_OVERRUN || last_error_has("ToDouble: "));
}

/* Nothing is compiled, which would take minutes. */
static void read_every_source(void) {
  hide_doubles()->without_compiler = true;
  OK(Clv_SetCacheDir(""));
  OK(Clv_SetFusion(CLV_FUSION_OFF));
  /* Integers as nothing, as the result, as the source, as indices, and as all. */
  const int places[] = {0, 0, 0, 0, 1, 2, 4, 15};
  for (int variant = 0; variant < COUNT(places); variant++) {
    integers = places[variant], complex_objects = variant == 1 || variant == 3;
    create = variant == 2 || variant == 3 ? Clv_CreateMatrix : Clv_CreateVector;
#include "methods.inc"
  }
  printf("%d sources\n", sources);
  CHECK(sources > 1000);
}

static void no_source_has_a_double(void) {
  APART(read_every_source);
  use_shim()->as_gpu = true;
  APART(read_every_source);
}

const Test SINGLE_TESTS[] = {
    TEST(single_works_and_double_is_refused, OPENCL),
    TEST(singles_and_scalars_need_no_doubles, OPENCL),
    TEST(integers_that_singles_would_round_are_not_compared, OPENCL),
    TEST(no_source_has_a_double, OPENCL),
    {0},
};
