"""`leastway path`: the cheapest way between places on a map."""

import os
from typing import Annotated, Any

from leastway.cli import console, flags, output
from leastway.cli.flags import as_flag, given, option
from leastway.cli.flags.of_maps import with_map_flags
from leastway.cli.maps import MapFile
from leastway.cli.places import Places
from leastway.cli.places.finder import Finder
from leastway.cli.reports.routes import RouteReport
from leastway.cli.trip import Trip
from leastway.errors import InputError

_search = flags.panel("The search")
_alternatives = flags.panel("Alternative routes")


def _place(name: str, help: str) -> Any:
    return option(None, name, help=help, metavar="PLACE")


@with_map_flags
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
    stops: Annotated[
        str | None, option(None, help="A table of places to visit in order.", metavar="FILE")
    ] = None,
    goals: Annotated[
        str | None, option(None, help="A table of places; go to the nearest.", metavar="FILE")
    ] = None,
    avoid: flags.Avoid = None,
    world: flags.World = False,
    max_distance: flags.MaxDistance = None,
    points_encoding: flags.PointsEncoding = None,
    id_column: flags.IdColumn = None,
    place_columns: flags.PlaceColumns = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
    geojson: flags.GeoJson = False,
    out: Annotated[str | None, flags.output_option("Write .json, .csv, .geojson or .txt.")] = None,
    plot: flags.Plot = None,
    explored: Annotated[
        bool, option(None, "--explored", help="Show in --plot what the search explored.")
    ] = False,
    animate: Annotated[
        str | None, option(None, help="Replay the search as a .gif or .html.", metavar="FILE")
    ] = None,
    algorithm: flags.Algorithm = None,
    heuristic_weight: Annotated[
        float | None, _search("Above 1: quicker, but up to N times the least cost.", "N")
    ] = None,
    max_cost: Annotated[float | None, _search("Give up on paths that cost more.", "N")] = None,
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
    alternatives: Annotated[
        int | None, _alternatives("Find up to so many routes, the cheapest first.", "K")
    ] = None,
    max_overlap: Annotated[
        float | None, _alternatives("The most that one shares with another; 0.7.", "0..1")
    ] = None,
    max_stretch: Annotated[
        float | None, _alternatives("The most that one costs, over the cheapest; 1.4.", "N")
    ] = None,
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
        is_gif = outputs.expect("--animate", animate, (".gif", ".html")) == ".gif"
        if is_gif:
            from leastway.plot._replay import replay
        else:
            from leastway.play._replay import search_page
    options = given(
        algorithm=algorithm,
        heuristic_weight=heuristic_weight,
        max_cost=max_cost,
        max_expansions=max_expansions,
        timeout=timeout,
        turn_cost=turn_cost,
        closest=closest or None,
        any_angle=any_angle or None,
    )
    choice = given(k=alternatives, max_overlap=max_overlap, max_stretch=max_stretch)
    others = given(avoid=avoid or None, explored=explored or None, animate=animate)
    _check_alternatives(choice, options | others)
    if via and stops is not None:
        raise InputError("give --via or --stops, not both, since their order would be unclear")

    opened = MapFile(file, map_flags)
    outputs.protect([*opened.files, stops, goals])
    if outputs.kind == "geojson":
        opened.world_for_geojson()
    finder = Finder(
        opened,
        world,
        max_distance,
        points_encoding=points_encoding,
        id_column=id_column,
        place_columns=place_columns,
    )
    starts = finder.typed("--from", start).nodes
    waypoints = finder.typed("--via", via) if stops is None else finder.listed("stops", stops)
    typed, listed = finder.typed("--to", goal), finder.listed("goals", goals)
    targets = typed.nodes + listed.nodes
    if stops is not None:
        starts, waypoints, targets = _ends_of_stops(stops, starts, waypoints, targets)
    starts, targets = _ends(opened, starts, targets)
    avoided = finder.avoided(avoid)
    finder.refuse_unused_flags()
    options |= given(avoid=avoided or None, trace=explored or animate is not None or None)
    trip = Trip(opened, starts[0], waypoints, targets, options, smooth, choice)
    names = [] if goals is None else typed.names + listed.names
    found, report = trip.path, RouteReport(opened, trip, finder, world, names)

    if animate is not None and is_gif:
        marked = [*waypoints.nodes, *targets]
        outputs.add(animate, replay(opened.plain, found, goals=marked, avoid=avoided, zooms=True))
    elif animate is not None:
        facts = given(heuristic_weight=heuristic_weight, title=os.path.basename(file))
        facts |= {"stops": waypoints.nodes, "goals": targets, "avoid": avoided}
        outputs.add(animate, search_page(opened.plain, found, **facts))
    if plot is not None:
        found.trace = found.trace if explored else None
        outcome = report.figures(found) if found else f"no path ({found.status})"
        shown: dict[str, Any] = {"starts": starts, "stops": waypoints.nodes, "goals": targets}
        if len(trip.paths) > 1:
            outcome = f"{len(trip.paths)} routes"
            shown["key"] = [f"{n}: {report.figures(p)}" for n, p in enumerate(trip.paths, 1)]
        title = f"{os.path.basename(file)}: {outcome}"
        outputs.add(
            plot,
            pictures.picture(opened.plain, suffix, title, paths=trip.paths, avoid=avoided, **shown),
        )

    summary = report.summary()
    writers = {
        "text": lambda: report.as_text(out is None),
        "json": report.as_json,
        "csv": report.as_csv,
        "geojson": report.as_geojson,
    }
    outputs.finish(summary, writers, is_worth_keeping=len(found) > 0)
    if not found and out is None and outputs.kind in ("csv", "geojson"):
        console.remark(summary[0])
    return 0 if found else 1


def _check_alternatives(choice: dict[str, Any], of_one_search: dict[str, Any]) -> None:
    if not choice:
        return
    if "k" not in choice:
        raise InputError(f"{as_flag(next(iter(choice)))} limits --alternatives, so it needs that")
    if choice["k"] < 1:
        raise InputError(f"--alternatives must be 1 or more, not {choice['k']}")
    if of_one_search:
        flag = as_flag(next(iter(of_one_search)))
        raise InputError(f"{flag} is for a single search, and --alternatives runs many")


def _ends_of_stops(
    file: str, starts: list[Any], stops: Places, goals: list[Any]
) -> tuple[list[Any], Places, list[Any]]:
    """The first stop is the start and the last the goal, unless others are given."""
    if len(stops.nodes) < (not starts) + (not goals):
        raise InputError(f"{file} has one place, and a trip needs two; add --from or --to")
    between = slice(0 if starts else 1, None if goals else -1)
    waypoints = Places(stops.nodes[between], stops.names[between])
    return starts or stops.nodes[:1], waypoints, goals or stops.nodes[-1:]


def _ends(opened: MapFile, starts: list[Any], goals: list[Any]) -> tuple[list[Any], list[Any]]:
    if len(starts) > 1:
        raise InputError("a path has one --from; for waypoints use --via")
    if not (starts and goals):
        marks = opened.marks()
        starts, goals = starts or marks.starts, goals or marks.goals
    if missing := [flag for flag, ends in (("--from", starts), ("--to", goals)) if not ends]:
        form = (
            "NODE" if not opened.is_grid else "ROW,COL" if len(opened.map.shape) == 2 else "I,J,K"
        )
        wanted = " and ".join(f"{flag} {'X,Y' if opened.has_shapes else form}" for flag in missing)
        lacks = " or ".join({"--from": "start", "--to": "goal"}[flag] for flag in missing)
        hint = ", with --world" if opened.has_shapes else ""
        raise InputError(f"{opened.name} marks no {lacks}; give {wanted}{hint}")
    if len(starts) > 1:
        raise InputError(f"{opened.name} marks {len(starts)} starts; choose one with --from")
    return starts, goals
