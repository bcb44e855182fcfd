"""A slope needs its rise and its run in one unit, and Tobler's function needs that to be metres."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._checks import brief
from leastway._geometry.crs import height_unit, metres_per_unit
from leastway._geometry.ground import MOST_DISTORTION, Ground
from leastway.errors import LeastwayError, warn

if TYPE_CHECKING:
    from leastway.frame import Frame

_METRES = {
    r"m|met(er|re)s?|m?a\.?m?\.?s\.?l\.?|gpm": 1.0,
    r"(us|u\.s\.)[ _-]?(survey[ _])?(ft|foot|feet)|(ft|foot|feet)[ _-]?us|sft": 1200 / 3937,
    r"(international[ _])?(ft|foot|feet)": 0.3048,
    r"km|kilomet(er|re)s?": 1000.0,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
}
_UNSTATED = ("", "1", "-", "none", "unknown", "unspecified")


def metres_in(unit: object) -> float | None:
    """The length of a unit as files name it, such as "ft" or "metres above sea level"."""
    for names, metres in _METRES.items():
        if re.match(rf"({names})($|[ _,(])", str(unit).strip().lower()):
            return metres
    return None


def stated_height_unit(unit: object, crs: str | None) -> float | None:
    """In metres, by the values' own `unit` or else by the CRS; None if neither says."""
    if str(unit).strip().lower() not in _UNSTATED:
        if (metres := metres_in(unit)) is not None:
            return metres
        warn(f"the heights are in {brief(unit)}, which is no known length, and are not converted")
    with suppress(LeastwayError):  # without pyproj, reading the CRS has warned
        return None if crs is None else height_unit(crs)
    return None


def length_unit(frame: Frame) -> float | None:
    """The unit of the frame's spacing, in metres; None if the frame does not say."""
    if frame.geographic:
        return 1.0
    with suppress(LeastwayError):
        return None if frame.crs is None else metres_per_unit(frame.crs)
    return None


def spacing_under_heights(
    frame: Frame, shape: tuple[int, ...], spacing: Any, elevation: Any, slope_cost: Any
) -> Any:
    """The spacing for `Grid(elevation=)`, which converts no units but warns if they differ."""
    across = length_unit(frame)
    stated = getattr(elevation, "attrs", {}).get("units")
    up = stated_height_unit(stated, frame.crs) if across else None
    if across and up and abs(up / across - 1) > 1e-4:
        warn(
            f"the heights are stated in units of {up:g} m and the cells in units of {across:g} m, "
            f"so every slope is {across / up:.3g} times too steep; Grid.from_xarray and lw.load "
            "convert them, or give both elevation= and spacing= in metres"
        )
    elif across not in (None, 1) and not callable(slope_cost):
        warn(
            f"the CRS's unit is {across:g} m and Tobler's function is in seconds a metre, so the "
            "costs are not seconds; give both elevation= and spacing= in metres"
        )
    return on_the_ground(frame, shape, spacing, across or 1.0)


def on_the_ground(frame: Frame, shape: tuple[int, ...], spacing: Any, unit: float) -> Any:
    """Each row's true spacing if the projection stretches lengths, as Web Mercator does; otherwise
    `spacing`. Both are in units of `unit` metres."""
    if frame.crs is None or frame.geographic:
        return spacing
    ground = Ground(frame.crs, False, frame.corners(shape))
    if ground.globe is None:
        return spacing
    cells = np.stack(np.meshgrid(range(shape[0]), np.linspace(0, shape[1] - 1, 3)), axis=-1)
    cells = cells.reshape(-1, 2)
    with np.errstate(invalid="ignore", divide="ignore"):
        sizes = np.reshape(
            [
                ground.distances(frame.to_world(cells - half), frame.to_world(cells + half))
                for half in np.eye(2) / 2
            ],
            (2, 3, -1),
        )
        if (np.abs(sizes / sizes[:, 1:2] - 1) <= MOST_DISTORTION).all():
            return tuple(sizes[:, 1] / unit)
    warn(
        "the projection stretches this map unevenly, by over 1%, and its slopes and lengths with "
        "it; warp the raster to a local CRS such as UTM, or give spacing="
    )
    return spacing
