"""clvec without a GPU, beside NumPy and numexpr on the same cores."""

from collections.abc import Callable
from typing import Any

import numpy as np
import work
from clvec import Out, Vector
from race import TAIL, Entry, Goal, label, race, read_back, stored, uniform

LENGTH = 1 << 24


def on_host(name: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> Entry:
    def run() -> Any:
        return function(*arguments, **options)

    return Entry(name, run, lambda: np.ravel(run())[-TAIL:])


def single_calls() -> None:
    for dtype in "fd":
        a, b, out = uniform(LENGTH, dtype), uniform(LENGTH, dtype, seed=1), np.ones(LENGTH, dtype)
        x, y, z, total = Vector(a), Vector(b), Vector(), Out()
        rows = [("Add", stored(z, z.step("Add", x, y)), on_host("NumPy", np.add, a, b, out=out))]
        maps = {"Exp": np.exp, "Exp2": np.exp2, "Ln": np.log, "Sin": np.sin, "Sqrt": np.sqrt}
        for name, function in maps.items():
            rows.append((name, stored(z, z.step(name, x)), on_host("NumPy", function, a, out=out)))
        for name, fold in ("Max", a.max), ("Sum", a.sum):
            rows.append((name, read_back(total, x.step(name, into=total)), on_host("NumPy", fold)))
        for name, ours, peer in rows:
            race(f"{name}, 2^24 {label(dtype)}", ours, [peer], Goal(0.8))


def fused() -> None:
    for dtype in "fd":
        _fused(uniform(LENGTH, dtype))


def _fused(data: np.ndarray) -> None:
    import numexpr

    x, out, size = Vector(data), np.ones_like(data), f"2^24 {label(data.dtype)}"
    goals = Goal(3, ("NumPy",)), Goal(1.5, ("numexpr",))
    # Constants of the data's type, or numexpr would compute in double precision.
    a, b, c, d = np.array([1000, np.log(2), 0.8, -0.5], data.dtype)
    names = {"x": data, "a": a, "b": b, "c": c, "d": d}

    def evaluate(text: str) -> np.ndarray:
        return numexpr.evaluate(text, names, out=out)

    # Its own max() runs on one thread, and is slower than storing.
    chain = on_host("numexpr", lambda: evaluate("ceil(a / exp(b * x))").max())
    peers = [on_host("NumPy", work.chain, np, data), chain]
    race(f"chain, {size}", work.our_chain(x), peers, *goals)
    maxwell = on_host("numexpr", evaluate, "c * x * x * exp(d * x * x)")
    peers = [on_host("NumPy", work.maxwell, np, data), maxwell]
    race(f"maxwell, {size}", work.our_maxwell(x), peers, *goals)


def short_vectors() -> None:
    for length in 16, 1000:
        data = uniform(length, "f")
        peer = on_host("NumPy", work.chain, np, data)
        race(f"chain, {length} f32", work.our_chain(Vector(data)), [peer], Goal(1))
