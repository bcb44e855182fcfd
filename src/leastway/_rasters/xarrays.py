"""A field as an xarray DataArray, placed in the way that rioxarray reads."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.crs import WGS84, cf_attributes
from leastway._geometry.frames import LabelledFrame
from leastway.errors import missing_extra

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.frame import Frame

GRID_MAPPING = "spatial_ref"  # where rioxarray looks once arithmetic has dropped the encoding


def field_array(
    costs: NDArray[np.float64], owner: NDArray[np.intc], frame: Frame | None, layout: str | None
) -> Any:
    try:
        import xarray
    except ImportError:
        raise missing_extra("to_xarray needs xarray", "geo") from None
    dims: tuple[str, ...] = ("layer", "row", "col")[-costs.ndim :]
    coords: dict[str, Any] = {}
    if layout is None and costs.ndim == 2:
        dims = frame.dims if isinstance(frame, LabelledFrame) else ("y", "x")
    if frame is not None:
        coords = _coordinates(frame, costs.shape, dims, layout)
    coords["owner"] = dims, owner.copy()
    array = xarray.DataArray(np.where(costs < np.inf, costs, np.nan), coords, dims, "cost")
    array.encoding["_FillValue"] = np.nan
    if GRID_MAPPING in coords:
        array.encoding["grid_mapping"] = GRID_MAPPING
    return array


def centres(transform: tuple[float, ...], rows: range, cols: range) -> list[NDArray[np.float64]]:
    """The y of these rows and the x of these columns, rounded at each step as rioxarray's are."""
    a, _, c, _, e, f = transform
    return [
        np.arange(span.start, span.stop) * step + (step * 0.5 + edge)
        for span, step, edge in ((rows, e, f), (cols, a, c))
    ]


def _coordinates(
    frame: Frame, shape: tuple[int, ...], dims: tuple[str, ...], layout: str | None
) -> dict[str, Any]:
    a, b, c, d, e, f = frame.transform
    coords: dict[str, Any] = {}
    if b or d or layout is not None:
        points = frame.to_world(np.moveaxis(np.indices(shape), 0, -1))
        coords = {"xc": (dims, points[..., 0]), "yc": (dims, points[..., 1])}
    else:
        axes = centres(frame.transform, range(shape[0]), range(shape[1]))
        if isinstance(frame, LabelledFrame):
            axes = list(map(np.array, frame.labels, frame.dtypes))
        for dim, labels, axis, angle in zip(dims, axes, "YX", _ANGLES, strict=True):
            if len(labels):
                coords[dim] = dim, labels, {"axis": axis} | (angle if frame.geographic else {})
    mapping = {}
    if crs := frame.crs or (WGS84 if frame.geographic else None):
        mapping = cf_attributes(crs)
        mapping["spatial_ref"] = mapping["crs_wkt"]  # GDAL's name for it
    if layout is None:
        mapping["GeoTransform"] = " ".join(map(repr, (c, a, b, f, d, e)))
    return coords | ({GRID_MAPPING: ((), 0, mapping)} if mapping else {})


_ANGLES = (
    {"standard_name": "latitude", "units": "degrees_north"},
    {"standard_name": "longitude", "units": "degrees_east"},
)
