"""Seeded arguments that cover the whole range of a precision, and crowd where formulas fail."""

import math
import os

import numpy as np

PRECISIONS: dict[str, type[np.floating]] = {"single": np.float32, "double": np.float64}

# Arguments per region of a domain.
COUNT = int(os.environ.get("CLVEC_ACCURACY_SAMPLES", "250"))


def join(re: np.ndarray, im: np.ndarray) -> np.ndarray:
    """re + i·im, without the arithmetic that would lose signed zeros and infinities."""
    z = re.astype(np.result_type(re, np.complex64))
    z.imag = im
    return z


def pairs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each value with each."""
    return np.repeat(values, values.size), np.tile(values, values.size)


class Samples:
    """Every method gives finite numbers of one precision."""

    def __init__(self, precision: str) -> None:
        self.type = PRECISIONS[precision]
        self.info = np.finfo(self.type)
        self.least = self.info.minexp - self.info.nmant
        self.random = np.random.default_rng(1)

    def signed(self, values: np.ndarray) -> np.ndarray:
        limited = np.minimum(values, self.info.max)
        return (limited * self.random.choice([-1, 1], values.size)).astype(self.type)

    def uniform(self, limit: float, count: int = COUNT) -> np.ndarray:
        return self.signed(self.random.uniform(0, limit, count))

    def binades(self, low: int, high: int, count: int = COUNT) -> np.ndarray:
        """Magnitudes from 2^low to 2^high, with evenly spread exponents."""
        exponents = self.random.integers(low, high, count)
        return self.signed(np.ldexp(self.random.uniform(1, 2, count), exponents))

    def anywhere(self, count: int = COUNT) -> np.ndarray:
        return self.binades(self.least, self.info.maxexp, count)

    def tiny(self, count: int = COUNT) -> np.ndarray:
        return self.binades(self.least, self.info.minexp + 4, count)

    def huge(self, count: int = COUNT) -> np.ndarray:
        return self.binades(self.info.maxexp - 3, self.info.maxexp, count)

    def small(self) -> np.ndarray:
        """From less than an ulp of 1, up to 1."""
        return self.binades(-self.info.nmant - 4, 0)

    def near(self, centres: list[float]) -> np.ndarray:
        return self.signed(self.random.choice(centres, COUNT) + self.small().astype(float))

    def quarter_turns(self) -> np.ndarray:
        return self.near([k * math.pi / 2 for k in (1, 2, 3, 4, 5, 6, 101, 1000, 65537)])

    def limits(self) -> np.ndarray:
        """Where an exponential overflows, turns subnormal or vanishes."""
        edges = self.info.maxexp, -self.info.minexp, -self.least
        centres = [edge * math.log(2, base) for edge in edges for base in (2, math.e, 10)]
        return self.signed(self.random.choice(centres, COUNT) + self.uniform(2))

    def zeros(self) -> np.ndarray:
        return self.signed(np.zeros(COUNT))

    def landmarks(self) -> np.ndarray:
        info = self.info
        values = np.array([0, info.smallest_subnormal, info.tiny, 0.5, 1, 2, info.max], self.type)
        return np.append(values, -values)

    def reals(self) -> np.ndarray:
        regions = [self.anywhere(2 * COUNT), self.tiny(), self.huge(), self.binades(-70, 70)]
        regions += [self.uniform(limit, 2 * COUNT) for limit in (1, 4, 30)]
        regions += [self.small(), self.near([1]), self.quarter_turns(), self.limits()]
        return np.concatenate([self.landmarks(), *regions])

    def complexes(self) -> np.ndarray:
        angles, radii = self.uniform(math.pi), self.anywhere()
        regions = [
            (self.anywhere(), self.anywhere()),
            (radii * np.cos(angles), radii * np.sin(angles)),
            (np.cos(angles), np.sin(angles)),
            (self.binades(-70, 70), self.binades(-70, 70)),
            (self.tiny(), self.tiny()),
            (self.huge(), self.huge()),
            (self.small(), self.small()),
            (self.uniform(2, 2 * COUNT), self.uniform(2, 2 * COUNT)),
            (self.uniform(30), self.uniform(30)),
            # Branch points, cuts, poles and the ends of the range lie on or beside either axis.
            (self.near([1]), self.small()),
            (self.signed(np.ones(COUNT)), self.anywhere()),
            (self.binades(-4, 4), self.zeros()),
            (self.binades(-4, 4), self.tiny()),
            (self.quarter_turns(), self.small()),
            (self.limits(), self.uniform(4)),
        ]
        re, im = (np.concatenate(parts) for parts in zip(*regions, strict=True))
        turned = self.random.random(re.size) < 0.5
        z = join(np.where(turned, im, re), np.where(turned, re, im))
        return np.concatenate([join(*pairs(self.landmarks())), z])

    def numbers(self, kind: str) -> np.ndarray:
        """Zero is left out: values there depend on its signs, which mpmath does not know."""
        numbers = self.reals() if kind == "real" else self.complexes()
        return numbers[numbers != 0]

    def two(self, kind: str) -> tuple[np.ndarray, np.ndarray]:
        numbers = self.numbers(kind)
        return numbers, self.random.permutation(numbers)

    def shuffled(self, kind: str, count: int) -> np.ndarray:
        return self.random.choice(self.numbers(kind), count)
