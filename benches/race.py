"""Timing clvec beside its peers, on results that agree."""

import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import clvec
import numpy as np

TAIL = 1 << 16
"""How many of a stored result's last elements are compared."""

LINGERING = "temporaries kept"


@dataclass
class Entry:
    """`run` returns when the work is done. `result` gives numbers that it has made."""

    name: str
    run: Callable[[], object]
    result: Callable[[], Any] | None = None


@dataclass
class Goal:
    """clvec is to be `ratio` times as fast as the best of `peers`; with none named, of all."""

    ratio: float
    peers: tuple[str, ...] = ()


@dataclass
class Row:
    work: str
    seconds: dict[str, float]
    goals: list[Goal] = field(default_factory=list)

    def __str__(self) -> str:
        times = ", ".join(f"{name} {1e6 * time:.4g}" for name, time in self.seconds.items())
        goals = self.goals if self.seconds.keys() - {"clvec", LINGERING} else []
        return "\n".join([f"{self.work} (us): {times}", *map(self.verdict, goals)])

    def verdict(self, goal: Goal) -> str:
        peers = {name: time for name, time in self.seconds.items() if name != "clvec"}
        best = min(goal.peers or peers, key=peers.__getitem__)
        ratio = peers[best] / self.seconds["clvec"]
        missed = "" if ratio >= goal.ratio else "  MISSED"
        return f"    {ratio:.3f} x {best} (target {goal.ratio}){missed}"


ROWS: list[Row] = []


@dataclass
class Options:
    has_peers: bool = True
    only: tuple[str, ...] = ()
    """If it is not empty, the jobs to run."""
    pause: float = 0
    """The seconds before each turn, in which another's threads stop spinning."""


OPTIONS = Options()


def report(row: Row) -> None:
    ROWS.append(row)
    print(row, flush=True)


def once(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def medians(runs: list[Callable[[], object]], budget: float = 0.05) -> list[float]:
    """Each run's median time. They take three turns, so that drift meets all alike."""
    times: list[list[float]] = [[] for _ in runs]
    for _ in range(3):
        for run, own in zip(runs, times, strict=True):
            time.sleep(OPTIONS.pause)
            passes = min(max(int(budget / once(run)), 2), 500)
            own += [once(run) for _ in range(passes)]
    return [statistics.median(own) for own in times]


def race(
    work: str, ours: Entry, peers: Iterable[Entry], *goals: Goal, tolerance: float = 1e-5
) -> None:
    """`tolerance` is relative to the largest number in a result."""
    entries = [ours, *filter(lambda _: OPTIONS.has_peers, peers)]
    for entry in entries:
        entry.run()
        if entry.result and ours.result:
            own, found = np.asarray(ours.result()), np.asarray(entry.result())
            error = np.abs(own - found).max() / np.abs(found).max()
            if not error <= tolerance:
                raise RuntimeError(f"{work}: clvec and {entry.name} differ by {error:.3g}")
    times = medians([entry.run for entry in entries])
    report(Row(work, {e.name: time for e, time in zip(entries, times, strict=True)}, list(goals)))


def stored(result: clvec.Vector, *steps: clvec.Step) -> Entry:
    run = clvec.sequence(*steps, result.finish)
    return Entry("clvec", run, lambda: result.read(max(len(result) - TAIL, 0)))


def read_back(result: clvec.Out, *steps: clvec.Step) -> Entry:
    return Entry("clvec", clvec.sequence(*steps), lambda: result.value)


def uniform(shape: int | tuple[int, ...], dtype: Any, seed: int = 0) -> np.ndarray:
    """Random numbers between 0.25 and 4.25; for a complex type, in each part."""
    dtype = np.dtype(dtype)
    count = int(np.prod(shape)) * (2 if dtype.kind == "c" else 1)
    numbers = np.random.default_rng(seed).random(count, np.finfo(dtype).dtype)  # type: ignore[call-overload]
    numbers *= 4
    numbers += 0.25
    return numbers.view(dtype).reshape(shape)


def label(dtype: Any) -> str:
    return {"f": "f32", "d": "f64", "F": "complex f32", "D": "complex f64"}[np.dtype(dtype).char]
