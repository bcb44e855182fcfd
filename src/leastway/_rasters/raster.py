"""A raster that has not been read yet, whether it is in a file or in an array."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _arrays, _checks
from leastway.errors import InputError, InputTypeError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._geometry.transforms import Transform

Window = tuple[slice, slice]  # the rows and the columns, each with a start and a stop


class Raster(NamedTuple):
    """`read` gives a window's numbers as they are stored, in an array that may be masked."""

    shape: tuple[int, ...]
    read: Callable[[Window], NDArray[Any]]
    transform: Transform | None = None
    crs: Any = None
    geographic: bool | None = None  # as stated apart from a CRS
    nodata: Sequence[float] = ()
    scale: float = 1.0
    offset: float = 0.0
    unit: str | None = None  # of the values
    dims: tuple[str, str] = ("y", "x")
    labels: Sequence[NDArray[Any]] | None = None  # xarray's coordinates; empty where it has none
    slack: float = 0.0  # how far rounded coordinates may have moved the transform, in cells
    error: Callable[[str], Exception] = InputError


def of_array(values: Any, name: str) -> Raster:
    """Any array that can be sliced is read no further than the window."""
    if not hasattr(values, "shape") or hasattr(values, "iloc"):
        try:
            values = _arrays.with_mask(values)
        except (TypeError, ValueError) as error:
            raise InputTypeError(f"{name} must be an array: {error}") from None
    if len(shape := tuple(values.shape)) != 2 or 0 in shape:
        raise InputError(f"{name} must be 2-D and have cells, but has shape {shape}")

    def read(window: Window) -> NDArray[Any]:
        _checks.room_for(12 * math.prod(shape_of(window)), name)
        part = values[window]
        cells = _arrays.with_mask(part.compute() if hasattr(part, "compute") else part)
        return _arrays.real_numbers(cells, lambda at: f"{name} at {divmod(at, cells.shape[1])}")

    return Raster(shape, read, geographic=False)


def checked_band(band: Any, count: int) -> int:
    if not isinstance(band, int | np.integer) or not 1 <= band <= count:
        raise InputError(f"band must be from 1 to {count}, not {band!r}")
    return int(band)


def whole(shape: tuple[int, ...]) -> Window:
    return slice(0, shape[0]), slice(0, shape[1])


def shape_of(window: Window) -> tuple[int, int]:
    rows, cols = window
    return rows.stop - rows.start, cols.stop - cols.start


def cells_of(raster: Raster, window: Window, nodata: Any = None) -> NDArray[Any]:
    """The values, scaled, and masked if any is missing. `nodata` replaces the raster's own."""
    given = None if nodata is None else _read_nodata(nodata)
    stored = raster.read(window)
    cells, missing = np.asarray(stored), np.ma.getmask(stored)
    if cells.dtype.kind == "f":
        missing = missing | np.isnan(cells)
    for value in raster.nodata if given is None else given:
        if given is not None and value == value and not _can_hold(cells.dtype, value):
            raise InputError(
                f"nodata is {value:g}, which no cell of type {cells.dtype} can hold; "
                "give it as it is stored, before any scale and offset"
            )
        missing = missing | _are_equal(cells, value)
    for value in () if given is None else raster.nodata:
        # A file that wrongly calls 0 nodata is common. One in which -9999 is a value is not.
        if abs(value) >= 9999 and (_are_equal(cells, value) & ~missing).any():
            warn(
                f"nodata= replaces the raster's own, so its cells of {value:g} count as numbers; "
                f"to keep them walls, give nodata={[*(given or ()), value]}"
            )
    cells = np.ma.array(cells, mask=missing) if missing.any() else cells
    is_scaled = (raster.scale, raster.offset) != (1, 0)
    return scaled(cells, raster.scale, raster.offset) if is_scaled else cells


def scaled(cells: NDArray[Any], scale: float, offset: float = 0.0) -> NDArray[Any]:
    """In float64, with the same mask. A cell must not overflow, which would make it a wall."""
    stored, missing = np.asarray(cells), np.ma.getmask(cells)
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.multiply(stored, scale, dtype=np.float64)
        values += offset
    is_finite = np.isfinite(values)
    if not is_finite.all() and (is_lost := np.isfinite(stored) & ~is_finite & ~missing).any():
        raise InputError(
            f"the stored value {stored.flat[is_lost.argmax()]:g} is not finite under the scale "
            f"{scale:g} and the offset {offset:g}"
        )
    return np.ma.array(values, mask=missing) if missing.any() else values


def _read_nodata(nodata: Any) -> list[float]:
    is_one = isinstance(nodata, str | bytes) or not _arrays.is_collection(nodata)
    values = [nodata] if is_one else list(nodata)
    if any(isinstance(value, bool | np.bool_) for value in values):
        raise InputTypeError(f"nodata must be a number, not {nodata}; for none, give nodata=[]")
    return [_checks.real(value, "nodata") for value in values]


def _can_hold(dtype: np.dtype[Any], value: float) -> bool:
    if dtype.kind == "f":
        return math.isinf(value) or abs(value) <= float(np.finfo(dtype).max) * 1.001
    low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return float(value).is_integer() and float(low) <= value <= float(high)


def _are_equal(cells: NDArray[Any], value: float) -> NDArray[np.bool_]:
    """As in GDAL, floats match to the precision of a float32, which text and casts may leave them
    with. The type's own limit is often cut to a few digits, as in -3.4e38."""
    if cells.dtype.kind != "f":
        return cells == float(value)
    margin = 1e-3 if abs(value) > 1e30 else 4e-7
    low, high = sorted((value * (1 - margin), value * (1 + margin)))
    with np.errstate(over="ignore"):
        return (cells >= cells.dtype.type(low)) & (cells <= cells.dtype.type(high))
