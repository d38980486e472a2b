/* The price of a European call by Monte Carlo, beside that of Black and Scholes. The paths are
   never stored: the kernel that averages the payoffs also draws them. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <clvec.h>

#define PATHS (1 << 22)

static const double SPOT = 100, STRIKE = 105, RATE = 0.05, VOLATILITY = 0.2; /* over one year */

static void check(ClvStatus status) {
  if (status != CLV_OK) {
    fprintf(stderr, "clvec: %s\n", Clv_LastError());
    exit(EXIT_FAILURE);
  }
}

static double normal_below(double x) { return erfc(-x / sqrt(2)) / 2; }

static double closed_form(void) {
  double d = (log(SPOT / STRIKE) + RATE) / VOLATILITY + VOLATILITY / 2;
  return SPOT * normal_below(d) - STRIKE * exp(-RATE) * normal_below(d - VOLATILITY);
}

int main(void) {
  ClvHandle payoff;
  double sum, squares, spread;
  int64_t bytes;
  check(Clv_SetRandomSeed(1973));
  check(Clv_CreateVector(&payoff));
  check(Clv_Size(payoff, PATHS, CLV_SINGLE, 0));

  check(RandGauss_Real_Real(payoff, log(SPOT) + RATE - VOLATILITY * VOLATILITY / 2, VOLATILITY));
  check(Exp_All(payoff));
  check(Sub_Real(payoff, STRIKE));
  check(MaxEvery_Real(payoff, 0));
  check(Mul_Real(payoff, exp(-RATE)));
  check(SumAndSqrSum_OutReal_OutReal(payoff, &sum, &squares));
  check(StdDev_Real_Real(payoff, sum, squares, &spread));
  check(Clv_GetCounter("device_bytes", &bytes));
  check(Clv_Free(payoff));

  double price = sum / PATHS, error = spread / sqrt(PATHS);
  printf("Monte Carlo: %.4f +- %.4f\n", price, error);
  printf("closed form: %.4f\n", closed_form()); /* prints: closed form: 8.0214 */
  printf("paths stored: %s\n", bytes < PATHS ? "none" : "some"); /* prints: paths stored: none */
  return fabs(price - closed_form()) < 4 * error ? EXIT_SUCCESS : EXIT_FAILURE;
}
