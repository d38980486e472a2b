"""The .npy format against NumPy, the stored samples, and what a failure keeps."""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.lib import format as npy
from objects import (
    INVALID_ARGUMENT,
    Object,
    assert_same,
    assert_same_bits,
    awkward,
    counter,
    noise,
    refused,
)

SAMPLES = Path(__file__).parents[1] / "data" / "files"
MATRIX = np.array([[0.1, -0.0, 1e300], [np.nan, -np.inf, 5e-324]])
STORED = {
    "matrix": MATRIX,
    "integers": np.array([-(2**63), 2**53 + 1]),
    "complex": np.array([0.5 - 2j, 3j], "F"),
}

posix = pytest.mark.skipif(os.name != "posix", reason="links, modes and limits are POSIX's")


def load(kind, path):
    return Object.new(kind).call("Clv_LoadFromFile", bytes(path))


def kind_for(data):
    return "Matrix" if data.ndim == 2 else "VectorInt" if data.dtype.kind == "i" else "Vector"


def written(data, version=None):
    file = io.BytesIO()
    npy.write_array(file, data, version)
    return file.getvalue()


def with_header(text, data=b""):
    return b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text.encode() + data


@pytest.fixture
def path(tmp_path):
    return tmp_path / "é 测试.npy"


@pytest.mark.parametrize("name", sorted(set(os.listdir(SAMPLES)) - {"spreadsheet.csv"}))
def test_each_stored_sample_opens_and_is_written_alike(name, tmp_path):
    data = STORED[Path(name).stem]
    found = load(kind_for(data), SAMPLES / name).read()
    is_widened = data.dtype == "F" and not name.endswith("npy")
    assert_same(found, data.astype("D") if is_widened else data)
    Object(data).call("Clv_SaveToFile", bytes(tmp_path / name))
    assert (tmp_path / name).read_bytes() == (SAMPLES / name).read_bytes()


def test_the_spreadsheets_sample_opens():
    expected = np.array([[0, 1234.5, -0.25], [1, np.nan, 1500]])
    assert_same(load("Matrix", SAMPLES / "spreadsheet.csv").read(), expected)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16", "i4", "i8"])
def test_every_type_goes_both_ways(dtype, path):
    for shape in [0, 1, 7] if dtype[0] == "i" else [0, 7, (3, 5), (1, 4), (0, 3), (3, 0)]:
        parts = (
            awkward(2 * int(np.prod(shape)), f"f{int(dtype[1:]) // 2}") if dtype[0] == "c" else None
        )
        data = awkward(shape, dtype) if parts is None else parts.view(dtype).reshape(shape)
        Object(data).call("Clv_SaveToFile", bytes(path))
        assert path.read_bytes() == written(data)
        for order, version in zip("<><", [(1, 0), (2, 0), (3, 0)], strict=True):
            path.write_bytes(written(data.astype(order + dtype), version))
            assert written(load(kind_for(data), path).read()) == written(data)


@pytest.mark.parametrize("order", "<>")
def test_other_types_are_widened_exactly(order, path):
    np.save(path, halves := np.arange(1 << 16, dtype="u2").view("f2").astype(order + "f2"))
    assert_same_bits(load("Vector", path).read(), halves.astype("f"))
    np.save(path, np.array([True, False]))
    assert_same(load("VectorInt", path).read(), np.array([1, 0], "i4"))
    for dtype in ["i1", "u1", "i2", "u2", "i4", "u4", "u8"]:
        limits = np.iinfo(dtype)
        data = np.array([limits.min, 1, min(limits.max, 2**53)], order + dtype)
        np.save(path, data)
        wide = "i8" if dtype in ["u4", "u8"] else "i4"
        assert_same(load("VectorInt", path).read(), data.astype(wide))
        assert load("Vector", path).read().tolist() == data.tolist()


def test_fortran_order_and_pieces(path):
    for data in [np.asfortranarray(noise((3, 5), "f")), noise((700, 1501), "f").astype(">f4")]:
        np.save(path, data)
        matrix = load("Matrix", path)
        assert_same(matrix.read(), data.astype("f"))
        matrix.call("Clv_SaveToFile", bytes(path))
        assert_same(np.load(path), data.astype("f"))


def test_a_chosen_precision_is_kept(path):
    np.save(path, data := noise(1_100_000, "d"))
    assert_same(
        Object(np.ones(1, "f")).call("Clv_LoadFromFile", bytes(path)).read(), data.astype("f")
    )
    np.save(path, np.array([1, 2**31]))
    with refused(INVALID_ARGUMENT, "choose 64 bits"):
        Object(np.ones(1, "i4")).call("Clv_LoadFromFile", bytes(path))


def test_shapes(path):
    for shape in [(4,), (1, 4), (4, 1)]:
        np.save(path, np.ones(shape, "f"))
        assert load("Vector", path).read().shape == (4,)
        assert load("Matrix", path).read().shape == (shape if len(shape) == 2 else (1, 4))
    np.save(path, np.float32(2.5))
    load("Value", path).call("Clv_SaveToFile", bytes(path))
    assert path.read_bytes() == written(np.array(2.5, "f"))
    path.write_bytes(with_header('{"shape":(1L,),"fortran_order":False,"descr":"<i2"}', b"\7\0"))
    assert load("VectorInt", path).read().tolist() == [7]


CLAIM = "{'descr': '<f8', 'fortran_order': False, 'shape': (%s), }"
REFUSALS = {
    "pickled Python objects": written(np.array([None, 1])),
    "a pickled Python object": b"\x80\x04\x95",
    "rank 3": written(np.ones((1, 1, 1))),
    "structured": written(np.zeros(1, [("a", "f4")])),
    "strings": written(np.array(["a"])),
    "dates": written(np.zeros(1, "M8[s]")),
    "long doubles": with_header(CLAIM.replace("f8", "f16") % "0,"),
    "a table of 2 x 2": written(np.ones((2, 2))),
    "too large for a signed": written(np.array([2**63], "u8")),
    "more digits than a double": written(np.array([2**53 + 1])),
    "claims 24 bytes of data, but only 23": written(np.ones(3))[:-1],
    "claims 800000000 bytes": with_header(CLAIM % "100000000,"),
    f"claims {2**127} bytes": with_header(CLAIM % f"{2**62}, {2**62}"),
    'malformed at "-1,), }"': with_header(CLAIM % "-1,"),
    "cut short": written(np.ones(3))[:20],
    "version 4.0": b"\x93NUMPY\4\0\0\0",
    "over the limit of 65535": b"\x93NUMPY\2\0\xff\xff\xff\xff",
    "a ZIP archive": b"PK\3\4\0\0\0",
    "no .npy file": b"1,2",
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_refusal_names_its_cause_and_keeps_the_object(words, path):
    path.write_bytes(REFUSALS[words])
    vector = Object(kept := np.array([1.0, 2.0]))
    held = counter("device_bytes")
    with refused(INVALID_ARGUMENT, words):
        vector.call("Clv_LoadFromFile", bytes(path))
    assert counter("device_bytes") - held <= 256
    assert_same(vector.read(), kept)


@posix
def test_a_save_keeps_links_and_modes(path, tmp_path):
    vector, link = Object(np.ones(2, "f")), tmp_path / "link.npy"
    link.touch()
    vector.call("Clv_SaveToFile", bytes(path))
    assert path.stat().st_mode == link.stat().st_mode
    link.unlink()
    link.symlink_to(path)
    path.chmod(0o640)
    Object(np.ones(3, "f")).call("Clv_SaveToFile", bytes(link))
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o640 and len(np.load(path)) == 3


def in_a_child(code, path):
    start = "import re, resource, sys; from objects import *; path = sys.argv[1].encode()\n"
    command = [sys.executable, "-c", start + code, path]
    options = {"cwd": Path(__file__).parent, "env": os.environ | {"CLVEC_DEVICE": "cpu"}}
    return subprocess.run(command, check=False, capture_output=True, text=True, **options)


@posix
def test_a_full_disk_keeps_the_old_file(path):
    path.write_bytes(b"old")
    limit = "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
    child = in_a_child(limit + "Object(np.ones(1000)).call('Clv_SaveToFile', path)", path)
    assert "cannot write: File too large" in child.stderr
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_load_makes_no_second_copy(path):
    mebibytes = 64
    npy.open_memmap(path, "w+", "f4", (mebibytes << 18,)).flush()
    code = """peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
Object.new("Vector").call("Clv_LoadFromFile", path)
print((peak() - before) >> 10)"""
    assert mebibytes / 2 < int(in_a_child(code, path).stdout) < mebibytes * 1.25
