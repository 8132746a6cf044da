#!/usr/bin/env python3
"""Charts the output of `bench/primitives --json`. Needs matplotlib.

usage: build/bench/primitives --json | scripts/chart.py doc/primitives.svg
"""

import json
import sys
from collections import defaultdict
from itertools import cycle
from statistics import geometric_mean
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure


class Case(NamedTuple):
    name: str
    elements: int
    ratio: float


def size_text(elements: int) -> str:
    power = elements.bit_length() - 1
    return f"2^{power}" if elements == 1 << power else str(elements)


def draw(axes: Axes, cases: list[Case], names: list[str], against: str) -> None:
    for elements, marker in zip(sorted({case.elements for case in cases}), cycle("o^sD")):
        sized = [case for case in cases if case.elements == elements]
        places = [names.index(case.name) for case in sized]
        ratios = [case.ratio for case in sized]
        axes.scatter(ratios, places, 20, marker=marker, label=size_text(elements), zorder=2)
    ratios = [case.ratio for case in cases]
    axes.set_title(
        f"{against}\nmean {geometric_mean(ratios):.2f}×, {min(ratios):.2f}× to {max(ratios):.2f}×"
    )
    axes.axvline(1, color="0.4", linewidth=1)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:.3g}×")
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="y", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    axes.label_outer()


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    report = json.load(sys.stdin)
    races: dict[str, list[Case]] = defaultdict(list)
    for row in report["results"]:
        if row["unit"] == "G/s":
            name, elements = row["work"].rsplit(", ", 1)
            races[row["against"]].append(Case(name, int(elements), row["ratio"]))
    if not races:
        sys.exit("The report has no race against a peer.")
    names = list(dict.fromkeys(case.name for cases in races.values() for case in cases))

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "clcuda"})
    figure = Figure(figsize=(10, 2 + 0.22 * len(names)), layout="constrained")
    for index, (against, cases) in enumerate(races.items()):
        draw(figure.add_subplot(1, len(races), index + 1), cases, names, against)
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        title="elements",
        frameon=False,
        loc="outside right upper",
    )
    figure.suptitle(report["device"].replace("$", r"\$"))
    figure.supxlabel("clcuda's speed divided by the peer's")
    figure.savefig(sys.argv[1], metadata={"Date": None} if sys.argv[1].endswith(".svg") else {})


if __name__ == "__main__":
    main()
