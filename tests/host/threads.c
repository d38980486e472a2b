/* Eight threads, on objects of their own and on shared ones. Each call must act as a whole. */

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

enum { THREADS = 8, SLICE = 3001, LENGTH = THREADS * SLICE };

/* All add to `tally`, each has a slice of `sliced`, and anyone may free or resize the `orphan`. */
static ClvHandle tally, sliced;
static _Atomic ClvHandle orphan;
static _Atomic int64_t additions, actions;
static time_t deadline;

typedef struct {
  unsigned seed;
  int64_t first;
  ClvHandle own, view;
  float slice[SLICE], room[LENGTH];
} Worker;

static int below(Worker *worker, int end) { return rand_r(&worker->seed) % end; }

static bool is_uniform(const float *numbers, int64_t count) {
  while (count > 1 && numbers[count - 1] == numbers[0]) count--;
  return count <= 1;
}

static void add_to_the_tally(Worker *worker) {
  /* Single precision counts no further. */
  if (additions > 16000000) return;
  const int64_t before = additions;
  OK(Add_Real(tally, 1));
  additions++;
  OK(Copy_Vec(worker->own, tally));
  OK(Clv_ReadF32(below(worker, 2) ? tally : worker->own, worker->room, LENGTH, 0, LENGTH));
  CHECK(is_uniform(worker->room, LENGTH) && worker->room[0] > before);
}

static void reduce_the_tally(Worker *worker) {
  double most, least;
  const int64_t before = additions;
  OK(MaxMin_OutReal_OutReal(tally, &most, &least));
  CHECK(most == least && most >= before);
  OK(Clv_GetReal(tally, below(worker, LENGTH), &least));
  CHECK(least >= most);
}

static void change_the_slice(Worker *worker) {
  const int at = below(worker, SLICE), len = below(worker, SLICE - at);
  const float value = (float)below(worker, 100);
  switch (below(worker, 4)) {
  case 0:
    OK(Clv_SetReal(sliced, worker->first + at, worker->slice[at] = value));
    break;
  case 1:
    for (int i = at; i < at + len; i++) worker->slice[i] = value;
    OK(Clv_WriteF32(worker->view, &worker->slice[at], len, at, len));
    break;
  case 2:
    for (int i = at; i < at + len; i++) worker->slice[i] = value - worker->slice[i];
    OK(SubFrom_Real_Idx(sliced, value, worker->first + at, len));
    OK(Clv_Finish(sliced));
    break;
  default:
    memmove(&worker->slice[at], worker->slice, (size_t)len * sizeof(float));
    OK(Copy_Vec_Idx(worker->view, sliced, worker->first, at, len));
  }
}

static void check_the_slice(Worker *worker) {
  const int at = below(worker, SLICE);
  double element;
  OK(Clv_GetReal(worker->view, at, &element));
  CHECK(element == worker->slice[at]);
  if (below(worker, 2)) return;
  OK(Clv_ReadF32(sliced, worker->room, SLICE, worker->first, SLICE));
  CHECK(memcmp(worker->room, worker->slice, sizeof worker->slice) == 0);
}

static void compute_alone(Worker *worker) {
  const int length = 1 + below(worker, below(worker, 50) ? 2000 : 1500000);
  ClvHandle a = uploaded(length, 3), b;
  OK(Clv_CreateVector(&b));
  OK(Rotate_Vec_Int(b, a, 1));
  OK(Mul_Vec(b, a));
  OK(Clv_Free(a));
  CHECK(sum(b) == 9.0 * length);
  OK(Clv_Free(b));
}

static void replace_the_orphan(Worker *worker) {
  OK(Clv_Free(atomic_exchange(&orphan, uploaded(1 + below(worker, LENGTH), 7))));
}

/* It holds sevens at any length, unless it is gone. */
static void use_the_orphan(Worker *worker) {
  const int length = 1 + below(worker, LENGTH);
  double most = 7, least = 7;
  for (int i = 0; i < length; i++) worker->room[i] = 7;
  const ClvStatus loaded = Clv_LoadF32(orphan, worker->room, length, 0);
  const ClvStatus reduced = MaxMin_OutReal_OutReal(orphan, &most, &least);
  CHECK(loaded == CLV_OK || loaded == CLV_INVALID_HANDLE);
  CHECK((reduced == CLV_OK || reduced == CLV_INVALID_HANDLE) && most == 7 && least == 7);
}

static void disturb_the_device(Worker *worker) {
  switch (below(worker, 8)) {
  case 0: OK(Clv_FinishDevice(current_device())); break;
  case 1: OK(Clv_TrimDevice(current_device())); break;
  case 2: OK(Clv_SetFusion(below(worker, 4) ? CLV_FUSION_ON : CLV_FUSION_OFF)); break;
  default: {
    /* The message is this thread's own. */
    char index[32];
    sprintf(index, "index %d ", -1 - (int)worker->first);
    FAILS(Sin_Idx(tally, -1 - worker->first, 1), CLV_RANGE_OVERRUN, index);
  }
  }
}

static void *work(void *context) {
  void (*const ACTIONS[])(Worker *) = {
      add_to_the_tally, reduce_the_tally,   change_the_slice, change_the_slice,   check_the_slice,
      compute_alone,    replace_the_orphan, use_the_orphan,   disturb_the_device,
  };
  Worker *worker = context;
  OK(Clv_CreateVector(&worker->own));
  OK(Clv_CreateVector(&worker->view));
  OK(SetSubRange_Vec_Idx(worker->view, sliced, worker->first, SLICE));
  /* The count is for a machine that spends all the time compiling. */
  for (int n = 0; n < 500 || time(NULL) < deadline; n++, actions++) {
    ACTIONS[below(worker, COUNT(ACTIONS))](worker);
  }
  OK(Clv_Free(worker->own));
  OK(Clv_Free(worker->view));
  return NULL;
}

static void eight_threads_share_objects(void) {
  static Worker workers[THREADS];
  pthread_t threads[THREADS];
  tally = uploaded(LENGTH, 0), sliced = uploaded(LENGTH, 0), orphan = uploaded(1, 7);
  deadline = time(NULL) + (at_length ? 600 : 3);
  for (unsigned n = 0; n < THREADS; n++) {
    workers[n].seed = n, workers[n].first = n * SLICE;
    CHECK(pthread_create(&threads[n], NULL, work, &workers[n]) == 0);
  }
  for (int n = 0; n < THREADS; n++) pthread_join(threads[n], NULL);
  printf("%lld actions\n", (long long)actions);

  CHECK(is_filled(tally, LENGTH, (float)additions));
  OK(Clv_Free(tally));
  OK(Clv_Free(sliced));
  OK(Clv_Free(orphan));
  OK(Clv_TrimDevice(current_device()));
  CHECK(counter("live_objects") == 0 && counter("device_bytes") == 0);
}

static sem_t in_the_compiler, recorded;

static void hold_up_the_compiler(const char *text, bool is_options) {
  (void)text;
  if (is_options) return;
  sem_post(&in_the_compiler);
  sem_wait(&recorded);
}

static void *read_a_sum(void *unused) {
  CHECK(sum(tally) == 8);
  return unused;
}

/* Were it blocked, this would never end. */
static void a_compiler_blocks_no_other_thread(void) {
  pthread_t reader;
  alarm(60);
  OK(Clv_SetCacheDir(""));
  use_shim()->on_text = hold_up_the_compiler;
  sem_init(&in_the_compiler, 0, 0), sem_init(&recorded, 0, 0);
  tally = uploaded(8, 1);
  CHECK(pthread_create(&reader, NULL, read_a_sum, NULL) == 0);
  sem_wait(&in_the_compiler);
  CHECK(is_filled(uploaded(8, 2), 8, 2));
  OK(Add_Real(tally, 1));
  sem_post(&recorded);
  pthread_join(reader, NULL);
}

const Test THREAD_TESTS[] = {
    TEST(eight_threads_share_objects, ANY_DEVICE),
    TEST(a_compiler_blocks_no_other_thread, OPENCL),
    {0},
};
