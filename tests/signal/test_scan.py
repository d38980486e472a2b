"""CumSum and Transp."""

import numpy as np
import pytest
from objects import assert_same, digits, noise, result, widened

SHAPES = [(1, 1), (1000, 3), (37, 50), (3, 4096), (2, 4097), (3, 70_001), (1, 1_000_003)]


@pytest.mark.parametrize("dtype", "fdFD")
def test_sums_of_whole_numbers_are_exact(dtype):
    for shape in SHAPES:
        x = digits(shape, dtype)
        assert_same(result("CumSum_Vec", x), np.cumsum(x, axis=1))


@pytest.mark.parametrize("dtype", "fd")
def test_each_sum_is_within_an_ulp_and_repeats(dtype):
    # Multiples of 2^-40, so that integers hold the exact sums.
    x = np.ldexp(np.floor(np.ldexp(np.abs(noise(1 << 22, dtype)), 40)), -40)
    exact = np.ldexp(np.cumsum(np.ldexp(x, 40).astype(np.int64)).astype(np.longdouble), -40)
    found = result("CumSum_Vec", x)
    assert np.all(np.abs(found - exact) <= np.spacing(found))
    assert_same(result("CumSum_Vec", x), found)


def test_single_precision_does_not_stall():
    x = np.full((1 << 24) + (1 << 22), 0.1, "f")
    found, exact = result("CumSum_Vec", x), np.arange(1, x.size + 1) * float(x[0])
    assert np.all(np.abs(found - exact) <= np.spacing(found))


@pytest.mark.parametrize("dtype", "fd")
def test_small_terms_outlast_a_large_one(dtype):
    x = np.ones(50_000, dtype)
    large = 128 / np.finfo(dtype).eps
    x[0], x[40_000] = large, -large
    assert_same(result("CumSum_Vec", x), np.cumsum(widened(x)).astype(dtype))


@pytest.mark.parametrize("dtype", "fdF")
def test_infinity_and_nan_affect_only_later_sums(dtype):
    x = digits((3, 50_000), dtype)
    x[0, 20_001], x[0, 45_000], x[1, 7] = np.inf, -np.inf, np.nan
    with np.errstate(invalid="ignore"):
        expected = np.cumsum(x, axis=1)
    assert_same(result("CumSum_Vec", x).view(dtype.lower()), expected.view(dtype.lower()))


@pytest.mark.parametrize("dtype", "fdFD")
def test_transpose(dtype):
    for shape in [(1, 1), (1, 9), (9, 1), (3, 1001), (1001, 7), (8, 8), (64, 96), (1031, 517)]:
        x = noise(shape, dtype)
        assert_same(result("Transp_Vec", x), x.T)
