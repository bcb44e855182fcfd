"""`Grid` takes a DataArray's cells by position. This finds where its coordinates say otherwise."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._checks import brief
from leastway._rasters.coordinates import are_numbers, axis_of
from leastway.errors import InputError, warn

if TYPE_CHECKING:
    from leastway.frame import Frame

_MOST_OFFSET = 0.3  # of a cell; coordinates are often rounded, or stored in float32


def _is_dataarray(value: Any) -> bool:
    return hasattr(value, "coords") and hasattr(value, "variable")


def check_aligned(elevation: Any, layers: Mapping[str, Any]) -> None:
    """Refuse a layer, such as the costs, that lies elsewhere than the elevation."""
    for name, layer in layers.items() if _is_dataarray(elevation) else ():
        if _is_dataarray(layer) and (difference := _difference(layer, elevation)):
            raise InputError(
                f"{name} is on another grid than the elevation: {difference}. Align it, as "
                f"transpose and reindex_like do, or give {name}.values to pair cells by position"
            )


def misplacement(layer: Any, name: str, frame: Frame | None, shape: tuple[int, ...]) -> str | None:
    """What to say if the layer's x and y are not those of the cells of a grid in that frame."""
    if frame is None or not _is_dataarray(layer) or layer.shape != shape:
        return None
    slack = _MOST_OFFSET * abs(np.reshape(frame.transform, (2, 3))[:, :2]).sum(axis=1)  # x and y
    labels = getattr(frame, "labels", ((), ()))  # of the array that the grid came from
    for along, dim in enumerate(layer.dims):
        if dim in layer.coords and (axis := axis_of(layer.coords[dim])):
            found, cells = layer.coords[dim].to_numpy(), np.zeros((shape[along], 2))
            cells[:, along] = np.arange(shape[along])
            if not are_numbers(found) or np.array_equal(found, labels[along]):
                continue
            wanted = frame.to_world(cells)[:, "XY".index(axis)]
            if (differs := abs(found - wanted) > slack["XY".index(axis)]).any():
                at = int(differs.argmax())
                return (
                    f"{name} is on another grid than the map: its coordinate {dim!r} is "
                    f"{found[at]:.9g} at position {at}, not {wanted[at]:.9g}. Align it, as "
                    "transpose and reindex_like do, or give its .values to pair cells by position"
                )
    return None


def warn_if_placed(elevation: Any) -> None:
    coordinates = elevation.coords.values() if _is_dataarray(elevation) else ()
    if any(each.ndim and axis_of(each) for each in coordinates):
        warn(
            "the coordinates of elevation are not used, so its slopes are those of cells 1 wide; "
            "use Grid.from_xarray(elevation, values='elevation'), or give spacing= or transform="
        )


def _difference(layer: Any, elevation: Any) -> str | None:
    if layer.dims != elevation.dims:
        return f"its dimensions are {layer.dims}, not {elevation.dims}"
    if layer.shape != elevation.shape:
        return f"its shape is {layer.shape}, not {elevation.shape}"
    for key, coordinate in elevation.coords.items():
        if key in layer.coords and coordinate.ndim and (key in layer.dims or axis_of(coordinate)):
            found, wanted = layer.coords[key].to_numpy(), coordinate.to_numpy()
            if found.shape != wanted.shape:
                return f"its coordinate {key!r} has shape {found.shape}, not {wanted.shape}"
            if (differs := _differ(found, wanted)).any():
                if not _differ(found[::-1], wanted).any():
                    return f"its coordinate {key!r} runs the other way"
                at = int(differs.argmax())
                ours, theirs = brief(wanted.item(at)), brief(found.item(at))
                return f"its coordinate {key!r} is {theirs} at position {at}, not {ours}"
    return None


def _differ(found: Any, wanted: Any) -> Any:
    """Where they differ by over a thousandth of a cell, plus a float32's rounding if one is."""
    if not (are_numbers(found) and are_numbers(wanted)):
        return np.not_equal(found.astype(object), wanted.astype(object))
    places = wanted.astype(np.float64)
    step = max(abs(np.diff(places, axis=axis)).max(initial=0) for axis in range(places.ndim))
    rounding = 2.0**-23 * abs(places).max(initial=0) * (np.float32 in (found.dtype, wanted.dtype))
    return abs(found - places) > 1e-3 * step + min(rounding, step / 4)
