"""Measures the current device, and makes that a column of the tables in docs/accuracy.md."""

import argparse
import re
import sys
from pathlib import Path

from cases import CASES
from samples import PRECISIONS

PAGE = Path(__file__).resolve().parents[2] / "docs" / "accuracy.md"

Columns = dict[str, dict[str, str]]


def parse(table: str) -> Columns:
    """The cells under each heading, by the name of their row."""
    header, _, *rows = (re.findall(r"\| ([^|]*?) (?=\|)", line) for line in table.splitlines())
    return {title: {row[0]: row[n] for row in rows} for n, title in enumerate(header)}


def render(columns: Columns) -> str:
    rows = [[cells.get(name, "") for cells in columns.values()] for name in columns["Function"]]
    lines = [list(columns), ["---"] * len(columns), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("title", help="of the column; one with this title is replaced")
    title = parser.parse_args().title

    page, status = PAGE.read_text(encoding="utf-8"), 0
    for kind in ("real", "complex"):
        table = re.search(rf"^## Measured, {kind}\n\n((?:\|.*\n)+)", page, re.MULTILINE)
        assert table, f"{PAGE} has no table of {kind} functions"
        cases = {case.name: case for case in CASES if case.kind == kind}
        columns: Columns = parse(table[1]) | {title: {}}
        columns["Function"] = {name: name for name in cases}
        for name, case in cases.items():
            worst = [case.worst(precision) for precision in PRECISIONS]
            columns["Bound"][name] = f"{case.bound}{'·g' if case.growth else ''}"
            columns[title][name] = " / ".join(f"{error:.1f}" for error, _ in worst)
            for error, where in worst:
                if error > case.bound:
                    print(f"{error:.3g} ulp is past the bound: {where}", file=sys.stderr)
                    status = 1
        page = page.replace(table[0], table[0].replace(table[1], render(columns)))
    PAGE.write_text(page, encoding="utf-8", newline="\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
