"""Turns a raster and the options of `load` into the keywords of `Grid`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from leastway import _checks
from leastway._geometry.crs import read_crs
from leastway._geometry.measures import measured
from leastway._geometry.transforms import Transform, read_transform
from leastway._rasters import units
from leastway._rasters.dataarrays import of_xarray
from leastway._rasters.friction import friction_of
from leastway._rasters.raster import Raster, cells_of, scaled, shape_of, whole
from leastway._rasters.windows import frame_of_window, window_of
from leastway.errors import InputError, InputTypeError, warn
from leastway.frame import Frame

# Nobody maps ground in cells of a centimetre or less, but that much of a degree is a kilometre.
SURELY_DEGREES = 0.01
_MEANINGS = ("walls", "walkable", "costs", "elevation")
_OF_HEIGHTS = ("slope_cost", "max_slope", "friction")
# The options that are settled here, or by the reader. The rest are those of `Grid`.
_OWN = {"values", "geographic", "transform", "crs", "bounds", "nodata", "friction", "band", "layer"}
OPTIONS = {*_OWN, *_OF_HEIGHTS, "legend", "diagonal", "corners", "step_cost", "spacing", "wrap"}
OPTIONS |= {"diagonal_cost"}


def meaning_of(options: Mapping[str, Any]) -> str:
    """What the numbers stand for. It refuses the options that would then have no effect."""
    values = options.get("values")
    if values is not None and options.get("legend") is not None:
        raise InputError("give values= or legend=, not both")
    meaning = _checks.choice(values or "costs", "values", _MEANINGS, any_case=True)
    for name in () if meaning == "elevation" else _OF_HEIGHTS:
        if options.get(name) is not None:
            raise InputError(f"{name} is for heights, so it needs values='elevation'")
    return meaning


def keywords_of_xarray(array: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    for name in options.keys() - OPTIONS:
        raise InputTypeError(
            f"from_xarray has no option {name!r}; it takes {', '.join(sorted(OPTIONS))}"
        )
    return grid_keywords(of_xarray(array, "array", options), options)


def grid_keywords(raster: Raster, options: Mapping[str, Any]) -> dict[str, Any]:
    meaning = meaning_of(options)
    given = {name: value for name, value in options.items() if value is not None}
    keywords = {"diagonal": True, "step_cost": "mean"} | {
        name: options[name]
        for name in options.keys() - _OWN
        if name in given or name not in _OF_HEIGHTS
    }
    if "spacing" in options and "spacing" not in given:
        keywords["spacing"] = 1.0  # an explicit None asks for a grid's default, not the raster's

    is_placed = raster.transform is not None or "transform" in given
    for name in () if is_placed else given.keys() & {"crs", "bounds"}:
        raise InputError(
            f"{name} needs world coordinates, which this raster lacks; give transform="
        )
    frame, window = _frame(raster, given), whole(raster.shape)
    if "bounds" in given:
        window = window_of(frame, raster.shape, given["bounds"], raster.slack)
    if "friction" in given:
        placed = raster._replace(
            transform=raster.transform or (frame.transform if is_placed else None),
            crs=raster.crs or frame.crs,
        )
        keywords["costs"] = friction_of(given["friction"], placed, window)
    cells = cells_of(raster, window, given.get("nodata"))

    frame, shape = frame_of_window(frame, raster, window), shape_of(window)
    advice = "is the crs given right?" if "crs" in given else "give geographic=False"
    has_spacing = "spacing" in keywords
    try:
        spacing, wrap = measured(frame, shape, keywords.get("spacing"), given.get("wrap"), advice)
    except InputError as error:
        raise raster.error(str(error)) from None
    if meaning == "elevation":
        cells, spacing = _in_metres(cells, raster.unit, frame, spacing, has_spacing)
    keywords["tiles" if "legend" in given else meaning] = cells
    if is_placed:
        keywords["transform"] = frame
    elif raster.dims != ("y", "x"):  # only a frame can keep their names
        keywords["transform"] = replace(frame, y_down=True)
    return keywords | {"spacing": spacing, "wrap": wrap}


def _frame(raster: Raster, given: Mapping[str, Any]) -> Frame:
    transform = raster.transform or (1, 0, 0, 0, 1, 0)
    if "transform" in given:
        transform = read_transform(given["transform"])
    crs, geographic = read_crs(given.get("crs", raster.crs))
    if "geographic" in given:
        geographic = _checks.flag(given["geographic"], "geographic")
    elif crs is None:
        stated = raster.geographic
        geographic = _looks_geographic(raster, transform) if stated is None else stated
    return Frame(transform, crs, geographic)


def _looks_geographic(raster: Raster, transform: Transform) -> bool:
    """Whether a raster that has no CRS, like most Esri ASCII files, is in degrees."""
    width, _, west, _, height, top = transform
    east, bottom = west + width * raster.shape[1], top + height * raster.shape[0]
    fits_the_globe = max(abs(top), abs(bottom)) <= 90.5 and -180.5 <= west < east <= 360.5
    starts_at_zero = west == 0 and min(abs(top), abs(bottom)) < 1e-9
    if not fits_the_globe or starts_at_zero:
        return False
    if width <= SURELY_DEGREES:
        return True
    if width < 1 or east - west == 360:
        raise raster.error(
            f"there is no CRS, and cells of {width:g} could be degrees or a length; "
            "give geographic=True or geographic=False"
        )
    return False


def _in_metres(
    heights: Any, unit: str | None, frame: Frame, spacing: Any, has_spacing: bool
) -> tuple[Any, Any]:
    """The heights and the spacing. One that the caller gave is in metres already."""
    across = None if has_spacing else units.length_unit(frame)
    up = units.stated_height_unit(unit, frame.crs)
    if up is None and across not in (None, 1):
        up = across
        warn(
            f"the CRS's unit is {across:g} m, and the heights, which state none, are taken to be "
            "in it too; if they are metres, give spacing= in metres"
        )
    elif up not in (None, 1) and across is None and not has_spacing:
        warn(
            f"the heights are converted from units of {up:g} m, and the cells, which have no CRS, "
            "are taken to be in metres; give crs=, or spacing= in metres"
        )
    if up is not None and up != 1:
        heights = scaled(heights, up)
    if across is not None and not frame.geographic:
        spacing = units.on_the_ground(frame, heights.shape, [s * across for s in spacing], 1.0)
    return heights, spacing
