"""Runs the suites and prints a Markdown table for each.

A suite is a module with `run(data)`, which yields `Row`s; `data` is a folder or None.
"""

import argparse
import dataclasses
import importlib
import json
import os
from pathlib import Path

from benchmarks.harness import title_of

SUITES = [
    "grids",
    "mixed",
    "odd_cells",
    "units",
    "agents",
    "terrain",
    "mountains",
    "chunked",
    "roads",
    "prepared",
    "extracts",
    "places",
    "reweighting",
    "alternatives",
    "networkx_backend",
    "edits",
    "growth",
    "trips",
    "movement",
    "page",
    "straightness",
]


def main():
    beside = Path(os.environ.get("LEASTWAY_DATA", Path(__file__).parents[2] / "shared" / "data"))
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Time Leastway beside its peers."
    )
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; all by default"
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--data", type=Path, help="a folder of Moving AI maps and DIMACS graphs")
    source.add_argument(
        "--generated", action="store_true", help="use generated maps even if there is data"
    )
    parser.add_argument("--json", type=Path, help="also write the rows to this file")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no suite is called {', '.join(sorted(unknown))}")
    if options.data and not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")
    data = options.data or (beside if beside.is_dir() and not options.generated else None)

    results = {}
    for name in options.suites or SUITES:
        try:
            suite = importlib.import_module(f"benchmarks.{name}")
        except ModuleNotFoundError as error:
            parser.error(f'{error}; install the peers with: pip install -e ".[bench]"')
        print(f"\n### {title_of(suite)}\n")
        print("| Work | Result | Target | Detail |\n| --- | --- | --- | --- |")
        for row in suite.run(data):
            print(row.markdown(), flush=True)
            results.setdefault(name, []).append(dataclasses.asdict(row))
    if options.json:
        options.json.write_text(json.dumps(results, indent=1, ensure_ascii=False), "utf-8")


main()
