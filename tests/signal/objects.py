"""Vectors and matrices of the library that CLVEC_LIBRARY names, on the device of CLVEC_DEVICE."""

import contextlib
import ctypes
import os
from collections.abc import Iterator
from ctypes import byref, c_double, c_int32, c_int64, c_uint64, c_void_p

import numpy as np
import pytest

RANGE_OVERRUN, INVALID_ARGUMENT, OUT_OF_MEMORY = 2, 3, 4

TYPES = "fdil" if np.dtype("l").itemsize == 8 else "fdiq"
"""By the code of their precision."""

_library = ctypes.CDLL(os.environ["CLVEC_LIBRARY"])
_library.Clv_LastError.restype = ctypes.c_char_p


class Failure(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(_library.Clv_LastError().decode())
        self.status = status


def export(symbol: str, *arguments: object) -> None:
    def convert(argument: object) -> object:
        if isinstance(argument, Object):
            return argument.handle
        if isinstance(argument, float):
            return c_double(argument)
        return c_int64(argument) if type(argument) is int else argument

    if status := _library[symbol](*map(convert, arguments)):
        raise Failure(status)


def counter(name: str) -> int:
    value = c_int64()
    export("Clv_GetCounter", name.encode(), byref(value))
    return value.value


def current_device() -> c_uint64:
    device = c_uint64()
    export("Clv_GetCurrentDevice", byref(device))
    return device


def device_number(name: str) -> int:
    value = c_int64()
    export("Clv_GetDeviceNumber", current_device(), name.encode(), byref(value))
    return value.value


def trim() -> None:
    export("Clv_TrimDevice", current_device())


def least_exponent(dtype: str) -> int:
    """Of the least number; or the least with a normal quarter, if the device has no subnormals."""
    limits, denormals = np.finfo(dtype), 1
    keeps_all = limits.bits == 64 or device_number("single_fp_config") & denormals
    return limits.minexp - limits.nmant if keeps_all else limits.minexp + 2


class Object:
    """A vector for data of one dimension, a matrix for two, and an integer vector for integers."""

    def __init__(self, data: np.ndarray) -> None:
        self.handle, self.is_matrix = c_uint64(), data.ndim == 2
        kind = "Matrix" if self.is_matrix else ""
        vector = "VectorInt" if data.dtype.kind == "i" else "Vector"
        export(f"Clv_Create{kind or vector}", byref(self.handle))
        precision = TYPES.index(data.real.dtype.char)
        export(f"Clv_Size{kind}", self, *data.shape, precision, np.iscomplexobj(data))
        self._transfer("Write", np.ascontiguousarray(data))

    @classmethod
    def new(cls, kind: str) -> "Object":
        """An empty one, with no precision chosen. `kind` is what follows `Clv_Create`."""
        self = cls.__new__(cls)
        self.handle, self.is_matrix = c_uint64(), kind == "Matrix"
        export(f"Clv_Create{kind}", byref(self.handle))
        return self

    def __del__(self) -> None:
        if self.handle:
            export("Clv_Free", self)

    def call(self, symbol: str, *arguments: object) -> "Object":
        export(symbol, self, *(Object(a) if isinstance(a, np.ndarray) else a for a in arguments))
        return self

    def get(self, symbol: str, kind: type, *arguments: object) -> float:
        """What an export leaves in its last argument."""
        out = c_int64() if kind is int else c_double()
        self.call(symbol, *arguments, byref(out))
        return out.value

    def read(self) -> np.ndarray:
        names = ["Rows", "Cols"] if self.is_matrix else ["Length"]
        shape = [self._get(name, c_int64()) for name in names]
        types = "FD" if self._get("Complex", c_int32()) else TYPES
        data = np.empty(shape, types[self._get("Precision", c_int32())])
        self._transfer("Read", data)
        return data

    def _get(self, name: str, value: c_int32 | c_int64) -> int:
        export(f"Clv_Get{name}", self, byref(value))
        return value.value

    def _transfer(self, verb: str, data: np.ndarray) -> None:
        size, address = data.real.itemsize, c_void_p(data.ctypes.data)
        kind = "I" if data.dtype.kind == "i" else "F"
        export(f"Clv_{verb}{kind}{8 * size}", self, address, data.nbytes // size, 0, data.size)


def empty(dimensions: int = 1) -> Object:
    return Object(np.empty((0,) * dimensions, "f"))


def integers(dtype: str = TYPES[3]) -> Object:
    return Object(np.empty(0, dtype))


@contextlib.contextmanager
def refused(status: int, words: str) -> Iterator[None]:
    with pytest.raises(Failure) as caught:
        yield
    if caught.value.status != status:
        raise caught.value
    assert words in str(caught.value)


def result(symbol: str, x: np.ndarray, *arguments: object) -> np.ndarray:
    """What an export leaves in a new object of the class of `x`."""
    return (integers() if x.dtype.kind == "i" else empty(x.ndim)).call(symbol, x, *arguments).read()


def noise(shape: int | tuple[int, int], dtype: str) -> np.ndarray:
    real, imaginary = np.random.default_rng(shape).standard_normal((2, *np.atleast_1d(shape)))
    return (real + 1j * imaginary if dtype.isupper() else real).astype(dtype)


def digits(shape: int | tuple[int, int], dtype: str) -> np.ndarray:
    """Small whole numbers, whose sums and products are exact in any order."""
    return np.round(3 * noise(shape, dtype))


def scaled(data: np.ndarray, exponent: int) -> np.ndarray:
    """Times a power of two, in the same precision."""
    return np.ldexp(data.view(data.real.dtype), exponent).view(data.dtype)


def widened(data: np.ndarray) -> np.ndarray:
    return data.astype(np.result_type(data, np.longdouble))


def assert_same(found: np.ndarray, expected: np.ndarray) -> None:
    np.testing.assert_array_equal(found, expected, strict=True)


def awkward(shape: int | tuple[int, int], dtype: str) -> np.ndarray:
    """Many ties, among the numbers that an order may get wrong."""
    rng = np.random.default_rng(shape)
    if np.dtype(dtype).kind == "i":
        least, greatest = np.iinfo(dtype).min, np.iinfo(dtype).max
        special = [least, least + 1, -1, 0, 1, greatest - 1, greatest]
        usual = rng.integers(least, greatest, shape, dtype) >> rng.integers(0, 32, shape, dtype)
    else:
        greatest, tiny = np.finfo(dtype).max, np.finfo(dtype).smallest_normal
        special = [-np.inf, -greatest, -tiny, -0.0, 0.0, tiny, 1, greatest, np.inf, np.nan, -np.nan]
        usual = noise(shape, dtype)
    return np.where(rng.random(shape) < 0.3, rng.choice(np.array(special, dtype), shape), usual)


def assert_same_bits(found: np.ndarray, expected: np.ndarray) -> None:
    assert_same(found, expected)
    zeros = expected == 0
    assert_same(np.signbit(found[zeros]), np.signbit(expected[zeros]))


def distance(found: np.ndarray, expected: np.ndarray) -> float:
    """The L2 norm of the difference."""
    return float(np.linalg.norm((found - expected).ravel()))


def assert_close(found: np.ndarray, expected: np.ndarray, dtype: str) -> None:
    """Of this type, and within 8 times its epsilon in the L2 norm."""
    assert (found.shape, found.dtype) == (expected.shape, np.dtype(dtype))
    assert distance(found, expected) <= 8 * np.finfo(dtype).eps * np.linalg.norm(expected.ravel())
