"""`leastway path`: the cheapest way between places on a map."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import numpy as np

from leastway._describe import view_grid, world_of
from leastway.cli import console, flags, output, places
from leastway.cli.flags import option
from leastway.cli.maps import MapFile
from leastway.cli.trip import Trip
from leastway.errors import InputError
from leastway.path import Path

SEARCH = "The search"
MOST_SKETCHED_ROWS = 64
MOST_LISTED_NODES = 40


def _search(help: str, metavar: str | None = None, *names: str) -> Any:
    return option(SEARCH, *names, help=help, metavar=metavar)


def _place(name: str, help: str) -> Any:
    return option(None, name, help=help, metavar="PLACE")


@flags.with_map_flags
def path(
    file: flags.MapArgument,
    *,
    start: Annotated[
        list[str] | None, _place("--from", "ROW,COL or a node. By default, the map's S.")
    ] = None,
    goal: Annotated[
        list[str] | None, _place("--to", "By default, its G. Repeat for the nearest of several.")
    ] = None,
    via: Annotated[list[str] | None, _place("--via", "A waypoint. Repeat for more.")] = None,
    avoid: flags.Avoid = None,
    world: flags.World = False,
    json: flags.Json = False,
    csv: flags.Csv = False,
    geojson: flags.GeoJson = False,
    out: Annotated[
        str | None,
        option(None, "--output", "-o", help="Write .json, .csv, .geojson or .txt.", metavar="FILE"),
    ] = None,
    plot: flags.Plot = None,
    explored: Annotated[
        bool, option(None, "--explored", help="Show in --plot what the search explored.")
    ] = False,
    animate: Annotated[
        str | None, option(None, help="Replay the search as a .gif.", metavar="FILE")
    ] = None,
    algorithm: flags.Algorithm = None,
    heuristic_weight: Annotated[
        float | None, _search("Above 1: quicker, but up to that many times dearer.", "N")
    ] = None,
    max_cost: Annotated[float | None, _search("Give up on dearer paths.", "N")] = None,
    max_expansions: Annotated[int | None, _search("Give up after so many nodes.", "N")] = None,
    timeout: Annotated[float | None, _search("Give up after so long.", "SECONDS")] = None,
    closest: Annotated[
        bool, _search("With no path, go as near as possible.", None, "--closest")
    ] = False,
    any_angle: Annotated[
        bool, _search("Take straight legs in any direction.", None, "--any-angle")
    ] = False,
    turn_cost: Annotated[float | None, _search("Add this for each turn.", "N")] = None,
    smooth: Annotated[bool, _search("Pull the path taut afterwards.", None, "--smooth")] = False,
    map_flags: dict[str, Any],
) -> int:
    """Find the cheapest path between two places."""
    outputs = output.Outputs(
        out, ("text", "json", "csv", "geojson"), json=json, csv=csv, geojson=geojson
    )
    if explored and plot is None:
        raise InputError("--explored adds to a picture, so it needs --plot")
    if plot is not None:
        from leastway.cli import pictures

        suffix = outputs.expect("--plot", plot, pictures.SUFFIXES)
    if animate is not None:
        from leastway.plot._replay import replay

        outputs.expect("--animate", animate, (".gif",))

    opened = MapFile(file, map_flags)
    outputs.spare(opened.files)
    if outputs.kind == "geojson":
        opened.world_for_geojson()
    starts, goals = _ends(opened, start, goal, world)
    waypoints = places.typed(opened, "--via", via, world)
    avoided = places.typed(opened, "--avoid", avoid, world)
    given = {
        "avoid": avoided or None,
        "algorithm": algorithm,
        "heuristic_weight": heuristic_weight,
        "max_cost": max_cost,
        "max_expansions": max_expansions,
        "timeout": timeout,
        "turn_cost": turn_cost,
        "closest": closest or None,
        "any_angle": any_angle or None,
        "trace": explored or animate is not None or None,
    }
    options = {name: value for name, value in given.items() if value is not None}
    trip = Trip(opened, starts + waypoints, goals, options, smooth)
    found = trip.path

    if animate is not None:
        outputs.add(animate, replay(opened.plain, found, goals=[*waypoints, *goals], avoid=avoided))
    if plot is not None:
        found.trace = found.trace if explored else None
        outcome = f"cost {console.number(found.cost)}" if found else f"no path ({found.status})"
        title = f"{os.path.basename(file)}: {outcome}"
        ends: dict[str, Any] = {"starts": starts, "stops": waypoints, "goals": goals}
        outputs.add(
            plot,
            pictures.picture(opened.plain, suffix, title, paths=[found], avoid=avoided, **ends),
        )

    marks = dict.fromkeys(waypoints, "V") | dict.fromkeys(goals, "G") | dict.fromkeys(avoided, "x")
    show = partial(places.in_world, opened.map) if world and opened.is_grid else places.shown
    summary = _summary(trip, opened, show)
    writers = {
        "text": lambda: (
            _route(opened, trip, marks | {starts[0]: "S"}, show, out is None)
            + output.lines(summary)
        ),
        "json": lambda: output.as_json(_facts(trip) | _details(opened.map, found)),
        "csv": lambda: _as_csv(opened.map, found),
        "geojson": lambda: _as_geojson(opened, trip),
    }
    outputs.finish(summary, writers, is_worth_keeping=len(found) > 0)
    if not found and out is None and outputs.kind in ("csv", "geojson"):
        console.remark(summary[0])
    return 0 if found else 1


def _ends(
    opened: MapFile, start: list[str] | None, goal: list[str] | None, world: bool
) -> tuple[list[Any], list[Any]]:
    starts = places.typed(opened, "--from", start, world)
    goals = places.typed(opened, "--to", goal, world)
    if len(starts) > 1:
        raise InputError("a path has one --from; for waypoints use --via")
    if not (starts and goals):
        marks = opened.marks()
        starts, goals = starts or marks.starts, goals or marks.goals
    if missing := [flag for flag, ends in (("--from", starts), ("--to", goals)) if not ends]:
        form = (
            "NODE" if not opened.is_grid else "ROW,COL" if len(opened.map.shape) == 2 else "I,J,K"
        )
        wanted = " and ".join(f"{flag} {form}" for flag in missing)
        lacks = " or ".join({"--from": "start", "--to": "goal"}[flag] for flag in missing)
        raise InputError(f"{opened.name} marks no {lacks}; give {wanted}")
    if len(starts) > 1:
        raise InputError(f"{opened.name} marks {len(starts)} starts; choose one with --from")
    return starts, goals


def _summary(trip: Trip, opened: MapFile, show: Callable[[Any], str]) -> list[str]:
    path = trip.path
    if not len(path):
        return [f"no path: {trip.reason}"]
    ends = f"from {show(path[0])} to {show(path[-1])}"
    noun = "waypoint" if trip.has_legs else "cell" if opened.is_grid else "node"
    size = console.counted(len(path), noun)
    line = f"cost {console.number(path.cost)}, {size} {ends}"
    if path:
        return [f"{line} ({path.algorithm}, {path.expanded:,} expanded)"]
    return [f"no path: {trip.reason}", f"closest: {line}"]


def _route(
    opened: MapFile,
    trip: Trip,
    marks: dict[Any, str],
    show: Callable[[Any], str],
    is_for_screen: bool,
) -> str:
    """A small map with the path on it, or else the nodes: on a grid, only where it turns or takes
    a portal."""
    path = trip.path
    nodes = list(path)
    if opened.is_grid:
        view = view_grid(opened.plain)
        is_portal = view.portals(path.nodes, path.cost)
        course = dict.fromkeys(nodes, "*")
        for at in np.flatnonzero(~is_portal) if trip.has_legs else ():
            course |= dict.fromkeys(view.cells_between(*path.nodes[at : at + 2]), "*")
        width = shutil.get_terminal_size((100, 24)).columns if is_for_screen else 100
        # A sketch has no room between its cells, and without its thin walls it would mislead.
        height = 0 if view.blocked_count() else MOST_SKETCHED_ROWS
        if drawn := view.sketch(course | marks, height, width):
            sketch = output.lines(drawn[::-1] if view.rows_run_upward() else drawn)
            return console.coloured(sketch) if is_for_screen else sketch
        listed = np.vstack([path.waypoints, path.nodes[:-1][is_portal], path.nodes[1:][is_portal]])
        nodes = list(filter(set(map(tuple, listed.tolist())).__contains__, nodes))
    names = list(map(show, nodes))
    if is_for_screen and len(names) > MOST_LISTED_NODES:
        names[4:-4] = [f"({len(names) - 8:,} more; see --csv)"]
    return output.lines([" -> ".join(names)] if names else [])


def _facts(trip: Trip) -> dict[str, Any]:
    path = trip.path
    return {
        "status": path.status,
        "cost": output.finite(path.cost),
        "reason": trip.reason,
        "algorithm": path.algorithm,
        "expanded": path.expanded,
    }


def _details(map: Any, path: Path) -> dict[str, Any]:
    details = {"nodes": list(path)}
    if not hasattr(map, "shape"):
        details["edges"] = path.edges
    if world := world_of(map):
        details["world"] = world.locate(path.nodes).round(9).tolist()
    return details


def _as_csv(map: Any, path: Path) -> str:
    columns = output.node_columns(map, path.nodes)
    return output.as_csv(list(columns), zip(*columns.values(), strict=True))


def _as_geojson(opened: MapFile, trip: Trip) -> str:
    from leastway.formats.export.geojson import of_path

    return output.as_json(of_path(opened.world_for_geojson(), trip.path.nodes, _facts(trip)))
