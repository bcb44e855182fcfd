"""Reads a grid's `transform=` and `crs=` into its frame."""

from dataclasses import replace
from typing import Any

import numpy as np

from leastway import _checks
from leastway._geometry.crs import read_crs
from leastway.errors import InputError, InputTypeError
from leastway.frame import Frame

Transform = tuple[float, float, float, float, float, float]


def read_frame(transform: Any, crs: Any, shape: tuple[int, ...]) -> Frame:
    """A reader gives a whole `Frame` as the transform."""
    if transform is None:
        raise InputError("crs says what the world coordinates are, so it needs transform=")
    if len(shape) != 2:
        raise InputError(f"transform is for 2-D grids, but this one has shape {shape}")
    frame = transform if isinstance(transform, Frame) else Frame(read_transform(transform))
    if crs is None:
        return frame
    text, geographic = read_crs(crs)
    if geographic and frame is transform:
        raise InputError(
            "crs is in degrees, but this file's coordinates are lengths; give transform= too"
        )
    return replace(frame, crs=text, geographic=geographic)


def read_transform(transform: Any) -> Transform:
    """An `Affine` holds nine numbers: the six, and then 0, 0, 1."""
    is_ordered = np.iterable(transform) and not isinstance(transform, str | bytes | set | dict)
    numbers = np.array(list(transform) if is_ordered else [], object).ravel().tolist()
    are_six = len(numbers) == 6
    if len(numbers) == 9 and numbers[6:] == [0, 0, 1]:
        del numbers[6:]
    if len(numbers) != 6:
        raise InputTypeError(
            "transform must be an Affine, or its six numbers (a, b, c, d, e, f), "
            f"not {_checks.brief(transform)}"
        )
    a, b, c, d, e, f = (_checks.real(number, "each number of transform") for number in numbers)
    # North up in GDAL's order, (c, a, b, f, d, e), has these zeros. In rasterio's, only a skew or
    # a quarter turn has; the turn is believed if its cells are square.
    if are_six and c == e == 0 and b and f and (a or abs(b) != abs(d)):
        raise InputError(
            f"transform must be in rasterio's order, and {a, b, c, d, e, f} looks like GDAL's; "
            f"that would be {b, c, a, e, f, d}. If it is right as it stands, add 0, 0, 1"
        )
    return a, b, c, d, e, f
