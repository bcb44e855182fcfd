"""Finds the cells that hold points of the world, on squares and on hexes."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.extent import Extent
from leastway._geometry.hexes import LAYOUTS
from leastway.errors import FormatError, OutsideError
from leastway.frame import Frame

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, slots=True)
class HexFrame(Frame):
    """`transform` places the lines that `layout` does not shift. The others lie half a cell on."""

    layout: str = "odd-r"

    def to_world(self, cells: ArrayLike) -> NDArray[np.float64]:
        hexes, places = LAYOUTS[self.layout], np.array(cells, np.float64)
        places[..., 1 - hexes.axis] += hexes.shift(places[..., hexes.axis]) / 2
        return Frame.to_world(self, places)

    def corners(self, shape: tuple[int, ...]) -> NDArray[np.float64]:
        along = np.eye(2)[1 - LAYOUTS[self.layout].axis]
        return Frame(self.transform).corners(tuple(shape + along / 2))

    def to_cells(self, points: ArrayLike) -> NDArray[np.int64]:
        """The hex with the nearest centre, as in Tiled."""
        around = np.array(list(np.ndindex(3, 3))) - 1
        near = Frame.to_cells(self, points)[..., None, :] + around
        with np.errstate(over="ignore"):
            gaps = np.square(self.to_world(near) - np.expand_dims(points, -2)).sum(axis=-1)
        return np.take_along_axis(near, gaps.argmin(axis=-1)[..., None, None], -2)[..., 0, :]


@dataclass(frozen=True, slots=True)
class LabelledFrame(Frame):
    """Keeps the very coordinates of the array that a grid came from. xarray aligns only those that
    are equal to the last bit, and the transform cannot give them back.

    Each pair is for the rows and then the columns. An axis that had no coordinates has none here.
    """

    dims: tuple[str, str] = ("y", "x")
    labels: tuple[tuple[float, ...], ...] = ((), ())
    dtypes: tuple[str, str] = ("float64", "float64")

    def __repr__(self) -> str:
        return Frame.__repr__(self)


def frame_state(frame: Frame | None) -> dict[str, Any] | None:
    """Plain values, for a pickle or for JSON."""
    return None if frame is None else {f.name: getattr(frame, f.name) for f in fields(frame)}


def frame_of_state(state: dict[str, Any] | None) -> Frame | None:
    """The state may come from a file, and so hold anything."""
    if state is None:
        return None
    if "dims" not in state:
        return (HexFrame if "layout" in state else Frame)(**state)
    dims, dtypes = tuple(state["dims"]), tuple(state["dtypes"])
    labels = tuple(tuple(axis) for axis in state["labels"])
    if not (
        len(set(dims)) == len(dims) == len(labels) == len(dtypes) == 2
        and all(isinstance(name, str) for name in dims)
        and all(re.fullmatch(r"u?int(8|16|32|64)|float(16|32|64)", name) for name in dtypes)
        and all(type(label) in (int, float) for axis in labels for label in axis)
    ):
        raise FormatError("the grid's coordinates are damaged")
    state = state | {"dims": dims, "labels": labels, "dtypes": dtypes}
    return LabelledFrame(**state)


def extent_of(frame: Frame, shape: tuple[int, ...]) -> Extent:
    corners = frame.corners(shape)
    return Extent(frame.crs, frame.geographic, corners.min(axis=0), corners.max(axis=0), 0.0)


def cells_at(frame: Frame, shape: tuple[int, ...], given: Any) -> Any:
    """A cell for one point, or an array with a row for each of several."""
    if type(given) is tuple and [*map(type, given)] == [float, float] and math.hypot(*given) < 1e15:
        row, col = frame.to_cells(given).tolist()  # games ask this for every unit
        if 0 <= row < shape[0] and 0 <= col < shape[1]:
            return row, col
    extent = extent_of(frame, shape)
    rows, points = extent.coordinates(given, "the point")
    is_usable = (np.abs(rows) < 1e15).all(axis=1, keepdims=True)
    cells = frame.to_cells(extent.turned_onto(np.where(is_usable, rows, 0)))
    if not (is_inside := (is_usable & (cells >= 0) & (cells < shape)).all(axis=1)).all():
        at = int(is_inside.argmin())
        (x, y), low, high = np.atleast_2d(points.values)[at], extent.low, extent.high
        seem_degrees = points.are_bare and extent.as_degrees(rows[at : at + 1]) is not None
        hint = "; for degrees write {'lon': ..., 'lat': ...}" if seem_degrees else ""
        raise OutsideError(
            f"{'the point' if points.values.ndim == 1 else f'point {at}'} ({x:.10g}, {y:.10g}) is "
            f"outside the map, which lies within x {low[0]:.10g} to {high[0]:.10g} "
            f"and y {low[1]:.10g} to {high[1]:.10g}{hint}"
        )
    return tuple(cells[0].tolist()) if points.values.ndim == 1 else cells
