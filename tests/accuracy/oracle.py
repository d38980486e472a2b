"""Exact values from mpmath, cached on disk, and the distance of results from them in ulps."""

import hashlib
import math
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mpmath
import numpy as np
from definitions import DEFINITIONS
from mpmath import mp

HERE = Path(__file__).resolve().parent
CACHE = HERE.parents[1] / "target" / "accuracy"

# An exact value is (high + low)·2^exponent, with a modulus in [½, 1) before the scaling.
EXACT = np.dtype([("high", "D"), ("low", "D"), ("exponent", "i4")])
FAR = 100_000


def errors(name: str, arguments: list[np.ndarray], results: np.ndarray) -> np.ndarray:
    """In ulps of the exact modulus. A missing or needless NaN is infinitely wrong."""
    exact = _cached(name, arguments)
    info = np.finfo(results.dtype)
    exponent = np.maximum(exact["exponent"], info.minexp + 1)
    shift = exact["exponent"] - exponent

    def distance(part: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        got, high, low = (part(x).astype(float) for x in (results, exact["high"], exact["low"]))
        high, low = np.ldexp(high, shift), np.ldexp(low, shift)
        # Infinity stands for every number from 2^maxexp on.
        edge = np.ldexp(1.0, info.maxexp - exponent)
        overflow = np.sign(got) * np.maximum(edge, np.sign(got) * high)
        return np.where(np.isinf(got), overflow, np.ldexp(got, -exponent)) - high - low

    with np.errstate(all="ignore"):
        ulps = np.ldexp(np.hypot(distance(np.real), distance(np.imag)), info.nmant + 1)
    ulps = np.where(np.isnan(ulps), np.inf, ulps)
    ulps = np.where(np.isnan(exact["high"]), np.where(np.isnan(results), 0, np.inf), ulps)
    return np.where(np.isinf(exact["high"]), np.where(np.isinf(results), 0, np.inf), ulps)


def _cached(name: str, arguments: list[np.ndarray]) -> np.ndarray:
    key = hashlib.sha256(mpmath.__version__.encode())
    for source in ("oracle.py", "definitions.py"):
        key.update((HERE / source).read_bytes())
    for argument in arguments:
        key.update(argument.dtype.str.encode() + argument.tobytes())
    path = CACHE / f"{name}-{key.hexdigest()[:24]}.npy"
    if not path.exists():
        points = zip(*(argument.tolist() for argument in arguments), strict=True)
        values = np.array([_exact(name, point) for point in points], EXACT)
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=CACHE, delete=False) as file:
            np.save(file, values)
        Path(file.name).replace(path)
    return np.load(path)


def _exact(name: str, point: tuple[complex, ...]) -> tuple[complex, complex, int]:
    # mpmath's complex inverse functions add z or 1/z to 1, so each part must fit beside it.
    spread = max(abs(math.frexp(part)[1]) for part in (point[0].real, point[0].imag))
    cancels = name.startswith("Arc") and isinstance(point[0], complex)
    with mp.workprec(160 + cancels * spread):
        try:
            value = _on_its_side(DEFINITIONS[name], point)
        except ZeroDivisionError:
            value = mp.inf
        is_real = name not in ("Expj", "PolarToCart") and complex not in map(type, point)
        if mp.isnan(value) or (is_real and mp.im(value) != 0):
            return math.nan, 0, 0
        if mp.isinf(value):
            return math.inf, 0, 0
        exponent = mp.frexp(abs(value))[1] if value else -FAR
        scaled = value * mp.ldexp(1, -exponent)
        return complex(scaled), complex(scaled - complex(scaled)), max(-FAR, min(exponent, FAR))


def _on_its_side(function: Callable[..., Any], point: tuple[complex, ...]) -> Any:
    """mpmath has no signed zero. On a cut, a point just off the axis tells which value is meant."""
    numbers = [mp.mpc(x) if isinstance(x, complex) else mp.mpf(x) for x in point]
    value = function(*numbers)
    z = point[-1]
    if not isinstance(z, complex) or (z.real == 0) == (z.imag == 0):
        return value
    step = mp.ldexp(min(abs(numbers[-1]), 1), -60)
    beside = mp.mpc(*(part or math.copysign(1, part) * step for part in (z.real, z.imag)))
    nearby = function(*numbers[:-1], beside)
    return min((value, mp.conj(value), -mp.conj(value)), key=lambda side: abs(side - nearby))
