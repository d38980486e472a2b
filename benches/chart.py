"""A bar chart of the rows that all peers ran in."""

from pathlib import Path

from peers import ALL, TORCH
from race import Row


def draw(rows: list[Row], device: str, path: Path) -> None:
    import matplotlib.pyplot as plt

    rows = [row for row in rows if set(ALL) <= set(row.seconds)]
    plt.rcParams.update({"svg.fonttype": "none", "font.size": 9})
    figure, axes = plt.subplots(figsize=(7.5, 1 + 0.8 * len(rows)), layout="constrained")
    colours = "#c2410c", "#334155", "#64748b", "#94a3b8", "#cbd5e1"
    for k, (name, colour) in enumerate(zip(("clvec", *ALL), colours, strict=True)):
        speeds = [row.seconds[TORCH] / row.seconds[name] for row in rows]
        places = [n + 0.17 * (k - 2) for n in range(len(rows))]
        axes.bar_label(axes.barh(places, speeds, 0.16, label=name, color=colour), fmt=" %.1f")
    axes.set_yticks(range(len(rows)), [row.work for row in rows])
    axes.set(xlabel="speed, as a multiple of eager PyTorch's", title=device)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(path, metadata={"Date": None})
