"""Reads a user's points: tuples, arrays, tables with named columns, shapely points, GeoSeries."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _arrays
from leastway._checks import brief
from leastway._geometry.axes import (
    ID_NAMES,
    NODE_NAMES,
    Axes,
    height_column,
    id_columns,
    is_misplaced,
    named,
    world_columns,
)
from leastway._geometry.crs import read_crs
from leastway.errors import InputError, InputTypeError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BARE = {tuple, list, float, int, np.float64}


class Points(NamedTuple):
    """Coordinates, and what they say of their own system.

    Attributes:
        values: One point, or a row for each.
        geographic: They are longitude and latitude, in `crs` if there is one.
        has_spare_z: The third number was given by name, so a flat map may leave it out.
    """

    values: Any
    crs: str | None = None
    geographic: bool = False
    has_spare_z: bool = False

    @property
    def are_bare(self) -> bool:
        return self.crs is None and not self.geographic

    def flat(self) -> Points:
        return Points(self.values[..., :2], self.crs, self.geographic) if self.has_spare_z else self


def read_points(given: Any, name: str, degrees_first: bool = True) -> Points:
    """`degrees_first` chooses in a table that has both lon and lat, and x and y."""
    if isinstance(given, Points):
        return given
    given = list(given) if isinstance(given, Iterator) else given
    try:
        points = _read(given, name, degrees_first)
    except (InputError, InputTypeError):
        raise
    except (TypeError, ValueError, OverflowError):
        points = Points(np.empty(()))
    if points.values.shape == (0,):
        return Points(np.empty((0, 2)))
    if points.values.ndim not in (1, 2) or points.values.shape[-1] not in (2, 3):
        raise InputTypeError(f"{name} must be points of 2 or 3 numbers each, not {brief(given)}")
    return points


def spare_columns(table: Any) -> list[int]:
    """Those of a table or a record that `read_points` takes no coordinates from."""
    names = _arrays.column_names(table)
    if hasattr(getattr(table, "geometry", None), "geom_type"):
        return [column for column, name in enumerate(names) if name != "geometry"]
    if (axes := world_columns(names, "")) is None:
        return []
    taken = (*axes.columns, None if axes.geographic else _height(table, names, axes))
    return [column for column in range(len(names)) if column not in taken]


def points_by_node(
    nodes: Iterable[Hashable], points: Iterable[Any], place: Callable[[int], str]
) -> dict[Hashable, Any]:
    """Of two rows for one node, the later holds. `place` names a row."""
    by_node: dict[Hashable, Any] = {}
    moved = []
    for row, (node, point) in enumerate(zip(nodes, points, strict=True)):
        if by_node.get(node, point) != point:
            moved.append((row, node))
        by_node[node] = point
    if moved:
        row, node = moved[0]
        others = f", and so do {len(moved) - 1:,} more rows" if len(moved) > 1 else ""
        warn(f"{place(row)} gives the node {brief(node)} a second point{others}; the last holds")
    return by_node


def are_degrees(points: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each can be a longitude and latitude."""
    return (np.abs(points[..., 0]) <= 360) & (np.abs(points[..., 1]) <= 90)


def _read(given: Any, name: str, degrees_first: bool) -> Points:
    if type(given) in (tuple, list) and _BARE.issuperset(map(type, given)):
        return Points(np.array(given, np.float64))
    geometry = getattr(given, "geometry", given)
    if hasattr(geometry, "geom_type"):
        crs, geographic = read_crs(getattr(geometry, "crs", None))
        return _of_shapes(geometry, name)._replace(crs=crs, geographic=geographic)
    if (names := _arrays.column_names(given)) and (
        points := _of_columns(given, names, name, degrees_first)
    ):
        return points

    items = _arrays.with_mask(given) if _arrays.is_array(given) else given
    if isinstance(items, np.ndarray) and items.dtype == object and items.ndim == 1:
        items = items.tolist()
    if not isinstance(items, list | tuple) or {*map(type, items)} <= {*_BARE, np.ndarray}:
        return Points(_numbers(items))
    if all(hasattr(item, "geom_type") for item in items):
        return _of_shapes(items, name)
    parts = [_read(item, name, degrees_first) for item in items]
    if len({part.geographic for part in parts}) > 1:
        raise InputError(f"{name} mixes longitudes and latitudes with other points")
    return parts[0]._replace(values=np.array([part.values for part in parts]))


def _numbers(values: Any) -> NDArray[np.float64]:
    array = _arrays.with_mask(values)
    if array.dtype.kind in "cmM":
        raise TypeError
    return _arrays.filled(array.astype(np.float64), np.nan)


def _of_columns(table: Any, names: list[str], name: str, degrees_first: bool) -> Points | None:
    axes = world_columns(names, f"give {name} only two of them", degrees_first)
    if axes is None:
        if named(names, (*NODE_NAMES, *ID_NAMES)) is not None:
            raise InputError(
                f"it is unclear which of the columns {brief(names)} of {name} hold the points; "
                "call them x and y, or lon and lat"
            )
        if is_misplaced(names):
            warn(
                f"the columns {brief(names[:2])} of {name} are taken as x and y, in that order; "
                "call them x and y, or lon and lat"
            )
        return None
    parts = [_numbers(_arrays.column(table, names[column])) for column in axes.columns]
    if not axes.geographic and (z := _height(table, names, axes)) is not None:
        parts.append(_numbers(_arrays.column(table, names[z])))
    values = np.stack(parts, axis=-1)
    geographic = axes.geographic
    if geographic and values.size and not are_degrees(values).any():
        geographic = False
        if np.isfinite(values).all():
            warn(f"the longitudes and latitudes of {name} cannot be degrees, and are taken as x, y")
    return Points(values, None, geographic, len(parts) == 3)


def _height(table: Any, names: list[str], axes: Axes) -> int | None:
    """The column called z, or else numbers that are the last of three columns."""
    if (z := height_column(names, axes)) is not None:
        return z
    if len(names) == 3 and 2 not in (*axes.columns, *id_columns(names)):
        return 2 if np.asarray(_arrays.column(table, names[2])).dtype.kind in "iuf" else None
    return None


def _of_shapes(shapes: Any, name: str) -> Points:
    import shapely

    if isinstance(shapes, shapely.MultiPoint):
        shapes = list(shapes.geoms)
    shapes = np.asarray(shapes, object)
    is_point = (shapely.get_type_id(shapes) == 0) & ~shapely.is_empty(shapes)
    if not is_point.all():
        at = int(np.argmin(is_point))
        place = f"{name}[{at}]" if shapes.ndim else name
        raise InputTypeError(
            f"{place} is {brief(shapes.flat[at])}, not a point; a shape's .centroid is one"
        )
    has_z = bool(shapes.size and shapely.has_z(shapes).all())
    values = shapely.get_coordinates(shapes, include_z=has_z)
    return Points(values.reshape(*shapes.shape, 2 + has_z), has_spare_z=has_z)
