"""Grids as a GIS knows them: GeoTIFFs, xarray, contours, windows and heights."""
