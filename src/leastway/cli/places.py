"""Turns what people type, or list in a table, into a map's cells, nodes or places."""

from __future__ import annotations

import math
import re
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._describe import names_of, view_graph, world_of
from leastway._geometry.axes import world_columns
from leastway._geometry.points import Points, read_points
from leastway._roads.place import Place
from leastway.cli import console
from leastway.cli.flags import numbers_in
from leastway.errors import (
    FormatError,
    InputError,
    LeastwayError,
    OutsideError,
    UnknownNodeError,
    warn,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from leastway._geometry.extent import Extent
    from leastway.cli.maps import MapFile
    from leastway.formats.points import PointTable


class Places(NamedTuple):
    nodes: list[Any]
    names: list[Any]


class Listing(NamedTuple):
    """A table's places, with the line of each, and its starting cost if those were asked for."""

    places: Places
    lines: list[int]
    initial: list[float]


def typed(
    opened: MapFile, flag: str, texts: list[str] | None, world: bool, onto_edges: bool = True
) -> list[Any]:
    """Coordinates go `onto_edges` only where those have shapes, and otherwise to a node."""
    find: Callable[[Any, str], Any] = _cell if opened.is_grid else _labelled
    if world:
        find = partial(_at_coordinates, opened, opened.extent, onto_edges and opened.has_shapes)
    nodes = []
    for text in texts or ():
        try:
            nodes.append(find(opened.map, text))
        except LeastwayError as error:
            raise InputError(f"{flag} {text}: {error}") from None
    return nodes


def listed(
    opened: MapFile, file: str, world: bool, initial_column: str | None, **how: Any
) -> Listing:
    """Places with no name go by what the table gives."""
    from leastway.formats import points as tables
    from leastway.formats.starting_costs import read_starting_costs

    points = read_with(tables.read_points, opened, file, world=world, **how)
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
    """Tell a reader of points which kinds this map has."""
    how |= {"ndim": len(opened.map.shape)} if opened.is_grid else {"nodes": opened.map.nodes}
    degrees_first = opened.world is None or opened.extent.is_on_a_globe
    with naming_points_encoding():
        return reader(file, degrees_first=degrees_first, **how)


@contextmanager
def naming_points_encoding() -> Iterator[None]:
    """Errors otherwise point to --encoding, which is the map's."""
    try:
        yield
    except FormatError as error:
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
            return _snapped(extent, onto_edges, opened.map, given, unnamed)
        for node in values:
            names_of(opened.map).node(node, role)
        return values

    if points.kind == "world":
        extent = opened.extent
        _require_globe(opened, points.geographic)
    try:
        return nodes_in(slice(None))
    except LeastwayError:
        for row, line in enumerate(points.lines):  # one by one, to name the line
            try:
                nodes_in(slice(row, row + 1))
            except LeastwayError as error:
                raise InputError(f"{file}, line {line}: {error}") from None
        raise InputError(f"{file}: some points are in degrees and others are not") from None


def shown(node: Any) -> str:
    """A cell, label or place as it would be typed."""
    if isinstance(node, Place):
        return ",".join(f"{round(at, 6) + 0.0:.10g}" for at in node.point)
    return ",".join(map(str, node)) if isinstance(node, tuple) else console.printable(node)


def in_world(grid: Any, cell: Any) -> str:
    """A cell's centre as it would be typed with --world."""
    return ",".join(f"{at:.10g}" for at in grid.to_world(cell).round(7) + 0.0)


def on_wall(opened: MapFile, node: Any) -> str | None:
    """How the node is blocked, if it is."""
    if not opened.is_grid or opened.map[node] < math.inf:
        return None
    if opened.plain[node] < math.inf:
        return f"is too near a wall for {opened.body}"
    if opened.format == "ros":
        return "is on a wall or in unknown space (--unknown free opens that)"
    is_raster = opened.format in ("geotiff", "esri", "raster")
    return "is on a wall or nodata" if is_raster else "is on a wall"


def _cell(grid: Any, text: str) -> tuple[int, ...]:
    values, ndim = numbers_in(text), len(grid.shape)
    hint = "" if grid.transform is None else "; for world coordinates add --world"
    looks_like_a_point = grid.transform is not None and "." in text
    if (
        values is None
        or len(values) != ndim
        or not all(value.is_integer() for value in values)
        or looks_like_a_point
    ):
        form = "ROW,COL" if ndim == 2 else "I,J,K"
        raise InputError(f"a cell is {ndim} whole numbers, {form}{hint}")
    if not all(0 <= at < extent for at, extent in zip(values, grid.shape, strict=True)):
        last = shown(tuple(extent - 1 for extent in grid.shape))
        raise OutsideError(
            f"this is outside the map, whose shape is {' x '.join(map(str, grid.shape))} and "
            f"whose last cell is {last}{hint}"
        )
    return tuple(map(int, values))


def _labelled(graph: Any, text: str) -> Any:
    from leastway.formats.tables.labels import as_text, whole_number

    names = view_graph(graph).names
    values = numbers_in(text) or []
    # A saved graph may have tuples or floats for labels.
    spellings = text, as_text(text.strip()), whole_number(text.strip()), tuple(values)
    for label in (*spellings, *(values if len(values) == 1 and "." in text else ())):
        if label is not None and (node := names.find(label)) >= 0:
            return names.label(node)

    if len(values) > 1 and world_of(graph) is not None:
        raise UnknownNodeError("the graph has no such node; for coordinates add --world")
    import difflib

    known = {str(label).casefold(): label for label in names.array[:20_000].tolist()}
    near = difflib.get_close_matches(text.casefold(), known) if names.array.dtype == object else []
    examples = ", ".join(repr(known[name]) for name in near or list(known)[:3])
    hint = f"did you mean {examples}?" if near else f"its nodes are such as {examples}"
    raise UnknownNodeError(f"the graph has no such node; {hint}")


def _at_coordinates(opened: MapFile, extent: Extent, onto_edges: bool, map: Any, text: str) -> Any:
    """`text` is numbers, which may have names, as in lat=50,lon=9."""
    names = re.findall(r"([^\W\d]\w*)\s*=", text)
    numbers = numbers_in(re.sub(r"[^\W\d]\w*\s*=\s*", "", text))
    size = len(extent.low)
    if numbers is None or len(numbers) != size or len(set(names)) not in (0, size):
        raise InputError(
            f"with --world a place is {size} numbers, such as X,Y or LONGITUDE,LATITUDE or "
            "lat=50.1,lon=8.7"
        )
    if names and world_columns(names, "") is None:
        raise InputError("a place's numbers are called x and y, or lon and lat")
    point = read_points(dict(zip(names, numbers, strict=True)) if names else numbers, "the place")
    _require_globe(opened, point.geographic)
    point = point._replace(values=point.values[None])
    return _snapped(extent, onto_edges, map, point, None if names else text)[0]


def _require_globe(opened: MapFile, are_degrees: bool) -> None:
    if are_degrees and not opened.extent.is_on_a_globe:
        remedy = "if it is in degrees too, give --geographic"
        raise InputError(
            "the points are longitude and latitude, but the map has no CRS to place them by; "
            + ("save the layer with its CRS" if opened.format == "lines" else remedy)
        )


def _snapped(
    extent: Extent, onto_edges: bool, map: Any, points: Points, unnamed: str | None
) -> list[Any]:
    """The cell that holds each point, or on a graph its nearest node or place. Bare numbers that
    lie on a projected map only as longitude and latitude are those. `unnamed` says where the
    numbers are, if they have no names."""
    rows, _ = extent.coordinates(points, "the point")
    if points.are_bare and (moved := extent.as_degrees(rows)) is not None:
        if not extent.holds(rows).any():
            rows = moved
        elif unnamed is not None:
            warn(
                f"{unnamed}: the numbers are taken as the map's own x and y, though as degrees "
                "they lie on it too; name them, as in lon=8.7,lat=50.1 or x=10,y=20, or in a header"
            )
    if hasattr(map, "shape"):
        cells = map.cell_at(rows[0] if len(rows) == 1 else rows)  # an error then names no position
        return [tuple(cell) for cell in np.atleast_2d(cells).tolist()]
    # Any point has a nearest node, so swapped or foreign coordinates would pass unnoticed.
    if not extent.holds(rows).all():
        x, y = ("longitude", "latitude") if extent.geographic else ("x", "y")
        low, high = extent.low, extent.high
        raise OutsideError(
            f"the point is far from the graph, which lies within {x} {low[0]:.8g} to "
            f"{high[0]:.8g} and {y} {low[1]:.8g} to {high[1]:.8g}; {x} comes first"
        )
    return list(map.snap(rows) if onto_edges else map.nearest_node(rows))
