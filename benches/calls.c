/* What is too quick to time through Python. It prints the seconds for recording a call; for the
   driver to launch an empty kernel among many, alone and awaited, and with a read after it; for a
   short `chain`; and for a long loop of calls, fused and then not. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "clvec.h"

/* The few calls of OpenCL that are needed, so that its headers are not. */
void *clCreateContext(void *, unsigned, void **, void *, void *, int *);
void *clCreateCommandQueue(void *, void *, uint64_t, int *);
void *clCreateProgramWithSource(void *, unsigned, const char **, size_t *, int *);
int clBuildProgram(void *, unsigned, void **, const char *, void *, void *);
void *clCreateKernel(void *, const char *, int *);
int clEnqueueNDRangeKernel(void *, void *, unsigned, size_t *, size_t *, size_t *, unsigned, void *,
                           void *);
void *clCreateBuffer(void *, uint64_t, size_t, void *, int *);
int clEnqueueReadBuffer(void *, void *, unsigned, size_t, size_t, void *, unsigned, void *, void *);
int clFinish(void *);

static void check(int status) {
  if (status != 0) {
    fprintf(stderr, "status %d %s\n", status, Clv_LastError());
    exit(1);
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static double recording(void) {
  const float data[1000] = {1};
  const int passes = 250000;
  ClvHandle x, y;
  check(Clv_CreateVector(&x) || Clv_CreateVector(&y) || Clv_LoadF32(x, data, 1000, 0));
  double start = now();
  for (int pass = 0; pass < passes; pass++) {
    check(Exp2_Vec(y, x) || DivideBy_Real(y, 1000) || Add_Vec(y, x) || Ceil_All(y));
  }
  return (now() - start) / (4 * passes);
}

static int by_size(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times, int count) {
  qsort(times, count, sizeof *times, by_size);
  return times[count / 2];
}

static double short_chain(void) {
  double times[1001], top;
  ClvHandle x, y;
  check(Clv_CreateVector(&x) || Clv_CreateVector(&y) || Clv_Size(x, 1 << 19, CLV_SINGLE, 0));
  check(Ramp_OffStep(x, 1, 1e-6) || Clv_Finish(x));
  for (int run = 0; run < 1001; run++) {
    double start = now();
    check(Exp2_Vec(y, x) || DivideBy_Real(y, 1000) || Ceil_All(y) || Max_All(y, &top));
    times[run] = now() - start;
    check(top != 500);
  }
  return median(times, 1001);
}

static double looping(int32_t fusion, double *result) {
  double times[15];
  ClvHandle b, c;
  check(Clv_SetFusion(fusion) || Clv_CreateVector(&b) || Clv_CreateVector(&c));
  check(Clv_Size(b, 1 << 19, CLV_SINGLE, 0) || Ramp_OffStep(b, 1.0001, 1e-9) || Clv_Finish(b));
  for (int run = 0; run < 15; run++) {
    double start = now();
    check(Copy_Vec(c, b));
    for (int pass = 0; pass < 4096; pass++) check(Mul_Vec(c, b));
    check(Clv_GetReal(c, 77777, result));
    times[run] = now() - start;
  }
  return median(times, 15);
}

/* A buffer, if there is one, is read after each launch. */
static double launching(void *queue, void *kernel, int awaited, void *buffer) {
  const int launches = 10000;
  size_t size = 1, word;
  double start = now();
  for (int left = launches - 1; left >= 0; left--) {
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
    if (buffer) {
      check(clEnqueueReadBuffer(queue, buffer, 1, 0, sizeof word, &word, 0, NULL, NULL));
    } else if (awaited || left == 0) {
      check(clFinish(queue));
    }
  }
  return (now() - start) / launches;
}

int main(void) {
  const char *source = "kernel void empty(void) {}";
  ClvHandle current;
  int64_t id;
  check(Clv_GetCurrentDevice(&current) || Clv_GetDeviceNumber(current, "device_id", &id));
  void *device = (void *)(intptr_t)id;
  void *context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  void *queue = clCreateCommandQueue(context, device, 0, NULL);
  void *program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  void *kernel = clCreateKernel(program, "empty", NULL);
  size_t word = 0;
  void *buffer = clCreateBuffer(context, 1 << 5 /* copy */, sizeof word, &word, NULL);

  launching(queue, kernel, 0, NULL);
  printf("%g ", recording());
  printf("%g ", launching(queue, kernel, 0, NULL));
  printf("%g ", launching(queue, kernel, 1, NULL));
  printf("%g ", launching(queue, kernel, 1, buffer));
  printf("%g ", short_chain());
  double fused, unfused;
  printf("%g ", looping(CLV_FUSION_ON, &fused));
  printf("%g\n", looping(CLV_FUSION_OFF, &unfused));
  return fused != unfused;
}
