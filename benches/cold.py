"""Work whose cost is compiling. Each measurement is a new process with caches of its own."""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import clvec
import peers
import work
from clvec import Out, Vector
from race import Goal, Row, once, report, uniform

CACHES = "CLVEC_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR"
PEERS_CACHES = "TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR"


def first_chain() -> None:
    with tempfile.TemporaryDirectory() as caches:
        (ours, _), (second, compiles) = _spawn(caches, "chain"), _spawn(caches, "chain")
        peer, _ = _spawn(caches, "peer")
    report(Row("first chain, caches cold", {"clvec": ours, peers.COMPILE: peer}, [Goal(4)]))
    print(f"    a second process: {1e3 * second:.1f} ms, {compiles} compiles")


def many_programs() -> None:
    times = {}
    for name, fusion in ("clvec", "on"), ("fusion off", "off"):
        with tempfile.TemporaryDirectory() as caches:
            times[name], compiles = _spawn(caches, "programs", CLVEC_FUSION=fusion)
        print(f"    {name}: {compiles} compiles")
    times["allowed"] = max(3 * times["fusion off"], times["fusion off"] + 5)
    report(Row("1,000 different programs", times, [Goal(1, ("allowed",))]))


def _spawn(caches: str, job: str, **variables: str) -> tuple[float, int]:
    variables |= {name: str(Path(caches, name)) for name in CACHES + PEERS_CACHES}
    command = [sys.executable, __file__, job]
    seconds, compiles = subprocess.check_output(command, env=os.environ | variables).split()
    return float(seconds), int(compiles)


def _programs() -> float:
    x, y, total = Vector(uniform(1000, "f")), Vector(), Out()
    steps = [y.step(name) for name in ("Sin", "Cos", "Abs", "Sqr", "Tanh", "ArcTan", "Frac")]
    steps += [y.step(name, operand) for name in ("Add", "Sub", "Mul") for operand in (x, 0.7)]
    first, last, rng = y.step("Sqrt", x), y.step("Sum", into=total), random.Random(0)
    programs = [[first, *rng.choices(steps, k=8), last] for _ in range(1000)]
    return once(clvec.sequence(*(step for program in programs for step in program)))


def _measure(job: str) -> float:
    if job == "programs":
        return _programs()
    data = uniform(1 << 19, "f")
    if job == "chain":
        return once(work.our_chain(Vector(data)).run)
    return once(peers.entries((peers.COMPILE,), work.chain, data, read=True)[0].run)


if __name__ == "__main__":
    print(_measure(sys.argv[1]), clvec.counter("compiles"))
