"""The part of a raster that `bounds=` asks for."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays, _checks
from leastway._geometry.crs import globe_of
from leastway._geometry.frames import LabelledFrame
from leastway._rasters.xarrays import centres
from leastway.errors import InputError, InputTypeError, OutsideError
from leastway.frame import Frame

if TYPE_CHECKING:
    from leastway._geometry.transforms import Transform
    from leastway._rasters.raster import Raster, Window

_GRAZE = 1e-6  # of a cell: a box that reaches no further into one only has a rounded edge


def window_of(frame: Frame, shape: tuple[int, ...], bounds: Any, slack: float) -> Window:
    """The cells that the box overlaps; on a turned raster, the rows and columns that it does."""
    left, bottom, right, top = box = _read_bounds(bounds)
    turn = 360 / globe_of(frame.crs).degrees if frame.geographic else 0
    window, *others = (
        _overlapped(frame, shape, (left + shift, bottom, right + shift, top), _GRAZE + slack)
        for shift in (0, -turn, turn)
    )
    found = [other for other in (window, *others) if other is not None]
    if not found:
        corners = frame.corners(shape)
        extent = _shown([*corners.min(axis=0), *corners.max(axis=0)])
        raise OutsideError(
            f"bounds {_shown(box)} lie outside the raster, whose own are {extent}; they are "
            "(left, bottom, right, top), in the raster's coordinates"
        )
    # A raster whose first and last columns are centred on the seam is met by both turns.
    widest, *rest = sorted(found, key=lambda part: part[1].start - part[1].stop)
    for _, cols in rest:
        is_apart = cols.start < widest[1].start or cols.stop > widest[1].stop
        if is_apart and cols.stop - cols.start > 1:
            raise InputError(
                f"bounds {_shown(box)} cross the meridian at which the raster's edges meet, and a "
                "window is one piece; load all of its longitudes, or roll it first"
            )
    return widest


def moved(transform: Transform, window: Window) -> Transform:
    a, b, c, d, e, f = transform
    row, col = window[0].start, window[1].start
    return a, b, a * col + b * row + c, d, e, d * col + e * row + f


def frame_of_window(frame: Frame, raster: Raster, window: Window) -> Frame:
    """The window's frame. It also keeps xarray's coordinates, if the transform gives others."""
    transform = moved(frame.transform, window)
    plain = Frame(transform, frame.crs, frame.geographic)
    spans = [range(part.start, part.stop) for part in window]
    own = centres(transform, *(range(len(span)) for span in spans))
    if transform[1] or transform[3]:
        labels = own = [np.empty(0), np.empty(0)]
    elif raster.labels is None:
        labels = centres(frame.transform, *spans)
    else:
        labels = [axis[part] for axis, part in zip(raster.labels, window, strict=True)]
    dtypes = labels[0].dtype.name, labels[1].dtype.name
    is_usual = raster.dims == ("y", "x") and dtypes == ("float64", "float64")
    if is_usual and all(map(np.array_equal, labels, own)):
        return plain
    kept = tuple(tuple(axis.tolist()) for axis in labels)
    return LabelledFrame(transform, frame.crs, frame.geographic, False, raster.dims, kept, dtypes)


def _read_bounds(bounds: Any) -> list[float]:
    is_ordered = _arrays.is_collection(bounds) and not isinstance(bounds, str | bytes | set | dict)
    if not is_ordered or len(numbers := list(bounds)) != 4:
        raise InputTypeError(
            f"bounds must be four numbers, (left, bottom, right, top), not {_checks.brief(bounds)}"
        )
    left, bottom, right, top = box = [_checks.real(n, "each number of bounds") for n in numbers]
    for low, high, names in ((left, right, "left and right"), (bottom, top, "bottom and top")):
        if not low < high:
            raise InputError(
                f"bounds are (left, bottom, right, top), so {names} must rise, "
                f"but they are {low:.10g} and {high:.10g}"
            )
    return box


def _overlapped(
    frame: Frame, shape: tuple[int, ...], box: tuple[float, ...], graze: float
) -> Window | None:
    a, b, c, d, e, f = frame.transform
    corners = frame.corners(shape)
    low, high = np.maximum(box[:2], corners.min(axis=0)), np.minimum(box[2:], corners.max(axis=0))
    if not (low < high).all():
        return None
    x, y = np.meshgrid([low[0] - c, high[0] - c], [low[1] - f, high[1] - f])
    spans = []
    for places, extent in zip((a * y - d * x, e * x - b * y), shape, strict=True):
        places = places / (a * e - b * d)
        if places.max() <= graze or places.min() >= extent - graze:
            return None
        start = max(math.floor(places.min() + graze), 0)
        spans.append(slice(start, min(max(math.ceil(places.max() - graze), start + 1), extent)))
    return spans[0], spans[1]


def _shown(box: Any) -> str:
    return f"({', '.join(f'{number:.10g}' for number in box)})"
