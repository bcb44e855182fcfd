"""Reads the places that a table or a scenario file lists."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._describe import names_of
from leastway._geometry.points import Points
from leastway.cli.places import Places
from leastway.cli.places.coordinates import require_globe, snapped
from leastway.errors import FormatError, InputError, LeastwayError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from leastway.cli.maps import MapFile
    from leastway.formats.points import PointTable
    from leastway.formats.scenarios import Scenarios

_LAYERS = (".geojson", ".gpkg", ".shp", ".fgb", ".kml", ".gpx")


class Listing(NamedTuple):
    """A table's places, with the line of each, and its starting cost if those were asked for."""

    places: Places
    lines: list[int]
    initial: list[float]


def listed(
    opened: MapFile, file: str, world: bool, initial_column: str | None, **how: Any
) -> Listing:
    """A place with no name is named by its cell, label or coordinates."""
    from leastway.formats.points import read_points
    from leastway.formats.starting_costs import read_starting_costs

    points = read_with(read_points, opened, file, world=world, **how)
    nodes = located(opened, file, points, world, opened.has_shapes)
    given = [
        v if points.kind == "nodes" else ",".join(f"{x:.12g}" for x in v) for v in points.values
    ]
    names = [n if n != "" else v for n, v in zip(points.names or given, given, strict=True)]
    initial = []
    if initial_column is not None:
        labels = set(() if opened.is_grid else opened.map.nodes)
        initial = read_starting_costs(file, points, initial_column, how["encoding"], labels)
    return Listing(Places(nodes, names), points.lines, initial)


def read_with(reader: Callable[..., Any], opened: MapFile, file: Any, **how: Any) -> Any:
    """Call a reader of points, telling it what kinds of place this map has."""
    how |= {"ndim": len(opened.map.shape)} if opened.is_grid else {"nodes": opened.map.nodes}
    degrees_first = opened.world is None or opened.extent.is_on_a_globe
    with table_errors(getattr(file, "name", file)):
        return reader(file, degrees_first=degrees_first, **how)


@contextmanager
def table_errors(file: str) -> Iterator[None]:
    """Rewords the errors of reading a table, whose encoding has a flag apart from the map's."""
    try:
        yield
    except FormatError as error:
        if file.lower().endswith(_LAYERS):
            raise FormatError(
                f"{file} is a GIS layer, but places are read from a table; export it as CSV, "
                "with columns such as lon and lat"
            ) from None
        raise FormatError(str(error).replace(" encoding=", " points_encoding=")) from None


def located(
    opened: MapFile,
    file: str,
    points: PointTable,
    world: bool,
    onto_edges: bool,
    role: str = "the point",
) -> list[Any]:
    """The cell, node or place of each of a table's points."""
    if world and points.kind != "world":
        raise InputError(f"{file}: its header says that it lists {points.kind}, so drop --world")

    def nodes_in(rows: slice) -> list[Any]:
        values = points.values[rows]
        if points.kind == "world":
            given = Points(np.array(values), None, points.geographic)
            unnamed = None if points.has_header else file
            return snapped(opened, given, onto_edges, unnamed)
        for node in values:
            names_of(opened.map).node(node, role)
        return values

    if points.kind == "world":
        require_globe(opened, points.geographic)
    try:
        return nodes_in(slice(None))
    except LeastwayError:
        for row, line in enumerate(points.lines):  # one by one, to name the line
            try:
                nodes_in(slice(row, row + 1))
            except LeastwayError as error:
                raise InputError(f"{file}, line {line}: {error}") from None
        raise InputError(f"{file}: some points are in degrees and others are not") from None


def ends_of(opened: MapFile, scenarios: Scenarios, file: str) -> tuple[list[Any], list[Any]]:
    """The start cells and the goal cells of a scenario file, which must fit the map."""
    shape = getattr(opened.map, "shape", ())
    if len(shape) != scenarios.starts.shape[1] or scenarios.shape not in (None, shape):
        wanted = " x ".join(map(str, scenarios.shape or ())) or "3-D"
        found = " x ".join(map(str, shape)) or "a graph"
        raise InputError(f"{file} is for a {wanted} grid, but {opened.name} is {found}")
    is_outside = (np.maximum(scenarios.starts, scenarios.goals) >= shape).any(axis=1)
    if is_outside.any():
        line = scenarios.lines[is_outside.argmax()]
        raise InputError(f"{file}, line {line}: an end is outside the map, whose shape is {shape}")
    return list(map(tuple, scenarios.starts.tolist())), list(map(tuple, scenarios.goals.tolist()))
