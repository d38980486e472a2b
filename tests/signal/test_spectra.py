"""Windows, frames, spectral densities and the transforms that come from the FFT, against SciPy."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from objects import (
    INVALID_ARGUMENT,
    Object,
    assert_close,
    assert_same,
    counter,
    device_number,
    distance,
    empty,
    noise,
    refused,
    result,
    scaled,
    widened,
)
from scipy import fft, signal

SYMMETRIC, PERIODIC = range(2)


@pytest.mark.parametrize("dtype", "dfF")
def test_windows_multiply_each_row(dtype):
    forms = [("Kaiser_Real", [beta], ("kaiser", beta), SYMMETRIC) for beta in (0.0, 8.6, 40.0)]
    forms += [("Bartlett_All", [], "bartlett", SYMMETRIC)]
    for mode in SYMMETRIC, PERIODIC:
        names = {"Hanning": "hann", "Hamming": "hamming", "FlatTop": "flattop"}
        forms += [(f"{ours}_Int", [mode], name, mode) for ours, name in names.items()]
        forms += [("Blackman_Real_Int", [alfa, mode], "blackman", mode) for alfa in (0.16, -0.16)]
    for shape in (2, 1), (2, 2), (3, 7), (2, 1024):
        x = noise(shape, dtype)
        for symbol, arguments, name, mode in forms:
            expected = x * signal.get_window(name, shape[1], fftbins=mode == PERIODIC)
            # Against the samples, as a window of two points may be nothing but rounding.
            error = distance(Object(x).call(symbol, *arguments).read(), expected)
            # Kaiser's magnifies the rounding of its argument Beta times, in SciPy too.
            assert error <= max(4, *arguments, 0) * np.finfo(dtype).eps * np.linalg.norm(x)


def test_a_window_on_data_without_a_precision_keeps_all_its_digits():
    ones = Object.new("Vector").call("Clv_SetLength", 9).call("SetVal_Real", 1.0)
    found = empty().call("Mul_Vec_Vec", ones.call("Hamming_Int", SYMMETRIC), np.ones(9)).read()
    assert_close(found, signal.windows.hamming(9), "d")


@pytest.mark.parametrize("dtype", "fD")
def test_frames_are_the_whole_ones(dtype):
    x = noise(1000, dtype)
    for length, hop in (64, 16), (7, 7), (5, 11), (1, 3), (1000, 1), (10, 1 << 62):
        found = empty(2).call("Frames_Vec_Int_Int", x, length, hop).read()
        assert_same(found, sliding_window_view(x, length)[::hop])
    assert empty(2).call("Frames_Vec_Int_Int", x, 1001, 1).read().shape == (0, 1001)


@pytest.mark.usefixtures("fused")
def test_frames_take_no_memory_as_an_operand():
    x = np.ones(1 << 16, "f")
    frames, before = empty(2).call("Frames_Vec_Int_Int", x, 256, 1), counter("device_bytes")
    assert frames.get("Sum_All", float) == 256 * (x.size - 255)
    assert counter("device_bytes") - before < 4 * x.nbytes


def oracle(x, window, hop, rate):
    options = {"noverlap": len(window) - hop, "detrend": False, "return_onesided": np.isrealobj(x)}
    return signal.spectrogram(x.astype(np.result_type(x, "d")), rate, window, **options)[2].T


@pytest.mark.parametrize(
    ("dtype", "length", "hop"),
    [("f", 64, 24), ("d", 255, 100), ("F", 100, 100), ("D", 7, 1), ("d", 2, 1), ("d", 1, 1)],
)
def test_densities_have_the_scaling_of_scipy(dtype, length, hop):
    x, real = noise(3000, dtype), dtype.lower()
    own = signal.windows.tukey(length + 2)[1:-1].astype(real)
    forms = [("Int", length, signal.get_window("hann", length)), ("Vec", own, own.astype("d"))]
    for word, argument, window in forms:
        expected, arguments = oracle(x, window, hop, 48e3), (x, argument, hop, 48e3)
        found = empty(2).call(f"Spectrogram_Vec_{word}_Int_Real", *arguments).read()
        assert_close(found, expected, real)
        found = result(f"Welch_Vec_{word}_Int_Real", *arguments)
        assert_close(found, widened(expected).mean(0), real)


@pytest.mark.parametrize(("frames", "length"), [(1, 512), (2, 512), (3, 512), (5, 3), (7, 1024)])
def test_densities_count_each_frame_once(frames, length):
    x = noise(frames * length, "d") * np.repeat(np.arange(1, frames + 1), length)
    expected = oracle(x, signal.get_window("hann", length), length, 1.0)
    arguments = x, length, length, 1.0
    assert_close(empty(2).call("Spectrogram_Vec_Int_Int_Real", *arguments).read(), expected, "d")
    assert_close(result("Welch_Vec_Int_Int_Real", *arguments), expected.mean(0), "d")


@pytest.mark.parametrize(
    ("dtype", "length", "frames"), [("F", 64, 200_003), ("f", 1024, 40_001), ("D", 101, 90_001)]
)
def test_the_mean_of_many_frames_whose_powers_are_at_the_top_of_the_range(dtype, length, frames):
    """So many that a transform adds several up. The signal's period gives their mean."""
    period, real = noise(257, dtype), dtype.lower()
    x, window = np.resize(period, frames + length - 1), signal.get_window("hann", length)
    each = oracle(x[: 256 + length], window, 1, 1.0)
    expected = np.bincount(np.arange(frames) % 257) @ widened(each) / frames
    top = (np.finfo(real).maxexp - np.frexp(each.max())[1]) // 2
    found = result("Welch_Vec_Int_Int_Real", scaled(x, top), length, 1, 1.0)
    assert_close(scaled(found, -2 * top), expected, real)


@pytest.mark.usefixtures("fused")
def test_a_spectrogram_is_one_launch_where_steps_fuse():
    x, y = Object(noise(3000, "f")), empty(2)
    x.call("Clv_Finish")
    before = counter("launches")
    y.call("Spectrogram_Vec_Int_Int_Real", x, 64, 24, 1.0).call("Clv_Finish")
    # On a CPU the frames and the spectra are stored.
    assert counter("launches") - before <= (3 if device_number("is_cpu") else 1)


SHAPES = [(3, 16), (1, 1), (2, 2), (5, 7), (1, 1000), (2, 4099), (44, 1)]
CASES = [(dtype, shape) for dtype in "fd" for shape in SHAPES]


@pytest.mark.parametrize(("dtype", "shape"), CASES)
def test_the_analytic_signal(dtype, shape):
    x = noise(shape, dtype)
    assert_close(result("Hilbert_Vec", x), signal.hilbert(widened(x)), dtype.upper())


@pytest.mark.parametrize(
    ("dtype", "shape"), [*CASES, ("f", (1500, 8)), ("d", (3, 40_000)), ("f", (2, 10_007))]
)
def test_cosine_transforms(dtype, shape):
    x = noise(shape, dtype)
    assert_close(result("DCT_Vec", x), fft.dct(widened(x), norm="ortho"), dtype)
    assert_close(result("IDCT_Vec", x), fft.idct(widened(x), norm="ortho"), dtype)


@pytest.mark.beyond_brief
@pytest.mark.usefixtures("fused")
@pytest.mark.parametrize(("dtype", "shape"), [("f", (64, 100)), ("d", (15, 512))])
def test_cosine_transforms_along_both_axes(dtype, shape):
    x = noise(shape, dtype)
    for name, oracle in ("DCT_Vec", fft.dctn), ("IDCT_Vec", fft.idctn):
        y = Object(x)
        for _ in shape:
            y.call(name, y).call("Transp_Vec", y)
        assert_close(y.read(), oracle(widened(x), norm="ortho"), dtype)


@pytest.mark.parametrize(("dtype", "shape"), [("f", (16, 16)), *CASES])
def test_transforms_in_two_dimensions(dtype, shape):
    x, z, kind = noise(shape, dtype), noise(shape, dtype.upper()), dtype.upper()
    assert_close(result("FFT2D_Vec", z), fft.fft2(widened(z)), kind)
    assert_close(result("IFFT2D_Vec", z), fft.ifft2(widened(z)), kind)
    half = result("FFT2DFromReal_Vec", x)
    assert_close(half, fft.rfft2(widened(x)), kind)
    assert_close(result("IFFT2DToReal_Vec_Int", half, shape[1]), x, dtype)


def test_differences_in_place():
    x = noise(100, "f")
    assert_same(Object(x).call("Difference_Int", 3).read(), x[3:] - x[:-3])


def test_what_has_no_spectrum_is_refused():
    x = noise(10, "f")
    for words, symbol, *arguments in [
        ("Hop = 0 is below 1", "Welch_Vec_Int_Int_Real", 4, 0, 1.0),
        ("X.Length = 10 is below a frame of 11", "Welch_Vec_Int_Int_Real", 11, 1, 1.0),
        ("SampleRate = 0.0 is outside", "Welch_Vec_Int_Int_Real", 4, 1, 0.0),
        ("Window is empty", "Welch_Vec_Vec_Int_Real", empty(), 1, 1.0),
        ("Self is not a matrix", "Frames_Vec_Int_Int", 4, 1),
    ]:
        with refused(INVALID_ARGUMENT, words):
            result(symbol, x, *arguments)
    with refused(INVALID_ARGUMENT, "Mode = 2 is outside 0..1"):
        Object(x).call("Hanning_Int", 2)
    with refused(INVALID_ARGUMENT, "Beta = NaN is outside 0..700"):
        Object(x).call("Kaiser_Real", np.nan)


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "fd")
def test_each_row_may_lie_anywhere_in_the_range(dtype):
    limits, x = np.finfo(dtype), (noise((3, 1000), dtype) + 5) / 8
    exponents = np.array([[limits.maxexp - 6], [0], [limits.minexp + 16]])
    for name, oracle, kind in [
        ("Hilbert", signal.hilbert, dtype.upper()),
        ("DCT", lambda x: fft.dct(x, norm="ortho"), dtype),
        ("IDCT", lambda x: fft.idct(x, norm="ortho"), dtype),
    ]:
        found = result(f"{name}_Vec", scaled(x, exponents))
        assert_close(scaled(found, -exponents), oracle(widened(x)), kind)
