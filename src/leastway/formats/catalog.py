"""The formats that `load` reads, with the suffixes and options of each."""

from collections.abc import Iterable
from typing import NamedTuple

from leastway.errors import InputTypeError

RULES = ("diagonal", "corners", "step_cost", "spacing", "diagonal_cost", "wrap")
GRID = (*RULES, "transform", "crs")
GRAPH = ("directed", "positions", "geographic")
NUMBERS = ("values", "legend")
CELLS = ("legend", "values", "empty")
TABLE = ("header", "delimiter", "decimal", "encoding")
EDGES = ("source", "target", "weight")
ROS = ("unknown", "occupancy_cost", "mode", "negate", "free_thresh", "occupied_thresh")
TILED = ("layer", "wall_tiles", "legend", "layout")
LINES = ("layer", "weight", "oneway", "tolerance", "encoding")
HEIGHTS = ("slope_cost", "max_slope", "friction", "bounds", "nodata")
RASTER = ("geographic", *NUMBERS, *HEIGHTS, *GRID)


class Format(NamedTuple):
    name: str
    module: str
    suffixes: tuple[str, ...]
    options: tuple[str, ...]
    function: str = "read"
    has_marks: bool = False

    def check(self, options: Iterable[str]) -> None:
        """Refuse any option that this format does not take."""
        for option in options:
            if option not in self.options:
                raise InputTypeError(
                    f"the {self.name} format has no option {option!r}; "
                    f"it takes {', '.join(self.options) or 'none'}"
                )


_TYPED = (".txt", ".csv", ".tsv")
_PICTURES = (".png", ".pgm", ".pbm", ".ppm", ".pnm", ".bmp", ".gif", ".jpg", ".jpeg", ".webp")
_RASTERS = (
    *(".hgt", ".dem", ".dt0", ".dt1", ".dt2", ".bt", ".img", ".bil", ".bip", ".bsq", ".flt"),
    *(".nc", ".jp2", ".sdat", ".rst", ".grd", ".adf", ".xyz"),
)

# Where formats share a suffix, identify.py tells them apart by content.
_ALL = (
    Format("movingai", "grids.movingai", (".map",), ("legend", *GRID)),
    Format("voxels", "grids.voxels", (".3dmap",), RULES),
    Format("text", "grids.textmap", _TYPED, (*CELLS, "encoding", *GRID), has_marks=True),
    Format("image", "grids.image", _PICTURES, ("threshold", "negate", *GRID)),
    Format("ros", "grids.ros", (".yaml", ".yml"), (*ROS, *GRID)),
    Format("geotiff", "rasters.geotiff", (".tif", ".tiff"), ("band", *RASTER)),
    Format("esri", "rasters.esri", (".asc",), ("band", *RASTER)),
    Format("raster", "rasters.others", _RASTERS, ("band", "layer", *RASTER)),
    Format("tiled", "grids.tiled", (".tmx", ".tmj", ".json"), (*TILED, *GRID)),
    Format("npy", "grids.npy", (".npy",), (*NUMBERS, *HEIGHTS, *GRID)),
    Format("matrix", "grids.matrix", _TYPED, (*CELLS, *HEIGHTS, *TABLE, *GRID), has_marks=True),
    Format(
        "json-matrix", "grids.jsonmatrix", (".json",), (*NUMBERS, "encoding", *GRID), has_marks=True
    ),
    Format("edges", "graphs.edges", (*_TYPED, ".edges", ".edgelist"), (*EDGES, *TABLE, *GRAPH)),
    Format("adjacency-matrix", "graphs.square", _TYPED, ("weight", *TABLE, *GRAPH)),
    Format("node-link", "graphs.nodelink", (".json",), (*EDGES, *GRAPH)),
    Format("adjacency", "graphs.adjacency", (".json",), ("weight", *GRAPH)),
    Format("dimacs", "graphs.dimacs", (".gr", ".co"), GRAPH),
    Format("graphml", "graphs.graphml", (".graphml",), ("weight", *GRAPH)),
    Format("osm", "osm.reader", (".osm", ".pbf"), ("profile", "weight", "speeds")),
    Format("lines", "lines.layers", (".shp", ".gpkg", ".geojson", ".fgb"), LINES),
    Format("saved", "saved", (".lw",), ()),
)
FORMATS = {entry.name: entry for entry in _ALL}
