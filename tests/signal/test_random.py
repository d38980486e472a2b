"""RandUniform and RandGauss, against a Philox of our own that passes the published test vectors."""

import math
from ctypes import byref, c_double, c_uint64
from statistics import NormalDist

import numpy as np
import pytest
from objects import INVALID_ARGUMENT, Failure, Object, assert_same, counter, export, trim

SEED = -0x123456789ABCDEF


def philox(counter, key):
    (a, b, c, d), (k, m), low = (np.uint64(word) for word in counter), key, np.uint64(2**32 - 1)
    for _ in range(10):
        p, q = a * np.uint64(0xD2511F53), c * np.uint64(0xCD9E8D57)
        a, b, c, d = (q >> 32) ^ b ^ np.uint64(k), q & low, (p >> 32) ^ d ^ np.uint64(m), p & low
        k, m = (k + 0x9E3779B9) % 2**32, (m + 0xBB67AE85) % 2**32
    return np.stack([a, b, c, d], axis=-1)


def bits(stream, length, dtype):
    """32 or 64 for each element."""
    words = philox([np.arange(length), 0, stream, 0], [SEED % 2**32, (SEED >> 32) % 2**32]).ravel()
    return (words if dtype == "f" else words[::2] << 32 | words[1::2])[:length]


def uniform(stream, length, dtype):
    digits, width = (24, 32) if dtype == "f" else (53, 64)
    return ((bits(stream, length, dtype) >> width - digits) / 2.0**digits).astype(dtype)


def drawn(symbol, shape, dtype, *arguments):
    return Object(np.zeros(shape, dtype)).call(symbol, *arguments)


@pytest.fixture(autouse=True)
def seeded():
    export("Clv_SetRandomSeed", SEED)


def test_the_reference_passes_the_published_vectors():
    pi = [0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344], [0xA4093822, 0x299F31D0]
    assert list(philox(*pi)) == [0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1]
    assert list(philox([0] * 4, [0] * 2)) == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]


@pytest.mark.parametrize("dtype", "fd")
def test_each_call_takes_the_next_stream_whenever_it_runs(dtype):
    first = drawn("RandUniform_Real_Real", 10_001, dtype, 0.0, 1.0)
    pairs = drawn("RandUniform_Real_Real", (7, 301), dtype.upper(), 0.0, 1.0)
    part = drawn("RandUniform_Real_Real_Idx", 5000, dtype, 0.0, 1.0, 3, 4990)
    assert_same(part.read(), np.pad(uniform(3, 4990, dtype), (3, 7)))
    assert_same(pairs.read().real.ravel(), uniform(1, 7 * 301, dtype))
    assert_same(pairs.read().imag.ravel(), uniform(2, 7 * 301, dtype))
    assert_same(first.read(), uniform(0, 10_001, dtype))


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("start", [1, 2, 4])
def test_a_slice_of_pending_numbers_is_the_same_numbers(dtype, start):
    source = drawn("RandUniform_Real_Real", 9000, dtype, 0.0, 1.0)
    squares = drawn("Sqr_Vec_Idx", 8990, dtype, source, start, 0, 8990)
    assert_same(squares.read(), uniform(0, 9000, dtype)[start : start + 8990] ** 2)


@pytest.mark.parametrize("dtype", "fd")
def test_the_range_holds_low_but_not_high(dtype):
    step = float(np.finfo(dtype).eps)
    found = drawn("RandUniform_Real_Real", 1000, dtype, 1.0, 1 + 2 * step).read()
    assert set(found) == {1, 1 + step}
    assert set(drawn("RandUniform_Real_Real", 9, dtype, -2.5, -2.5).read()) == {-2.5}


def test_the_range_is_the_one_given_not_its_rounding():
    found = drawn("RandUniform_Real_Real", 1 << 20, "f", 100.1, 100.2).read().astype("d")
    spacing = float(np.spacing(np.float32(100)))
    assert 100.1 <= found.min() < 100.1 + spacing
    assert 100.2 - 2 * spacing < found.max() < 100.2


@pytest.mark.parametrize("dtype", "fd")
def test_a_seed_and_a_generator_leave_each_other_and_the_process_alone(dtype):
    generator = c_uint64()
    export("Clv_CreateGenerator", SEED, byref(generator))
    for stream in range(2):
        first, this = uniform(0, 99, dtype), uniform(stream, 99, dtype)
        assert_same(drawn("RandUniform_Int_Real_Real", 99, dtype, SEED, 0.0, 1.0).read(), first)
        assert_same(drawn("RandUniform_Gen_Real_Real", 99, dtype, generator, 0.0, 1.0).read(), this)
        assert_same(drawn("RandUniform_All", 99, dtype).read(), this)
    export("Clv_Free", generator)


@pytest.mark.parametrize("dtype", "fd")
def test_gauss_is_the_normal_quantile_of_the_same_bits(dtype):
    length, whole, normal = 200_000, 2 ** (33 if dtype == "f" else 65), NormalDist()
    draws = [2 * int(word) + 1 for word in bits(0, length, dtype)]
    expected = [
        math.copysign(normal.inv_cdf(min(n, whole - n) / whole), n - whole // 2) for n in draws
    ]
    bound = 8 * np.finfo(dtype).eps
    found = drawn("RandGauss_Real_Real", length, dtype, 0.0, 1.0).read()
    np.testing.assert_allclose(found, expected, rtol=bound, atol=bound)


@pytest.mark.parametrize("dtype", "fd")
def test_gauss_is_accurate_far_out_in_the_tails(dtype):
    length, whole, normal = 1 << 23, 2 ** (33 if dtype == "f" else 65), NormalDist()
    draws, bound = bits(0, length, dtype), 8 * np.finfo(dtype).eps
    found = drawn("RandGauss_Real_Real", length, dtype, 0.0, 1.0).read()
    least, greatest = (2 * int(word) + 1 for word in (draws.min(), draws.max()))
    expected = normal.inv_cdf(least / whole), -normal.inv_cdf((whole - greatest) / whole)
    np.testing.assert_allclose([found.min(), found.max()], expected, rtol=bound)


def test_the_distributions_pass_statistical_tests():
    length, bins = 1 << 21, 256
    x, y = (drawn("RandUniform_Real_Real", length, "f", -3.0, 5.0).read() for _ in range(2))
    z = drawn("RandGauss_Real_Real", length, "f", 2.0, 3.0).read()
    edges = [-np.inf, *NormalDist(2, 3).quantiles(bins), np.inf]
    square = {"bins": 16, "range": [(-3, 5)] * 2}
    neighbours, streams = np.histogram2d(x[::2], x[1::2], **square), np.histogram2d(x, y, **square)
    for counts, *_ in np.histogram(x, bins, (-3, 5)), np.histogram(z, edges), neighbours, streams:
        chi_square = ((counts - counts.mean()) ** 2).sum() / counts.mean()
        assert abs(chi_square - (bins - 1)) < 4 * math.sqrt(2 * (bins - 1))


@pytest.mark.usefixtures("fused")
def test_an_option_is_priced_in_one_launch_that_stores_no_vector():
    length, sigma, price = 1 << 22, 0.2, c_double()
    paths = Object(np.zeros(0, "f")).call("Clv_Size", length, 0, 0)
    trim()
    launches, held = counter("launches"), counter("device_bytes")
    paths.call("RandGauss_Real_Real", -(sigma**2) / 2, sigma).call("Exp_All")
    paths.call("Sub_Real", 1.0).call("ThreshBottom_Real", 0.0).call("Mean_All", byref(price))
    assert counter("launches") == launches + 1
    assert counter("device_bytes") - held < length
    black_scholes = 2 * NormalDist().cdf(sigma / 2) - 1
    assert abs(price.value - black_scholes) < 4 * sigma / math.sqrt(length)


@pytest.mark.parametrize(
    ("symbol", "arguments", "word"),
    [
        ("RandUniform_Real_Real", (2.0, 1.0), "Low"),
        ("RandUniform_Real_Real", (math.nan, 1.0), "Low"),
        ("RandUniform_Real_Real", (-3e38, 3e38), "finite"),
        ("RandUniform_Real_Real", (100.1, 100.1000001), "no single number"),
        ("RandGauss_Real_Real", (0.0, -1.0), "StdDev"),
        ("RandGauss_Real_Real", (math.inf, 1.0), "Mean"),
    ],
)
def test_a_refused_call_changes_neither_the_data_nor_the_stream(symbol, arguments, word):
    x = Object(np.ones(5, "f"))
    with pytest.raises(Failure, match=word) as failure:
        x.call(symbol, *arguments)
    assert failure.value.status == INVALID_ARGUMENT
    assert_same(x.read(), np.ones(5, "f"))
    assert_same(x.call("RandUniform_Real_Real", 0.0, 1.0).read(), uniform(0, 5, "f"))
