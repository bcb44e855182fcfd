"""Readers of rasters of costs or heights, through rasterio."""
