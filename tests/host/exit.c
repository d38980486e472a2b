/* Ending and unloading, at the worst moments. */

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host.h"

static ClvHandle survivor;

/* Leaves recorded calls behind, and kernels that the driver has only just been given. */
static void leave_work(void) {
  survivor = uploaded(MIB, 1);
  OK(Clv_SetFusion(CLV_FUSION_OFF));
  for (int n = 0; n < 20; n++) OK(Sin_All(survivor));
  OK(Clv_SetFusion(CLV_FUSION_ON));
  OK(Exp2_All(survivor));
}

static void linger(void) { usleep(500000); }

/* The host's last handler runs after the destructors of a driver, which was loaded later. */
static void leave_work_and_linger(void) {
  atexit(linger);
  leave_work();
}

/* A driver with a cold cache may still be compiling by then. */
static void exit_with_work_pending(void) {
  for (int n = 0; n < (at_length ? 20 : 3); n++) {
    char folder[16];
    sprintf(folder, "%d", n);
    CHECK(mkdir(folder, 0700) == 0 && chdir(folder) == 0);
    use_cold_caches();
    APART(n % 2 ? leave_work : leave_work_and_linger);
  }
}

static Shim *shim;
static int64_t calls_before_exit;

static void count_calls_again(void) { CHECK(shim->calls == calls_before_exit); }

static void exit_calls_no_driver(void) {
  shim = use_shim();
  /* Registered first, so it runs last. */
  atexit(count_calls_again);
  leave_work();
  OK(Clv_FinishDevice(current_device()));
  OK(Exp2_All(survivor));
  calls_before_exit = shim->calls;
  CHECK(calls_before_exit > 0);
}

static void free_the_survivor(void) {
  FAILS(Sin_Idx(survivor, -1, 1), CLV_RANGE_OVERRUN, "");
  OK(Clv_Free(survivor));
}

/* As the finalization of a Pascal unit does, or the destructor of a static C++ object. */
static void objects_may_be_freed_during_exit(void) {
  atexit(free_the_survivor);
  leave_work();
}

static _Atomic int passes;
static _Atomic bool is_exiting;

/* A driver may shut down during the exit, which loses its device. */
static void *compute_for_ever(void *unused) {
  double total;
  ClvStatus status;
  for (; (status = Sum_All(survivor, &total)) == CLV_OK; passes++) CHECK(total == MIB);
  CHECK(is_exiting && status == CLV_DEVICE_LOST);
  return unused;
}

static void exit_while_other_threads_compute(void) {
  pthread_t thread;
  survivor = uploaded(MIB, 1);
  for (int n = 0; n < 3; n++) CHECK(pthread_create(&thread, NULL, compute_for_ever, NULL) == 0);
  while (passes < 30) usleep(1000);
  is_exiting = true;
}

static void see_no_more_calls(void) {
  const int64_t calls = shim->calls;
  linger();
  CHECK(shim->calls == calls);
}

/* The handler stands for a driver's destructors, which crash a thread that is inside it. */
static void exit_keeps_other_threads_out_of_the_driver(void) {
  shim = use_shim();
  atexit(see_no_more_calls);
  exit_while_other_threads_compute();
}

static pthread_t worker;

static void *free_during_exit(void *unused) {
  while (!is_exiting) usleep(1000);
  OK(Clv_Free(survivor));
  return unused;
}

static void join_the_worker(void) {
  is_exiting = true;
  CHECK(pthread_join(worker, NULL) == 0);
}

/* As the destructor of a static thread pool does. */
static void a_thread_may_be_joined_during_exit(void) {
  atexit(join_the_worker);
  leave_work();
  CHECK(pthread_create(&worker, NULL, free_during_exit, NULL) == 0);
}

/* A copy is another library to the system, and nothing else holds it. */
#define FOLDER "é 测试"
#define COPY "./" FOLDER "/copy.so"
#define FIND(function)                                                                             \
  __typeof__(function) *function;                                                                  \
  CHECK((*(void **)&function = dlsym(library, #function)) != NULL)

static void copy_the_library(void) {
  setenv("HOME_OF_TEST", home(), 1);
  CHECK(system("mkdir '" FOLDER "' && cp \"$HOME_OF_TEST/libclvec.so\" '" COPY "'") == 0);
}

/* Gives the number of compiles so far. */
static int64_t load_compute_and_unload(void) {
  void *library = dlopen(COPY, RTLD_NOW | RTLD_DEEPBIND);
  CHECK(library != NULL);
  FIND(Clv_CreateVector);
  FIND(Clv_Size);
  FIND(Clv_GetCounter);
  FIND(Clv_GetReal);
  FIND(Add_Real);
  FIND(Sin_All);
  ClvHandle x;
  double got;
  int64_t compiles;
  OK(Clv_CreateVector(&x));
  OK(Clv_Size(x, MIB, CLV_SINGLE, 0));
  OK(Add_Real(x, 0.5));
  OK(Sin_All(x));
  OK(Clv_GetReal(x, MIB - 1, &got));
  CHECK(0.479425 < got && got < 0.479426);
  OK(Sin_All(x));
  OK(Clv_GetCounter("compiles", &compiles));
  CHECK(dlclose(library) == 0);
  return compiles;
}

static void load_and_unload_twenty_times(void) {
  copy_the_library();
  for (int n = 0; n < 20; n++) load_compute_and_unload();
  CHECK(counter("launches") == 0);
}

static int texts;

static void refuse_paths(const char *text, bool is_options) {
  CHECK(!strstr(text, FOLDER) && !strstr(text, "#include"));
  CHECK(!is_options || !strchr(text, '/'));
  texts++;
}

static void compile_with_no_path(void) {
  use_shim()->on_text = refuse_paths;
  CHECK(load_compute_and_unload() > 0 && texts > 0);
}

static void hit_the_cache(void) { CHECK(load_compute_and_unload() == 0); }

static void any_folder_may_hold_the_library_and_its_cache(void) {
  copy_the_library();
  setenv("CLVEC_CACHE_DIR", FOLDER, 1);
  APART(compile_with_no_path);
  APART(hit_the_cache);
}

const Test EXIT_TESTS[] = {
    TEST(exit_with_work_pending, ANY_DEVICE),
    TEST(exit_calls_no_driver, OPENCL),
    TEST(objects_may_be_freed_during_exit, ANY_DEVICE),
    TEST(exit_while_other_threads_compute, ANY_DEVICE),
    TEST(exit_keeps_other_threads_out_of_the_driver, OPENCL),
    TEST(a_thread_may_be_joined_during_exit, OPENCL),
    TEST(load_and_unload_twenty_times, ANY_DEVICE),
    TEST(any_folder_may_hold_the_library_and_its_cache, OPENCL),
    {0},
};
