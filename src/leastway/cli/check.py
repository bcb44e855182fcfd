"""`leastway check`: compare the search's costs with the published lengths in a scenario file."""

import time
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
import typer

from leastway.cli import console, flags, output, places
from leastway.cli.flags import option
from leastway.cli.flags.of_maps import with_map_flags
from leastway.cli.maps import MapFile
from leastway.cli.places.tables import ends_of
from leastway.errors import InputError

MOST_LISTED = 10


@with_map_flags
def check(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Moving AI .scen or .3dscen files.")
    ],
    *,
    map_file: Annotated[
        str | None, option(None, "--map", help="The map, if not beside the file.", metavar="FILE")
    ] = None,
    every: Annotated[int | None, option(None, help="Run only every Nth row.", metavar="N")] = None,
    algorithm: flags.Algorithm = None,
    prepare: Annotated[bool, option(None, "--prepare", help="Index the map first.")] = False,
    json: flags.Json = False,
    map_flags: dict[str, Any],
) -> int:
    """Run the queries of scenario files, and report mismatches and timing."""
    from leastway.formats.scenarios import read_scenarios

    if every is not None and every < 1:
        raise InputError(f"--every must be 1 or more, not {every}")
    options = flags.given(algorithm=algorithm)
    # Consecutive files that share a map read it only once, which standard input requires.
    open_map = lru_cache(1)(lambda name: MapFile(name, map_flags))
    status = 0
    for file in files:
        scenarios = read_scenarios(file)
        opened = open_map(map_file or str(scenarios.find_map()))
        ends = ends_of(opened, scenarios, file)
        if prepare:
            with console.progress_bar("prepare") as progress:
                opened.map.prepare(progress=progress)
        report = {"file": file, "map": opened.name}
        report |= _run(opened, scenarios, ends, range(0, len(scenarios), every or 1), options)
        print(output.as_json(report) if json else _as_text(report), end="", flush=True)
        status |= bool(report["mismatches"])
    return status


def _run(
    opened: MapFile, scenarios: Any, ends: Any, rows: range, options: dict[str, Any]
) -> dict[str, Any]:
    starts, goals = ends
    seconds: list[float] = []
    mismatches, unreachable = [], 0
    with console.progress_bar(scenarios.file.name) as progress:
        for row in rows:
            began = time.perf_counter()
            path = opened.map.path(starts[row], goals[row], **options)
            seconds.append(time.perf_counter() - began)
            published = float(scenarios.lengths[row])
            if path.cost == published == np.inf:
                unreachable += 1
            elif not abs(path.cost - published) <= scenarios.tolerances[row]:
                mismatches.append(
                    {
                        "line": int(scenarios.lines[row]),
                        "start": starts[row],
                        "goal": goals[row],
                        "published": output.finite(published),
                        "cost": output.finite(path.cost),
                        "status": path.status,
                    }
                )
            progress(len(seconds), len(rows))
    return {
        "queries": len(rows),
        "unreachable": unreachable,
        "mismatches": mismatches,
        "seconds": sum(seconds),
        "median_seconds": float(np.median(seconds)),
        "slowest_seconds": max(seconds),
    }


def _as_text(report: dict[str, Any]) -> str:
    count, mismatches = report["queries"], report["mismatches"]
    wrong = f"{len(mismatches):,} mismatch{'es' * (len(mismatches) != 1)}"
    lines = [f"{report['file']}: {count - len(mismatches):,} of {count:,} rows match, {wrong}"]
    for row in mismatches[:MOST_LISTED]:
        ours, theirs = (
            "no path" if cost is None else f"{cost:.10g}"
            for cost in (row["cost"], row["published"])
        )
        ours = "an end on a wall" if row["status"] == "blocked" else ours
        ends = f"{places.shown(row['start'])} to {places.shown(row['goal'])}"
        lines.append(f"  line {row['line']}: {ends}: found {ours}, published {theirs}")
    if len(mismatches) > MOST_LISTED:
        lines.append(f"  and {len(mismatches) - MOST_LISTED:,} more, which --json lists")
    if blocked := sum(row["status"] == "blocked" for row in mismatches):
        lines.append(f"  mismatches with an end on a wall: {blocked:,}")
    if report["unreachable"]:
        lines.append(f"  matches with no path, published as length 0: {report['unreachable']:,}")
    times = report["seconds"] / count, report["median_seconds"], report["slowest_seconds"]
    mean, median, slowest = (f"{1000 * seconds:,.3f} ms" for seconds in times)
    lines.append(f"  {report['seconds']:.3f} s: mean {mean}, median {median}, slowest {slowest}")
    return output.lines(lines)
