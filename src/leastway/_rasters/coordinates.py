"""The transform that a DataArray's coordinates imply. They outrank the one that it stores, which
slicing leaves as it was."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._geometry.transforms import Transform

_NAMES = {
    "X": r"xc?|r?lon|long|(grid_)?longitude|easting|projection_x_coordinate|degrees?_?e(ast)?",
    "Y": r"yc?|r?lat|(grid_)?latitude|northing|projection_y_coordinate|degrees?_?n(orth)?",
}
_ANGLE = r"r?(lon|lat)|long|(grid_)?(longitude|latitude)|degree.*"
_UNEVEN = 0.01  # of a cell; coordinates are often printed to a few decimals


def axis_of(coordinate: Any) -> str | None:
    return named_axis(_words(coordinate))


def named_axis(words: list[str]) -> str | None:
    """Whether a coordinate is "X" or "Y", by the first of its attributes and name that says."""
    for word in words:
        for axis, names in _NAMES.items():
            if re.fullmatch(names, word.lower()):
                return axis
    return None


def is_angle_word(word: str) -> bool:
    return re.fullmatch(_ANGLE, word.lower()) is not None


def is_angle(coordinate: Any) -> bool:
    """Whether it is a longitude or latitude that places the array, and not an auxiliary one."""
    dims = coordinate.dims
    places = dims == (coordinate.name,) or coordinate.coords.keys().isdisjoint(dims)
    is_named = any(map(is_angle_word, _words(coordinate)))
    return places and is_named and axis_of(coordinate) is not None


def _words(coordinate: Any) -> list[str]:
    stated = (coordinate.attrs.get(key) for key in ("axis", "standard_name", "units"))
    return [str(word) for word in (*stated, coordinate.name)]


def labels_of(array: Any) -> list[NDArray[Any]]:
    """Each axis's coordinates; empty where it has none."""
    return [array[dim].to_numpy() if dim in array.coords else np.empty(0) for dim in array.dims]


def are_numbers(labels: NDArray[Any]) -> bool:
    return labels.dtype.kind in "iuf" and bool(np.isfinite(labels).all())


def placing(array: Any, name: str, stored: Transform | None) -> tuple[Transform | None, float]:
    """The transform, and how far the coordinates' rounding may have moved it, in cells."""
    labels = labels_of(array)
    if not any(map(len, labels)):
        planes = {axis_of(each): each for each in array.coords.values() if each.ndim == 2}
        if {"X", "Y"} <= planes.keys():
            return _of_planes(planes["X"], planes["Y"], name, stored), 0.0
        return stored, 0.0
    hints: list[Any] = [None, None]
    if stored is not None and not (stored[1] or stored[3]):
        hints = [(stored[4], stored[5]), (stored[0], stored[2])]
    (e, f, down), (a, c, across) = (
        _of_axis(axis, f"the coordinate {dim!r} of {name}", hint)
        for axis, dim, hint in zip(labels, array.dims, hints, strict=True)
    )
    if stored is not None and hints[0] is None:
        raise InputError(f"{name} has a turned transform, but upright coordinates; give transform=")
    return (a, 0.0, c, 0.0, e, f), max(down, across)


def _of_axis(
    labels: NDArray[Any], what: str, stored: tuple[float, float] | None
) -> tuple[float, float, float]:
    """The step, the first cell's outer edge, and the rounding in cells."""
    if not len(labels):
        raise InputError(f"{what} is missing; assign it, or give transform=")
    if not are_numbers(labels):
        raise InputError(f"{what} must hold finite numbers, or give transform=")
    places, counts = labels.astype(np.float64), np.arange(len(labels))
    if len(places) == 1 and stored is None:
        raise InputError(f"{what} has one value, which gives no cell size; give transform=")
    step = stored[0] if stored and len(places) == 1 else (places[-1] - places[0]) / counts[-1]
    # Coordinates that were once float32 keep its rounding, whatever their type is now.
    with np.errstate(over="ignore"):
        is_coarse = labels.dtype.kind == "f" and (places.astype(np.float32) == places).all()
    ulp = float(np.spacing(np.abs(places).max().astype(np.float32 if is_coarse else float)))
    rounding = min(ulp, abs(step) / 4)
    error = np.abs(places[0] + step * counts - places).max()
    if not step or error > _UNEVEN * abs(step) + rounding:
        steps = np.diff(places)
        usual = steps[np.abs(steps).argsort()[(len(steps) - 1) // 2]]
        at = int(np.abs(steps - usual).argmax())
        raise InputError(
            f"{what} is not evenly spaced: from position {at} to {at + 1} it goes from "
            f"{places[at]:.10g} to {places[at + 1]:.10g}, where its usual step is {usual:.10g}; "
            "sort it, or resample the array to an even grid"
        )
    # The stored numbers are the more exact, if the array is still a window of that raster.
    if stored is not None and stored[0]:
        size, edge = stored
        edge += size * np.rint((places[0] - edge) / size - 0.5)
        if np.abs(edge + size * (counts + 0.5) - places).max() <= 1e-6 * abs(size) + rounding:
            return size, float(edge), 0.0
    slack = (error + rounding * (error > 0 or labels.dtype.itemsize < 8)) / abs(step)
    return float(step), float(places[0] - step / 2), float(slack)


def _of_planes(x: Any, y: Any, name: str, stored: Transform | None) -> Transform:
    """A turned raster has an x and a y for each cell."""
    rows, cols = x.shape
    if min(rows, cols) == 1 and stored is None:
        raise InputError(f"{name} is one cell wide, which gives no cell size; give transform=")
    hints = np.reshape(stored or np.zeros(6), (2, 3))
    terms, errors = [], []
    for plane, (across, down, _) in zip((x, y), hints, strict=True):
        places = plane.to_numpy().astype(np.float64)
        first = places[0, 0]
        across = (places[0, -1] - first) / (cols - 1) if cols > 1 else across
        down = (places[-1, 0] - first) / (rows - 1) if rows > 1 else down
        places -= first + across * np.arange(cols)
        places -= down * np.arange(rows)[:, None]
        errors.append(np.abs(places, out=places))
        terms += [across, down, first - (across + down) / 2]
    a, b, c, d, e, f = map(float, terms)
    size = min(np.hypot(a, d), np.hypot(b, e))
    for plane, error in zip((x, y), errors, strict=True):
        if not error.max() <= _UNEVEN * size:
            raise InputError(
                f"the coordinate {plane.name!r} of {name} is not evenly spaced: it is "
                f"{error.max():.3g} off at the cell {divmod(int(error.argmax()), cols)}; "
                "resample the array to an even grid"
            )
    if stored is not None and np.allclose(terms, stored, rtol=0, atol=1e-6 * size / max(x.shape)):
        return stored
    # Rounding alone would turn an upright raster, which is refused if it is in degrees.
    b, d = (0.0 if abs(term) * max(x.shape) < 1e-6 * size else term for term in (b, d))
    return a, b, c, d, e, f
