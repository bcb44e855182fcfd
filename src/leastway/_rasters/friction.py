"""Lays a raster of friction over one of heights, if both are on the same grid."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._checks import brief
from leastway._geometry.crs import are_alike, read_crs
from leastway._rasters.dataarrays import is_xarray, of_xarray
from leastway._rasters.raster import Raster, Window, cells_of, of_array, shape_of, whole
from leastway._rasters.windows import moved
from leastway.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._geometry.transforms import Transform

_NOISE = 1e-3  # of a cell: text headers round a transform far more than floats do


def friction_of(given: Any, heights: Raster, window: Window) -> NDArray[Any]:
    """The friction in the window. It may cover the whole raster, or that window alone."""
    friction = _as_raster(given)
    transform, part = heights.transform, window
    if friction.shape != heights.shape and friction.shape == shape_of(window):
        transform, part = transform and moved(transform, window), whole(friction.shape)
    differences = []
    if friction.shape not in (heights.shape, shape_of(window)):
        sizes = (" x ".join(map(str, raster.shape)) for raster in (friction, heights))
        differences.append("its size is {} cells, not {}".format(*sizes))
    if transform is not None and friction.transform is not None:
        noise = _NOISE + friction.slack + heights.slack
        differences += _misplacements(friction.transform, transform, friction.shape, noise)
    ours, theirs = read_crs(heights.crs)[0], read_crs(friction.crs)[0]
    if ours and theirs and not are_alike(ours, theirs):
        differences.append(f"its CRS is {brief(theirs)}, not {brief(ours)}")
    if differences:
        raise InputError(
            f"friction is on another grid than the elevation: {'; '.join(differences)}. "
            "Warp it to match, as rioxarray's reproject_match does"
        )
    return cells_of(friction, part)


def _as_raster(given: Any) -> Raster:
    if isinstance(given, Raster):
        return given
    return of_xarray(given, "friction") if is_xarray(given) else of_array(given, "friction")


def _misplacements(
    found: Transform, wanted: Transform, shape: tuple[int, ...], noise: float
) -> list[str]:
    ours, theirs = np.reshape(wanted, (2, 3)), np.reshape(found, (2, 3))
    # In cells: the drift with each column and each row, and the shift at the first corner.
    gaps = np.abs(np.linalg.solve(ours[:, :2], theirs - ours))
    differences = []
    if (gaps[:, :2] * shape[::-1] > 2 * noise).any():
        is_turned = any(transform[1] or transform[3] for transform in (found, wanted))
        terms = (0, 1, 3, 4) if is_turned else (0, 4)
        differences.append(f"its cell size is {_terms(found, terms)}, not {_terms(wanted, terms)}")
    if (gaps[:, 2] > noise).any():
        differences.append(f"its origin is {_terms(found, (2, 5))}, not {_terms(wanted, (2, 5))}")
    return differences


def _terms(transform: Transform, which: tuple[int, ...]) -> str:
    return f"({', '.join(f'{transform[at]:.12g}' for at in which)})"
