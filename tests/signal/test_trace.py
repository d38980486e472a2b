"""The trace, read as Perfetto reads it."""

import json
import os
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from objects import Object, counter, export

N = 100_000


def slices(path, category=None):
    events = json.loads(path.read_text("utf-8"))
    return [event for event in events if event["ph"] == "X" and category in [None, event["cat"]]]


def assert_nested(events):
    """On one track, a slice lies inside or after each earlier one."""
    for track in {event["tid"] for event in events}:
        own = [(round(1e3 * e["ts"]), round(1e3 * e["dur"])) for e in events if e["tid"] == track]
        ends = []
        for start, length in sorted(own, key=lambda times: (times[0], -times[1])):
            ends = [end for end in ends if end > start]
            assert all(start + length <= end for end in ends)
            ends.append(start + length)


@pytest.mark.usefixtures("fused")
def test_a_job_from_upload_to_download(tmp_path):
    path, name = tmp_path / "trace.json", tmp_path / 'a "b\\ é.npy'
    Object.new("Vector")
    start, launches, compiles = time.perf_counter(), counter("launches"), counter("compiles")
    export("Clv_SetTrace", bytes(path))
    x = Object(np.ones(N, "f"))
    for _ in range(3):
        x.call("Sqr_All").call("Sqr_All").call("Ceil_All").call("Clv_Finish")
    x.call("Clv_SaveToFile", bytes(name if os.name == "posix" else tmp_path / "a.npy"))
    export("Clv_SetTrace", b"")
    elapsed = 1e6 * (time.perf_counter() - start)
    x.read()

    kernels = slices(path, "kernel")
    assert [kernel["name"] for kernel in kernels] == ["Sqr x 2, Ceil"] * 3
    assert len(kernels) == counter("launches") - launches
    assert all(0 < a["ts"] < a["ts"] + a["dur"] <= b["ts"] < elapsed for a, b in pairwise(kernels))
    assert kernels[0]["args"] == {
        "size": f"on {N} elements",
        "runs because": "the program calls Finish",
        "ends because": f"it stores Ceil ({N} elements), as it is wanted",
        "bytes": 8 * N,
        "GB/s": pytest.approx(8 * N / kernels[0]["dur"] / 1e3, abs=1e-3),
    }
    transfers = [(e["name"], e["args"]["bytes"]) for e in slices(path, "transfer")]
    assert transfers == [("upload", 4 * N), ("download", 4 * N)]
    # The others are loads from the kernel cache.
    built = [event for event in slices(path, "compile") if event["name"] == "compile"]
    assert len(built) == counter("compiles") - compiles
    assert [event["name"] for event in slices(path, "file")] == ["SaveToFile"]
    assert_nested(slices(path))


def child(folder, value, code):
    environment = os.environ | {"CLVEC_TRACE": value, "PYTHONPATH": str(Path(__file__).parent)}
    command = [sys.executable, "-c", "from objects import *\n" + code]
    return subprocess.run(
        command, cwd=folder, env=environment, check=False, capture_output=True, text=True
    )


def test_the_variable_gives_a_whole_file_with_no_ending(tmp_path):
    code = "Object(np.ones(9, 'f')).read(); print(os.getpid(), flush=True); os._exit(0)"
    pid = int(child(tmp_path, "trace-%p.json", code).stdout)
    transfers = slices(tmp_path / f"trace-{pid}.json", "transfer")
    assert [event["name"] for event in transfers] == ["upload", "download"]


def test_the_variable_must_name_a_file(tmp_path):
    assert "must be a file that can be written" in child(tmp_path, "on", "empty()").stderr
    assert not list(tmp_path.iterdir())
