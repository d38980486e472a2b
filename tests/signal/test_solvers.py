"""Square systems, least squares and determinants, by their residuals and against NumPy."""

import ctypes

import nist
import numpy as np
import pytest
import scipy.linalg
from matrices import (
    ADJOINT,
    GENERAL,
    NONE,
    ORDERS,
    POSITIVE_DEFINITE,
    SHAPES,
    SYMMETRIC,
    TRANSPOSE,
    TRIANGLE,
    adjoint,
    assert_small,
    cases,
    matrix,
    norm,
    positive_definite,
    solved,
    spread,
    wide,
)
from objects import INVALID_ARGUMENT, Object, assert_same, counter, digits, empty, noise, refused

SOLVE, SOLVE_AS, FIT = "LUSolve_Vec_Vec", "LUSolve_Vec_Vec_Int_Int", "LQRSolve_Vec_Vec"


def sides(a: np.ndarray, count: int = 3) -> np.ndarray:
    return (wide(a) @ noise((a.shape[1], count), a.dtype.char)).astype(a.dtype)


def assert_solves(measure: str, a: np.ndarray, x: np.ndarray, b: np.ndarray) -> None:
    assert (x.dtype, x.shape) == (a.dtype, (a.shape[1], *b.shape[1:]))
    assert_small(measure, a, b - wide(a) @ x, norm(a), norm(x))


def svd_solved(a: np.ndarray, b: np.ndarray, threshold: float = 1e-9) -> tuple[np.ndarray, float]:
    x = empty(b.ndim)
    rank = Object(a).get("SVDSolve_Vec_Vec_Vec_Real", int, b, x, empty(), threshold)
    return x.read(), rank


def dependent(shape: tuple[int, int], dtype: str, seed: int) -> list[np.ndarray]:
    """Matrices that lack one in rank: exactly, and but for the rounding of their elements."""
    rng, (rows, cols) = np.random.default_rng(seed), shape
    left, right = rng.standard_normal((rows, cols - 1)), rng.standard_normal((cols - 1, cols))
    twice = rng.standard_normal(shape)
    twice[:, 0] = twice[:, -1]
    # An intercept, beside an indicator for each class.
    classes = np.c_[np.ones(rows), rng.integers(cols - 1, size=(rows, 1)) == np.arange(cols - 1)]
    all_kinds = left @ right, np.round(3 * left) @ np.round(3 * right), twice, classes
    return [(a * (1 + 2j if dtype.isupper() else 1)).astype(dtype) for a in all_kinds]


@pytest.mark.parametrize(("order", "kind", "dtype"), cases(ORDERS))
def test_a_system_is_solved(order, kind, dtype):
    a = matrix((order, order), kind, dtype)
    assert_solves("LUSolve", a, solved(SOLVE, a, sides(a)), sides(a))


@pytest.mark.beyond_brief
@pytest.mark.parametrize(("order", "kind", "dtype"), cases(ORDERS[:12]))
def test_an_inverse(order, kind, dtype):
    a = matrix((order, order), kind, dtype)
    inverse = Object(a).call("Inv_Int", GENERAL).read()
    assert_small("Inv", a, wide(a) @ inverse - np.eye(order), order, norm(a), norm(inverse))


@pytest.mark.beyond_brief
@pytest.mark.parametrize(("order", "kind", "dtype"), cases(ORDERS[:12]))
def test_a_type_saves_work(order, kind, dtype):
    a = positive_definite(order, kind, dtype)
    x = solved(SOLVE_AS, a, sides(a), POSITIVE_DEFINITE, NONE)
    assert_solves("LUSolve, positive definite", a, x, sides(a))
    t = np.linalg.cholesky(wide(a)).astype(dtype)
    for op, system in (NONE, t), (TRANSPOSE, t.T), (ADJOINT, adjoint(t)):
        x = solved(SOLVE_AS, t, sides(system), TRIANGLE, op)
        assert_solves("LUSolve, triangular", system, x, sides(system))


@pytest.mark.beyond_brief
@pytest.mark.parametrize("kind", [POSITIVE_DEFINITE, SYMMETRIC, TRIANGLE])
def test_a_wrong_type_does_no_harm(kind):
    a, b = noise((9, 9), "d"), noise(9, "d")
    for system in a, a + a.T, np.eye(9) + 1e-6 * np.triu(a) + 1e-9 * a:
        np.testing.assert_allclose(
            solved(SOLVE_AS, system, b, kind, NONE), np.linalg.solve(system, b), 1e-12
        )


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "df")
def test_scaling_alone_costs_no_digit(dtype):
    band = 4 * np.eye(40) + np.eye(40, k=1) + np.eye(40, k=-1)
    full, y = noise((40, 40), "d") + 10 * np.eye(40), 2 + np.cos(np.arange(40))
    wild, mild, ones = spread(40, dtype), spread(40, dtype) ** 0.1, np.ones(40)
    for rows, core, cols in (wild[::-1], full, wild), (ones, band, wild), (mild, band, ones):
        rows = rows[:, None]
        x = solved(
            SOLVE, (rows * core * cols).astype(dtype), (rows[:, 0] * (core @ y)).astype(dtype)
        )
        np.testing.assert_allclose(x * cols, y, rtol=1000 * np.finfo(dtype).eps)
    b = np.array([1e25, 1e-25], dtype)
    assert_same(solved(SOLVE, np.eye(2, dtype=dtype), b), b)


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "dfFD")
def test_growing_pivots_are_not_taken_for_a_singular_matrix(dtype):
    """Wilkinson's matrix has a condition of 100, but its last pivot is 2^99."""
    a = (np.eye(100) - np.tri(100, k=-1)).astype(dtype)
    a[:, -1] = 1
    x = digits(100, dtype)
    assert np.abs(solved(SOLVE, a, a @ x) - x).max() < 100 * np.finfo(dtype).eps * np.abs(x).max()


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "dfFD")
@pytest.mark.parametrize("order", [20, 50, 150])
def test_growing_pivots_cost_no_digits(order, dtype):
    """Wilkinson's matrix has a condition near its order, but its last column doubles at each step."""
    a = (np.eye(order) - np.tri(order, k=-1)).astype(dtype)
    a[:, -1] = np.linspace(0.5, 1, order)
    for b in sides(a, 1), sides(a, 20):
        assert_solves("LUSolve", a, solved(SOLVE, a, b), b)
    # The determinant is the last pivot, to which each earlier row has added its own.
    last = wide(a[:, -1]).real
    determinant = last[-1] + last[-2::-1] @ 2.0 ** np.arange(order - 1)
    for rows, sign in (slice(None), 1), ([1, 0, *range(2, order)], -1):
        found = Object(a[rows].real).get("Determinant_All", float)
        assert found == pytest.approx(
            sign * determinant, rel=4 * order * float(np.finfo(dtype).eps)
        )


@pytest.mark.parametrize("dtype", "dfFD")
@pytest.mark.parametrize("order", [65, 2, 3, 4, 10])
def test_a_singular_system_is_refused(order, dtype):
    x, counted = Object(np.ones(2)), np.arange(1, 10).reshape(3, 3)
    all_kinds = [
        counted.astype(dtype),
        (counted / 10).astype(dtype),
        np.zeros((order, order), dtype),
    ]
    for seed in range(1 if order > 10 else 5):
        all_kinds += dependent((order, order), dtype, seed)
    for a in all_kinds:
        # Even if B is in its range.
        with refused(INVALID_ARGUMENT, "SVDSolve"):
            Object(a).call(SOLVE, a[:, :3], x)
    assert_same(x.read(), np.ones(2))


@pytest.mark.parametrize(("shape", "kind", "dtype"), cases(SHAPES))
def test_least_squares(shape, kind, dtype):
    a = matrix(shape, kind, dtype)
    b = sides(a, 2)
    if shape[0] > shape[1]:
        b += noise(b.shape, dtype) * np.abs(b).max(initial=0) / 16
    x = solved(FIT, a, b)
    assert (x.dtype, x.shape) == (a.dtype, (shape[1], 2))
    if a.size == 0:
        assert not x.any()
    elif shape[0] > shape[1]:
        # The residual is orthogonal to the columns.
        size = norm(b) + norm(a) * norm(x)
        assert_small("LQRSolve", a, adjoint(wide(a) / norm(a)) @ (b - wide(a) @ x), size)
    else:
        assert_solves("LQRSolve, square or wide", a, x, b)
    if kind == "random" and a.size:
        expected = np.linalg.lstsq(wide(a), b)[0]
        assert norm(x - expected) < 30 * np.finfo(dtype).eps * np.linalg.cond(a) * norm(expected)


@pytest.mark.beyond_brief
def test_many_right_sides():
    a, b = noise((40, 3), "D"), noise((40, 500), "D")
    np.testing.assert_allclose(solved(FIT, a, b), np.linalg.lstsq(a, b)[0], atol=1e-14)


@pytest.mark.parametrize("dtype", "dfF")
@pytest.mark.parametrize("shape", [(97, 33), (3, 2), (4, 4), (10, 3), (20_000, 4)])
def test_a_lack_of_rank_is_refused_and_left_to_svd_solve(shape, dtype):
    for seed in range(1 if shape[0] > 10 else 5):
        for a in dependent(shape, dtype, seed):
            with refused(INVALID_ARGUMENT, "SVDSolve"):
                solved(FIT, a, noise((len(a), 2), dtype))


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "dfF")
@pytest.mark.parametrize("shape", [(97, 33), (3, 2), (10, 10), (20_000, 4)])
def test_svd_solve_finds_the_rank_and_the_least_solution(shape, dtype):
    for tall in dependent(shape, dtype, 1):
        for a in tall, tall.T:
            b, tolerance = noise(len(a), dtype), np.sqrt(np.finfo(dtype).eps)
            (x, rank), expected = svd_solved(a, b), np.linalg.lstsq(wide(a), b, tolerance / 10)
            assert rank == expected[2] < min(shape)
            assert norm(x - expected[0]) <= tolerance * norm(expected[0])
        with refused(INVALID_ARGUMENT, "rank-deficient"):
            solved(FIT, tall.T, noise(shape[1], dtype))


@pytest.mark.beyond_brief
def test_the_threshold_is_relative():
    a, b = np.diag([8e-30, 4e-30, 1e-30]), np.full(3, 8e-30)
    for threshold, expected in (0.0, [1, 2, 8]), (0.25, [1, 2, 0]), (1.0, [0, 0, 0]):
        x, rank = svd_solved(a, b, threshold)
        assert (list(x), rank) == (pytest.approx(expected), np.count_nonzero(expected))
    assert svd_solved(np.zeros((0, 3)), np.zeros(0))[0].tolist() == [0, 0, 0]
    with refused(INVALID_ARGUMENT, "Threshold = NaN"):
        svd_solved(a, b, np.nan)


@pytest.mark.beyond_brief
@pytest.mark.parametrize("name", nist.REGRESSIONS)
def test_nist_s_regressions_get_the_digits_of_numpy_s_qr(name):
    x, y, certified = nist.REGRESSIONS[name]
    a = x if x.ndim == 2 else np.vander(x, len(certified))
    found = (
        solved(FIT, a, y)
        if x.ndim == 2
        else empty().call("PolyFit_Vec_Vec_Int", x, y, len(certified) - 1).read()
    )

    def correct_digits(estimates: np.ndarray) -> float:
        return -np.log10(np.abs(estimates / certified - 1).max())

    def by_numpy(order: np.ndarray) -> np.ndarray:
        q, r = np.linalg.qr(a[order])
        return scipy.linalg.solve_triangular(r, q.T @ y[order])

    # The order of the observations alone moves the last digit or two.
    rng = np.random.default_rng(0)
    theirs = [correct_digits(by_numpy(rng.permutation(len(y)))) for _ in range(50)]
    print(
        f"{name}: {correct_digits(found):.1f} digits; NumPy {min(theirs):.1f} to {max(theirs):.1f}"
    )
    assert correct_digits(found) >= min(theirs)


@pytest.mark.beyond_brief
@pytest.mark.parametrize("size", [1e-25, 1e25])
def test_weights_may_have_any_size(size):
    x, weights = np.arange(3, dtype="f"), np.full(3, size, "f")
    found = empty().call("PolyFit_Vec_Vec_Int_Vec", x, weights * (x + 2), 1, weights).read()
    np.testing.assert_allclose(found, [size, 2 * size], rtol=1e-6)


@pytest.mark.beyond_brief
def test_a_nan_is_refused_though_no_power_takes_it():
    with refused(INVALID_ARGUMENT, "X[1] is NaN or infinite"):
        empty().call("PolyFit_Vec_Vec_Int", np.array([1, np.nan, 3]), np.ones(3), 0)


@pytest.mark.beyond_brief
def test_a_polynomial_is_fitted():
    x = np.linspace(-1e6, 2e6, 50, dtype="f")
    y, weights = np.sin(x / 1e6) + noise(50, "f") / 100, np.linspace(0, 2, 50, dtype="f")
    found = empty().call("PolyFit_Vec_Vec_Int_Vec", x, y * 1e10, 7, weights).read()
    np.testing.assert_allclose(
        found, np.polyfit(wide(x), wide(y * 1e10), 7, w=wide(weights)), rtol=0.01
    )
    z = digits(5, "D")
    assert_same(empty(2).call("VanderMonde_Int_Vec", 4, z).read(), np.vander(z, 4))
    with refused(INVALID_ARGUMENT, "X.Length = 3, but Degree = 3 needs at least 4 points"):
        empty().call("PolyFit_Vec_Vec_Int", x[:3], y[:3], 3)
    with refused(INVALID_ARGUMENT, "too few or too close"):
        empty().call("PolyFit_Vec_Vec_Int", np.sign(x), y, 2)
    x[7] = np.nan
    with refused(INVALID_ARGUMENT, "X[7] is NaN"):
        empty().call("PolyFit_Vec_Vec_Int", x, y, 2)


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "dfD")
@pytest.mark.parametrize("kind", ["random", "badly scaled", "huge", "tiny"])
@pytest.mark.parametrize("order", [65, 0, 1, 2, 7])
def test_determinants(order, kind, dtype):
    a, sign = matrix((order, order), kind, dtype), (ctypes.c_double * 2)()
    expected, word = np.linalg.slogdet(wide(a)), "Cplx" if dtype.isupper() else "Real"
    tolerance = 1000 * float(np.finfo(dtype).eps)
    logarithm = Object(a).get(f"LogDeterminant_Out{word}", float, sign)
    assert logarithm == pytest.approx(expected.logabsdet, abs=tolerance, rel=1e-14)
    assert complex(*sign) == pytest.approx(expected.sign, abs=tolerance)
    if dtype.islower():
        with np.errstate(over="ignore"):
            value = expected.sign * np.exp(expected.logabsdet)
        assert Object(a).get("Determinant_All", float) == pytest.approx(
            value, rel=10 * tolerance, abs=0
        )
        assert Object(0 * a).get("Determinant_All", float) == (order == 0)


def test_outputs_may_be_inputs_and_bad_input_keeps_them():
    a = matrix((65, 65), "random", "d")
    b = sides(a)
    m, x = Object(a), Object(b)
    m.call(SOLVE, x, x)
    assert_same(m.call(SOLVE, b, m).read(), x.read())
    for symbol in SOLVE, FIT:
        with refused(INVALID_ARGUMENT, "Self is 65 x 65 and B is 4 x 3"):
            Object(a).call(symbol, b[:4], x)
    with refused(INVALID_ARGUMENT, "Self is 65 x 3, but must be square"):
        m.call(SOLVE, b, x)
    with refused(INVALID_ARGUMENT, "MtxType is 6"):
        Object(a).call(SOLVE_AS, b, x, 6, NONE)
    b[5, 1] = np.inf
    with refused(INVALID_ARGUMENT, "B[5, 1] is NaN or infinite"):
        Object(a).call(SOLVE, b, x)
    assert_same(x.read(), m.read())


def test_waits_do_not_grow_with_the_order():
    for symbol, rows, waits in (SOLVE, 65, 3), (FIT, 97, 2):
        a, x = Object(matrix((rows, 65), "random", "d")), empty(2)
        b, before = Object(noise((rows, 3), "d")), counter("transfers")
        a.call(symbol, b, x)
        assert counter("transfers") - before == waits
