"""Matrix products and what is made of them, against NumPy."""

import ctypes

import numpy as np
import pytest
from matrices import ADJOINT, NONE, TRANSPOSE, adjoint, assert_small, wide
from objects import (
    INVALID_ARGUMENT,
    Object,
    assert_same,
    assert_same_bits,
    counter,
    digits,
    empty,
    least_exponent,
    noise,
    refused,
    result,
    scaled,
)

SIZES = [
    (65, 130, 97),
    (0, 3, 2),
    (2, 0, 3),
    (2, 3, 0),
    (1, 1, 1),
    (5, 1, 7),
    (3, 4, 2),
    (16, 16, 16),
]
SIZES += [(17, 16, 16), (1, 1030, 9), (4100, 37, 1), (1, 9000, 1), (7, 9000, 5), (300, 520, 129)]


def product(a: np.ndarray | Object, b: np.ndarray | Object, *ops: int, rank: int = 2) -> np.ndarray:
    return empty(rank).call("MatMul_Vec_Vec_Int_Int", a, b, *(ops or (NONE, NONE))).read()


@pytest.mark.parametrize("dtype", "dfFD")
@pytest.mark.parametrize("size", SIZES)
def test_each_element_is_as_accurate_as_its_sum(size, dtype):
    a, b = noise(size[:2], dtype), noise(size[1:], dtype)
    found = product(a, b)
    assert (found.dtype, found.shape) == (a.dtype, size[::2])
    errors = np.abs(found - wide(a) @ b) / np.maximum(np.abs(wide(a)) @ np.abs(b), 1e-300)
    assert_small("product", a, errors.reshape(1, -1))


@pytest.mark.parametrize("dtype", "dF")
@pytest.mark.parametrize("ops", [(TRANSPOSE, NONE), (NONE, ADJOINT), (ADJOINT, TRANSPOSE), (2, 2)])
@pytest.mark.parametrize("size", [(65, 130, 97), (1, 40, 9), (9, 40, 1), (3, 1, 2)])
def test_operands_are_transposed_and_conjugated(size, ops, dtype):
    a, b = digits(size[:2], dtype), digits(size[1:], dtype)
    held = [(x, x.T, adjoint(x))[op] for x, op in zip((a, b), ops, strict=True)]
    assert_same(product(*held, *ops), a @ b)


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "fD")
@pytest.mark.parametrize("size", [size for size in SIZES if min(size) > 0])
@pytest.mark.usefixtures("fused")
def test_pending_operands_are_read_in_place_with_the_same_bits(size, dtype):
    a, b = noise(size[:2], dtype), noise(size[1:], dtype)
    expected = product(a, b)

    def block_of(x: np.ndarray) -> Object:
        whole, copy = Object(np.pad(x, 2)), "Copy_Vec_Int_Int_Int_Int_Int_Int_Bool"
        return Object(np.zeros_like(x)).call(copy, whole, 2, 2, 0, 0, *x.shape, False)

    ways = [
        lambda x: empty(2).call("Transp_Vec", x.T),
        lambda x: empty(2).call("Adjung_Vec", adjoint(x)),
        lambda x: empty(2).call("Conj_Vec", x.conj()),
        block_of,
    ]
    for first, second in zip(ways, ways[1:] + ways[:1], strict=True):
        operands, before = (first(a), second(b)), counter("launches")
        found = product(*operands)
        assert min(size) == 1 or counter("launches") - before == 1
        assert_same_bits(found.view(a.real.dtype), expected.view(a.real.dtype))


@pytest.mark.beyond_brief
def test_vectors_act_as_in_numpy():
    a, x, y = digits((4, 6), "D"), digits(6, "D"), digits(4, "D")
    assert_same(product(a, x, rank=1), a @ x)
    assert_same(product(y, a, rank=1), y @ a)
    assert_same(product(a, y, ADJOINT, TRANSPOSE, rank=1), adjoint(a) @ y)
    assert_same(product(x, x, ADJOINT, NONE, rank=1), np.vdot(x, x)[None])
    assert_same(product(a.real.astype("f"), x), a.real @ x[:, None])
    outer = empty(2).call("TensorProd_Vec_Vec", y, x)
    assert_same(outer.call("AddTensorProd_Vec_Vec", y, x).read(), 2 * np.outer(y, x))


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "fF")
def test_no_bit_of_a_single_is_lost_anywhere_in_the_range(dtype):
    for exponent in 0, 124, least_exponent("f") + 19:
        a = scaled(noise((300, 300), dtype), exponent)
        assert_same(product(a, np.eye(300, dtype=dtype)), a)


@pytest.mark.parametrize("dtype", "df")
@pytest.mark.parametrize("size", [(65, 130, 97), (3, 4, 2), (40, 50, 1)])
def test_infinities_and_nan_go_where_ieee_puts_them(size, dtype):
    a, b = digits(size[:2], dtype), digits(size[1:], dtype)
    a[0, 1], a[2, 0], b[1, 0], b[-1, -1] = np.inf, np.nan, 0, -np.inf
    with np.errstate(invalid="ignore"):
        assert_same(product(a, b), (a[:, :, None] * b).sum(axis=1))


def test_the_result_may_be_an_operand_and_a_failure_keeps_it():
    a = digits((65, 65), "d")
    m = Object(a)
    assert_same(m.call("Mul_Vec_Vec_Int_Int", m, m, NONE, NONE).read(), a @ a)
    tall = np.ones((3, 2))
    with refused(INVALID_ARGUMENT, "A is 3 x 2 and B is 3 x 2"):
        m.call("MatMul_Vec_Vec_Int_Int", tall, tall, NONE, NONE)
    with refused(INVALID_ARGUMENT, "the transpose of A is 2 x 3 and B is 2 x 1"):
        m.call("MatMul_Vec_Vec_Int_Int", tall, np.ones(2), TRANSPOSE, NONE)
    with refused(INVALID_ARGUMENT, "Op2 is 3"):
        m.call("MatMul_Vec_Vec_Int_Int", tall, tall.T, NONE, 3)
    with refused(INVALID_ARGUMENT, "MatMul is the matrix product"):
        m.call("Mul_Vec_Vec", tall, tall.T)
    assert_same(m.read(), a @ a)


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "fD")
def test_norms_and_the_trace(dtype):
    a = noise((33, 70), dtype)
    for name, order in ("Norm1", 1), ("NormInf", np.inf), ("NormFro", "fro"):
        for x in a, scaled(a, 125):
            expected = np.linalg.norm(wide(x), order)
            assert Object(x).get(f"{name}_All", float) == pytest.approx(expected, rel=1e-6)
        assert Object(a[:0]).get(f"{name}_All", float) == 0
    trace = (ctypes.c_double * 2)()
    Object(a).call("Trace_All" if dtype == "f" else "Tracec_All", trace)
    assert complex(*trace) == pytest.approx(np.trace(wide(a)), rel=1e-6)


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "fD")
def test_covariances_keep_their_digits_far_from_zero(dtype):
    x = noise((5000, 7), dtype) @ noise((7, 7), dtype) + 1000
    tolerance = 200 * np.finfo(dtype).eps
    for over_all in True, False:
        found, expected = (
            result("Covariance_Vec_Bool", x, over_all),
            np.cov(wide(x).T, bias=over_all),
        )
        assert np.abs(found - expected).max() < tolerance * np.abs(expected).max()
        assert_same(found, adjoint(found))
    for exponent in 0, 100, -100:
        found = result("CorrCoef_Vec", scaled(x, exponent))
        assert np.abs(found - np.corrcoef(wide(x).T)).max() < tolerance
        assert_same(found.diagonal(), np.ones(7, dtype))
    x[3, 2] = np.nan
    assert np.isnan(result("CorrCoef_Vec", x)).sum() == 13
    with refused(INVALID_ARGUMENT, "X.Rows = 1, but it needs at least 2"):
        result("Covariance_Vec_Bool", x[:1], False)
