"""Checks where a graph's nodes lie, and puts those places in 3-D space."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._checks import brief
from leastway.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.graph.nearest import PointTree
    from leastway._names.labels import LabelNames


class Positions:
    """`points` has a row for each node. They never change."""

    def __init__(self, points: NDArray[np.float64], geographic: bool, crs: str | None) -> None:
        self.points, self.geographic, self.crs = points, geographic, crs
        self._tree: PointTree | None = None

    def in_space(self) -> NDArray[np.float64]:
        return _in_space(self.points, self.geographic)

    def nearest(self, points: NDArray[np.float64]) -> NDArray[np.intc]:
        """The node nearest to each row. There must be a node."""
        if points.shape[1] != self.points.shape[1]:
            raise InputError(
                f"the graph's positions have {self.points.shape[1]} numbers each, but the "
                f"point has {points.shape[1]}"
            )
        check_points(points, self.geographic, lambda at: f"point {at}")
        if self._tree is None:
            from leastway._core.graph.nearest import PointTree

            self._tree = PointTree(self.in_space())
        return self._tree.nearest(_in_space(points, self.geographic))


def read_positions(
    positions: Any, names: LabelNames, in_node_order: bool, geographic: bool
) -> NDArray[np.float64]:
    """A row for each node. An array's row i is the integer label i, unless `in_node_order`."""
    labels = names.array
    if hasattr(positions, "iloc"):
        positions = _from_table(positions, in_node_order)
    if isinstance(positions, Mapping):
        for label in names.listed:
            if label not in positions:
                raise InputError(f"positions has no point for the node {brief(label)}")
        positions, in_node_order = (
            [positions[label] for label in names.listed] or np.empty((0, 2)),
            True,
        )
    points = as_points(positions, "positions")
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
    check_points(points, geographic, lambda at: f"the position of the node {brief(labels[at])}")
    return points


def _from_table(table: Any, in_node_order: bool) -> Any:
    """A pandas table as a mapping if its index holds the nodes, or else as rows."""
    index, rows = table.index, table.to_numpy().tolist()
    if index.name is not None or index.dtype.kind not in "iu":
        return dict(zip(index, rows, strict=True))
    # Sorting or filtering a table leaves such an index, and so does building one from node ids.
    if not in_node_order and (index != np.arange(len(index))).any():
        raise InputError(
            f"the index of positions, {brief(index[:9].tolist())}, could be the nodes or old row "
            "numbers; give positions.rename_axis('node') if it is the nodes, or "
            "positions.to_numpy() if row i is the node i"
        )
    return rows or np.empty((0, 2))


def as_points(values: Any, name: str) -> NDArray[np.float64]:
    values = list(values) if isinstance(values, Iterator) else values
    try:
        points = np.array(values, np.float64)
    except (TypeError, ValueError):
        points = np.empty(())
    if points.ndim not in (1, 2) or points.shape[-1] not in (2, 3):
        raise InputTypeError(f"{name} must be points of 2 or 3 numbers each, not {brief(values)}")
    return points


def check_points(
    points: NDArray[np.float64], geographic: bool, place: Callable[[int], str]
) -> None:
    if geographic and points.shape[1] != 2:
        raise InputError("a geographic position is (longitude, latitude), with no third number")
    good = np.abs(points) <= ((360, 90) if geographic else 1e100)
    if not good.all():
        at = int(good.all(axis=1).argmin())
        expected = "(longitude, latitude) in degrees" if geographic else "finite"
        raise InputError(f"{place(at)} is {tuple(points[at].tolist())}, which is not {expected}")


def _in_space(points: NDArray[np.float64], geographic: bool) -> NDArray[np.float64]:
    """Three coordinates each. On the globe a chord grows with the distance over the ground and
    is a true metric, so it serves both estimates and nearest nodes."""
    space = np.zeros((len(points), 3))
    if geographic:
        longitude, latitude = np.radians(points).T
        space[:, 0] = np.cos(latitude) * np.cos(longitude)
        space[:, 1] = np.cos(latitude) * np.sin(longitude)
        space[:, 2] = np.sin(latitude)
    else:
        space[:, : points.shape[1]] = points
    return space
