/* Four calls on a million numbers run as one kernel, which stores no vector. */

#include <stdio.h>
#include <stdlib.h>

#include <clvec.h>

#define COUNT 1000000

static void check(ClvStatus status) {
  if (status != CLV_OK) {
    fprintf(stderr, "clvec: %s\n", Clv_LastError());
    exit(EXIT_FAILURE);
  }
}

static int64_t launches(void) {
  int64_t count;
  check(Clv_GetCounter("launches", &count));
  return count;
}

int main(void) {
  static float data[COUNT];
  for (int i = 0; i < COUNT; i++) data[i] = (float)(4 + i % 7);

  ClvHandle x, y, device;
  const char *name;
  check(Clv_CreateVector(&x));
  check(Clv_CreateVector(&y));
  check(Clv_GetDevice(x, &device));
  check(Clv_GetDeviceText(device, "name", &name));
  check(Clv_LoadF32(x, data, COUNT, 0));

  double max;
  int64_t before = launches();
  check(Exp2_Vec(y, x));         /* y = 2^x       recorded */
  check(DivideBy_Real(y, 1000)); /* y = 1000 / y  recorded */
  check(Ceil_All(y));            /* y = ceil(y)   recorded */
  check(Max_All(y, &max));       /* a value is needed, so all four run */

  printf("device:   %s\n", name);
  printf("result:   max(ceil(1000 / 2^x)) = %g, for %d values of x from 4 to 10\n", max, COUNT);
  printf("launches: %d, for 4 calls\n", (int)(launches() - before));

  check(Clv_Free(x));
  check(Clv_Free(y));
  return EXIT_SUCCESS;
}
