/* What is too quick to time through Python. It prints the seconds for recording a call; for the
   driver to launch an empty kernel, among many and then alone and awaited; and for a long loop of
   calls, fused and then not. */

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
  qsort(times, 15, sizeof *times, by_size);
  return times[7];
}

static double launching(void *queue, void *kernel, int awaited) {
  const int launches = 10000;
  size_t size = 1;
  double start = now();
  for (int left = launches - 1; left >= 0; left--) {
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
    if (awaited || left == 0) check(clFinish(queue));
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

  launching(queue, kernel, 0);
  printf("%g ", recording());
  printf("%g ", launching(queue, kernel, 0));
  printf("%g ", launching(queue, kernel, 1));
  double fused, unfused;
  printf("%g ", looping(CLV_FUSION_ON, &fused));
  printf("%g\n", looping(CLV_FUSION_OFF, &unfused));
  return fused != unfused;
}
