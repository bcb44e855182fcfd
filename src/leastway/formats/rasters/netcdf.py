"""NetCDF: which variable to read, and what GDAL leaves unsaid about its coordinates."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import numpy as np

from leastway._rasters.coordinates import is_angle_word, named_axis
from leastway._rasters.xarrays import centres
from leastway.errors import FormatError
from leastway.formats.rasters.folders import chosen
from leastway.formats.rasters.opening import check_sides, opened, transform_of
from leastway.formats.source import Source

_BY_XARRAY = "open it with xarray, and use Grid.from_xarray"


@contextmanager
def variable_of(source: Source, dataset: Any, layer: Any) -> Iterator[Any]:
    if dataset.count:
        chosen(source, [dataset.tags(1).get("NETCDF_VARNAME", "")], layer, "variables")
        yield dataset
        return
    edges = {value for key, value in dataset.tags().items() if key.endswith("#bounds")}
    names = [name.rpartition(":")[2] for name in dataset.subdatasets]
    names = [n for n in names if n not in edges and not n.endswith(("_bnds", "_bounds"))]
    with _opened(source, chosen(source, names, layer, "variables")) as variable:
        yield variable


def is_in_degrees(source: Source, dataset: Any) -> bool:
    """Whether the rows are latitudes. GDAL takes the last dimension for x, whatever it is."""
    if (transform := transform_of(dataset)) is None:
        if not dataset.tags(ns="GEOLOCATION"):  # which has had its warning
            source.warn(
                "it has no coordinates that GDAL can use, so lengths count in cells and the last "
                f"row comes first; give transform=, or {_BY_XARRAY}"
            )
        return False
    check_sides(source, dataset.shape)
    names = "lat", "latitude", "y", "lon", "longitude", "x"
    words = {name: [name] for name in names}
    for key, value in dataset.tags().items():
        name, _, attribute = key.partition("#")
        if attribute in ("axis", "standard_name", "units"):
            words.setdefault(name, [name]).insert(0, value)
    y, x = centres(transform, *map(range, dataset.shape))
    in_degrees = False
    for name in [name for name in words if named_axis(words[name])]:
        labels = _labels(source, name, dataset.shape)
        # GDAL looks at only three of the steps, and lets those differ by a tenth of a degree.
        if len(labels) > 2:
            even, step = np.linspace(labels[0], labels[-1], len(labels), retstep=True)
            if not _are_alike(labels, even, float(step)):
                raise source.error(f"{name} is not evenly spaced; resample it to an even grid")
        if named_axis(words[name]) == "Y" and _are_alike(labels, y, transform[4]):
            in_degrees |= any(map(is_angle_word, words[name]))
        elif named_axis(words[name]) == "Y" and _are_alike(labels, x, transform[0]):
            raise source.error(f"its dimensions are in the order (x, y); {_BY_XARRAY}")
    return in_degrees


def _opened(source: Source, variable: str) -> AbstractContextManager[Any]:
    return opened(source, f'NETCDF:"{source.path}":{variable}', ["netCDF"], alone=False)


def _labels(source: Source, name: str, lengths: tuple[int, int]) -> Any:
    with suppress(FormatError), _opened(source, name) as axis:  # there may be no such variable
        if axis.height == 1 and axis.width in lengths and not axis.tags(ns="OVERVIEWS"):
            return axis.read(1)[0]
    return np.empty(0)


def _are_alike(labels: Any, places: Any, step: float) -> bool:
    if len(labels) != len(places):
        return False
    return bool(np.abs(np.sort(labels) - np.sort(places)).max() < abs(step) / 4)
