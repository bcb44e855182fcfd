"""Turns what people type, or list in a table, into a map's cells or nodes."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._describe import World, names_of, view_graph, world_of
from leastway._geometry.crs import WGS84, reprojected
from leastway.cli import console
from leastway.cli.flags import numbers_in
from leastway.errors import FormatError, InputError, LeastwayError, OutsideError, UnknownNodeError

if TYPE_CHECKING:
    from collections.abc import Callable

    from leastway.cli.maps import MapFile


class Places(NamedTuple):
    nodes: list[Any]
    names: list[Any]


def typed(opened: MapFile, flag: str, texts: list[str] | None, world: bool) -> list[Any]:
    find: Callable[[Any, str], Any] = _cell if opened.is_grid else _labelled
    if world:
        find = partial(_at_coordinates, _world(opened))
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
    snap = _snapper(_world(opened), map) if points.kind == "world" else None
    if snap and points.geographic:
        values = _from_degrees(_world(opened), values)

    nodes = []
    for value, line in zip(values, points.lines, strict=True):
        try:
            node = snap(value) if snap else value
            names_of(map).node(node, "the point")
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
    return ",".join(f"{at:.10g}" for at in grid.to_world(cell).round(7) + 0.0)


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


def _world(opened: MapFile) -> World:
    return opened.require_world("this map has no world coordinates", "give cells, ROW,COL")


def _at_coordinates(world: World, map: Any, text: str) -> Any:
    size = world.outline.shape[1]
    if (point := numbers_in(text)) is None or len(point) != size:
        raise InputError(
            f"with --world a place is {size} numbers, such as X,Y or LONGITUDE,LATITUDE"
        )
    return _snapper(world, map)(point)


def _from_degrees(world: World, points: Any) -> Any:
    if world.crs is None and not world.geographic:
        raise InputError(
            "the points are longitude and latitude, but the map has no CRS to place them by; "
            "if it is in degrees too, give --geographic"
        )
    return reprojected(np.array(points), WGS84, world.crs or WGS84).tolist()


def _snapper(world: World, map: Any) -> Callable[[Any], Any]:
    """Gives the cell that holds a point, or on a graph its nearest node."""
    if hasattr(map, "shape"):
        return lambda point: map.cell_at(*point)
    low, high = world.outline.min(axis=0), world.outline.max(axis=0)
    reach = (high - low).max()
    x, y = ("longitude", "latitude") if world.geographic else ("x", "y")

    def snap(point: Any) -> Any:
        # Any point has a nearest node, so swapped or foreign coordinates would pass unnoticed.
        is_far = len(point) == len(low) and ((point < low - reach) | (point > high + reach)).any()
        if reach and is_far:
            raise OutsideError(
                f"the point is far from the graph, which lies within {x} {low[0]:.8g} to "
                f"{high[0]:.8g} and {y} {low[1]:.8g} to {high[1]:.8g}; {x} comes first"
            )
        return map.nearest_node(point)

    return snap
