/* The examples and rules of the reference API's pages on Ceil, DivideBy, Exp2, Max and Ramp. */

#include <math.h>

#include "check.h"

static const double PI = 3.14159265358979323846;

static void ceil_rounds_up(void) {
  ClvHandle source = REAL(-2.8, 2.8, -1), a = empty_vector();
  OK(Ceil_Vec(a, source));
  HOLDS(a, -2, 3, -1);
  OK(Ceil_All(source));
  HOLDS(source, -2, 3, -1);

  ClvHandle b = REAL(0.5, 1.5, 2.5, 3.5);
  OK(Ceil_Idx(b, 1, 2));
  HOLDS(b, 0.5, 2, 3, 3.5);
  OK(Ceil_Vec_Idx(a, b, 3, 0, 1));
  HOLDS(a, 4, 3, -1);
  FAILS(Ceil_Idx(b, 3, 2), CLV_RANGE_OVERRUN, "Ceil");
  HOLDS(b, 0.5, 2, 3, 3.5);
}

static void divide_by_takes_the_numerator(void) {
  ClvHandle x = REAL(1, 2, 4, 8), a = empty_vector();
  OK(DivideBy_Real_Vec(a, 8, x));
  HOLDS(a, 8, 4, 2, 1);
  OK(DivideBy_Real(a, 2));
  HOLDS(a, 0.25, 0.5, 1, 2);
  OK(DivideBy_Real_Idx(a, 3, 0, 2));
  HOLDS(a, 12, 6, 1, 2);
  OK(DivideBy_Real_Vec_Idx(a, 1, x, 1, 2, 2));
  HOLDS(a, 12, 6, 0.5, 0.25);
}

static void divide_by_a_complex_number_promotes(void) {
  ClvHandle x = REAL(1, 2), a = empty_vector(), b = REAL(2, 4), c = REAL(5, 6);
  OK(DivideBy_Cplx_Vec(a, 2, 4, x));
  HOLDS(a, 2, 4, 1, 2);
  OK(DivideBy_Cplx(a, 0, 10));
  NEAR(a, 1e-6, 2, 1, 4, 2);
  OK(DivideBy_Cplx_Idx(b, 8, -4, 1, 1));
  HOLDS(b, 2, 0, 2, -1);
  OK(DivideBy_Cplx_Vec_Idx(c, 2, 6, x, 1, 0, 1));
  HOLDS(c, 1, 3, 6, 0);
}

static void exp2_of_a_matrix(void) {
  const float values[] = {1, 2, 3, 4};
  ClvHandle a = empty_matrix(), b = empty_matrix();
  OK(Clv_LoadMatrixF32(a, values, COUNT(values), 2, 2, 0));
  OK(Exp2_All(a));
  HOLDS(a, 2, 4, 8, 16);

  OK(Exp2_Vec(b, a));
  HOLDS(b, 4, 16, 256, 65536);
  GIVES(int64_t, 2, Clv_GetRows, b);
  OK(Log2_All(b));
  OK(Exp2_Idx(b, 0, 1));
  OK(Exp2_Vec_Idx(b, a, 1, 2, 2));
  HOLDS(b, 4, 4, 16, 256);
  FAILS(Exp2_Vec_Idx(b, a, 3, 0, 2), CLV_RANGE_OVERRUN, "Length = 4");
}

static void max_gives_the_value_and_its_position(void) {
  GIVES(double, 4, Max_All, REAL(1, 2, 3, 4));

  ClvHandle a = REAL(9, 2, 7, 3);
  double max = 0;
  int64_t index = -1;
  GIVES(double, 7, Max_Idx, a, 1, 3);
  OK(Max_OutReal_OutInt(a, &max, &index));
  CHECK(max == 9 && index == 0);
  OK(Max_OutReal_OutInt_Idx(a, &max, &index, 1, CLV_TO_END));
  CHECK(max == 7 && index == 2);
  OK(Max_OutReal_Idx(a, &max, 3, 1));
  CHECK(max == 3);
  FAILS(Max_All(empty_vector(), &max), CLV_INVALID_ARGUMENT, "Max");
}

static void max_of_complex_data_is_by_modulus(void) {
  ClvHandle z = COMPLEX(1, 1, -3, 4, 4, 0);
  ClvCplx max = {0, 0};
  double real;
  GIVES(int64_t, 1, Max_OutCplx_Idx, z, &max, 0, 3);
  CHECK(max.re == -3 && max.im == 4);
  FAILS(Max_All(z, &real), CLV_INVALID_ARGUMENT, "Max");
}

static void the_sine_of_a_ramp_equals_the_loop(void) {
  ClvHandle a = empty_vector(), b = empty_vector();
  OK(Clv_Size(a, 5, CLV_SINGLE, 1));
  OK(Ramp_OffStep(a, 0, PI));
  OK(Sin_All(a));

  OK(Clv_Size(b, 5, CLV_SINGLE, 1));
  for (int i = 0; i < 5; i++) OK(Clv_SetReal(b, i, sin(i * PI)));

  /* A float near 4 pi is up to 2^-21 away from it. */
  NEAR(a, 1e-6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  NEAR(b, 1e-6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

static void ramp_fills(void) {
  ClvHandle a = REAL(9, 9, 9, 9);
  OK(Ramp_All(a));
  HOLDS(a, 0, 1, 2, 3);
  OK(Ramp_OffStep_Idx(a, 10, -0.5, 1, 2));
  HOLDS(a, 0, 10, 9.5, 3);

  ClvHandle z = COMPLEX(9, 7, 9, 8);
  OK(Ramp_OffStep(z, 1, 2));
  HOLDS(z, 1, 7, 3, 8);
  OK(Ramp_CplxOffStep(z, 1, 2, 3));
  HOLDS(z, 1, 2, 4, 2);
  OK(Ramp_CplxOffCplxStep(z, 1, 2, 3, 4));
  HOLDS(z, 1, 2, 4, 6);
  OK(Ramp_CplxOffStep_Idx(z, 5, 6, 1, 0, 1));
  OK(Ramp_CplxOffCplxStep_Idx(z, 7, 8, 1, 1, 1, 1));
  HOLDS(z, 5, 6, 7, 8);
}

void help_page_tests(void) {
  RUN(ceil_rounds_up);
  RUN(divide_by_takes_the_numerator);
  RUN(divide_by_a_complex_number_promotes);
  RUN(exp2_of_a_matrix);
  RUN(max_gives_the_value_and_its_position);
  RUN(max_of_complex_data_is_by_modulus);
  RUN(the_sine_of_a_ramp_equals_the_loop);
  RUN(ramp_fills);
}
