#!/usr/bin/env python3
"""Charts the output of `bench/primitives --json`. Needs matplotlib.

usage: build/bench/primitives --json | scripts/chart.py doc/primitives.svg
"""

import json
import re
import sys
from collections import defaultdict
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure


class Race(NamedTuple):
    elements: int
    ours: float
    theirs: float


def draw(axes: Axes, work: str, races: list[Race], peer: str) -> None:
    places = range(len(races))
    ours = axes.bar([p - 0.2 for p in places], [r.ours for r in races], 0.4, label="clcuda")
    theirs = [r.theirs for r in races]
    axes.bar([p + 0.2 for p in places], theirs, 0.4, label=peer, color="0.7")
    axes.bar_label(ours, [f"{r.ours / r.theirs:.2f}×" for r in races], fontsize=9)
    axes.set_xticks(places, [f"2^{r.elements.bit_length() - 1}" for r in races])
    axes.set_title(work)
    axes.margins(y=0.12)
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    report = json.load(sys.stdin)
    works: dict[str, list[Race]] = defaultdict(list)
    peer = ""
    for row in report["results"]:
        title = re.fullmatch(r"(.+), (\d+)", row["work"])
        if title and row["unit"] == "G/s" and row["against"] != "a copy":
            works[title[1]].append(Race(int(title[2]), row["clcuda"], row["baseline"]))
            peer = row["against"]
    if not works:
        sys.exit("The report has no race against a peer.")

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "clcuda"})
    rows = (len(works) + 2) // 3
    figure = Figure(figsize=(10, 3 * rows), layout="constrained")
    for index, (work, races) in enumerate(works.items()):
        draw(figure.add_subplot(rows, 3, index + 1), work, races, peer)
    figure.axes[0].legend(frameon=False)
    figure.suptitle(report["device"].replace("$", r"\$"))
    figure.supxlabel("elements")
    figure.supylabel("billions of elements a second")
    figure.savefig(sys.argv[1], metadata={"Date": None} if sys.argv[1].endswith(".svg") else {})


if __name__ == "__main__":
    main()
