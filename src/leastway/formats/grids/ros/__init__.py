"""ROS occupancy maps, a YAML file and its image, read as ROS's map servers read them.

As in an OccupancyGrid message, row 0 is the bottom row of the image.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway.errors import InputError
from leastway.formats.grids.image.shades import read_shades
from leastway.formats.grids.ros.settings import Settings
from leastway.formats.source import Source
from leastway.frame import Frame
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray

MODES = ("trinary", "scale", "raw")
FREE, OCCUPIED, UNKNOWN = 0, 100, 101
UNEXPLORED_GREY = 205  # as the map savers write it
_TRUTH = {"0": False, "false": False, "no": False, "off": False}
_TRUTH |= {"1": True, "true": True, "yes": True, "on": True}


def read(
    source: Source,
    *,
    unknown: str | float = "wall",
    occupancy_cost: float = 0.0,
    mode: str | None = None,
    negate: bool | None = None,
    free_thresh: float | None = None,
    occupied_thresh: float | None = None,
    **rules: Any,
) -> Grid:
    costs = _costs_by_occupancy(unknown, occupancy_cost)
    settings = Settings(source)
    settings.check_other_keys()
    image_file = settings.image()
    resolution = settings.number("resolution", 1e-100, 1e100, "a number of metres above 0")
    x, y, yaw = settings.origin()
    if mode is None:
        mode = settings.word("mode", MODES, "trinary", "trinary, scale or raw")
    mode = _checks.choice(mode, "mode", MODES, any_case=True)
    if mode == "trinary" and occupancy_cost:
        raise InputError("a trinary map has no partly occupied cells to price; give mode='scale'")

    luma, white, alpha, colours = read_shades(image_file, upright=False)
    levels = luma
    if colours is not None:
        levels, white = np.asarray(colours.convert("RGB")).sum(axis=2, dtype=np.uint16), 3 * white
    shades = np.arange(white + 1) / white
    if mode == "raw":
        if (negate, free_thresh, occupied_thresh) != (None, None, None):
            raise InputError("negate and the thresholds do not apply in the raw mode")
        if "negate" in settings.nodes and _TRUTH.get(settings.text("negate").lower()):
            source.warn("negate is left out in the raw mode, as in Nav2 but not in ROS 1")
        by_level = np.rint(shades * 255).clip(max=UNKNOWN)
        is_freed_grey = np.zeros(len(shades), np.bool_)
    else:
        if negate is None:
            negate = _TRUTH[settings.word("negate", _TRUTH, "0", "0 or 1")]
        low, high = (
            settings.number(key, 0, 1, "a number from 0 to 1")
            if given is None
            else _checks.within(given, key, 0, 1)
            for key, given in (("free_thresh", free_thresh), ("occupied_thresh", occupied_thresh))
        )
        if low > high:
            raise source.error(f"free_thresh, {low:g}, is above occupied_thresh, {high:g}")
        darkness = shades if _checks.flag(negate, "negate") else shades[::-1]
        by_level = _occupancy(darkness, low, high, mode == "scale")
        is_freed_grey = (np.rint(darkness * 255) == 255 - UNEXPLORED_GREY) & (darkness <= low)

    by_level = by_level.astype(np.uint8)
    is_opaque = True if alpha is None or mode == "raw" else alpha == 255
    if is_freed_grey.any() and costs[UNKNOWN] != costs[FREE]:
        _check_grey(source, is_freed_grey[levels] & is_opaque, mode)
    occupancy = by_level[levels]
    if colours is not None:
        _check_luma(image_file, occupancy, by_level[::3][luma], costs, is_opaque)
    occupancy = np.where(is_opaque, occupancy, np.uint8(UNKNOWN))[::-1]

    rules.setdefault("diagonal", True)
    if rules.get("transform") is None:
        cos, sin = resolution * math.cos(yaw), resolution * math.sin(yaw)
        rules["transform"] = Frame((cos, -sin, x, sin, cos, y))
        # Rounding in the rotation would make the transform's cell size differ from the resolution.
        # An explicit spacing=None asks for a grid's default.
        if rules.setdefault("spacing", resolution) is None:
            rules["spacing"] = 1.0
    if set(costs.tolist()) <= {1, math.inf}:
        return Grid(walls=np.isinf(costs)[occupancy], **rules)
    return Grid(costs=costs[occupancy], **rules)


def image_of(source: Source) -> str:
    """The name of the image that a map's YAML file refers to."""
    return Settings(source).image().name


def _check_grey(source: Source, is_freed: NDArray[np.bool_], mode: str) -> None:
    if count := np.count_nonzero(is_freed):
        remedy = "free_thresh=0.196" + ("" if mode == "trinary" else " and mode='trinary'")
        source.warn(
            f"under its free_thresh, the grey of unexplored space "
            f"({UNEXPLORED_GREY}) is free ground, in {count:,} of {is_freed.size:,} cells; give "
            f"{remedy} to keep it unknown, or unknown='free' to cross it"
        )


def _check_luma(
    image: Source,
    by_average: NDArray[np.uint8],
    by_luma: NDArray[np.uint8],
    costs: NDArray[np.float64],
    is_opaque: Any,
) -> None:
    differs = (by_average != by_luma) & is_opaque
    if count := np.count_nonzero(costs[by_average[differs]] != costs[by_luma[differs]]):
        image.warn(
            f"colours are averaged, as in ROS 1, but current Nav2 takes their luma "
            f"and reads {count:,} of {differs.size:,} cells otherwise; save the image in grey"
        )


def _occupancy(
    darkness: NDArray[np.float64], low: float, high: float, scale: bool
) -> NDArray[np.float64]:
    occupancy = np.full(len(darkness), float(UNKNOWN))
    if scale and low < high:
        occupancy = np.rint((darkness - low) / (high - low) * OCCUPIED)
    occupancy[darkness >= high] = OCCUPIED
    occupancy[darkness <= low] = FREE
    return occupancy


def _costs_by_occupancy(unknown: object, occupancy_cost: object) -> NDArray[np.float64]:
    penalty = _checks.within(occupancy_cost, "occupancy_cost", 0, 1e100)
    costs = 1 + penalty * np.arange(UNKNOWN + 1, dtype=np.float64) / OCCUPIED
    costs[OCCUPIED] = math.inf
    if isinstance(unknown, str):
        is_free = _checks.choice(unknown, "unknown", ("wall", "free"), any_case=True) == "free"
        costs[UNKNOWN] = 1 if is_free else math.inf
    else:
        costs[UNKNOWN] = _checks.within(unknown, "unknown", 0, math.inf)
    return costs
