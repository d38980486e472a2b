"""LU, Cholesky, QR, eigenvalues and singular values, by their residuals and orthogonality."""

import ctypes
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from matrices import (
    KINDS,
    ORDERS,
    SHAPES,
    adjoint,
    assert_orthonormal,
    assert_small,
    cases,
    matrix,
    norm,
    outputs,
    positive_definite,
    wide,
)
from objects import (
    INVALID_ARGUMENT,
    Object,
    assert_same,
    device_number,
    empty,
    integers,
    noise,
    refused,
)

LQR, NIL = "LQR_Vec_Vec_Vec_Bool", 0


def cholesky(a: Object) -> bool:
    is_definite = ctypes.c_int32()
    a.call("Cholesky_All", ctypes.byref(is_definite))
    return bool(is_definite.value)


def degenerate(order: int, dtype: str) -> list[np.ndarray]:
    """Symmetric ones, with many equal values or zeros."""
    line = 2 * np.eye(order) - np.eye(order, k=1) - np.eye(order, k=-1)
    wilkinson = np.diag(abs(np.arange(order) - order // 2)) - line
    ones, gaps = np.ones((order, order)), line * (np.arange(order) % 3 > 0)
    return [
        a.astype(dtype) for a in (0 * ones, np.eye(order), ones, line, wilkinson, gaps * gaps.T)
    ]


def check_lu(a: np.ndarray) -> None:
    packed, rows = empty(2), integers()
    Object(a).call("LU_Vec_Vec", packed, rows)
    both, order = wide(packed.read()), min(a.shape)
    lower, upper = (np.tril(both, -1) + np.eye(*a.shape))[:, :order], np.triu(both)[:order]
    assert sorted(rows.read()) == list(range(len(a)))
    assert np.abs(lower).max(initial=0) <= (1.42 if np.iscomplexobj(a) else 1)
    assert_small("LU", a, lower @ upper - a[rows.read()], a.shape[1], norm(a))


def check_qr(a: np.ndarray, minimized: bool = True) -> None:
    q, r = empty(2), empty(2)
    Object(a).call(LQR, NIL, q, r, minimized)
    (q, r), inner = (q.read(), r.read()), min(a.shape) if minimized else len(a)
    assert (q.shape, r.shape) == ((len(a), inner), (inner, a.shape[1]))
    assert_same(r, np.triu(r))
    assert_same(r.diagonal(), np.abs(r.diagonal()).astype(a.dtype))
    assert_small("LQR", a, wide(q) @ r - a, len(a), norm(a))
    assert_orthonormal("LQR, orthogonality", q)


def check_eigen(a: np.ndarray) -> None:
    d, v = outputs(a, "EigSym_Vec_Vec", [1, 2])
    assert (d.dtype, v.dtype) == (a.real.dtype, a.dtype)
    assert_same(d, np.sort(d))
    assert_small("EigSym", a, wide(v) * d @ adjoint(v) - a, len(a), norm(a))
    assert_orthonormal("EigSym, orthogonality", v)
    assert_small("EigSym", a, (outputs(a, "EigSym_Vec", [1])[0] - d)[None], len(a), norm(a))


def check_svd(a: np.ndarray, min_size: bool = True) -> None:
    (u, s, vh), order = outputs(a, "SVD_Vec_Vec_Vec_Bool", [2, 1, 2], min_size), min(a.shape)
    assert (u.shape[1], len(vh)) == ((order, order) if min_size else a.shape)
    assert_same(s, np.sort(np.abs(s))[::-1].astype(a.real.dtype))
    assert_small("SVD", a, wide(u[:, :order]) * s @ vh[:order] - a, max(a.shape), norm(a))
    assert_orthonormal("SVD, orthogonality", u)
    assert_orthonormal("SVD, orthogonality", adjoint(vh))
    assert_small("SVD", a, (outputs(a, "SVD_Vec", [1])[0] - s)[None], max(a.shape), norm(a))


@pytest.mark.beyond_brief
@pytest.mark.parametrize(("shape", "kind", "dtype"), cases(SHAPES))
def test_lu(shape, kind, dtype):
    check_lu(matrix(shape, kind, dtype))


@pytest.mark.parametrize(("order", "kind", "dtype"), cases(ORDERS))
def test_cholesky(order, kind, dtype):
    a = positive_definite(order, kind, dtype)
    m = Object(np.tril(a) + np.triu(noise(a.shape, dtype), 1))
    assert cholesky(m)
    lower = m.read()
    assert_same(lower, np.tril(lower))
    assert_small("Cholesky", a, wide(lower) @ adjoint(lower) - a, order, norm(a))


@pytest.mark.parametrize("dtype", "dF")
@pytest.mark.parametrize("place", [64, 0, 20])
def test_what_is_not_positive_definite_stays(place, dtype):
    a = positive_definite(65, "random", dtype)
    for diagonal in 0, -1:
        a[place, place] = diagonal
        m = Object(a)
        assert not cholesky(m)
        assert_same(m.read(), a)


@pytest.mark.beyond_brief
@pytest.mark.parametrize(("shape", "kind", "dtype"), cases(SHAPES))
def test_qr(shape, kind, dtype):
    check_qr(matrix(shape, kind, dtype))


@pytest.mark.beyond_brief
@pytest.mark.parametrize(("order", "kind", "dtype"), cases([*ORDERS[:12], 130]))
def test_eigenvalues(order, kind, dtype):
    a = positive_definite(order, kind, dtype)
    check_eigen(a - np.diag(a.diagonal()[::-1]) if kind == "random" else a)


@pytest.mark.beyond_brief
@pytest.mark.parametrize(("shape", "kind", "dtype"), cases([*SHAPES[:12], SHAPES[-1]]))
def test_singular_values(shape, kind, dtype):
    check_svd(matrix(shape, kind, dtype))


LARGE = [(*size, kind) for size in [(256, "d"), (257, "f"), (300, "D")] for kind in KINDS]
"""Any other device hands these to the host, like the smaller ones, and so takes only one."""


@pytest.mark.beyond_brief
@pytest.mark.parametrize(
    ("order", "dtype", "kind"), LARGE if device_number("is_gpu") else LARGE[1:2]
)
def test_orders_that_a_gpu_takes_on_itself(order, dtype, kind):
    a = positive_definite(order, kind, dtype)
    check_eigen(a - np.diag(a.diagonal()[::-1]) if kind == "random" else a)
    check_svd(matrix((order + 40 * (dtype == "f"), order), kind, dtype))
    for a in degenerate(order, dtype) if kind == "random" else []:
        check_eigen(a)
        check_svd(a)


@pytest.mark.beyond_brief
@pytest.mark.parametrize("dtype", "fD")
@pytest.mark.parametrize("shape", [(97, 33), (0, 3), (3, 0), (1, 9), (9, 1), (20, 130)])
def test_square_factors(shape, dtype):
    check_qr(noise(shape, dtype), minimized=False)
    check_svd(noise(shape, dtype), min_size=False)


@pytest.mark.beyond_brief
@pytest.mark.parametrize(("order", "dtype"), [(21, "d"), (21, "F"), (1, "f"), (70, "d")])
def test_equal_values_and_zeros(order, dtype):
    for a in degenerate(order, dtype):
        for check in check_lu, check_qr, check_eigen, check_svd:
            check(a)
        check_svd(a[:, : order // 2])


def clustered(order: int) -> list[np.ndarray]:
    """Symmetric ones whose values nearly repeat or nearly vanish."""
    rng, places = np.random.default_rng(order), np.arange(order)
    q = np.linalg.qr(noise((order, order), "d"))[0]
    edges = np.triu(rng.random((order, order)) < 1 / order, 1) * 1.0
    near_zero = np.diag(10 ** rng.uniform(-200, 0, order - 1), 1)
    near_whole = np.diag(rng.integers(0, 3, order)) + np.diag(1e-9 * noise(order - 1, "d"), 1)
    twins = np.equal.outer(places % (order // 2), places % (order // 2)) * 1.0
    halves = [
        q * (places % 3 - 1) @ q.T,
        q * (places % 2) @ q.T,
        edges,
        near_zero,
        near_whole,
        twins,
    ]
    return [a + a.T for a in halves]


@pytest.mark.beyond_brief
@pytest.mark.parametrize(("order", "dtype"), [(4, "d"), (38, "F"), (130, "d"), (131, "F")])
def test_clusters_of_values(order, dtype):
    for a in clustered(order):
        check_eigen(a.astype(dtype))
        check_svd(a.astype(dtype))


@pytest.mark.beyond_brief
def test_a_lone_singular_value_is_found_without_vectors():
    values = np.eye(256)[0]
    assert_same(outputs(np.diag(np.roll(values, 128)), "SVD_Vec", [1])[0], values)


@pytest.mark.beyond_brief
def test_a_graph_of_a_few_edges_has_eigenvalues():
    a = np.zeros((38, 38))
    a[[0, 0, 1, 1, 3, 5, 5, 13, 30], [34, 35, 2, 4, 16, 33, 37, 36, 32]] = 1
    check_eigen(a + a.T)


@pytest.mark.beyond_brief
def test_the_factors_that_are_given_choose_lq_or_qr():
    tall = noise((7, 4), "D")
    q, r = np.linalg.qr(tall)
    q, r = q * np.sign(r.diagonal()), r / np.sign(r.diagonal())[:, None]
    found = outputs(tall, LQR, [2, 2, 2], True)
    assert found[0].size == 0
    np.testing.assert_allclose(np.vstack(found[1:]), np.vstack([q, r]), atol=1e-14)
    found = outputs(adjoint(tall), LQR, [2, 2, 2], True)
    assert found[2].size == 0
    np.testing.assert_allclose(np.hstack(found[:2]), adjoint(np.vstack([r, q])), atol=1e-14)
    lower, rows = outputs(tall, LQR, [2, 2], NIL, True)
    np.testing.assert_allclose(np.tril(lower) @ rows, tall, atol=1e-14)
    m = Object(tall)
    np.testing.assert_allclose(m.call(LQR, NIL, NIL, m, True).read(), r, atol=1e-14)


@pytest.mark.beyond_brief
def test_vectors_have_one_sign_and_only_the_lower_triangle_counts():
    a = noise((6, 6), "D")
    d, v = outputs(np.tril(a) + 1e300 * np.triu(a, 1), "EigSym_Vec_Vec", [1, 2])
    np.testing.assert_allclose(d, np.linalg.eigvalsh(a), rtol=1e-13)
    for vectors in v, adjoint(outputs(a, "SVD_Vec_Vec_Vec", [2, 1, 2])[2]):
        assert_same(
            vectors[np.abs(vectors).argmax(axis=0), range(6)].real, np.abs(vectors).max(axis=0)
        )


@pytest.mark.beyond_brief
@pytest.mark.parametrize("number", [np.nan, -np.inf])
def test_what_is_not_finite_is_refused(number):
    a = positive_definite(9, "random", "d")
    a[2, 7] = number
    m, kept, d, room = Object(a), Object(np.eye(2)), empty(), ctypes.c_double()
    calls = [
        ("LU_Vec_Vec", kept, integers()),
        ("Cholesky_All", ctypes.byref(room)),
        (LQR, kept, m, NIL, True),
        ("EigSym_Vec_Vec", d, kept),
        ("SVD_Vec_Vec_Vec", kept, d, m),
        ("Inv_Int", 5),
        ("Determinant_All", ctypes.byref(room)),
        ("LUSolve_Vec_Vec_Int_Int", np.ones(9), kept, 5, 1),
        ("LQRSolve_Vec_Vec", np.ones(9), kept),
        ("SVDSolve_Vec_Vec_Vec_Real", np.ones(9), kept, d, 0.0, ctypes.byref(room)),
    ]
    for call in calls:
        with refused(INVALID_ARGUMENT, "Self[2, 7] is NaN or infinite"):
            m.call(*call)
    with refused(INVALID_ARGUMENT, "V is U, but each gets a result of its own"):
        m.call("SVD_Vec_Vec_Vec", kept, d, kept)
    assert_same(m.read(), a)
    assert_same(kept.read(), np.eye(2))


@pytest.mark.beyond_brief
def test_results_repeat():
    a = noise((300, 150), "f")
    first, second = (outputs(a, "SVD_Vec_Vec_Vec", [2, 1, 2]) for _ in range(2))
    for own, other in zip(first, second, strict=True):
        assert_same(own, other)


@pytest.mark.beyond_brief
def test_a_small_stack_is_enough():
    a, usual = noise((130, 130), "d"), threading.stack_size(256 << 10)
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(lambda: [check(a + a.T) for check in (check_lu, check_eigen, check_svd)])
    threading.stack_size(usual)
    done.result()
