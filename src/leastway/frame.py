"""Where a grid lies in the world: an affine transform, and what its coordinates mean."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from leastway.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

# Cell indices are clipped to this, which lies outside every map and still fits an int64.
_FAR = 2.0**62
# A point this close to a cell's edge, in cells, is on it: 0.15 / 0.05 is 2.9999999999999996.
_ON_EDGE = 1e-9


@dataclass(frozen=True, slots=True)
class Frame:
    """Converts between cells, (row, col), and world coordinates, (x, y).

    `transform` is (a, b, c, d, e, f) in rasterio's order. The corner (col, row) of the grid lies at
    x = a * col + b * row + c and y = d * col + e * row + f.
    `crs` is the coordinate reference system as text, such as "EPSG:32632" or WKT.
    `geographic` says that x and y are longitude and latitude.
    `y_down` says that y grows downward, as on a screen.
    """

    transform: tuple[float, float, float, float, float, float]
    crs: str | None = None
    geographic: bool = False
    y_down: bool = False

    def __post_init__(self) -> None:
        a, b, c, d, e, f = numbers = tuple(float(number) for number in self.transform)
        if not all(map(math.isfinite, numbers)) or a * e - b * d == 0:
            raise InputError(f"the transform {numbers} does not give cells a finite, nonzero size")
        object.__setattr__(self, "transform", (a, b, c, d, e, f))

    def to_world(self, cells: ArrayLike) -> NDArray[np.float64]:
        """The x, y of the centre of each (row, col); both arrays have the shape (..., 2)."""
        a, b, c, d, e, f = self.transform
        centres = _pairs(cells, "cells", "(row, col)") + 0.5
        row, col = centres[..., 0], centres[..., 1]
        return np.stack([a * col + b * row + c, d * col + e * row + f], axis=-1)

    def corners(self, shape: tuple[int, ...]) -> NDArray[np.float64]:
        """The x, y of the four outer corners of a grid of this shape."""
        rows, cols = shape
        return self.to_world(np.array([(0, 0), (0, cols), (rows, 0), (rows, cols)]) - 0.5)

    def to_cells(self, points: ArrayLike) -> NDArray[np.int64]:
        """The (row, col) that holds each x, y, whether or not the grid reaches that far."""
        a, b, c, d, e, f = self.transform
        offsets = _pairs(points, "points", "(x, y)") - (c, f)
        x, y = offsets[..., 0], offsets[..., 1]
        with np.errstate(over="ignore", invalid="ignore"):
            cells = np.stack([a * y - d * x, e * x - b * y], axis=-1) / (a * e - b * d)
        cells = np.nan_to_num(cells, nan=_FAR).clip(-_FAR, _FAR)
        return np.floor(cells + _ON_EDGE).astype(np.int64)


def _pairs(values: ArrayLike, name: str, form: str) -> NDArray[np.float64]:
    try:
        pairs = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputTypeError(f"{name} must be {form} pairs of numbers: {error}") from None
    if pairs.shape == (0,):
        return pairs.reshape(0, 2)
    if pairs.shape[-1:] != (2,):
        raise InputError(f"{name} must be {form} pairs, but have the shape {pairs.shape}")
    if not np.isfinite(pairs).all():
        bad = pairs[~np.isfinite(pairs).all(axis=-1)][0]
        raise InputError(f"{name} must be finite, but one is {tuple(bad.tolist())}")
    return pairs
