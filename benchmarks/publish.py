"""Writes a run into docs/benchmarks.md, with its chart: `python -m benchmarks.publish ROWS.json`.

The manual shows no targets. They are for whoever runs the suites, which print them.
"""

import importlib
import json
import re
import sys
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.harness import Row, rounded, title_of

DOCS = Path(__file__).parents[1] / "docs"
# The chart's bars, each with the beginning of its row's name.
HEADLINES = {
    "Tile maps, against nano-astar": "8 neighbours, against nano-astar",
    "Tile maps, prepared, against nano-astar": "Prepared grids, 8 neighbours",
    "Mixed terrain, against pyastar2d": "Mixed terrain, against",
    "Mixed terrain, prepared, against pyastar2d": "Mixed terrain, prepared",
    "A plan for 100 agents, against pymapf": "100 agents on random-32-32-20",
    "A cost raster, against scikit-image": "2000 x 2000 smooth costs",
    "A continuous field, against scikit-fmm": "A continuous field on 2000",
    "Walking times on a DEM, against SciPy": "A Tobler field",
    "A volume, against dijkstra3d": "The field of a 128³ volume",
    "A road route, against SciPy": "osm-seattle: a path, with positions, against SciPy",
    "A road route, prepared, against routingkit-cch": "osm-seattle: a path with its nodes",
    "A road matrix, prepared, against routingkit-cch": "osm-seattle: a 1000 x 1000 matrix, one",
    "From an extract to a first route, against OSMnx": "An XML extract to a first route",
}


def draw_chart(rows, file):
    figures = [
        next(row.figure for row in rows if row.work.startswith(name)) for name in HEADLINES.values()
    ]
    figure = Figure((8, 0.7 + 0.28 * len(figures)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(list(HEADLINES), [value - 1 for value in figures], 0.7, 1, color="#2a9d8f")
    axes.bar_label(bars, [f"{rounded(value)}x" for value in figures], padding=3)
    axes.set(xscale="log", xlim=(1, 2 * max(figures)), xlabel="Times as fast")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=110)


def table(suite, rows):
    title = title_of(importlib.import_module(f"benchmarks.{suite}"))
    lines = [f"| {row.work} | {row.result} | {row.detail} |" for row in rows]
    return "\n".join(
        [f"### {title}\n", "| Work | Result | Detail |", "| --- | --- | --- |", *lines]
    )


def publish(run):
    suites = {name: [Row(**row) for row in rows] for name, rows in run.items()}
    page = DOCS / "benchmarks.md"
    before, after = re.split(r"(?ms)^## Results\n.*?(?=^## )", page.read_text("utf-8"))
    results = "\n\n".join(table(name, rows) for name, rows in suites.items())
    draw_chart([row for rows in suites.values() for row in rows], DOCS / "images/benchmarks.png")
    page.write_text(f"{before}## Results\n\n{results}\n\n{after}", "utf-8")


if __name__ == "__main__":
    publish(json.loads(Path(sys.argv[1]).read_text("utf-8")))
