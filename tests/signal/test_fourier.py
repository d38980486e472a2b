"""Transforms against NumPy in extended precision, within 4 times its error at the same precision."""

import os

import mpmath
import numpy as np
import pytest
from objects import Object, assert_same, noise, result, scaled, widened

# One butterfly; stages of equal and unequal radices; a wide group; two passes; and Bluestein's
# algorithm with one and two passes. On OpenCL each length costs a few builds.
LENGTHS = [1, 13, 16, 1000, 1155, 4096, 6000, 1 << 14, 1 << 20, 97, 4099]
REAL_LENGTHS = [2, 1000, 1155, 6000, 24_000, 97]
if os.environ.get("CLVEC_EVERY_LENGTH") or os.environ.get("CLVEC_DEVICE") == "cpu":
    LENGTHS = REAL_LENGTHS = sorted(
        {*LENGTHS, *REAL_LENGTHS, *range(1, 70), 122, 256, 289, 4106, 65537, 3**11}
    )


def assert_accurate(found, transform, x, *length):
    """NumPy keeps to single precision only when it scales, so its error is taken with scaling."""
    exact = transform(widened(x), *length)
    assert (found.shape, found.dtype) == (exact.shape, transform(x, *length).dtype)
    peer = error(transform(x, *length, norm="ortho"), transform(widened(x), *length, norm="ortho"))
    assert error(found, exact) <= 4 * peer


def error(found, exact):
    return np.linalg.norm(found - exact) / np.linalg.norm(exact)


def rows(length, cols, dtype):
    """An odd number of them, and enough for the error to be a steady figure."""
    return noise((20_000 // length | 1, cols), dtype)


@pytest.mark.parametrize("dtype", "FD")
@pytest.mark.parametrize("length", LENGTHS)
def test_complex(length, dtype):
    x = rows(length, length, dtype)
    assert_accurate(result("FFT_Vec", x), np.fft.fft, x)
    assert_accurate(result("IFFT_Vec", x), np.fft.ifft, x)


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("length", REAL_LENGTHS)
def test_real(length, dtype):
    x = rows(length, length, dtype)
    spectrum = result("FFTFromReal_Vec", x)
    assert_accurate(spectrum, np.fft.rfft, x)
    assert not spectrum[:, [0, -1] if length % 2 == 0 else 0].imag.any()

    # The imaginary parts that no real signal has are ignored.
    bins = rows(length, length // 2 + 1, dtype.upper())
    assert_accurate(result("IFFTToReal_Vec_Int", bins, length), np.fft.irfft, bins, length)


def test_real_data_has_a_full_spectrum():
    x = rows(1000, 1000, "f")
    assert_accurate(result("FFT_Vec", x), np.fft.fft, x)
    assert_accurate(result("IFFT_Vec", x), np.fft.ifft, x)


def test_the_definition():
    x = noise(13, "D")
    with mpmath.workdps(40):
        turn = [mpmath.expjpi(mpmath.mpf(-2 * k) / 13) for k in range(13)]
        sums = [complex(sum(x[j] * turn[j * k % 13] for j in range(13))) for k in range(13)]
    assert error(result("FFT_Vec", x), np.array(sums)) < 2 * np.finfo("d").eps


@pytest.mark.parametrize("length", [1000, 24_000, 97])
def test_rows_do_not_affect_each_other(length):
    x = noise((5, length), "F")
    alone = result("FFT_Vec", x[3])
    x[2] = x[4] = np.nan
    assert_same(result("FFT_Vec", x)[3], alone)


def extremes(data):
    """Rows by turns as large as they can be, and near the least normal number."""
    limits, data = np.finfo(data.dtype), data.copy()
    data /= np.abs(data.view(limits.dtype)).max(axis=1, keepdims=True)
    data[::2] *= limits.max * 0.99
    data[1::2] = scaled(data[1::2].copy(), limits.minexp + 14)
    return data


def assert_each_row_close(found, exact):
    errors = [error(row, exact_row) for row, exact_row in zip(found, exact, strict=True)]
    assert np.max(errors) < 8 * np.finfo(found.dtype).eps


@pytest.mark.parametrize("dtype", "FD")
@pytest.mark.parametrize("length", [13, 1000, 1155, 6000, 24_000, 97, 4099, 10_007])
def test_complex_rows_at_both_ends_of_the_range(length, dtype):
    spectrum = extremes(noise((5, length), dtype))
    signal = np.fft.ifft(widened(spectrum))
    assert_each_row_close(result("IFFT_Vec", spectrum), signal)
    signal = signal.astype(dtype)
    assert_each_row_close(result("FFT_Vec", signal), np.fft.fft(widened(signal)))


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("length", [2, 1000, 1155, 6000, 24_000, 97])
def test_real_rows_at_both_ends_of_the_range(length, dtype):
    spectrum = extremes(noise((5, length // 2 + 1), dtype.upper()))
    signal = np.fft.irfft(widened(spectrum), length)
    assert_each_row_close(result("IFFTToReal_Vec_Int", spectrum, length), signal)
    signal = signal.astype(dtype)
    assert_each_row_close(result("FFTFromReal_Vec", signal), np.fft.rfft(widened(signal)))


@pytest.mark.beyond_brief
def test_one_huge_number_in_a_long_row():
    x = noise((3, 24_000), "F") * 2.0**80
    x[1, 777] = 2.0**100
    assert_each_row_close(result("FFT_Vec", x), np.fft.fft(widened(x)))


@pytest.mark.beyond_brief
def test_three_passes():
    x = noise(3**14, "F")
    assert error(result("FFT_Vec", x), np.fft.fft(widened(x))) < 4 * np.finfo("f").eps


@pytest.mark.beyond_brief
def test_more_rows_than_the_working_space_holds():
    x = Object(np.tile(noise(10_007, "D"), (900, 1)) * np.arange(1, 901)[:, None])
    before = x.read()
    assert_accurate(x.call("FFT_All").read(), np.fft.fft, before)
