"""`leastway field`: the cost between every node and the nearest of some places."""

import io
import math
import os
import re
from typing import Annotated, Any

import numpy as np

from leastway._describe import names_of, reached, view_grid
from leastway.cli import console, flags, output, places
from leastway.cli.finder import MOST_NAMED_FAULTS, Finder
from leastway.cli.flags import option
from leastway.cli.maps import MapFile
from leastway.errors import InputError, warn
from leastway.field import Field

MOST_PRINTED = 40, 20  # rows and columns
MOST_MARKED = 1000
BEYOND_LEVELS = 0.25
_OUTPUT_HELP = "Write .tif, .npy, .json, .csv, .geojson or .txt."


@flags.with_map_flags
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
        str | None, option(None, "--output", "-o", help=_OUTPUT_HELP, metavar="FILE")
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
    outputs.spare([*opened.files, table])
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
    finder.refuse_idle_flags()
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
    costs = reached.kept_costs(result)
    counts = costs <= limit if stop > limit else costs < np.inf
    ends = places.shown(roots[0]) if len(roots) == 1 else f"{len(roots)} places"
    heading = f"{'to' if leads_to else 'from'} {ends}"
    count = console.counted(int(np.count_nonzero(counts)), "cell" if opened.is_grid else "node")
    dearest = costs.max(where=counts, initial=-np.inf) if counts.any() else 0
    farthest = console.number(dearest) + _as_time(opened, dearest)
    summary = [f"{heading}: {count} reached, the dearest at cost {farthest}"]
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

    writers: dict[str, Any] = {
        "text": lambda: output.lines(
            [*_as_table(map, result, out is None), *summary, *finder.snaps_as_text(out is None)]
        ),
        "json": lambda: output.as_json(_as_json(map, result, names) | finder.snaps_as_json()),
        "csv": lambda: _as_csv(map, result, names),
        "geojson": lambda: (
            _of_areas(opened, areas) if areas else _as_geojson(opened, result, names)
        ),
        "geotiff": lambda: result.save,
        "npy": lambda: _as_npy(result.costs),
    }
    outputs.finish(summary + finder.snaps_as_text(True), writers)
    return 0


def _levels(text: str, max_cost: float | None) -> list[float]:
    levels = flags.numbers_in(text)
    # In 1,000 the comma parts two levels, of which the second would be 000.
    if levels is None or re.search(r",0\d", text):
        raise InputError(f"--isochrones takes costs, as in 300,600,1200; not {text!r}")
    if max_cost is not None and max(levels) > max_cost:
        raise InputError(f"--isochrones {max(levels):g} lies beyond --max-cost {max_cost:g}")
    return sorted(set(levels))


def _on_walls(
    opened: MapFile, roots: list[Any], table: str | None, names: list[Any]
) -> tuple[list[str], bool]:
    """What to say of the blocked ones, and whether all are. `names` are those of the last ones."""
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


def _as_time(opened: MapFile, cost: float) -> str:
    return f" ({console.duration(cost)})" if opened.is_timed and cost >= 0 else ""


def _as_table(map: Any, field: Field, is_for_screen: bool) -> list[str]:
    shape = reached.shape_of(field)
    too_large = any(size > most for size, most in zip(shape, MOST_PRINTED, strict=False))
    if is_for_screen and (too_large or len(shape) == 3):
        return []
    costs = field.costs
    if costs.ndim == 1:
        return console.table(list(zip(map.nodes, costs.tolist(), strict=True)))
    rows = costs.reshape(-1, costs.shape[-1]).tolist()
    return console.table(rows[::-1] if view_grid(map).rows_run_upward() else rows)


def _as_json(map: Any, field: Field, names: list[Any]) -> dict[str, Any]:
    labels = {} if hasattr(map, "shape") else {"nodes": map.nodes}
    costs = np.where(field.costs < np.inf, field.costs, None).tolist()  # type: ignore[call-overload]
    owners = {"owner": field.owner.tolist()} | ({"places": names} if names else {})
    return labels | {"costs": costs} | owners


def _reached(map: Any, field: Field) -> tuple[Any, list[float], list[int]]:
    """The nodes that have a cost, those costs, and their owners."""
    nodes, costs, owners = reached.listed(field)
    if not hasattr(map, "shape"):
        nodes = names_of(map).labels(nodes[:, 0])
    return nodes, costs.tolist(), owners.tolist()


def _as_csv(map: Any, field: Field, names: list[Any]) -> str:
    nodes, costs, owners = _reached(map, field)
    columns = output.node_columns(map, nodes) | {"cost": costs, "owner": owners}
    if spelt := [output.kept_as_text(name) for name in names]:
        columns["place"] = [spelt[owner] for owner in owners]
    return output.as_csv(list(columns), zip(*columns.values(), strict=True))


def _of_areas(opened: MapFile, areas: dict[float, Any]) -> str:
    from leastway.formats.export.geojson import of_areas

    features = [(area, {"cost": level}) for level, area in areas.items()]
    return output.as_json(of_areas(opened.world_for_geojson(), features))


def _as_geojson(opened: MapFile, field: Field, names: list[Any]) -> str:
    from leastway.formats.export.geojson import of_nodes

    nodes, costs, owners = _reached(opened.map, field)
    if opened.is_grid:
        labels = [{"row": row, "col": col} for row, col in nodes.tolist()]
    else:
        labels = [{"node": node} for node in nodes]
    properties = (
        label | {"cost": cost, "owner": owner} | ({"place": names[owner]} if names else {})
        for label, cost, owner in zip(labels, costs, owners, strict=True)
    )
    return output.as_json(of_nodes(opened.world_for_geojson(), nodes, properties))


def _as_npy(costs: Any) -> bytes:
    stream = io.BytesIO()
    np.save(stream, costs)
    return stream.getvalue()
