"""`leastway matrix`: the cost between each pair of points in a table."""

from typing import Annotated, Any

import numpy as np
import typer
from numpy.typing import NDArray

from leastway._describe import view_graph
from leastway.cli import console, flags, output, places
from leastway.cli.flags import option
from leastway.cli.flags.of_maps import with_map_flags
from leastway.cli.maps import MapFile
from leastway.cli.places import MOST_NAMED_FAULTS, Places
from leastway.cli.places.finder import Finder
from leastway.cli.reports import matrices, pairs, totals
from leastway.errors import InputError, warn


@with_map_flags
def matrix(
    file: flags.MapArgument,
    points: Annotated[
        str,
        typer.Argument(metavar="POINTS", help="A CSV of row,col or x,y or lon,lat or node."),
    ],
    targets: Annotated[
        str | None,
        typer.Argument(metavar="TARGETS", help="Other points for the columns.", show_default=False),
    ] = None,
    *,
    avoid: flags.Avoid = None,
    world: flags.World = False,
    max_cost: Annotated[
        float | None, option(None, help="Leave out pairs that cost more.", metavar="N")
    ] = None,
    workers: flags.Workers = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
    out: Annotated[str | None, flags.output_option("Write .csv, .json or .txt.")] = None,
    long: Annotated[
        bool, option(None, "--long", help="A row for each pair, with its time and length.")
    ] = False,
    total: Annotated[
        str | None, option(None, help="Sum this along the paths, such as length.", metavar="NAME")
    ] = None,
    max_distance: flags.MaxDistance = None,
    points_encoding: flags.PointsEncoding = None,
    id_column: flags.IdColumn = None,
    place_columns: flags.PlaceColumns = None,
    map_flags: dict[str, Any],
) -> int:
    """Find the cost from each point in a table to each other."""
    outputs = output.Outputs(out, ("text", "json", "csv"), json=json, csv=csv)
    opened = MapFile(file, map_flags)
    outputs.protect([*opened.files, points, targets])
    if total is not None:
        _check_total(opened, total)
    finder = Finder(
        opened,
        world,
        max_distance,
        points_encoding=points_encoding,
        id_column=id_column,
        place_columns=place_columns,
    )
    rows = columns = finder.listed("points", points)
    _warn_of_walls(opened, points, rows)
    if targets is not None:
        columns = finder.listed("targets", targets)
        _warn_of_walls(opened, targets, columns)
    options = {"avoid": finder.avoided(avoid), "max_cost": max_cost, "workers": workers}
    finder.refuse_unused_flags()

    def matrix_of(name: str | None) -> NDArray[np.float64]:
        summed = {} if name is None else {"total": name}
        with console.progress_bar(name or "matrix") as progress:
            sums = opened.map.cost_matrix(
                rows.nodes, columns.nodes, progress=progress, **options, **summed
            )
        if unknown := int(np.isnan(sums).sum()):
            count = console.counted(unknown, "pair")
            warn(f"some edges have no {name}, so that total is left out for {count}")
        return sums

    values = matrix_of(None if long else total)
    if long:
        by_heading = {"cost": values}
        for name in dict.fromkeys([*totals.known(opened)[::-1], *filter(None, [total])]):
            is_weight = np.array_equal(opened.map.edge_data[name], view_graph(opened.map).weights)
            heading = f"total_{name}" if name in pairs.OWN_COLUMNS else name
            by_heading[heading] = values if is_weight else matrix_of(name)
        found = pairs.Pairs(rows, columns, by_heading)
        writers = {"text": found.as_text, "json": found.as_json, "csv": found.as_csv}
    else:
        writers = matrices.writers(rows, columns, values, total, finder, out is None)
    gaps = console.counted(int(np.isinf(values).sum()), "pair")
    gaps += " with no path" if max_cost is None else f" with no path within {max_cost:g}"
    what = "costs" if long or total is None else f"totals of {total}"
    summary = f"{len(values):,} x {values.shape[1]:,} {what}; {gaps}"
    outputs.finish([summary, *finder.snaps_as_text(True)], writers)
    return 0


def _check_total(opened: MapFile, name: str) -> None:
    if opened.is_grid:
        raise InputError(f"--total sums data on a graph's edges, but {opened.name} is a grid")
    numeric = [key for key, values in opened.map.edge_data.items() if values.dtype != object]
    if name not in numeric:
        choice = f"choose from {', '.join(numeric)}" if numeric else "they have only weights"
        raise InputError(f"--total {name}: the edges have no numbers of that name; {choice}")


def _warn_of_walls(opened: MapFile, file: str, points: Places) -> None:
    faults = [
        f"{name} {how}"
        for node, name in zip(*points, strict=True)
        if (how := places.on_wall(opened, node))
    ]
    for fault in faults[:MOST_NAMED_FAULTS]:
        warn(f"{file}: {fault}")
    if len(faults) > MOST_NAMED_FAULTS:
        warn(f"{file}: {len(faults):,} points in all are blocked")
