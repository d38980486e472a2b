/* The library leaves its host as it found it, and works whatever the host has set. */

#include <fcntl.h>
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host.h"

#ifdef __x86_64__
#include <xmmintrin.h>
/* Flush to zero, and denormals are zero. */
static void flush_subnormals(void) { _mm_setcsr(_mm_getcsr() | 0x8040); }
#else
static void flush_subnormals(void) {
  __builtin_aarch64_set_fpcr(1 << 24 | __builtin_aarch64_get_fpcr());
}
#endif

typedef struct {
  femode_t float_mode;
  void (*handlers[32])(int);
  int flags[32];
  bool blocked[32];
  void *signal_stack;
} State;

static State first;

/* The C library adds this flag to every action that it sets. An inherited action lacks it. */
enum { RESTORER = 0x04000000 };

static void observe(State *state) {
  sigset_t blocked;
  stack_t stack;
  memset(state, 0, sizeof *state);
  /* The mode of x86 has the flags in it, which any arithmetic may set. */
  feclearexcept(FE_ALL_EXCEPT);
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() & ~_MM_EXCEPT_MASK);
#endif
  fegetmode(&state->float_mode);
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  for (int number = 1; number < COUNT(state->handlers); number++) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    state->handlers[number] = action.sa_handler;
    state->flags[number] = action.sa_flags & ~RESTORER;
    state->blocked[number] = sigismember(&blocked, number);
  }
  sigaltstack(NULL, &stack);
  state->signal_stack = stack.ss_sp;
}

static bool is_as_before(void) {
  State now;
  observe(&now);
  return memcmp(&now, &first, sizeof now) == 0;
}

#define POLITE(call) CHECK((call) == CLV_OK && is_as_before())

/* From listing the devices to reading results, with every sort of floating-point exception. It
   compares bits, since the host's own arithmetic might trap. */
static void compute_politely(void) {
  const float numerators[] = {1, 0, FLT_MAX, 1}, divisors[] = {0, 0, 0.5f, 3};
  const float expected[] = {INFINITY, NAN, INFINITY, 0x1.555556p-2f};
  float quotients[4];
  uint32_t nan_bits;
  int64_t platforms;
  ClvHandle a, b;
  observe(&first);
  POLITE(Clv_GetPlatformCount(&platforms));
  POLITE(Clv_CreateVector(&a));
  POLITE(Clv_CreateVector(&b));
  POLITE(Clv_LoadF32(a, numerators, 4, 0));
  POLITE(Clv_LoadF32(b, divisors, 4, 0));
  POLITE(Divide_Vec(a, b));
  POLITE(Clv_ReadF32(a, quotients, 4, 0, 4));
  memcpy(&nan_bits, &quotients[1], sizeof nan_bits);
  CHECK((nan_bits & 0x7fffffff) > 0x7f800000);
  quotients[1] = expected[1];
  CHECK(memcmp(quotients, expected, sizeof expected) == 0);

  /* Long enough for the library's own threads. */
  POLITE(Clv_Size(a, 4 * MIB, CLV_SINGLE, 0));
  POLITE(Add_Real(a, 1e300));
  POLITE(Clv_ReadF32(a, quotients, 1, 4 * MIB - 1, 1));
  CHECK(memcmp(quotients, expected, sizeof *expected) == 0);
  CHECK(Sin_Idx(a, -1, 1) == CLV_RANGE_OVERRUN && is_as_before());
}

static void the_floating_point_state_is_the_host_s(void) {
  use_cold_caches();
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  fesetround(FE_TOWARDZERO);
  flush_subnormals();
  compute_politely();

  /* Other devices are free to flush. */
  if (!is_built_in()) return;
  const float tiny = FLT_MIN / 4;
  float got;
  ClvHandle a = uploaded(4 * MIB, FLT_MIN);
  POLITE(Mul_Real(a, 0.25));
  POLITE(Clv_ReadF32(a, &got, 1, 4 * MIB - 1, 1));
  CHECK(memcmp(&got, &tiny, sizeof got) == 0);
}

static sigjmp_buf landing;

static void land(int number) { siglongjmp(landing, number); }

static void signal_handlers_are_the_host_s(void) {
  static char stack[1 << 16];
  const int handled[] = {SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGINT, SIGTERM, SIGUSR1, SIGUSR2};
  use_cold_caches();
  for (int n = 0; n < COUNT(handled); n++) signal(handled[n], land);
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  CHECK(sigsetjmp(landing, 1) == 0);
  compute_politely();

  int *volatile nowhere = NULL;
  const int caught = sigsetjmp(landing, 1);
  if (!caught) *nowhere = 1;
  CHECK(caught == SIGSEGV);
}

static void handle_interrupts(const char *text, bool is_options) {
  (void)text, (void)is_options;
  signal(SIGINT, land);
}

/* As another thread of the host's may, while a compiler runs. */
static void a_handler_may_be_set_at_any_time(void) {
  Shim *shim = use_shim();
  OK(Clv_SetCacheDir(""));
  ClvHandle a = uploaded(4, 3);
  CHECK(sum(a) == 12);
  shim->on_text = handle_interrupts;
  OK(Sqr_All(a));
  CHECK(is_filled(a, 4, 9) && signal(SIGINT, SIG_DFL) == land);
}

static void compute_into_a_file(void) {
  const int file = open("output", O_WRONLY | O_CREAT, 0600);
  CHECK(dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0);
  compute_politely();
}

static void nothing_is_printed(void) {
  struct stat output;
  use_cold_caches();
  APART(compute_into_a_file);
  CHECK(stat("output", &output) == 0 && output.st_size == 0);
}

static void raise_ten(void) {
  double got;
  ClvHandle x = uploaded(5, 0);
  OK(SetVal_Real(x, 1));
  OK(Mul_Real(x, 0.45));
  OK(Exp10_All(x));
  OK(Clv_GetReal(x, 4, &got));
  CHECK(fabs(got - 2.818383) < 2e-6);
}

static void raise_ten_in_french(void) {
  setenv("LOCPATH", home(), 1);
  setenv("LC_ALL", "fr_FR", 1);
  CHECK(setlocale(LC_ALL, "") && strcmp(localeconv()->decimal_point, ",") == 0);
  raise_ten();
  CHECK(is_built_in() || counter("compiles") > 0);
  CHECK(strcmp(localeconv()->decimal_point, ",") == 0);
}

static void raise_ten_without_compiling(void) {
  raise_ten();
  CHECK(counter("compiles") == 0);
}

/* The cache's key covers the source, so a hit shows that both are the same. */
static void the_locale_changes_nothing(void) {
  use_cold_caches();
  APART(raise_ten_in_french);
  APART(raise_ten_without_compiling);
}

static void *record_a_long_chain(void *unused) {
  ClvHandle a = uploaded(8, 1);
  for (int n = 0; n < 600; n++) OK(Sqr_All(a));
  CHECK(is_filled(a, 8, 1));
  for (int n = 0; n < 250; n++) OK(Sqr_All(a));
  OK(Clv_Free(a));
  return unused;
}

static void a_thread_needs_little_stack(void) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 256 << 10);
  CHECK(pthread_create(&thread, &small, record_a_long_chain, NULL) == 0);
  pthread_join(thread, NULL);
}

const Test GUEST_TESTS[] = {
    TEST(the_floating_point_state_is_the_host_s, ANY_DEVICE),
    TEST(signal_handlers_are_the_host_s, ANY_DEVICE),
    TEST(a_handler_may_be_set_at_any_time, OPENCL),
    TEST(nothing_is_printed, ANY_DEVICE),
    TEST(the_locale_changes_nothing, ANY_DEVICE),
    TEST(a_thread_needs_little_stack, ANY_DEVICE),
    {0},
};
