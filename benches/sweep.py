"""Every method of the header that maps, reorders or reduces, as a share of the copy limit."""

import re
from pathlib import Path

import clvec
import peers
from clvec import Out, Vector
from race import label, medians, uniform

LENGTH = 1 << 26
# They move no data, or are timed elsewhere.
LEFT_OUT = re.compile(r"Clv|Set(Sub|Full)|Select|.*able|Copy|.*(FFT|Rows?|Cols?)|Transp|Conv|FIR")
READ_SELF = {"AddScaled", "AddProduct", "Scale", "SgnMul"}
TWO_RESULTS = {"SinCos", "SinhCosh", "TruncAndFrac", "CplxToReal", "CartToPolar"}
WORDS = {"Real": 0.75, "Int": 3, "Bool": False, "OffStep": 0.75}
INTEGERS = {"UpSample": [2, 0], "DownSample": [2, 0]}


def _forms() -> dict[str, tuple[str, list[str], bool]]:
    """For each method a whole form: its symbol, its words, and whether it returns a number."""
    header = (Path(__file__).parents[1] / "include/clvec.h").read_text()
    forms: dict[str, tuple[str, list[str], bool]] = {}
    for symbol, parameters in re.findall(r"ClvStatus (\w+)\(([^)]*)\)", header):
        method, *words = re.split("_(?!LT)", symbol)
        words = [word for word in words if word != "All"]
        if LEFT_OUT.match(method) or not set(words) <= {"Vec", "OutReal", *WORDS}:
            continue
        returns, known = "*" in parameters, forms.get(method)
        # A reduction's simplest form, and else the one that leaves its sources alone.
        if not known or not known[2] and words.count("Vec") > known[1].count("Vec"):
            forms[method] = symbol, words, returns
    return forms


def _rate(method: str, form: tuple[str, list[str], bool], inputs: list[Vector]) -> float:
    symbol, words, returns = form
    reads_self = returns or method in TWO_RESULTS
    this = inputs[0] if reads_self else Vector().Copy(inputs[0])
    objects = [Vector(), Vector()] if method in TWO_RESULTS else inputs[1:][: words.count("Vec")]
    unused, arguments = iter(objects), []
    for word in words:
        argument = next(unused) if word == "Vec" else Out() if word == "OutReal" else WORDS[word]
        arguments += [argument] * (2 if word == "OffStep" else 1)
    if method in INTEGERS:
        arguments[1:] = INTEGERS[method]
    into = Out(complex) if returns and "OutReal" not in words else None
    results = objects if method in TWO_RESULTS else [] if returns else [this]
    run = clvec.sequence(this.step(symbol, *arguments, into=into), *(r.finish for r in results))
    run()
    moved = sum(v.nbytes for v in objects) + this.nbytes * (2 if method in READ_SELF else 1)
    return moved / medians([run], budget=0.002)[0]


def all_methods() -> None:
    for dtype in "fdF":
        inputs = [Vector(uniform(LENGTH, dtype, seed) / 4.5) for seed in range(4)]
        nbytes = 2 * inputs[0].nbytes
        limit = nbytes / medians([peers.copy_limit(nbytes).run])[0]
        shares = {}
        for method, form in _forms().items():
            try:
                shares[method] = _rate(method, form, inputs) / limit
            except RuntimeError as error:
                if not re.search("real|complex", str(error)):
                    raise
        slow = sorted((share, method) for method, share in shares.items() if share < 0.5)
        print(f"2^26 {label(dtype)}: {len(shares) - len(slow)} of {len(shares)} methods reach half")
        print("    " + ", ".join(f"{method} {share:.2f}" for share, method in slow), flush=True)
