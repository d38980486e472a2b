/* The environment's variables, as people write them. */

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host.h"

static const char *const ON[] = {"1", "on", "TRUE", " Yes "};
static const char *const OFF[] = {"0", "OFF", "false", "no", "\"off\""};

static void compute_into_a_file(void) {
  CHECK(dup2(open("log", O_WRONLY | O_CREAT | O_TRUNC, 0600), STDERR_FILENO) >= 0);
  CHECK(sum(uploaded(2, 3)) == 6);
}

static bool logs(const char *value) {
  struct stat log;
  setenv("CLVEC_LOG", value, 1);
  APART(compute_into_a_file);
  CHECK(stat("log", &log) == 0);
  return log.st_size > 0;
}

static int32_t expected_fusion;

static void check_the_fusion(void) {
  int32_t mode;
  OK(Clv_GetFusion(&mode));
  CHECK(mode == expected_fusion);
}

static void expect_fusion(const char *value, int32_t mode) {
  setenv("CLVEC_FUSION", value, 1), expected_fusion = mode;
  APART(check_the_fusion);
}

static void every_switch_takes_the_same_words(void) {
  setenv("CLVEC_DEVICE", "cpu", 1);
  for (int n = 0; n < COUNT(ON); n++) CHECK(logs(ON[n]));
  for (int n = 0; n < COUNT(OFF); n++) CHECK(!logs(OFF[n]));
  CHECK(!logs(""));
  for (int n = 0; n < COUNT(ON); n++) expect_fusion(ON[n], CLV_FUSION_ON);
  for (int n = 0; n < COUNT(OFF); n++) expect_fusion(OFF[n], CLV_FUSION_OFF);
}

static const char *expected_limit;

static void check_the_limit(void) {
  FAILS(Clv_SetLength(uploaded(1, 1), INT64_C(1) << 40), CLV_OUT_OF_MEMORY, expected_limit);
}

static void a_size_may_have_a_unit(void) {
  const char *const sizes[][2] = {{"2G", "have 2000000000"},
                                  {"512MiB", "have 536870912"},
                                  {"1.5 mb", "have 1500000"},
                                  {"4097", "have 4097"}};
  setenv("CLVEC_DEVICE", "cpu", 1);
  for (int n = 0; n < COUNT(sizes); n++) {
    setenv("CLVEC_MEMORY_LIMIT", sizes[n][0], 1), expected_limit = sizes[n][1];
    APART(check_the_limit);
  }
}

static void a_malformed_variable_is_an_error_until_its_setter_is_called(void) {
  const char *const names[] = {"CLVEC_LOG", "CLVEC_FUSION", "CLVEC_PRECISION", "CLVEC_MEMORY_LIMIT",
                               "CLVEC_DEVICE"};
  ClvHandle vector, built_in;
  for (int n = 0; n < COUNT(names); n++) setenv(names[n], "2 gallons", 1);
  FAILS(Clv_CreateVector(&vector), CLV_INVALID_ARGUMENT, "CLVEC_LOG is \"2 gallons\"");
  OK(Clv_SetLogCallback(NULL, NULL));
  FAILS(Clv_CreateVector(&vector), CLV_INVALID_ARGUMENT, "CLVEC_FUSION");
  OK(Clv_SetFusion(CLV_FUSION_ON));
  FAILS(Clv_CreateVector(&vector), CLV_INVALID_ARGUMENT, "CLVEC_PRECISION");
  OK(Clv_SetDefaultPrecision(CLV_SINGLE));
  FAILS(Clv_CreateVector(&vector), CLV_INVALID_ARGUMENT, "CLVEC_MEMORY_LIMIT");
  OK(Clv_SetMemoryLimit(0));
  FAILS(Clv_CreateVector(&vector), CLV_INVALID_ARGUMENT, "2 gallons");
  OK(Clv_FindDevice("cpu", &built_in));
  OK(Clv_SetDefaultDevice(built_in));
  CHECK(sum(uploaded(2, 3)) == 6);
}

static void a_variable_without_a_setter_is_checked_too(void) {
  ClvHandle vector;
  setenv("CLVEC_PORTABLE", "nvidia", 1);
  FAILS(Clv_CreateVector(&vector), CLV_INVALID_ARGUMENT, "CLVEC_PORTABLE is \"nvidia\"");
}

static void compile(void) { CHECK(sum(uploaded(2, 3)) == 6); }

static void set_the_folder_and_compile(void) {
  OK(Clv_SetCacheDir("~/set"));
  compile();
}

static void a_tilde_is_the_home_folder(void) {
  setenv("HOME", get_current_dir_name(), 1);
  setenv("CLVEC_CACHE_DIR", "~/named", 1);
  APART(compile);
  APART(set_the_folder_and_compile);
  setenv("CLVEC_CACHE_DIR", "Off", 1);
  APART(compile);
  CHECK(access("named/kernels", F_OK) == 0 && access("set/kernels", F_OK) == 0);
  CHECK(access("~", F_OK) != 0 && access("Off", F_OK) != 0);
}

const Test VARIABLE_TESTS[] = {
    TEST(every_switch_takes_the_same_words, ANY_DEVICE),
    TEST(a_size_may_have_a_unit, ANY_DEVICE),
    TEST(a_malformed_variable_is_an_error_until_its_setter_is_called, ANY_DEVICE),
    TEST(a_variable_without_a_setter_is_checked_too, ANY_DEVICE),
    TEST(a_tilde_is_the_home_folder, OPENCL),
    {0},
};
