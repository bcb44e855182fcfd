"""Reads the places that are typed after flags such as --from."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from leastway._describe import view_graph, world_of
from leastway._geometry.axes import world_columns
from leastway._geometry.points import read_points
from leastway.cli.flags.parsing import numbers_in
from leastway.cli.places import shown
from leastway.cli.places.coordinates import require_globe, snapped
from leastway.errors import InputError, LeastwayError, OutsideError, UnknownNodeError

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile


def typed_nodes(opened: MapFile, flag: str, texts: list[str] | None, world: bool) -> list[Any]:
    """On a graph with shapes, coordinates go onto the nearest edge."""
    if world:
        opened.require_coordinates()
    nodes = []
    for text in texts or ():
        try:
            nodes.append(_at_coordinates(opened, text) if world else _node(opened, text))
        except LeastwayError as error:
            raise InputError(f"{flag} {text}: {error}") from None
    return nodes


def _node(opened: MapFile, text: str) -> Any:
    """Numbers with the names of axes are coordinates even without --world, unless a graph has a
    node with just that label."""
    try:
        return _cell(opened.map, text) if opened.is_grid else _labelled(opened.map, text)
    except LeastwayError:
        if opened.world is None or world_columns(_axis_names(text), "") is None:
            raise
    return _at_coordinates(opened, text)


def _axis_names(text: str) -> list[str]:
    return re.findall(r"([^\W\d]\w*)\s*=", text)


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
        if ndim == 2 and all(0 <= at < n for at, n in zip(values[::-1], grid.shape, strict=True)):
            hint += f"; a cell is ROW,COL, so did you mean {values[1]:.0f},{values[0]:.0f}?"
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


def _at_coordinates(opened: MapFile, text: str) -> Any:
    """`text` is numbers, which may have names, as in lat=50,lon=9."""
    names, size = _axis_names(text), len(opened.extent.low)
    numbers = numbers_in(re.sub(r"[^\W\d]\w*\s*=\s*", "", text))
    if numbers is None or len(numbers) != size or len(set(names)) not in (0, size):
        raise InputError(
            f"with --world a place is {size} numbers, such as X,Y or LONGITUDE,LATITUDE or "
            "lat=50.1,lon=8.7"
        )
    if names and world_columns(names, "") is None:
        raise InputError("a place's numbers are called x and y, or lon and lat")
    point = read_points(dict(zip(names, numbers, strict=True)) if names else numbers, "the place")
    require_globe(opened, point.geographic)
    point = point._replace(values=point.values[None])
    return snapped(opened, point, opened.has_shapes, None if names else text)[0]
