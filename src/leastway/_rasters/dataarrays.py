"""Reads an xarray DataArray as a raster: its axes, its place and its attributes.

It follows the CF conventions and rioxarray's, and imports neither xarray nor rioxarray.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._checks import brief
from leastway._geometry.crs import crs_of_cf, read_crs
from leastway._rasters import units
from leastway._rasters.coordinates import are_numbers, axis_of, is_angle, labels_of, placing
from leastway._rasters.raster import Raster, checked_band, of_array
from leastway._rasters.xarrays import GRID_MAPPING
from leastway.errors import InputError, InputTypeError, warn
from leastway.frame import Frame

if TYPE_CHECKING:
    from leastway._geometry.transforms import Transform

_NODATA = ("_FillValue", "missing_value", "nodata", "nodatavals", "fill_value")


def is_xarray(value: Any) -> bool:
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(value, xarray.DataArray | xarray.Dataset)


def of_xarray(given: Any, name: str, options: Mapping[str, Any] | None = None) -> Raster:
    """The array as a raster. The `options` choose its band or layer, or override its place."""
    options = {key: value for key, value in (options or {}).items() if value is not None}
    if not is_xarray(given):
        raise InputTypeError(
            f"{name} must be an xarray DataArray or Dataset, not {type(given).__name__}; "
            "for a plain array use lw.Grid(costs=...) or lw.Grid(elevation=...)"
        )
    array = _variable(given, name, options.get("layer"))
    dims = _spatial_dims(array, name)
    array = _one_band(array, dims, name, options.get("band")).transpose(*dims)
    raster = of_array(array.variable, name)
    mapping = _grid_mapping(given, array, name, "crs" in options)
    crs = None if "crs" in options else _crs(mapping, array.attrs, given.attrs)
    transform, slack = None, 0.0
    if "transform" not in options:
        transform, slack = placing(array, name, _stored_transform(mapping, array.attrs))
    coordinates = [array.coords[key] for key in array.coords if array.coords[key].ndim]
    if transform is not None and "spacing" not in options:
        is_for_heights = str(options.get("values")).lower() == "elevation"
        _check_unit(coordinates, options.get("crs", crs), is_for_heights)
    in_degrees = transform is not None and sum(map(is_angle, coordinates)) == 2
    return raster._replace(
        transform=transform,
        crs=crs,
        geographic=in_degrees or None,
        nodata=[
            value
            for key in _NODATA
            for value in np.ravel(array.attrs.get(key, ())).tolist()
            if isinstance(value, int | float)
        ],
        scale=_checks.real(_of_band(array, "scales", "scale_factor", 1), "scale_factor"),
        offset=_checks.real(_of_band(array, "offsets", "add_offset", 0), "add_offset"),
        unit=_of_band(array, "units", "units", None),
        dims=dims,
        labels=[axis if are_numbers(axis) else np.empty(0) for axis in labels_of(array)],
        slack=slack,
    )


def _variable(given: Any, name: str, layer: Any) -> Any:
    if not hasattr(given, "data_vars"):
        if layer is not None:
            raise InputError("layer names a variable of a Dataset, but this is a DataArray")
        return given
    edges = {str(variable.attrs.get("bounds")) for variable in given.variables.values()}
    names = [key for key in given.data_vars if given[key].ndim >= 2 and key not in edges]
    if layer is None and len(names) == 1:
        return given[names[0]]
    if not names:
        raise InputError(f"{name} is a Dataset with no variable of two dimensions")
    if layer not in names:
        raise InputError(
            f"{name} is a Dataset of {', '.join(map(repr, names))}"
            + ("" if layer is None else f", with no {brief(layer)}")
            + f"; choose one, as in dataset[{names[0]!r}]"
        )
    return given[layer]


def _spatial_dims(array: Any, name: str) -> tuple[str, str]:
    """Those of the rows and the columns: by name or attributes, and otherwise by their order."""
    if array.ndim < 2 or not all(isinstance(dim, str) for dim in array.dims):
        raise InputError(f"{name} needs two named dimensions, but has {array.dims}")
    found = {axis_of(array[dim]): dim for dim in array.dims}
    rest = [dim for dim in array.dims if dim not in (found.get("Y"), found.get("X"))]
    rest.sort(key=lambda dim: dim != "band" and array.sizes[dim] > 1)
    x = found.get("X") or rest.pop()
    y = found.get("Y") or rest.pop()
    if array.ndim == 2 and not found.keys() & {"X", "Y"}:
        y, x = array.dims
    return y, x


def _one_band(array: Any, dims: tuple[str, str], name: str, band: Any) -> Any:
    others = [dim for dim in array.dims if dim not in dims]
    chosen = dict.fromkeys(others, 0)
    several = [dim for dim in others if array.sizes[dim] != 1]
    if len(several) > 1 or (several and band is None):
        raise InputError(
            f"{name} has {array.sizes[several[0]]} layers along {several[0]!r}, and a raster is "
            f"one; choose it, as in array.isel({several[0]}=0)"
        )
    if band is not None:
        count = array.sizes[several[0]] if several else 1
        chosen |= dict.fromkeys(several, checked_band(band, count) - 1)
    return array.isel(chosen)


def _of_band(array: Any, for_each: str, for_all: str, default: Any) -> Any:
    """rioxarray lists an attribute band by band where the bands differ."""
    if np.ndim(values := array.attrs.get(for_each)) == 0:
        return array.attrs.get(for_all, default)
    band = array.coords["band"].item() if "band" in array.coords else 0
    if band not in range(1, len(values) + 1):
        raise InputError(f"the array has {for_each} for several bands, and no band coordinate")
    return values[int(band) - 1]


def _grid_mapping(given: Any, array: Any, name: str, has_crs: bool) -> Mapping[str, Any]:
    stated = array.encoding.get("grid_mapping", array.attrs.get("grid_mapping"))
    variables = getattr(given, "variables", array.coords)
    for key in (stated, GRID_MAPPING, "crs"):  # arithmetic drops the statement
        if isinstance(key, str) and key in variables:
            return dict(variables[key].attrs)
    for coordinate in array.coords.values():
        if not coordinate.attrs.keys().isdisjoint(("crs_wkt", "grid_mapping_name")):
            return dict(coordinate.attrs)
    if stated is not None and not has_crs:
        warn(
            f"{name} keeps its CRS in {brief(stated)}, which is not among its coordinates; "
            "open the file with decode_coords='all', or give crs="
        )
    return {}


def _crs(mapping: Mapping[str, Any], *attributes: Mapping[str, Any]) -> Any:
    for key in ("spatial_ref", "crs_wkt"):
        if np.ndim(text := mapping.get(key, "")) or text:  # `read_crs` refuses an array
            return text
    if "grid_mapping_name" in mapping:
        return crs_of_cf(mapping)
    return next((each["crs"] for each in attributes if "crs" in each), None)


def _stored_transform(mapping: Mapping[str, Any], attrs: Mapping[str, Any]) -> Transform | None:
    try:
        if "GeoTransform" in mapping:
            text = mapping["GeoTransform"]
            c, a, b, f, d, e = map(float, text.split() if isinstance(text, str) else text)
        else:
            a, b, c, d, e, f = map(float, tuple(attrs["transform"])[:6])
    except (KeyError, TypeError, ValueError):
        return None
    return a, b, c, d, e, f


def _check_unit(coordinates: list[Any], crs: Any, is_for_heights: bool) -> None:
    """Weather and ice models give kilometres, beside a CRS or heights in metres."""
    for coordinate in filter(axis_of, coordinates):
        if (metres := units.metres_in(unit := coordinate.attrs.get("units"))) is None:
            continue
        wanted = units.length_unit(Frame((1, 0, 0, 0, 1, 0), *read_crs(crs)))
        if (wanted or is_for_heights) and abs(metres / (wanted or 1) - 1) > 1e-4:
            raise InputError(
                f"the coordinate {coordinate.name!r} is in {brief(unit)}, but lengths on this map "
                f"count in units of {wanted or 1:g} m; convert it, and its attribute 'units'"
            )
