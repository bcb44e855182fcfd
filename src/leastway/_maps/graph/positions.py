"""Checks where a graph's nodes lie, and puts those places in 3-D space."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from math import cos, radians, sin
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays
from leastway._checks import brief
from leastway._geometry.axes import node_column
from leastway._geometry.crs import globe_of
from leastway._geometry.extent import Extent
from leastway._geometry.points import Points, points_by_node, read_points, spare_columns
from leastway._names.labels import as_labels
from leastway.errors import InputError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.graph.nearest import PointTree
    from leastway._names.labels import LabelNames


class Positions:
    """`points` has a row for each node, which `place` names in an error. They never change."""

    def __init__(
        self,
        points: NDArray[np.float64],
        geographic: bool,
        crs: str | None,
        place: Callable[[int], str],
    ) -> None:
        self.points, self.geographic, self.crs = points, geographic, crs
        self._degrees = globe_of(crs).degrees if geographic else 1.0
        self._tree: PointTree | None = None
        self._bends: NDArray[np.float64] | None = None
        self._check(points, place)

    @cached_property
    def extent(self) -> Extent:
        """A point belongs to the graph unless it is farther off than the graph is wide."""
        points = self.points if self._bends is None else np.concatenate([self.points, self._bends])
        low, high = points.min(axis=0), points.max(axis=0)
        return Extent(self.crs, self.geographic, low, high, float((high - low).max()) or np.inf)

    def cover(self, bends: NDArray[np.float64]) -> None:
        """Count the edges' bends in the `extent`, since a road may wind far from its ends."""
        if bends is not self._bends:
            self._bends = bends
            for name in ("extent", "_box"):
                vars(self).pop(name, None)

    def in_space(self) -> NDArray[np.float64]:
        return self._in_space(self.points)

    def one_in_space(self, point: tuple[float, ...]) -> tuple[float, ...]:
        if not self.geographic:
            return (*point, 0.0)[:3]
        longitude, latitude = radians(point[0] * self._degrees), radians(point[1] * self._degrees)
        return cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)

    def holds_plain(self, given: Any) -> bool:
        """Whether it is a tuple of two floats within the graph's box, and needs no more checks."""
        if type(given) is not tuple or len(given) != 2 or len(box := self._box) != 4:
            return False
        x, y = given
        are_floats = isinstance(x, float) and isinstance(y, float)
        return are_floats and box[0] <= x <= box[2] and box[1] <= y <= box[3]

    @cached_property
    def _box(self) -> list[float]:
        return [*self.extent.low.tolist(), *self.extent.high.tolist()]

    def rows_of(self, given: Any) -> tuple[NDArray[np.float64], bool]:
        """A user's points in the graph's coordinates, and whether one point was given. There must
        be a node."""
        extent = self.extent
        rows, points = extent.coordinates(given, "the point")
        if len(rows):
            self._check(rows, lambda at: f"point {at}")
            if points.are_bare and not extent.holds_first(rows) and not extent.holds(rows).any():
                self._warn_of_far(rows)
        return rows, points.values.ndim == 1

    def nearest(self, given: Any) -> tuple[NDArray[np.intc], bool]:
        """The node nearest to each point, and whether one point was given."""
        rows, is_one = self.rows_of(given)
        if not len(rows):
            return np.empty(0, np.intc), False
        if self._tree is None:
            from leastway._core.graph.nearest import PointTree

            self._tree = PointTree(self.in_space())
        return self._tree.nearest(self._in_space(rows)), is_one

    def _warn_of_far(self, rows: NDArray[np.float64]) -> None:
        """Any point has a nearest node, so foreign or swapped coordinates would pass unnoticed."""
        far = f"{tuple(rows[0].tolist())} lies far from the graph"
        if self.extent.as_degrees(rows) is not None:
            warn(
                f"{far}, in its own CRS; for degrees write {{'lon': ..., 'lat': ...}}, or name a "
                "table's columns so"
            )
        elif rows.shape[1] == 2 and self.extent._replace(reach=0).holds(rows[:, ::-1]).all():
            first = "longitude" if self.geographic else "x"
            warn(f"{far}, but on it the other way round; {first} comes first")

    def _check(self, points: NDArray[np.float64], place: Callable[[int], str]) -> None:
        if self.geographic and points.shape[1] != 2:
            raise InputError("a geographic position is (longitude, latitude), with no third number")
        most = (360 / self._degrees, 90 / self._degrees) if self.geographic else 1e100
        good = np.abs(points) <= most
        if not good.all():
            at = int(good.all(axis=1).argmin())
            point = tuple(points[at].tolist())
            expected = "(longitude, latitude) in degrees" if self.geographic else "finite"
            raise InputError(f"{place(at)} is {point}, which is not {expected}")

    def _in_space(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """Three coordinates each. On the globe a chord grows with the distance over the ground
        and is a true metric, so it serves both estimates and nearest nodes."""
        space = np.zeros((len(points), 3))
        if self.geographic:
            longitude, latitude = (points * np.radians(self._degrees)).T
            space[:, 0] = np.cos(latitude) * np.cos(longitude)
            space[:, 1] = np.cos(latitude) * np.sin(longitude)
            space[:, 2] = np.sin(latitude)
        else:
            space[:, : points.shape[1]] = points
        return space


def read_positions(
    given: Any, names: LabelNames, in_node_order: bool, geographic: bool | None
) -> Positions:
    """An array's row i is the integer label i, unless `in_node_order`. `geographic` is what the
    points say if it is None. A reader's `Points` may hold a mapping from node to point."""
    labels = names.array
    rows = given.values if isinstance(given, Points) else given
    if isinstance(rows, Mapping):
        read = read_points(_in_order(rows, names), "positions")
        read = given._replace(values=read.values) if isinstance(given, Points) else read
        in_node_order = True
    else:
        read = read_points(given, "positions")
        keys = None if read is given else _nodes_in_table(given, names, in_node_order)
        if keys is not None:
            by_node = points_by_node(keys, read.values.tolist(), lambda row: "positions")
            values = np.reshape(_in_order(by_node, names), (-1, read.values.shape[-1]))
            read, in_node_order = read._replace(values=values), True
    geographic = read.geographic if geographic is None else geographic
    points = (read.flat() if geographic or read.crs else read).values
    if points.ndim != 2:
        raise InputError(f"positions needs a row for each node, but has shape {points.shape}")
    if in_node_order:
        if len(points) != len(labels):
            raise InputError(f"positions has {len(points)} rows for {len(labels)} nodes")
    elif labels.dtype == object:
        raise InputError(
            f"row i of positions is the node i, but the nodes are such as {brief(labels[0])}; "
            "give a mapping from node to point"
        )
    else:
        missing = (labels < 0) | (labels >= len(points))
        if missing.any():
            raise InputError(
                f"row i of positions is the node i, but it has {len(points)} rows and there is "
                f"a node {labels[missing][0]}; a mapping from node to point takes any nodes"
            )
        points = points[labels]
    return Positions(
        points, geographic, read.crs, lambda at: f"the position of the node {brief(labels[at])}"
    )


def _in_order(by_node: Mapping[Any, Any], names: LabelNames) -> list[Any]:
    for label in names.listed:
        if label not in by_node:
            raise InputError(f"positions has no point for the node {brief(label)}")
    return [by_node[label] for label in names.listed]


def _nodes_in_table(table: Any, names: LabelNames, in_node_order: bool) -> Iterable[Any] | None:
    """The node of each row, if a table's index or one of its columns gives that."""
    index = table.index if hasattr(table, "iloc") else None
    if index is not None and (index.name is not None or index.dtype.kind not in "iu"):
        return list(index)
    records = table if type(table) is list and table else None
    first = table if records is None else records[0]
    headings = _arrays.column_names(first)

    @cache
    def keys_in(column: int) -> list[Any]:
        name = headings[column]
        keys = table[name] if records is None else [_arrays.column(row, name) for row in records]
        return as_labels(keys, "the nodes of positions").tolist()

    def has_all_nodes(column: int) -> bool:
        return len(set(map(names.find, keys_in(column))) - {-1}) == len(names.array)

    if (column := node_column(headings, spare_columns(first), has_all_nodes)) is not None:
        return keys_in(column)
    # Sorting or filtering a table leaves such an index, and so does building one from node ids.
    if index is not None and not in_node_order and (index != np.arange(len(index))).any():
        raise InputError(
            f"the index of positions, {brief(index[:9].tolist())}, could be the nodes or old row "
            "numbers; give positions.rename_axis('node') if it is the nodes, or "
            "positions.to_numpy() if row i is the node i"
        )
    return None
