"""`leastway field`: the cost between every node and the nearest of some places."""

import io
import math
import os
from typing import Annotated, Any

import numpy as np

from leastway._describe import names_of, view_grid
from leastway.cli import console, flags, output, places
from leastway.cli.flags import option
from leastway.cli.maps import MapFile
from leastway.errors import InputError, warn
from leastway.field import Field

MOST_PRINTED = 40, 20  # rows and columns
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
    initial: Annotated[
        list[float] | None,
        option(None, help="A starting cost. Repeat, for each place in turn.", metavar="N"),
    ] = None,
    avoid: flags.Avoid = None,
    world: flags.World = False,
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
    if sources and goals:
        raise InputError(
            "a field runs --from places or --to places, not both; for a corridor, write one "
            "field of each kind and add them"
        )
    if plot is not None:
        from leastway.cli import pictures

        suffix = outputs.expect("--plot", plot, pictures.SUFFIXES)
    opened = MapFile(file, map_flags)
    map = opened.map
    outputs.spare(opened.files)
    if outputs.kind == "geojson":
        opened.world_for_geojson()
    if outputs.kind == "geotiff" and (len(getattr(map, "shape", ())) != 2 or view_grid(map).hexes):
        raise InputError(f"a GeoTIFF holds a 2-D grid of squares, which {file} is not; write .csv")

    roots = places.typed(opened, "--to" if goals else "--from", goals or sources, world)
    if not (roots := roots or opened.marks().starts):
        raise InputError(f"{file} marks no start; give --from PLACE or --to PLACE")
    faults = [f"{places.shown(n)} {how}" for n in roots if (how := places.on_wall(opened, n))]
    if len(faults) == len(roots):
        console.remark(f"no field: {'; '.join(faults)}")
        return 1
    for fault in faults:
        warn(fault)

    if initial and len(initial) != len(roots):
        raise InputError(
            f"give one --initial for each place; there are {len(initial)} for "
            f"{console.counted(len(roots), 'place')}"
        )
    avoided = places.typed(opened, "--avoid", avoid, world)
    limit = math.inf if max_cost is None else max_cost
    with console.progress_bar("field") as progress:
        result = (map.field_to if goals else map.field_from)(
            roots,
            initial=initial or None,
            max_cost=limit,
            avoid=avoided,
            workers=workers,
            progress=progress,
        )
    costs = result.costs
    reached = costs < np.inf
    ends = places.shown(roots[0]) if len(roots) == 1 else f"{len(roots)} places"
    heading = f"{'to' if goals else 'from'} {ends}"
    count = console.counted(int(np.count_nonzero(reached)), "cell" if opened.is_grid else "node")
    farthest = console.number(costs.max(where=reached, initial=-np.inf) if reached.any() else 0)
    summary = [f"{heading}: {count} reached, the dearest at cost {farthest}"]
    if plot is not None:
        title = f"{os.path.basename(file)}: cost {heading}"
        outputs.add(
            plot, pictures.picture(opened.plain, suffix, title, field=result, avoid=avoided)
        )

    writers: dict[str, Any] = {
        "text": lambda: output.lines([*_as_table(map, costs, out is None), *summary]),
        "json": lambda: _as_json(map, result),
        "csv": lambda: _as_csv(map, result),
        "geojson": lambda: _as_geojson(opened, result),
        "geotiff": lambda: _as_geotiff(map, costs),
        "npy": lambda: _as_npy(costs),
    }
    outputs.finish(summary, writers)
    return 0


def _as_table(map: Any, costs: Any, is_for_screen: bool) -> list[str]:
    too_large = any(size > most for size, most in zip(costs.shape, MOST_PRINTED, strict=False))
    if is_for_screen and (too_large or costs.ndim == 3):
        return []
    if costs.ndim == 1:
        return console.table(list(zip(map.nodes, costs.tolist(), strict=True)))
    rows = costs.reshape(-1, costs.shape[-1]).tolist()
    return console.table(rows[::-1] if view_grid(map).rows_run_upward() else rows)


def _as_json(map: Any, field: Field) -> str:
    labels = {} if hasattr(map, "shape") else {"nodes": map.nodes}
    costs = np.where(field.costs < np.inf, field.costs, None).tolist()  # type: ignore[call-overload]
    return output.as_json(labels | {"costs": costs, "owner": field.owner.tolist()})


def _reached(map: Any, field: Field) -> tuple[Any, list[float], list[int]]:
    """The nodes that have a cost, those costs, and their owners."""
    reached = field.costs < np.inf
    nodes: Any = np.argwhere(reached)
    if not hasattr(map, "shape"):
        nodes = names_of(map).labels(nodes[:, 0])
    return nodes, field.costs[reached].tolist(), field.owner[reached].tolist()


def _as_csv(map: Any, field: Field) -> str:
    nodes, costs, owners = _reached(map, field)
    columns = output.node_columns(map, nodes) | {"cost": costs, "owner": owners}
    return output.as_csv(list(columns), zip(*columns.values(), strict=True))


def _as_geojson(opened: MapFile, field: Field) -> str:
    from leastway.formats.export.geojson import of_nodes

    nodes, costs, owners = _reached(opened.map, field)
    if opened.is_grid:
        names = [{"row": row, "col": col} for row, col in nodes.tolist()]
    else:
        names = [{"node": node} for node in nodes]
    properties = (
        name | {"cost": cost, "owner": owner}
        for name, cost, owner in zip(names, costs, owners, strict=True)
    )
    return output.as_json(of_nodes(opened.world_for_geojson(), nodes, properties))


def _as_geotiff(grid: Any, costs: Any) -> bytes:
    from leastway.formats.export.geotiff import of_costs

    return of_costs(grid, costs)


def _as_npy(costs: Any) -> bytes:
    stream = io.BytesIO()
    np.save(stream, costs)
    return stream.getvalue()
