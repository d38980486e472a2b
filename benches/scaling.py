"""The cost of one call, and how time and memory grow with calls and with length."""

import os
import resource
import subprocess
import tempfile
from pathlib import Path

import clvec
from clvec import Out, Vector
from race import Goal, Row, medians, once, report, uniform

HERE = Path(__file__).parent


def from_c() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program, libraries = (
            Path(folder, "calls"),
            [os.environ["CLVEC_LIBRARY"], "-l:libOpenCL.so.1"],
        )
        options = ["-O2", "-Wall", "-Wextra", "-Werror", f"-I{HERE.parent / 'include'}"]
        subprocess.check_call(["cc", *options, HERE / "calls.c", *libraries, "-o", program])
        # An OpenCL loader may have cut a variable of this process short, but not Python's copy.
        output = subprocess.check_output(program, env=os.environ)
    record, queued, awaited, read, chain, fused, unfused = map(float, output.split())
    times = {"clvec": record, "a launch": awaited, "a launch among many": queued}
    report(Row("recording one call, from C", times, [Goal(20, ("a launch",))]))
    report(Row("chain, 2^19 f32, from C", {"clvec": chain, "an empty launch and a read": read}))
    times = {"clvec": fused, "fusion off": unfused}
    report(Row("4,096 passes of Mul, 2^19 f32, from C", times, [Goal(10)]))


def calls() -> None:
    b, c = Vector(uniform(1000, "f")), Vector(uniform(1000, "f"))
    steps = [c.step("Add", b), c.step("Mul", 0.5), c.step("Sqrt"), c.step("Sub", 0.125)]
    thousand = clvec.sequence(*steps * 250)
    for _ in range(10):  # These compile.
        thousand()
    for count in 10**5, 10**6:
        seconds = sum(once(thousand) for _ in range(count // 1000))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        memory = f"{clvec.counter('device_bytes')} device bytes, peak {peak} MiB resident"
        print(f"{count} calls: {1e9 * seconds / count:.0f} ns each, {memory}")


def lengths() -> None:
    for bits in range(24, 33, 2):
        if 4 << bits > clvec.device_number("max_allocation"):
            break
        clvec.call("Clv_TrimDevice", clvec.device())
        before, x, total = clvec.counter("device_bytes"), Vector().size((1 << bits,), "f"), Out()
        in_place = clvec.sequence(x.step("Sqr"), x.step("Ceil"), x.finish)
        clvec.sequence(x.step("SetVal", 1.0), x.finish)()
        times = medians([in_place, clvec.sequence(x.step("Sum", into=total))])
        if total.value != 1 << bits:
            raise RuntimeError(f"2^{bits} ones add up to {total.value}")
        copies = (clvec.counter("device_bytes") - before) / x.nbytes
        rates = [f"{1e12 * seconds / len(x):.2f} ps" for seconds in times]
        print(f"2^{bits} f32: in place {rates[0]}, Sum {rates[1]} an element; {copies:.2f} copies")
        del x, in_place
