"""What the raster formats share: opening one safely, and the grid that its cells and place make."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _checks
from leastway._geometry.crs import read_crs
from leastway._geometry.measures import measured
from leastway._geometry.transforms import read_transform
from leastway._rasters.gdal import guarded_rasterio
from leastway.errors import InputError
from leastway.formats.source import Source
from leastway.frame import Frame
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Nobody maps ground in cells of a centimetre or less, but that much of a degree is a kilometre.
SURELY_DEGREES = 0.01
_KINDS = {"GTiff": "a GeoTIFF", "AAIGrid": "an Esri ASCII grid"}


class Raster(NamedTuple):
    """`missing` marks the cells with no value, if any. The transform and CRS are rasterio's."""

    cells: NDArray[Any]
    missing: NDArray[np.bool_] | None
    transform: Any
    crs: Any


@contextmanager
def opened(source: Source, path: Path, driver: str, alone: bool) -> Iterator[Any]:
    """The dataset, by one named driver: others, such as VRT, fetch the URLs that a file holds."""
    with (
        guarded_rasterio(
            f"{source.name}: rasters need",
            lambda error: source.error(f"cannot be read as {_KINDS[driver]}: {error}"),
            GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR" if alone else "FALSE",
            GDAL_CACHEMAX=64 << 20,  # each block is read once; more would only hold a second copy
        ) as rasterio,
        rasterio.open(path.absolute(), driver=driver) as dataset,
    ):
        yield dataset


def grid_of(
    source: Source,
    raster: Raster,
    /,
    *,
    geographic: bool | None = None,
    values: str | None = None,
    legend: Mapping[Any, float] | None = None,
    transform: Any = None,
    crs: Any = None,
    **rules: Any,
) -> Grid:
    if values is not None and legend is not None:
        raise InputError("give values= or legend=, not both")
    meaning = _checks.choice(
        values or "costs", "values", ("walls", "walkable", "costs"), any_case=True
    )
    cells = raster.cells
    is_placed = transform is not None or not raster.transform.is_identity
    transform = raster.transform[:6] if transform is None else read_transform(transform)
    if crs is not None and not is_placed:
        raise InputError("crs needs world coordinates, which this file lacks; give transform=")
    advice = "give geographic=False" if crs is None else "is the crs given right?"
    crs, is_in_degrees = read_crs(raster.crs if crs is None else crs)
    if geographic is not None:
        geographic = _checks.flag(geographic, "geographic")
    else:
        geographic = is_in_degrees if crs else _looks_geographic(source, transform, cells.shape)
    frame = Frame(transform, crs, geographic)

    if "spacing" in rules and rules["spacing"] is None:
        rules["spacing"] = 1.0  # an explicit None asks for a grid's default, not the raster's
    try:
        spacing, wrap = measured(
            frame, cells.shape, rules.get("spacing"), rules.get("wrap"), advice
        )
    except InputError as error:
        raise source.error(str(error)) from None
    rules = {"diagonal": True, "step_cost": "mean", **rules, "spacing": spacing, "wrap": wrap}
    layer = cells if raster.missing is None else np.ma.array(cells, mask=raster.missing)
    rules |= {meaning: layer} if legend is None else {"tiles": layer, "legend": legend}
    return Grid(**rules, transform=frame if is_placed else None)


def _looks_geographic(source: Source, transform: Sequence[float], shape: Sequence[int]) -> bool:
    """Whether a raster that has no CRS, like most Esri ASCII files, is in degrees."""
    width, _, west, _, height, top = transform
    east, bottom = west + width * shape[1], top + height * shape[0]
    fits_the_globe = max(abs(top), abs(bottom)) <= 90.5 and -180.5 <= west < east <= 360.5
    starts_at_zero = west == 0 and min(abs(top), abs(bottom)) < 1e-9
    if not fits_the_globe or starts_at_zero:
        return False
    if width <= SURELY_DEGREES:
        return True
    if width < 1 or east - west == 360:
        raise source.error(
            f"there is no CRS, and cells of {width:g} could be degrees or a length; "
            "give geographic=True or geographic=False"
        )
    return False
