"""Integer vectors: arithmetic, conversions and reductions."""

from ctypes import byref, c_int64, c_void_p

import numpy as np
import pytest
from objects import (
    INVALID_ARGUMENT,
    TYPES,
    Object,
    assert_same,
    awkward,
    counter,
    empty,
    export,
    integers,
    refused,
    result,
)

each_width = pytest.mark.parametrize("dtype", TYPES[2:])
I32, I64 = TYPES[2:]


def operands(dtype):
    x = awkward(2051, dtype)
    return x, np.roll(x, 7)


@each_width
@pytest.mark.parametrize(
    ("method", "oracle"),
    [
        ("Add", np.add),
        ("Sub", np.subtract),
        ("Mul", np.multiply),
        ("MaxEvery", np.maximum),
        ("MinEvery", np.minimum),
        ("Less", np.less),
        ("GreaterEqual", np.greater_equal),
        ("Equal", np.equal),
        ("BinaryAnd", np.bitwise_and),
        ("BinaryOr", np.bitwise_or),
        ("BinaryXor", np.bitwise_xor),
    ],
)
def test_two_operands_wrap_round_as_in_numpy(method, oracle, dtype):
    x, y = operands(dtype)
    assert_same(result(f"{method}_Vec_Vec", x, y), oracle(x, y).astype(dtype))


@each_width
def test_one_operand_and_shifts(dtype):
    x = awkward(999, dtype)
    for method, oracle in ("Sign", np.negative), ("Abs", np.abs), ("BinaryNot", np.invert):
        assert_same(result(f"{method}_Vec", x), oracle(x))
    counts = (np.arange(999) % 80 - 8).astype(dtype)
    assert_same(result("BitShiftLeft_Vec_Vec", x, counts), np.left_shift(x, counts))
    assert_same(result("BitShiftRight_Vec_Vec", x, counts), np.right_shift(x, counts))


@each_width
def test_quotients_are_truncated_and_never_trap(dtype):
    x, y = operands(dtype)
    y[y == 0] = -1
    x[0], y[0] = np.iinfo(dtype).min, -1
    pairs = list(zip(x.tolist(), y.tolist(), strict=True))
    quotients = [abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) for a, b in pairs]
    remainders = [a - q * b for (a, b), q in zip(pairs, quotients, strict=True)]
    wrapped = np.array([q % 2**64 for q in quotients], np.uint64).astype(dtype)
    assert_same(result("Divide_Vec_Vec", x, y), wrapped)
    assert_same(result("Rem_Vec_Vec", x, y), np.array(remainders, dtype))


def test_a_divisor_of_zero_is_an_error_that_changes_nothing():
    x = Object(np.array([7, 8, 9]))
    for symbol, divisor in ("Divide_Vec_Vec", np.array([1, 2, 0])), ("Rem_Vec_Real", 0.0):
        with refused(INVALID_ARGUMENT, "division by zero"):
            x.call(symbol, x, divisor)
    computed = integers().call("Sub_Vec_Int", x, 8)
    with refused(INVALID_ARGUMENT, "division by zero, at element 1"):
        x.call("Divide_Vec", computed)
    assert_same(x.read(), np.array([7, 8, 9]))


def test_scalars_are_exact_or_refused():
    x = np.array([0, 1, -5])
    for scalar in 2**53 + 1, -(2**63), 2**63 - 1, -(2**60) - 3:
        assert_same(result("Add_Vec_Int", x, scalar), x + np.int64(scalar))
    assert_same(result("Mul_Vec_Real", x, 3.0), 3 * x)
    for scalar in 0.5, float("nan"), 2.0**63:
        with refused(INVALID_ARGUMENT, "is no 64-bit integer"):
            result("Add_Vec_Real", x, scalar)
    with refused(INVALID_ARGUMENT, "2147483648 is no 32-bit integer"):
        result("Add_Vec_Int", x.astype(I32), 2**31)


@each_width
@pytest.mark.parametrize("real", "fd")
def test_conversions_truncate_and_saturate(real, dtype):
    x = np.array(
        [0.9, -0.9, 2.5, -7.5, 2**31, -(2**31), 2**63, -1e30, np.inf, -np.inf, np.nan], real
    )
    limits = np.iinfo(dtype)
    clamped = [0 if np.isnan(n) else int(min(max(n, limits.min), limits.max)) for n in x.tolist()]
    assert_same(integers(dtype).call("Copy_Vec", x).read(), np.array(clamped, dtype))
    whole = awkward(500, dtype)
    back = Object(np.zeros(0, real)).call("Copy_Vec", whole)
    assert_same(back.read(), whole.astype(real))


def test_narrowing_saturates_and_loading_refuses():
    wide = np.array([2**40, -(2**40), 5])
    narrow = Object(wide).call("Clv_SetPrecision", 2)
    assert_same(narrow.read(), np.array([2**31 - 1, -(2**31), 5], I32))
    with refused(INVALID_ARGUMENT, "is no 32-bit integer"):
        export("Clv_LoadI64", narrow, c_void_p(wide.ctypes.data), 3)


def test_integers_keep_their_digits_in_a_vector_with_no_precision_chosen():
    handle, found = c_int64(), np.zeros(2)
    Object(found)  # A device without doubles refuses this, and the test is skipped there.
    export("Clv_CreateVector", byref(handle))
    export("Copy_Vec", handle, Object(np.array([2**24 + 1, 2**50 + 1])))
    export("Clv_ReadF64", handle, c_void_p(found.ctypes.data), 2, 0, 2)
    export("Clv_Free", handle)
    assert found.tolist() == [2**24 + 1, 2**50 + 1]


def test_the_receiver_says_whether_a_call_computes_in_floats():
    counts, sums = np.array([2, 4], I32), np.array([1, 1], "f")
    assert_same(result("Divide_Vec_Vec", sums, counts), np.array([0.5, 0.25], "f"))
    with refused(INVALID_ARGUMENT, "Vec2 is real, but Self holds integers"):
        result("Add_Vec_Vec", counts, sums)
    with refused(INVALID_ARGUMENT, "Self holds integers, but the result is real"):
        result("Sin_Vec", counts)


@each_width
@pytest.mark.parametrize("length", [1, 1023, 70_001])
def test_reductions_and_running_sums_are_exact(length, dtype):
    x = awkward(length, dtype)
    own, value, at = Object(x), c_int64(), c_int64()
    assert own.get("Sum_OutInt", int) == x.sum(dtype=I64)
    assert Object(x | 1).get("Product_OutInt", int) == (x | 1).prod(dtype=I64)
    assert (own.get("Max_OutInt", int), own.get("Min_OutInt", int)) == (x.max(), x.min())
    for method, place in ("Max", x.argmax()), ("Min", x.argmin()):
        own.call(f"{method}_OutInt_OutInt", byref(value), byref(at))
        assert (value.value, at.value) == (x[place], place)
    assert_same(result("CumSum_Vec", x), np.cumsum(x, dtype=dtype))


@pytest.mark.usefixtures("fused")
def test_a_chain_of_integers_and_floats_is_one_launch():
    k, x = Object(np.zeros(5000, I64)), Object(np.full(5000, 0.5, "f"))
    before = counter("launches")
    k.call("Ramp_OffStep", 3.0, 2.0).call("Sqr_All").call("BinaryAnd_Int", 255)
    found = empty().call("Mul_Vec_Vec", x, k).read()
    assert counter("launches") - before == 1
    assert_same(found, ((3 + 2 * np.arange(5000)) ** 2 & 255).astype("f") / 2)


@pytest.mark.parametrize(("low", "high"), [(-3, 7), (0, 3 << 61), (-(2**63), 2**63 - 1)])
def test_random_integers_are_even_and_repeat(low, high):
    def draw():
        return Object(np.zeros(100_000, I64)).call("RandInt_Int_Int_Int", 5, low, high).read()

    drawn = draw()
    assert_same(draw(), drawn)
    tenths = np.bincount([(n - low) * 10 // (high - low) for n in drawn.tolist()])
    odd = (drawn & 1).sum()
    # Five standard deviations.
    assert len(tenths) == 10 and np.abs(tenths - 10_000).max() < 475 and abs(odd - 50_000) < 790
