"""`leastway field`: the cost between every node and the nearest of some places."""

import math
import os
import re
from typing import Annotated, Any

import numpy as np

from leastway._describe import reached, view_grid
from leastway.cli import console, flags, output, places
from leastway.cli.flags import option
from leastway.cli.flags.of_maps import with_map_flags
from leastway.cli.flags.parsing import numbers_in
from leastway.cli.maps import MapFile
from leastway.cli.places import MOST_NAMED_FAULTS
from leastway.cli.places.finder import Finder
from leastway.cli.reports.fields import FieldReport
from leastway.errors import InputError, warn
from leastway.field import Field

MOST_MARKED = 1000
BEYOND_LEVELS = 0.25  # how far a grid's field goes past the last isochrone, as a share of it


@with_map_flags
def field(
    file: flags.MapArgument,
    *,
    sources: Annotated[
        list[str] | None,
        option(None, "--from", help="Costs from here. Repeat for more.", metavar="PLACE"),
    ] = None,
    goals: Annotated[
        list[str] | None,
        option(None, "--to", help="Costs to here. Repeat for more.", metavar="PLACE"),
    ] = None,
    source_table: Annotated[
        str | None,
        option(None, "--sources", help="Or a table of places for --from.", metavar="FILE"),
    ] = None,
    goal_table: Annotated[
        str | None, option(None, "--goals", help="Or a table of places for --to.", metavar="FILE")
    ] = None,
    isochrones: Annotated[
        list[str] | None,
        option(None, help="The areas within these costs.", metavar="N,N"),
    ] = None,
    initial: Annotated[
        list[float] | None,
        option(None, help="A starting cost. Repeat, for each place in turn.", metavar="N"),
    ] = None,
    initial_column: Annotated[
        str | None, option(flags.PLACES, help="The column of starting costs.", metavar="NAME")
    ] = None,
    any_angle: Annotated[
        bool, option(None, "--any-angle", help="The continuous cost, whose isolines are round.")
    ] = False,
    avoid: flags.Avoid = None,
    world: flags.World = False,
    max_distance: flags.MaxDistance = None,
    points_encoding: flags.PointsEncoding = None,
    id_column: flags.IdColumn = None,
    place_columns: flags.PlaceColumns = None,
    max_cost: Annotated[float | None, option(None, help="Stop at this cost.", metavar="N")] = None,
    workers: Annotated[
        int | None, option(None, help="Threads for a large grid; by default up to 4.", metavar="N")
    ] = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
    geojson: flags.GeoJson = False,
    out: Annotated[
        str | None, flags.output_option("Write .tif, .npy, .json, .csv, .geojson or .txt.")
    ] = None,
    plot: flags.Plot = None,
    map_flags: dict[str, Any],
) -> int:
    """Find the cost from, or to, the nearest of some places, for the whole map."""
    outputs = output.Outputs(out, list(output.KINDS.values()), json=json, csv=csv, geojson=geojson)
    leads_to = bool(goals) or goal_table is not None
    if leads_to and (sources or source_table is not None):
        raise InputError(
            "a field runs --from places or --to places, not both; for a corridor, write one "
            "field of each kind and add them"
        )
    levels = _levels(",".join(isochrones), max_cost) if isochrones else []
    if levels and plot is None and outputs.kind != "geojson":
        raise InputError("--isochrones are polygons, so they need -o FILE.geojson or --plot")
    if plot is not None:
        from leastway.cli import pictures

        suffix = outputs.expect("--plot", plot, pictures.SUFFIXES)
    opened = MapFile(file, map_flags)
    map = opened.map
    table = goal_table if leads_to else source_table
    outputs.protect([*opened.files, table])
    if any_angle:
        opened.require_plane("--any-angle on a field is for")
        opened.require_no_slopes("--any-angle")
    if levels and opened.is_grid:
        opened.require_plane("--isochrones is for graphs and")
    elif levels:
        opened.require_world("--isochrones needs world coordinates, and this map has none", "")
    if outputs.kind == "geojson":
        opened.world_for_geojson()
    if outputs.kind == "geotiff" and (len(getattr(map, "shape", ())) != 2 or view_grid(map).hexes):
        raise InputError(f"a GeoTIFF holds a 2-D grid of squares, which {file} is not; write .csv")

    finder = Finder(
        opened,
        world,
        max_distance,
        points_encoding=points_encoding,
        id_column=id_column,
        place_columns=place_columns,
        initial_column=initial_column,
    )
    typed = finder.typed("--to" if leads_to else "--from", goals or sources)
    listed = finder.listed("goals" if leads_to else "sources", table)
    names = [] if table is None else typed.names + listed.names
    if not (roots := typed.nodes + listed.nodes or opened.marks().starts):
        raise InputError(f"{file} marks no start; give --from PLACE or --to PLACE")
    faults, are_all_blocked = _on_walls(opened, roots, table, listed.names)
    if are_all_blocked:
        console.remark(f"no field: {'; '.join(faults)}")
        return 1
    for fault in faults:
        warn(fault)

    avoided = finder.avoided(avoid)
    finder.refuse_unused_flags()
    initial = _initial(initial or [], finder.initial, len(roots))
    limit = math.inf if max_cost is None else max_cost
    writes_costs = outputs.kind != "geojson" and (outputs.kind, out) != ("text", None)
    stop = limit
    if levels and not writes_costs:
        stop = limit = levels[-1] if max_cost is None else max_cost
        if opened.is_grid:  # a contour lies between the cells within it and the next ones
            stop = max(limit, levels[-1] + BEYOND_LEVELS * (levels[-1] - min(initial or [0])))
    with console.progress_bar("field") as progress:
        result = (map.field_to if leads_to else map.field_from)(
            roots,
            initial=initial or None,
            max_cost=stop,
            avoid=avoided,
            workers=workers,
            progress=progress,
            any_angle=any_angle,
        )
    ends = places.shown(roots[0]) if len(roots) == 1 else f"{len(roots)} places"
    heading = f"{'to' if leads_to else 'from'} {ends}"
    summary = [f"{heading}: {_reach(opened, result, limit if stop > limit else math.inf)}"]
    areas = dict(zip(levels, result.isochrones(levels), strict=True)) if levels else {}
    if plot is not None:
        shown: dict[str, Any] = {"field": result}
        if areas:  # coloured roads would hide the narrow ones
            named = {f"within {n:.12g}{_as_time(opened, n)}": area for n, area in areas.items()}
            shown = {"areas": named, "goals" if leads_to else "starts": roots[:MOST_MARKED]}
        title = f"{os.path.basename(file)}: cost {heading}"
        outputs.add(
            plot,
            pictures.picture(opened.plain, suffix, title, avoid=avoided, **shown),
        )

    report = FieldReport(opened, result, names)
    writers: dict[str, Any] = {
        "text": lambda: output.lines(
            [*report.as_table(out is None), *summary, *finder.snaps_as_text(out is None)]
        ),
        "json": lambda: output.as_json(report.facts() | finder.snaps_as_json()),
        "csv": report.as_csv,
        "geojson": lambda: report.as_geojson(areas),
        "geotiff": lambda: result.save,
        "npy": report.as_npy,
    }
    outputs.finish(summary + finder.snaps_as_text(True), writers)
    return 0


def _levels(text: str, max_cost: float | None) -> list[float]:
    levels = numbers_in(text)
    # 1,000 is refused, because its comma would be read as separating the levels 1 and 000.
    if levels is None or re.search(r",0\d", text):
        raise InputError(f"--isochrones takes costs, as in 300,600,1200; not {text!r}")
    if max_cost is not None and max(levels) > max_cost:
        raise InputError(f"--isochrones {max(levels):g} lies beyond --max-cost {max_cost:g}")
    return sorted(set(levels))


def _on_walls(
    opened: MapFile, roots: list[Any], table: str | None, names: list[Any]
) -> tuple[list[str], bool]:
    """A message for each blocked place, and whether all are. The last `roots` have `names`."""
    spelt = [*map(places.shown, roots[: len(roots) - len(names)])]
    spelt += (f"{table}: {name}" for name in names)
    causes = [places.on_wall(opened, root) for root in roots]
    faults = [f"{name} {how}" for name, how in zip(spelt, causes, strict=True) if how]
    if names and len(faults) > MOST_NAMED_FAULTS:
        faults[MOST_NAMED_FAULTS:] = [f"{len(faults):,} places in all are blocked"]
    return faults, all(causes)


def _initial(typed: list[float], listed: list[float], count: int) -> list[float]:
    """Beside a table's starting costs, --initial is for the typed places, which start at 0."""
    wanted = count - len(listed)
    if typed and len(typed) != wanted:
        raise InputError(
            f"give one --initial for each place{' outside the table' * bool(listed)}; there are "
            f"{len(typed)} for {console.counted(wanted, 'place')}"
        )
    return (typed or [0.0] * wanted) + listed if listed else typed


def _reach(opened: MapFile, result: Field, limit: float) -> str:
    """How many nodes the field reaches within the limit, and the highest cost among them."""
    costs = reached.kept_costs(result)
    is_within = costs <= limit if limit < math.inf else costs < math.inf
    count = console.counted(int(np.count_nonzero(is_within)), "cell" if opened.is_grid else "node")
    highest = costs.max(where=is_within, initial=-np.inf) if is_within.any() else 0
    cost = console.number(highest) + _as_time(opened, highest)
    return f"{count} reached, the dearest at cost {cost}"


def _as_time(opened: MapFile, cost: float) -> str:
    return f" ({console.duration(cost)})" if opened.is_in_seconds and cost >= 0 else ""
