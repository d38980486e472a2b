"""Convolve and FIRFilter against NumPy's convolution."""

import numpy as np
import pytest
from objects import Failure, Object, assert_same, digits, empty, noise, result, widened

KINDS = [("f", "f"), ("F", "f"), ("f", "F"), ("F", "F"), ("d", "d"), ("D", "D")]


@pytest.mark.parametrize(("samples", "taps"), KINDS)
def test_convolution_of_whole_numbers_is_exact(samples, taps):
    for n, m in [(1, 1), (5, 1), (1, 5), (896, 2), (3001, 126), (1024, 129), (700, 2500)]:
        x, h = digits(n, samples), digits(m, taps)[::-1]
        assert_same(result("Convolve_Vec_Vec", x, h), np.convolve(x, h))


@pytest.mark.parametrize("shape", [(5, 1000), (3, 4)])
def test_each_row_is_convolved(shape):
    x, h = digits(shape, "f"), digits(31, "f")
    assert_same(result("Convolve_Vec_Vec", x, h), np.array([np.convolve(row, h) for row in x]))


def test_more_rows_than_one_launch_takes():
    x, h = digits((160_000, 1), "f"), digits(3, "f")
    assert_same(result("Convolve_Vec_Vec", x, h), x * h)


@pytest.mark.parametrize("dtype", "fd")
def test_a_long_filter_is_accurate(dtype):
    x, h = np.abs(noise(6000, dtype)), np.abs(noise(5000, dtype))
    exact = np.convolve(widened(x), widened(h))
    assert np.max(np.abs(result("Convolve_Vec_Vec", x, h) / exact - 1)) < 8 * np.finfo(dtype).eps


@pytest.mark.parametrize("special", [np.nan, np.inf])
@pytest.mark.parametrize("operand", [0, 1])
def test_a_value_that_is_not_finite_reaches_only_its_own_products(special, operand):
    operands = [np.abs(digits(n, "f")) + 1 for n in (2000, 20)]
    operands[operand][10] = special
    assert_same(result("Convolve_Vec_Vec", *operands), np.convolve(*operands))


def test_an_infinite_tap_of_a_long_filter_reaches_only_its_own_products():
    x, h = (np.abs(digits(n, "f")) + 1 for n in (9000, 7998))
    h[-1] = np.inf
    assert_same(result("Convolve_Vec_Vec", x, h), np.convolve(x, h))


@pytest.mark.parametrize(("samples", "taps"), KINDS)
def test_blocks_of_any_lengths_make_one_stream(samples, taps):
    x = digits(30_000, samples)
    cuts = [1, 2, 3, 10, 11, 500, 503, 9000, 9001, 29_999]
    for count, factor in [(1, 1), (2, 1), (33, 4), (3, 7), (700, 3), (64, 1000), (5, 1 << 62)]:
        h, state = digits(count, taps), empty()
        blocks = [
            result("FIRFilter_Vec_Vec_Vec_Int", b, h, state, factor) for b in np.split(x, cuts)
        ]
        assert_same(np.concatenate(blocks), np.convolve(x, h)[: x.size : factor])
        kept = count + x.size % factor
        assert_same(state.read(), np.concatenate([np.zeros(count, samples), x])[-kept:])


@pytest.mark.parametrize("count", [2666, 8192])
def test_many_phases_are_summed_to_their_end_or_refused(count):
    x, h, state = digits(3 * count, "f"), digits(count, "f"), empty()
    try:
        found = result("FIRFilter_Vec_Vec_Vec_Int", x, h, state, count)
    except Failure as failure:
        assert "llvmpipe" in str(failure) and count > 8000
        assert state.read().size == 0
    else:
        assert_same(found, np.convolve(x, h)[: x.size : count])


def test_a_copy_of_the_state_resumes_the_stream():
    x, h, state = digits(1000, "f"), digits(20, "f"), empty()
    first = result("FIRFilter_Vec_Vec_Vec_Int", x[:401], h, state, 3)
    block = Object(x[401:])
    block.call("FIRFilter_Vec_Vec_Vec_Int", block, h, state.read(), 3)
    assert_same(np.concatenate([first, block.read()]), np.convolve(x, h)[:1000:3])
