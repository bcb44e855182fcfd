"""Readers of cost rasters, through rasterio."""
