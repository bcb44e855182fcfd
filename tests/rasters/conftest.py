import numpy as np
import pytest
import rasterio

UTM = rasterio.Affine(30, 0, 600_000, 0, -40, 5_000_000)


@pytest.fixture
def raster(tmp_path):
    """Writes cells to a raster file. `stated` sets the dataset's attributes, such as `units`."""

    def raster(cells, name="a.tif", transform=UTM, crs="EPSG:32632", stated=(), **profile):
        bands = np.array(cells, ndmin=3)
        count, height, width = bands.shape
        driver, transform = profile.pop("driver", "GTiff"), rasterio.Affine(*transform[:6])
        place = width, height, count, crs, transform, bands.dtype
        with rasterio.open(tmp_path / name, "w", driver, *place, **profile) as dataset:
            dataset.write(bands)
            for key, value in dict(stated).items():
                setattr(dataset, key, value)
        return tmp_path / name

    return raster
