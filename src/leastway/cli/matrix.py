"""`leastway matrix`: the cost between each pair of points in a table."""

from typing import Annotated, Any

import numpy as np
import typer

from leastway.cli import console, flags, output, places
from leastway.cli.flags import option
from leastway.cli.maps import MapFile
from leastway.errors import warn

MOST_NAMED_FAULTS = 5


@flags.with_map_flags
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
        float | None, option(None, help="Leave out dearer pairs.", metavar="N")
    ] = None,
    workers: Annotated[
        int | None, option(None, help="Threads; by default one a core.", metavar="N")
    ] = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
    out: Annotated[
        str | None,
        option(None, "--output", "-o", help="Write .csv, .json or .txt.", metavar="FILE"),
    ] = None,
    points_encoding: Annotated[
        str | None, option(None, help="That of the points, such as cp1252.", metavar="NAME")
    ] = None,
    id_column: Annotated[
        str | None, option(None, help="The column that names each point.", metavar="NAME")
    ] = None,
    place_columns: Annotated[
        str | None, option(None, help="The columns of each point or node.", metavar="NAME,NAME")
    ] = None,
    map_flags: dict[str, Any],
) -> int:
    """Find the cost from each point in a table to each other."""
    outputs = output.Outputs(out, ("text", "json", "csv"), json=json, csv=csv)
    opened = MapFile(file, map_flags)
    outputs.spare([*opened.files, points, targets])
    chosen = [] if place_columns is None else place_columns.split(",")
    reading = {"encoding": points_encoding, "id_column": id_column, "place_columns": chosen}
    rows = columns = _read(opened, points, world, reading)
    if targets is not None:
        columns = _read(opened, targets, world, reading)
    options = {"avoid": places.typed(opened, "--avoid", avoid, world), "max_cost": max_cost}
    with console.progress_bar("matrix") as progress:
        costs = opened.map.cost_matrix(
            rows.nodes, columns.nodes, workers=workers, progress=progress, **options
        )

    def named(spell: Any, values: list[list[Any]]) -> list[list[Any]]:
        body = ([spell(name), *row] for name, row in zip(rows.names, values, strict=True))
        return [["from", *map(spell, columns.names)], *body]

    def as_csv() -> str:
        header, *body = named(output.kept_as_text, output.finite(costs.tolist()))
        return output.as_csv(header, body)

    ends = {"sources": rows.names, "targets": columns.names}
    writers = {
        "text": lambda: output.lines(console.table(named(str, costs.tolist()))),
        "json": lambda: output.as_json(ends | {"costs": output.finite(costs.tolist())}),
        "csv": as_csv,
    }
    gaps = console.counted(int(np.isinf(costs).sum()), "pair")
    gaps += " with no path" if max_cost is None else f" with no path within {max_cost:g}"
    outputs.finish([f"{len(costs):,} x {costs.shape[1]:,} costs; {gaps}"], writers)
    return 0


def _read(opened: MapFile, file: str, world: bool, reading: dict[str, Any]) -> places.Places:
    points = places.listed(opened, file, world, **reading)
    faults = [
        f"{name} {how}"
        for node, name in zip(*points, strict=True)
        if (how := places.on_wall(opened, node))
    ]
    for fault in faults[:MOST_NAMED_FAULTS]:
        warn(f"{file}: {fault}")
    if len(faults) > MOST_NAMED_FAULTS:
        warn(f"{file}: {len(faults):,} points in all are blocked")
    return points
