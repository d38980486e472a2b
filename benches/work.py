"""The fused work that is timed: as separate calls of clvec, and for a peer's module `xp`."""

from math import tau
from typing import Any

from clvec import Out, Vector
from race import Entry, read_back, stored

H, K, L = 3.0, 1.0, 2.0


def chain(xp: Any, x: Any) -> Any:
    return xp.max(xp.ceil(1000 / xp.exp2(x)))


def our_chain(x: Vector) -> Entry:
    y, top = Vector(), Out()
    steps = y.step("Exp2", x), y.step("DivideBy", 1000.0), y.step("Ceil"), y.step("Max", into=top)
    return read_back(top, *steps)


def maxwell(xp: Any, x: Any) -> Any:
    return 0.8 * (x * x) * xp.exp(-0.5 * (x * x))


def our_maxwell(x: Vector) -> Entry:
    y, t = Vector(), Vector()
    factor = t.step("Sqr", x), t.step("Mul", -0.5), t.step("Exp")
    return stored(y, y.step("Sqr", x), *factor, y.step("Mul", 0.8), y.step("Mul", t))


def structure_factor(xp: Any, x: Any, y: Any, z: Any) -> Any:
    """In real arithmetic, which is what the compilers among the peers can fuse."""
    phase = tau * (H * x + K * y + L * z)
    return xp.stack([xp.sum(xp.cos(phase)), xp.sum(xp.sin(phase))])


def our_structure_factor(x: Vector, y: Vector, z: Vector) -> Entry:
    p, total = Vector(), Out(complex)
    dot = p.step("Mul", x, H), p.step("AddScaled", y, K), p.step("AddScaled", z, L)
    entry = read_back(total, *dot, p.step("Mul", tau), p.step("Expj"), p.step("Sumc", into=total))
    return Entry(entry.name, entry.run, lambda: [total.value.real, total.value.imag])
