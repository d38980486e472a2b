"""Gathers, scatters, bins and tables."""

import numpy as np
import pytest
from objects import (
    INVALID_ARGUMENT,
    RANGE_OVERRUN,
    TYPES,
    Object,
    assert_same,
    assert_same_bits,
    awkward,
    counter,
    digits,
    empty,
    integers,
    noise,
    refused,
    result,
)
from scipy.interpolate import CubicSpline

I32, I64 = TYPES[2:]
LENGTHS = [0, 1, 33, 4096, 70_001]


def places(count, below, dtype=I64):
    return np.random.default_rng(count).integers(0, below, count, dtype)


@pytest.mark.parametrize(("dtype", "of_indices"), [("f", I32), ("D", I64), (I64, I64)])
def test_gathers_and_scatters_by_index(dtype, of_indices):
    x = digits(5000, dtype)
    for count in LENGTHS:
        indices, new = places(count, len(x), of_indices), digits(count, dtype)
        assert_same(result("GatherByIndex_Vec_Vec", x, indices), x[indices])
        written, added = x.copy(), x.copy()
        for index, element in zip(indices, new, strict=True):
            written[index] = element
        np.add.at(added, indices, new)
        assert_same(Object(x).call("ScatterByIndexes_Vec_Vec", new, indices).read(), written)
        assert_same(Object(x).call("ScatterAdd_Vec_Vec", new, indices).read(), added)


def test_any_operand_may_be_the_receiver():
    order = np.random.default_rng(0).permutation(3000)
    own = Object(order)
    assert_same(own.call("GatherByIndex_Vec_Vec", own, own).read(), order[order])
    own = Object(order)
    assert_same(own.call("ScatterByIndexes_Vec_Vec", own, own).read(), np.arange(3000))
    x = Object(np.arange(3000, dtype="f"))
    window = empty().call("SetSubRange_Vec_Idx", x, 1000, 2000)
    window.call("GatherByIndex_Vec_Vec", x, order[:2000])
    assert_same(x.read(), np.concatenate([np.arange(1000), order[:2000]]).astype("f"))


def test_rows_are_gathered():
    for shape, count in ((50, 7), 200), ((1, 300), 2), ((9, 1), 4), ((3, 0), 2), ((3, 2), 0):
        x, rows = noise(shape, "f"), places(count, shape[0])
        assert_same(result("GatherRows_Vec_Vec", x, rows), x[rows])


@pytest.mark.parametrize("dtype", "fd")
def test_scattered_sums_are_accurate_in_every_bin_and_repeat(dtype):
    indices = places(200_000, 40)
    terms = (np.abs(noise(len(indices), "d")) * 4.0 ** (indices - 20)).astype(dtype)
    terms[:3], indices[:3] = [np.inf, np.inf, -np.inf], [0, 1, 1]
    exact = np.zeros(40, np.longdouble)
    with np.errstate(invalid="ignore"):
        for index in range(40):
            exact[index] = terms[indices == index].astype(np.longdouble).sum()
    found, again = (
        Object(np.zeros(40, dtype)).call("ScatterAdd_Vec_Vec", terms, indices).read() for _ in "12"
    )
    assert_same(again, found)
    # Adding 5000 terms one by one would lose about the root of that.
    np.testing.assert_allclose(found, exact.astype(dtype), rtol=70 * np.finfo(dtype).eps)


@pytest.mark.parametrize("index", [5, -1, 2**40, -(2**63)])
def test_an_index_out_of_range_is_an_error_that_changes_nothing(index):
    x, indices = noise(5, "f"), np.array([0, index, 4])
    own, words = Object(x), f"Indexes[1] = {index} is out of range"
    computed = integers().call("BinaryXor_Vec_Int", indices, 0)
    for given in indices, computed:
        with refused(RANGE_OVERRUN, f"{words}: X.Length = 5"):
            own.call("GatherByIndex_Vec_Vec", own, given)
        for symbol in "ScatterByIndexes_Vec_Vec", "ScatterAdd_Vec_Vec":
            with refused(RANGE_OVERRUN, f"{words}: Self.Length = 5"):
                own.call(symbol, x[:3], given)
    assert_same(own.read(), x)


def test_indices_are_checked_again_once_they_change():
    x, indices = noise(5000, "f"), Object(np.arange(5000))
    result("GatherByIndex_Vec_Vec", x, indices)
    for change in ("Clv_SetInt", 7, 5000), ("Add_Int_Idx", 4993, 7, 1):
        indices.call(*change)
        with refused(RANGE_OVERRUN, "Indexes[7] = 5000"):
            result("GatherByIndex_Vec_Vec", x, indices)
        result("GatherByIndex_Vec_Vec", x, indices.call("Clv_SetInt", 7, 7))


@pytest.mark.usefixtures("fused")
def test_a_gather_of_known_indices_takes_no_wait_and_fuses():
    x, k = Object(noise(100, "f")), Object(np.zeros(9000, I64))
    before = counter("launches")
    k.call("Ramp_OffStep", 0.0, 7.0).call("Rem_Vec_Real", k, 100.0)
    found = empty().call("GatherByIndex_Vec_Vec", x, k).call("Mul_Real", 2.0).read()
    assert counter("launches") - before == 1
    assert_same(found, 2 * noise(100, "f")[np.arange(9000) * 7 % 100])


@pytest.mark.beyond_brief
@pytest.mark.parametrize("of_mask", ["f", I32])
def test_masks(of_mask):
    for length in LENGTHS:
        x = noise(length, "F")
        for mask in awkward(length, of_mask), np.zeros(length, of_mask):
            is_set = mask != 0
            assert_same(integers().call("FindIndexes_Vec", mask).read(), np.flatnonzero(is_set))
            assert_same(result("GatherByMask_Vec_Vec", x, mask), x[is_set])
            found = Object(x).call("ScatterByMask_Vec_Vec", -x[is_set], mask).read()
            assert_same(found, np.where(is_set, -x, x))
    with refused(INVALID_ARGUMENT, "Src.Length = 1, but the number of places in Mask = 0"):
        Object(x).call("ScatterByMask_Vec_Vec", x[:1], mask)


def test_finding():
    x, y = awkward(3000, "f"), np.ones(3000, "f")
    for word, holds in [
        ("<", x < y),
        (">", x > y),
        ("<=", x <= y),
        (">=", x >= y),
        ("=", x == y),
        ("<>", x != y),
    ]:
        for symbol, other in ("Clv_FindIndexes", y), ("Clv_FindIndexesReal", 1.0):
            found = integers().call(symbol, x, word.encode(), other).read()
            assert_same(found, np.flatnonzero(holds))
    with refused(INVALID_ARGUMENT, '"==" is none of <, >, <=, >=, =, <>'):
        integers().call("Clv_FindIndexes", x, b"==", y)
    assert Object(x).get("Find_Real", int, 1.0) == np.flatnonzero(x == 1)[0]
    assert Object(x).get("Find_Real", int, 77.0) == empty().get("Find_Real", int, 77.0) == -1


@pytest.mark.parametrize("dtype", TYPES)
def test_searches(dtype):
    wanted = awkward(3000, dtype)
    even = np.arange(-50, 50).astype(dtype)
    for table in [even, *(np.sort(awkward(count, dtype)) for count in (0, 1, 2, 3, 64, 1000))]:
        both = np.concatenate([wanted, table])
        found = integers().call("SearchSorted_Vec_Vec", table, both).read()
        assert_same(found, np.searchsorted(table, both))
    with refused(INVALID_ARGUMENT, "Sorted must rise, but does not from Sorted[1] to the next"):
        integers().call("SearchSorted_Vec_Vec", np.array([1, 3, 2], dtype), wanted)


@pytest.mark.parametrize("dtype", "fd")
def test_each_value_is_in_the_bin_whose_reported_edges_hold_it(dtype):
    for count, low, high in (1, 0.0, 1.0), (7, -0.3, 0.4), (256, -2.0, 2.1), (50_000, 1.0, 1.001):
        exact = np.linspace(low, high, count + 1).astype(dtype)
        near = [np.nextafter(exact, np.dtype(dtype).type(side)) for side in (-9, 9)]
        x, counts, edges = np.concatenate([awkward(9000, dtype), exact, *near]), integers(), empty()
        Object(x).call("Histogram_Int_Vec_Vec_Bool_Real_Real", count, counts, edges, 0, high, low)
        assert_same(edges.read(), exact)
        expected = np.histogram(x[~np.isnan(x)], exact)[0]
        assert_same(counts.read(), expected)
        assert_same(integers().call("CountBins_Vec_Vec", x, exact).read(), expected)


def test_a_histogram_finds_its_own_range():
    for x in noise(5000, "d"), np.full(5000, 3.0), np.empty(0):
        (expected, edges), counts, centres = np.histogram(x, 10), Object(np.empty(0)), empty()
        Object(x).call("Histogram_Int_Vec_Vec_Bool", 10, counts, centres, 1)
        assert_same(counts.read(), expected.astype("d"))
        assert_same(centres.read(), (edges[1:] + edges[:-1]) / 2)
    with refused(INVALID_ARGUMENT, "no finite range"):
        Object(np.array([1, np.nan])).call("Histogram_Int_Vec_Vec_Bool", 2, counts, centres, 0)


def test_a_histogram_of_integers_misses_none_between_single_edges():
    x = np.arange(2**24 + 3, 2**24 + 42, dtype="i")
    counts, edges = empty(), Object(np.empty(0, "f"))
    Object(x).call("Histogram_Int_Vec_Vec_Bool", 7, counts, edges, 0)
    assert edges.read().dtype == "f"
    assert counts.read().sum() == len(x)
    np.testing.assert_array_equal(counts.read(), np.histogram(x, edges.read().astype("d"))[0])


@pytest.mark.parametrize("dtype", "fdF")
@pytest.mark.parametrize("count", [1, 2, 3, 300])
def test_interpolation(count, dtype):
    real = dtype.lower()
    knots, values = np.cumsum(0.2 + np.abs(noise(count, "d"))).astype(real), noise(count, dtype)
    at = np.concatenate([knots, np.linspace(knots[0] - 0.1, knots[-1] + 0.1, 3000, dtype=real)])
    wide = knots.astype("d"), values.astype(np.result_type(values, "d"))
    spline = CubicSpline(*wide, bc_type="natural")(at) if count > 1 else np.interp(at, *wide)
    for kind, expected in enumerate([np.interp(at, *wide), spline]):
        found = result("Interpolate_Vec_Vec_Vec_Int", knots, values, at, kind)
        tolerance = 8 * np.finfo(dtype).eps * np.abs(expected).max()
        np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)
        assert_same(found[:count], values)


def test_interpolation_at_the_ends_of_the_range():
    ends, at = np.array([-3e38, 3e38], "f"), np.array([0, 1.5e38, np.inf, np.nan], "f")
    found = result("Interpolate_Vec_Vec_Vec_Int", ends, ends, at, 0)
    np.testing.assert_allclose(found, [0, 1.5e38, 3e38, np.nan], rtol=1e-6)
    level = np.array([1, 1, 2], "f")
    assert_same_bits(result("Interpolate_Vec_Vec_Vec_Int", level, level, level, 0), level)
    with refused(INVALID_ARGUMENT, "X must be finite and rise strictly"):
        result("Interpolate_Vec_Vec_Vec_Int", level, level, level, 1)


def test_integers_keep_their_digits_beside_single_edges():
    x, edges = np.array([2**25 - 1, 2**25]), np.array([0, 2**25, 2**26], "f")
    counts = integers()
    assert counts.call("CountBins_Vec_Vec", x, edges).read().tolist() == [1, 1]
    assert integers().call("SearchSorted_Vec_Vec", edges, x + 1).read().tolist() == [1, 2]
