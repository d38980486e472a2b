"""ConvolveFFT, Correlate, Convolve2D, Resample and FIRLowPass against SciPy."""

import numpy as np
import pytest
from objects import (
    INVALID_ARGUMENT,
    Object,
    assert_close,
    assert_same,
    counter,
    digits,
    empty,
    noise,
    refused,
    result,
    scaled,
    trim,
    widened,
)
from scipy import signal

MODES = list(enumerate(["full", "same", "valid"]))
KINDS = [("f", "f"), ("F", "f"), ("f", "F"), ("d", "d"), ("D", "D")]
LENGTHS = [(5000, 100), (1, 1), (5, 2), (2, 5), (1021, 4), (1022, 4), (700, 700), (300, 9000)]


def bytes_taken(y: Object, symbol: str, *arguments: object) -> int:
    trim()
    before = counter("device_bytes")
    y.call(symbol, *arguments).call("Clv_Finish")
    return counter("device_bytes") - before


@pytest.mark.parametrize(("n", "m"), LENGTHS)
@pytest.mark.parametrize(("samples", "taps"), KINDS)
def test_long_convolutions_and_correlations(samples, taps, n, m):
    """With a mean, so that no lone output of `valid` is far smaller than its terms."""
    x, h = noise(n, samples) + 1, noise(m, taps)[::-1] + 1
    dtype, exact = np.result_type(x, h), (widened(x), widened(h))
    for code, mode in MODES:
        found = result("ConvolveFFT_Vec_Vec_Int", x, h, code)
        assert_close(found, signal.fftconvolve(*exact, mode), dtype)
        found = result("Correlate_Vec_Vec_Int", x, h, code)
        assert_close(found, signal.correlate(*exact, mode, "fft"), dtype)


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "fFd")
def test_spectra_stay_in_range_wherever_the_result_is(dtype):
    top, bottom = np.finfo(dtype).maxexp - 4, np.finfo(dtype).minexp + 4
    image, kernel = (noise((40, 50), dtype) + 5) / 8, (noise((33, 33), dtype) + 5) / 8192
    x, taps = image.ravel(), kernel.ravel()[:300]
    for own, other in (top, 0), (0, top), (top, bottom + 16), (bottom + 16, 0):
        found = result("ConvolveFFT_Vec_Vec", scaled(x, own), scaled(taps, other))
        expected = signal.fftconvolve(widened(x), widened(taps))
        assert_close(scaled(found, -own - other), expected, dtype)
        found = result("Convolve2D_Vec_Vec_Int", scaled(image, own), scaled(kernel, other), 0)
        expected = signal.fftconvolve(widened(image), widened(kernel))
        assert_close(scaled(found, -own - other), expected, dtype)


@pytest.mark.parametrize("shape", [(3, 2500), (4, 30), (5, 1)])
def test_no_row_reaches_another(shape):
    x, h = noise(shape, "f"), noise(100, "f")
    x[1] = np.nan
    found = np.delete(result("ConvolveFFT_Vec_Vec", x, h), 1, 0)
    assert_close(found, signal.fftconvolve(widened(np.delete(x, 1, 0)), widened(h)[None]), "f")


@pytest.mark.beyond_brief
@pytest.mark.parametrize(
    ("method", "shape", "taps"),
    [
        ("ConvolveFFT", (500, 8), 4000),
        ("Correlate", (500, 8), 4001),
        ("Convolve2D", (2, 2000), (1100, 1)),
    ],
)
@pytest.mark.usefixtures("fused")
def test_taps_that_reach_no_output_take_no_memory(method, shape, taps):
    x, h = noise(shape, "f"), noise(taps, "f")
    y = empty(2)
    assert bytes_taken(y, f"{method}_Vec_Vec_Int", Object(x), Object(h), 1) < 20 * x.nbytes
    oracle = signal.correlate if method == "Correlate" else signal.convolve
    assert_close(y.read(), oracle(widened(x), np.atleast_2d(widened(h)), "same", "fft"), "f")


@pytest.mark.usefixtures("fused")
@pytest.mark.parametrize(("n", "m"), [(200, 200), (60, 57), (57, 60)])
def test_a_short_correlation_computes_only_the_lags_that_are_wanted(n, m):
    x, h, y = digits((300, n), "f"), digits(m, "f"), empty(2)
    assert bytes_taken(y, "Correlate_Vec_Vec_Int", Object(x), Object(h), 2) < x.nbytes / 4
    assert_same(y.read(), np.array([signal.correlate(row, h, "valid", "direct") for row in x]))


@pytest.mark.usefixtures("fused")
def test_blocks_need_no_padding_to_a_power_of_two():
    x, h, blocks = (
        Object(noise((1 << 17) + 1, "f")),
        Object(noise(100, "f")),
        noise((64, 1024), "F"),
    )
    # Where work-groups are tiny, a block's transform has several passes, and room between them.
    between_passes = bytes_taken(empty(2), "FFT_Vec", Object(blocks)) - blocks.nbytes
    assert bytes_taken(empty(), "ConvolveFFT_Vec_Vec", x, h) - between_passes < 5 * 4 * (1 << 17)


@pytest.mark.parametrize(("samples", "taps"), KINDS)
def test_images_of_whole_numbers_are_convolved_exactly(samples, taps):
    for image, kernel in [
        ((70, 45), (3, 3)),
        ((66, 33), (9, 18)),
        ((1, 1), (1, 1)),
        ((3, 2100), (2, 4)),
        ((40, 1), (7, 1)),
        ((2, 3), (6, 5)),
    ]:
        x, k = digits(image, samples), digits(kernel, taps)[::-1]
        for code, mode in MODES:
            assert_same(result("Convolve2D_Vec_Vec_Int", x, k, code), signal.convolve2d(x, k, mode))


@pytest.mark.beyond_brief
@pytest.mark.parametrize(("samples", "taps"), KINDS)
def test_a_large_kernel_goes_by_transforms(samples, taps):
    x, k = noise((45, 44), samples), noise((33, 36), taps)
    for code, mode in MODES:
        expected = signal.fftconvolve(widened(x), widened(k), mode)
        assert_close(result("Convolve2D_Vec_Vec_Int", x, k, code), expected, np.result_type(x, k))


def test_a_nan_in_an_image_reaches_only_its_own_products():
    x, k = digits((70, 45), "f"), digits((3, 3), "f")
    x[20, 31] = np.nan
    assert_same(result("Convolve2D_Vec_Vec_Int", x, k, 0), signal.convolve2d(x, k))


def test_an_infinite_tap_meets_no_zeros_round_the_image():
    x, k = np.abs(digits((70, 45), "f")) + 1, digits((3, 3), "f")
    k[0, 2] = 0
    expected = signal.convolve2d(x, k)
    k[0, 2] = expected[:70, 2:] = np.inf
    assert_same(result("Convolve2D_Vec_Vec_Int", x, k, 0), expected)


@pytest.mark.parametrize("dtype", "fD")
def test_direct_sums_overflow_only_with_their_result(dtype):
    top, real = np.finfo(dtype).maxexp - 3, dtype.lower()
    x, k = np.clip(digits((40, 46), real), -7, 7).view(dtype), digits((3, 3), real)
    with np.errstate(over="ignore"):
        expected = scaled(signal.convolve2d(x, k), top)
    assert_same(result("Convolve2D_Vec_Vec_Int", scaled(x, top), k, 0), expected)

    # Half way between two samples, the two greatest taps add up to 1.27.
    x = np.full(300, 7.0).view(np.result_type(dtype, "d"))
    found = scaled(result("Resample_Vec_Int_Int", scaled(x.astype(dtype), top), 2, 1), -top)
    assert_close(found[40:-40], signal.resample_poly(x, 2, 1)[40:-40], dtype)


@pytest.mark.parametrize("dtype", "fdFD")
def test_resampling(dtype):
    for shape in (2, 1500), (3, 1), (1, 9):
        x = noise(shape, dtype)
        for up, down in (160, 147), (2, 3), (4, 1), (2, 10), (7, 7), (3, 100):
            expected = signal.resample_poly(x.astype(np.result_type(x, "d")), up, down, axis=1)
            assert_close(result("Resample_Vec_Int_Int", x, up, down), expected, dtype)


def test_low_pass_taps():
    for count, cutoff in (1, 0.5), (2, 0.3), (31, 0.2), (256, 0.01):
        taps = Object(np.empty(0)).call("FIRLowPass_Int_Real", count, cutoff)
        assert_close(taps.read(), signal.firwin(count, cutoff), "d")
        taps.call("FIRLowPass_Int_Real_Real", count, cutoff, 6.0)
        assert_close(taps.read(), signal.firwin(count, cutoff, window=("kaiser", 6)), "d")


def test_what_cannot_be_filtered_is_refused():
    x = noise((4, 2), "f")
    for words, symbol, *arguments in [
        ("X is 4 x 2 and Kernel is 2 x 4, but for cmValid", "Convolve2D_Vec_Vec_Int", x.T, 2),
        ("Mode = 3 is outside 0..2", "Correlate_Vec_Vec_Int", x[0], 3),
        ("Taps has 4 rows", "ConvolveFFT_Vec_Vec", x),
        ("Down = 0 is below 1", "Resample_Vec_Int_Int", 1, 0),
        ("over the limit of 131072", "Resample_Vec_Int_Int", 1 << 62, 1),
        ("use Up = 1 first", "Resample_Vec_Int_Int", 2, 9999),
    ]:
        with refused(INVALID_ARGUMENT, words):
            result(symbol, x, *arguments)
    with refused(INVALID_ARGUMENT, "CutoffFreq = 1000.0 is not between 0 and 1"):
        empty().call("FIRLowPass_Int_Real", 31, 1000.0)
