"""Turns what people type, or list in a table, into a map's cells or nodes."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway.cli import console, geo
from leastway.cli.flags import numbers_in
from leastway.errors import FormatError, InputError, LeastwayError, OutsideError, UnknownNodeError

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile


class Places(NamedTuple):
    nodes: list[Any]
    names: list[Any]


def typed(opened: MapFile, flag: str, texts: list[str] | None, world: bool) -> list[Any]:
    find = _at_coordinates if world else _cell if opened.is_grid else _labelled
    if world:
        _require_coordinates(opened.map)
    nodes = []
    for text in texts or ():
        try:
            nodes.append(find(opened.map, text))
        except LeastwayError as error:
            raise InputError(f"{flag} {text}: {error}") from None
    return nodes


def listed(opened: MapFile, file: str, world: bool, encoding: str | None) -> Places:
    """The places in a table. Those with no name go by what the table gives for them."""
    from leastway.formats.points import read_points

    map = opened.map
    kind = {"ndim": len(map.shape)} if opened.is_grid else {"nodes": map.nodes}
    try:
        points = read_points(file, world=world, encoding=encoding, **kind)
    except FormatError as error:
        raise FormatError(str(error).replace(" encoding=", " points_encoding=")) from None
    if world and points.kind != "world":
        raise InputError(f"{file}: its header says that it lists {points.kind}, so drop --world")
    values = points.values
    if points.kind == "world":
        _require_coordinates(map)
        if points.geographic:
            values = geo.from_degrees(map, np.array(values)).tolist()

    nodes = []
    extent = _extent(map) if points.kind == "world" and not opened.is_grid else None
    for value, line in zip(values, points.lines, strict=True):
        try:
            node = _snapped(map, value, extent) if points.kind == "world" else value
            map._pool.atlas.names.node(node, "the point")
        except LeastwayError as error:
            raise InputError(f"{file}, line {line}: {error}") from None
        nodes.append(node)
    given = [
        v if points.kind == "nodes" else ",".join(f"{x:.12g}" for x in v) for v in points.values
    ]
    names = points.names or given
    return Places(nodes, [name if name != "" else v for name, v in zip(names, given, strict=True)])


def shown(node: Any) -> str:
    """A cell or label as it would be typed."""
    return ",".join(map(str, node)) if isinstance(node, tuple) else console.printable(node)


def in_world(grid: Any, cell: Any) -> str:
    """A cell's centre as it would be typed with --world."""
    return ",".join(f"{at:.10g}" for at in geo.coordinates(grid, cell).round(7) + 0.0)


def on_wall(opened: MapFile, node: Any) -> str | None:
    """How the node is blocked, if it is."""
    if not opened.is_grid or opened.map[node] < math.inf:
        return None
    if opened.plain[node] < math.inf:
        return f"is too near a wall for the radius {opened.radius:g}"
    if opened.format == "ros":
        return "is on a wall or in unknown space (--unknown free opens that)"
    return "is on a wall or nodata" if opened.format in ("geotiff", "esri") else "is on a wall"


def _cell(grid: Any, text: str) -> tuple[int, ...]:
    values, ndim = numbers_in(text), len(grid.shape)
    hint = "" if grid._frame is None else "; for world coordinates add --world"
    looks_like_a_point = grid._frame is not None and "." in text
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

    names = graph._pool.atlas.names
    values = numbers_in(text) or []
    # A saved graph may have tuples or floats for labels.
    spellings = text, as_text(text.strip()), whole_number(text.strip()), tuple(values)
    for label in (*spellings, *(values if len(values) == 1 and "." in text else ())):
        if label is not None and (node := names.find(label)) >= 0:
            return names.label(node)

    if len(values) > 1 and graph._positions is not None:
        raise UnknownNodeError("the graph has no such node; for coordinates add --world")
    import difflib

    known = {str(label).casefold(): label for label in names.array[:20_000].tolist()}
    near = difflib.get_close_matches(text.casefold(), known) if names.array.dtype == object else []
    examples = ", ".join(repr(known[name]) for name in near or list(known)[:3])
    hint = f"did you mean {examples}?" if near else f"its nodes are such as {examples}"
    raise UnknownNodeError(f"the graph has no such node; {hint}")


def _at_coordinates(map: Any, text: str) -> Any:
    is_grid = hasattr(map, "shape")
    size = 2 if is_grid else map._positions.shape[1]
    if (point := numbers_in(text)) is None or len(point) != size:
        raise InputError(
            f"with --world a place is {size} numbers, such as X,Y or LONGITUDE,LATITUDE"
        )
    return _snapped(map, point, None if is_grid else _extent(map))


def _require_coordinates(map: Any) -> None:
    if not geo.has_coordinates(map):
        remedy = "give cells, ROW,COL" if hasattr(map, "shape") else "give it --positions"
        raise InputError(f"this map has no world coordinates; {remedy}")


def _extent(graph: Any) -> tuple[Any, Any]:
    return graph._positions.min(axis=0), graph._positions.max(axis=0)


def _snapped(map: Any, point: Any, extent: tuple[Any, Any] | None) -> Any:
    """The cell that holds the point or, given a graph's extent, its nearest node."""
    if extent is None:
        return map.cell_at(*point)
    # Any point has a nearest node, so swapped or foreign coordinates would pass unnoticed.
    low, high = extent
    reach = (high - low).max()
    if len(point) == len(low) and reach and ((point < low - reach) | (point > high + reach)).any():
        x, y = ("longitude", "latitude") if map._geographic else ("x", "y")
        raise OutsideError(
            f"the point is far from the graph, which lies within {x} {low[0]:.8g} to "
            f"{high[0]:.8g} and {y} {low[1]:.8g} to {high[1]:.8g}; {x} comes first"
        )
    return map.nearest_node(point)
