"""Fast, exact A* and shortest paths on grids, rasters, voxels and graphs."""
