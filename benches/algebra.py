"""Dense linear algebra, beside PyTorch on a GPU and NumPy on a CPU."""

from collections.abc import Callable
from typing import Any

import clvec
import numpy as np
import peers
from clvec import Out, Vector
from cpu import on_host
from peers import TORCH
from race import OPTIONS, Entry, Goal, label, race, stored

NONE, TRANSPOSE, NIL = 0, 1, 0
ON_A_CPU = 0.8
OPENBLAS_SPINS = 0.2


def _row(
    name: str, ours: Entry, target: float, work: Callable[..., Any], *data: np.ndarray
) -> None:
    """`work(xp, *arrays)` suits both peers. The target is for a GPU."""
    if not clvec.device_number("is_gpu"):
        others, target = [on_host("NumPy", work, np, *data)], ON_A_CPU
    else:
        if OPTIONS.has_peers:
            peers.load(TORCH).xp.backends.cuda.matmul.allow_tf32 = False
        others = peers.entries((TORCH,), work, *data)
    tolerance = float(np.sqrt(np.finfo(data[0].dtype).eps))
    race(f"{name} {label(data[0].dtype)}", ours, others, Goal(target), tolerance=tolerance)


def _normal(shape: tuple[int, ...], dtype: str, seed: int = 0) -> np.ndarray:
    rng = np.random.default_rng(seed)
    numbers = rng.standard_normal(shape, "f" if dtype in "fF" else "d")  # type: ignore[call-overload]
    return numbers + 1j * numbers[::-1] if dtype.isupper() else numbers


def _matrix() -> Vector:
    return Vector(kind="Matrix")


def products() -> None:
    cube = 4096, 4096, 4096
    rows = [(cube, "f", 1.05), (cube, "d", 0.7), (cube, "F", 0.8), ((256,) * 3, "f", 0.7)]
    rows += [((1000,) * 3, "f", 0.7), ((4095, 4097, 4099), "f", 0.7), ((1 << 20, 64, 64), "f", 1)]
    for (m, k, n), dtype, target in rows:
        a, b, c = _normal((m, k), dtype), _normal((k, n), dtype, 1), _matrix()
        ours = stored(c, c.step("MatMul", Vector(a), Vector(b), NONE, NONE))
        _row(f"product, {m} x {k} x {n}", ours, target, lambda _, a, b: a @ b, a, b)


def thin_products() -> None:
    a, x, y = _normal((16384, 16384), "f"), _normal((16384,), "f", 1), Vector()
    matrix, vector = Vector(a), Vector(x)
    ours = stored(y, y.step("MatMul", matrix, vector, NONE, NONE))
    _row("16384² by a vector", ours, 1, lambda _, a, x: a @ x, a, x)
    ours = stored(y, y.step("MatMul", vector, matrix, NONE, NONE))
    _row("a vector by 16384²", ours, 1, lambda _, a, x: x @ a, a, x)

    a, c = _normal((1 << 20, 64), "f"), _matrix()
    matrix = Vector(a)
    ours = stored(c, c.step("MatMul", matrix, matrix, TRANSPOSE, NONE))
    _row("XᵀX, 2^20 x 64", ours, 1, lambda _, x: x.T @ x, a)


def layer() -> None:
    x, w, b = (
        _normal((1 << 16, 256), "f"),
        _normal((256, 256), "f", 1) / 16,
        _normal((256,), "f", 2),
    )
    y, biases = _matrix(), _matrix()
    product = y.step("MatMul", Vector(x), Vector(w), NONE, NONE)
    ours = stored(
        y,
        product,
        biases.step("BroadcastRow", Vector(b), len(x)),
        y.step("Add", biases),
        y.step("Tanh"),
    )
    _row(
        "tanh(X·W + b), 2^16 x 256 x 256",
        ours,
        1.3,
        lambda xp, x, w, b: xp.tanh(x @ w + b),
        x,
        w,
        b,
    )


def solvers() -> None:
    a, b, x = _normal((4096, 4096), "d"), _normal((4096,), "d", 1), Vector()
    ours = stored(x, Vector(a).step("LUSolve", Vector(b), x))
    _row("solve, 4096", ours, 0.7, lambda xp, a, b: xp.linalg.solve(a, b), a, b)

    definite, factor, flag = a + a.T + 256 * np.eye(4096), _matrix(), Out(int)
    ours = stored(factor, factor.step("Copy", Vector(definite)), factor.step("Cholesky", into=flag))
    _row("Cholesky, 4096", ours, 0.4, lambda xp, a: xp.linalg.cholesky(a), definite)

    q, r = _matrix(), _matrix()
    ours = stored(r, Vector(a).step("LQR_Vec_Vec_Vec_Bool", NIL, q, r, True), q.finish)
    # The peers' rows of R have any signs.
    ours = Entry(ours.name, ours.run, lambda: np.abs(r.read(len(r) - 1)))
    _row("QR, 4096", ours, 0.5, lambda xp, a: abs(xp.linalg.qr(a)[1][-1, -1:]), a)

    a, b = _normal((1 << 20, 64), "f"), _normal((1 << 20, 1), "f", 1)
    ours = stored(x, Vector(a).step("LQRSolve", Vector(b), x))
    _row("least squares, 2^20 x 64", ours, 3, lambda xp, a, b: xp.linalg.lstsq(a, b)[0], a, b)


def spectra() -> None:
    a, values, u, v = _normal((1024, 1024), "d"), Vector(), _matrix(), _matrix()
    ours = stored(values, Vector(a + a.T).step("EigSym", values, v), v.finish)
    _row("EigSym, 1024", ours, 0.3, lambda xp, a: xp.linalg.eigh(a)[0], a + a.T)
    ours = stored(values, Vector(a).step("SVD", u, values, v), u.finish, v.finish)
    _row("SVD, 1024", ours, 0.7, lambda xp, a: xp.linalg.svd(a)[1], a)


def all_kinds() -> None:
    OPTIONS.pause = 0 if clvec.device_number("is_gpu") else OPENBLAS_SPINS
    for kind in products, thin_products, layer, solvers, spectra:
        if not OPTIONS.only or kind.__name__ in OPTIONS.only:
            kind()
    OPTIONS.pause = 0
