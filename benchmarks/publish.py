"""Draws the speed-ups that have a target. Run as `python -m benchmarks.chart ROWS.json OUT.png`."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.harness import Row, rounded


def draw(rows, file):
    bars, heading = [], ""
    for row in rows:
        if not row.work.startswith("…"):
            heading = row.work.split(", against")[0]
        if row.at_least and row.unit == "x":
            bars.append((row.work.replace("…", f"{heading},").replace("`", ""), row))
    figure = Figure((11, 0.6 + 0.26 * len(bars)), layout="constrained")
    axes = figure.subplots()
    for at, (_, row) in enumerate(bars):
        axes.barh(at, row.figure - 1, 0.7, 1, color="#2a9d8f" if row.is_met else "#e76f51")
        axes.plot([row.at_least] * 2, [at - 0.42, at + 0.42], color="black", linewidth=1.5)
        end = 1.1 * max(row.figure, row.at_least)
        axes.text(end, at, f"{rounded(row.figure)}x", va="center", fontsize=8)
    axes.set_yticks(range(len(bars)), [label for label, _ in bars], fontsize=8)
    axes.set(xscale="log", ylim=(len(bars) - 0.4, -0.6))
    axes.set_xlim(0.9, 3 * max(row.figure for _, row in bars))
    axes.set_xlabel("Times as fast; the tick is the target", fontsize=9)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=110)


if __name__ == "__main__":
    suites = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    draw([Row(**row) for rows in suites.values() for row in rows], sys.argv[2])
