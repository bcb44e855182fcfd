"""A field's costs as a GeoTIFF."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway._describe import CellMap, world_of
from leastway._geometry.crs import WGS84
from leastway._rasters.gdal import guarded_rasterio
from leastway.errors import InputError, warn


def of_costs(grid: CellMap, costs: NDArray[np.float64]) -> bytes:
    """One band that lies exactly over the grid, with NaN as nodata where the cost is infinite."""

    def failed(error: BaseException) -> InputError:
        return InputError(f"GeoTIFF failed: {error}")

    with guarded_rasterio("GeoTIFF needs", failed) as rasterio, rasterio.MemoryFile() as memory:
        placing: dict[str, Any] = {}
        if (world := world_of(grid)) and grid.transform:
            placing["transform"] = rasterio.Affine(*grid.transform)
            placing["crs"] = world.crs or (WGS84 if world.geographic else None)
        height, width = costs.shape
        band = {"count": 1, "dtype": "float64", "nodata": np.nan, "compress": "deflate"}
        with memory.open("GTiff", width, height, bigtiff="if_safer", **band, **placing) as dataset:
            dataset.write(np.where(costs < np.inf, costs, np.nan), 1)
            dataset.set_band_description(1, "cost")
        content: bytes = memory.read()
        # GDAL puts a CRS that the format's keys cannot hold in a second file, which is lost here.
        with rasterio.MemoryFile(content) as alone, alone.open(driver="GTiff") as written:
            if placing.get("crs") and not written.crs:
                warn("a GeoTIFF cannot hold this map's CRS; in a GIS, give its layer that CRS")
        return content
