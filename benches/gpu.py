"""clvec on an NVIDIA GPU, beside PyTorch, torch.compile, JAX and CuPy."""

from typing import Any

import clvec
import numpy as np
import peers
import work
from clvec import Out, Vector
from peers import ALL, COMPILE, COMPILED, TORCH
from race import TAIL, Entry, Goal, label, race, read_back, stored, uniform

LARGE = 1 << 27


def single_calls() -> None:
    for dtype, method, function in [
        ("f", "Exp2", lambda xp, x: xp.exp2(x)),
        ("f", "Sqr", lambda _, x: x * x),
        ("d", "Sqr", lambda _, x: x * x),
        ("F", "Sqr", lambda _, x: x * x),
        ("D", "Sqr", lambda _, x: x * x),
    ]:
        data = uniform(LARGE, dtype)
        x, y, name = Vector(data), Vector(), f"{method}, 2^27 {label(dtype)}"
        copy = peers.copy_limit(2 * data.nbytes)
        eager = peers.entries((TORCH,), function, data)
        race(name, stored(y, y.step(method, x)), [copy, *eager], Goal(0.95, ("copy",)))
        odd = stored(y, y.step(method, x, at=(1, 3, LARGE - 3)))
        race(f"{name}, odd offsets", odd, [copy], Goal(0.88))
        np.testing.assert_allclose(y.read(LARGE - TAIL), function(np, data[-TAIL - 2 : -2]), 1e-5)


def reductions() -> None:
    data, other = uniform(LARGE, "f"), uniform(LARGE, "f", seed=1)
    x, y, out = Vector(data), Vector(other), Out()
    for name, step, function in [
        ("Max", x.step("Max", into=out), lambda _, x, y: x.max()),
        ("Max with index", x.step("Max", out, Out(int)), lambda _, x, y: x.max(0).values),
        ("Sum", x.step("Sum", into=out), lambda _, x, y: x.sum()),
        ("DotProd", x.step("DotProd", y, into=out), lambda _, x, y: x.dot(y)),
        ("NormL2", x.step("NormL2", into=out), lambda _, x, y: x.norm()),
    ]:
        eager = peers.entries((TORCH,), function, data, other, read=True)
        race(f"{name}, 2^27 f32", read_back(out, step), eager, Goal(1))


def chains() -> None:
    for bits, dtype, goals in [
        (27, "f", [Goal(5.5, (TORCH,)), Goal(1.3, COMPILED)]),
        (27, "d", [Goal(5.5, (TORCH,)), Goal(1.15, COMPILED)]),
        (19, "f", [Goal(3.5)]),
        (12, "f", [Goal(3.5)]),
    ]:
        data = uniform(1 << bits, dtype)
        others = peers.entries(ALL, work.chain, data, read=True)
        race(f"chain, 2^{bits} {label(dtype)}", work.our_chain(Vector(data)), others, *goals)


def maxwell() -> None:
    data = uniform(LARGE, "f")
    others, goals = (
        peers.entries(ALL, work.maxwell, data),
        [Goal(6, (TORCH,)), Goal(0.97, COMPILED)],
    )
    race("maxwell, 2^27 f32", work.our_maxwell(Vector(data)), others, *goals)


def structure_factor() -> None:
    for bits, goals in [(26, [Goal(5, (TORCH,)), Goal(1.1, (COMPILE,))]), (19, [Goal(4)])]:
        # Phases of a few turns, which do not cancel in the sum.
        data = [uniform(1 << bits, "f", seed) ** 4 / 256 for seed in range(3)]
        ours = work.our_structure_factor(*map(Vector, data))
        others = peers.entries(ALL, work.structure_factor, *data, read=True)
        race(f"Sumc(Expj(...)), 2^{bits} f32", ours, others, *goals, tolerance=1e-3)


def transfers() -> None:
    torch = peers.load(TORCH).xp
    data, back = uniform(LARGE, "f"), np.ones(LARGE, "f")
    x, source, target = Vector(data), torch.from_numpy(data), torch.from_numpy(back)
    tensor = source.cuda()

    def upload() -> None:
        x.write(data)
        clvec.check(x.finish())

    up = Entry(TORCH, lambda: peers.load(TORCH).wait(tensor.copy_(source)))
    race("512 MiB up", Entry("clvec", upload), [up], Goal(3))
    down = Entry(TORCH, lambda: target.copy_(tensor), lambda: data[-TAIL:])
    ours = Entry("clvec", lambda: x.read(out=back), lambda: x.read(LARGE - TAIL))
    race("512 MiB down", ours, [down], Goal(1.5), tolerance=0)


def matrices() -> None:
    data = uniform((8192, 8192), "f")
    m, v = Vector(data), Vector()
    for method, axis in ("SumRows", 1), ("SumCols", 0):
        eager = peers.entries((TORCH,), lambda _, m, axis=axis: m.sum(axis), data)
        race(f"{method}, 8192 x 8192 f32", stored(v, v.step(method, m)), eager, Goal(0.85))


def option() -> None:
    """A European call at spot and strike 100, by Monte Carlo."""
    paths, drift, volatility = 1 << 26, 0.03, 0.2
    s, price = Vector().size((paths,), "f"), Out()
    ours = read_back(
        price,
        *[s.step("RandGauss", drift, volatility), s.step("Exp"), s.step("Mul", 100.0)],
        *[s.step("Sub", 100.0), s.step("ThreshBottom", 0.0), s.step("Mean", into=price)],
    )

    def payoff(xp: Any) -> Any:
        returns = xp.empty(paths, device="cuda").normal_(drift, volatility)
        return (100 * returns.exp() - 100).clamp(min=0).mean()

    eager = peers.entries((TORCH,), payoff, read=True)
    race("European option, 2^26 f32", ours, eager, Goal(5), tolerance=2e-3)
