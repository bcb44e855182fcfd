"""Opens a raster with GDAL, by named drivers only, and turns its errors into ours."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leastway._rasters.gdal import guarded_rasterio, local_name, open_by
from leastway.errors import TooLargeError
from leastway.formats.source import Source

if TYPE_CHECKING:
    from leastway._geometry.transforms import Transform

MAX_SIDE = 10_000_000  # cells
_KINDS = {"GTiff": "a GeoTIFF", "AAIGrid": "an Esri ASCII grid"}


@contextmanager
def opened(source: Source, name: str | Path, drivers: Sequence[str], alone: bool) -> Iterator[Any]:
    """The dataset, by these drivers only: others, such as VRT, fetch the URLs that a file holds.
    A name that is text goes to GDAL as it stands."""
    with (
        guarded(source, _KINDS.get(" ".join(drivers), "a raster"), alone),
        open_by(name if isinstance(name, str) else local_name(name), drivers) as dataset,
    ):
        yield dataset


def guarded(source: Source, kind: str, alone: bool) -> AbstractContextManager[Any]:
    """Raise GDAL's errors as this source's. With `alone`, GDAL sees no file beside the raster."""

    def failed(error: BaseException) -> Exception:
        problem = str(error)
        if source.name != str(source.path):  # a copy's folder means nothing to the user
            folder = re.escape(source.path.parent.name)
            problem = re.sub(rf"[^\s'\"]*{folder}([/\\]|, )", "", problem)
        if kind == "a raster" and "not recognized as" in problem:
            problem += " If GDAL knows its format, make it a GeoTIFF with gdal_translate"
        return source.error(f"cannot be read as {kind}: {problem}")

    return guarded_rasterio(
        f"{source.name}: rasters need",
        failed,
        GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR" if alone else "FALSE",
        GDAL_CACHEMAX=64 << 20,  # each block is read once; more would only hold a second copy
        GDAL_NUM_THREADS="1",  # with more, a JPEG 2000 tile that cannot be decoded is no error
    )


def check_sides(source: Source, shape: Sequence[int]) -> None:
    """For the formats in which even a window costs memory for each row and column of the whole."""
    if (side := max(shape)) > MAX_SIDE:
        raise TooLargeError(
            f"{source.name}: a side of {side:,} cells is over the limit of {MAX_SIDE:,}"
        )


def transform_of(dataset: Any) -> Transform | None:
    return None if dataset.transform.is_identity else dataset.transform[:6]
