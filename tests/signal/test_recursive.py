"""IIRFilter and ButterFilter against SciPy."""

import numpy as np
import pytest
from objects import (
    INVALID_ARGUMENT,
    Object,
    assert_close,
    assert_same,
    distance,
    empty,
    noise,
    refused,
    result,
    widened,
)
from scipy import signal

TYPES = ["lowpass", "highpass", "bandpass", "bandstop"]


def assert_as_accurate(found, sos, x):
    """As SciPy, which filters in turn in the same precision, beside it in extended precision."""
    exact, in_turn = signal.sosfilt(widened(sos), widened(x)), signal.sosfilt(sos, x)
    assert (found.shape, found.dtype) == (x.shape, x.dtype)
    rounding = np.finfo(x.dtype).eps * np.linalg.norm(exact.ravel())
    assert distance(found, exact) <= 2 * distance(in_turn, exact) + 4 * rounding


@pytest.mark.parametrize(
    ("dtype", "order"), [("f", 8), ("d", 8), ("F", 3), ("D", 6), ("f", 1), ("F", 11), ("d", 20)]
)
def test_channels_of_any_length(dtype, order):
    sos = signal.butter(order, 0.3, output="sos").astype(dtype.lower())
    for shape in (1, 1), (300, 3), (5, 256), (3, 257), (2, 4096), (3, 4100):
        x = noise(shape, dtype)
        assert_as_accurate(result("IIRFilter_Vec_Vec", x, sos), sos, x)


@pytest.mark.parametrize(("dtype", "width"), [("f", 1e-3), ("d", 1e-3), ("d", 1e-6)])
def test_a_long_channel_with_poles_near_the_unit_circle(dtype, width):
    x = noise(70_000, dtype) + 1
    for sos in [
        signal.butter(8, width, output="sos"),
        signal.butter(8, width, "highpass", output="sos"),
        signal.butter(4, [0.3, 0.3 + width / 10], "bandpass", output="sos"),
        signal.ellip(8, 0.1, 80, 1 - 4 * width, output="sos"),
    ]:
        assert_as_accurate(result("IIRFilter_Vec_Vec", x, sos.astype(dtype)), sos.astype(dtype), x)


@pytest.mark.parametrize(("dtype", "far"), [("f", 1e25), ("d", 1e200)])
def test_the_sections_may_share_the_gain_in_any_way(dtype, far):
    x, sos = noise(1500, dtype), signal.butter(2, 0.01, output="sos")
    for gains in [1 / far, far, far, 1 / far], [far, 1 / far, 1 / far, far]:
        uneven = np.vstack([sos * np.repeat([gain, 1], 3) for gain in gains]).astype(dtype)
        assert_as_accurate(result("IIRFilter_Vec_Vec", x, uneven), uneven, x)


@pytest.mark.parametrize(("dtype", "order"), [("f", 8), ("D", 11)])
def test_blocks_of_any_lengths_make_one_stream(dtype, order):
    sos = signal.butter(order, 0.1, output="sos").astype(dtype.lower())
    x, state = noise((3, 6000), dtype), empty()
    blocks = np.split(x, [1, 2, 2, 258, 600, 5999], axis=1)
    found = [result("IIRFilter_Vec_Vec_Vec", block, sos, state) for block in blocks]
    assert_as_accurate(np.hstack(found), sos, x)


@pytest.mark.parametrize(("dtype", "sections"), [("f", 4), ("D", 6)])
def test_the_state_is_that_of_scipy(dtype, sections):
    """Whole coefficients and no feedback keep every number exact."""
    sos = np.tile(np.array([1, -2, 1, 1, 0, 0], dtype.lower()), (sections, 1))
    x, first = np.round(noise((3, 600), dtype)), np.round(noise((sections, 6), dtype))
    state = Object(first.ravel())
    expected, last = signal.sosfilt(sos, x, zi=first.reshape(sections, 3, 2))
    assert_same(result("IIRFilter_Vec_Vec_Vec", x, 2 * sos, state), expected)
    assert_same(state.read(), last.ravel())


def test_a_nan_reaches_only_what_follows_it_in_its_channel():
    x, sos = noise((3, 5000), "f"), signal.butter(8, 0.3, output="sos").astype("f")
    x[1, 1000] = np.nan
    assert_same(np.isnan(result("IIRFilter_Vec_Vec", x, sos)), np.isnan(signal.sosfilt(sos, x)))


def designed(order, edges, kind, is_analog=False, sos=None):
    symbol = f"ButterFilter_Int_{'Real_' * len(edges)}Int_Bool"
    return (sos or Object(np.empty(0))).call(symbol, order, *edges, TYPES.index(kind), is_analog)


@pytest.mark.parametrize("kind", TYPES)
def test_butterworth_filters_have_the_response_of_scipy(kind):
    for order in 1, 2, 5, 12:
        for edges in [[0.2, 0.25], [0.01, 0.9]] if "band" in kind else [[0.02], [0.7]]:
            found = designed(order, edges, kind).read().reshape(-1, 6)
            expected = signal.butter(order, np.squeeze(edges), kind, output="sos")
            assert found.shape == expected.shape
            responses = [signal.sosfreqz(sos)[1] for sos in (found, expected)]
            np.testing.assert_allclose(*responses, rtol=0, atol=1e-11)

            at, sections = np.geomspace(1e-3, 10), designed(order, edges, kind, True).read()
            found = [signal.freqs(own[:3], own[3:], at)[1] for own in sections.reshape(-1, 6)]
            expected = signal.butter(order, np.squeeze(edges), kind, analog=True, output="zpk")
            np.testing.assert_allclose(np.prod(found, 0), signal.freqs_zpk(*expected, at)[1], 1e-11)


def test_a_design_takes_the_precision_of_the_samples():
    sos = designed(8, [0.5], "lowpass", sos=Object.new("Vector"))
    for dtype in "fd":
        x = noise(200, dtype)
        expected = signal.sosfilt(signal.butter(8, 0.5, output="sos"), widened(x))
        assert_close(result("IIRFilter_Vec_Vec", x, sos), expected, dtype)
    narrow = designed(2, [1e-6], "lowpass", sos=Object.new("Vector"))
    with refused(INVALID_ARGUMENT, "unstable once it is rounded to single precision"):
        result("IIRFilter_Vec_Vec", noise(10, "f"), narrow)


def test_unstable_and_malformed_sections_are_refused():
    x, good = noise(10, "f"), [1, 0, 0, 1, -0.5, 0]
    for words, section in [
        ("section 1 of Sos is unstable: it has a pole", [1, 0, 0, 1, -1, 0]),
        ("section 1 of Sos is unstable: it has a pole", [1, 0, 0, 1, 0, 1.01]),
        ("section 1 of Sos is unstable: it has a pole", [1, 0, 0, -1, 0.6, 0.5]),
        ("section 1 of Sos has a0 = 0", [1, 0, 0, 0, 0, 0]),
        ("section 1 of Sos is not finite", [np.nan, 0, 0, 1, 0, 0]),
        ("Sos is 1 x 11, but must hold b0 b1 b2 a0 a1 a2", [1, 0, 0, 1, 0]),
    ]:
        with refused(INVALID_ARGUMENT, words):
            result("IIRFilter_Vec_Vec", x, np.array(good + section, "f"))
    with refused(INVALID_ARGUMENT, "State.Length = 3, but these sections and rows need 2"):
        result("IIRFilter_Vec_Vec_Vec", x, np.array(good, "f"), x[:3])
    with refused(INVALID_ARGUMENT, "the number of frequencies is 1, but this FilterType takes 2"):
        designed(2, [0.1], "bandpass")
    with refused(INVALID_ARGUMENT, "LowFreq = 0.3 is not below HighFreq = 0.2"):
        designed(2, [0.3, 0.2], "bandstop")
