"""Fast, exact A* and shortest paths on grids, rasters, voxels and graphs.

>>> import leastway as lw
>>> grid = lw.Grid(tiles=["..#.", "..#.", "...."], legend={".": 1, "#": lw.WALL})
>>> grid.path((0, 0), (0, 3)).cost
7.0
"""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from leastway import _core as _core  # which says so if the kernels are not compiled
from leastway._imports import load as _load
from leastway._pickles import _unpickle as _unpickle  # every pickle names it here
from leastway.errors import LeastwayError, LeastwayWarning
from leastway.path import Path, Status

__version__ = "0.2.0"
__all__ = [
    "WALL",
    "Crowd",
    "Field",
    "Graph",
    "Grid",
    "HexGrid",
    "LeastwayError",
    "LeastwayWarning",
    "Path",
    "Place",
    "Plan",
    "Search",
    "Status",
    "load",
    "search",
]

WALL = float("inf")
"""The cost of a cell or edge that cannot be crossed."""

# The module of each name that is imported on first use.
_HOMES = {
    "Crowd": "_maps.agents.crowd",
    "Field": "field",
    "Graph": "graph",
    "Grid": "grid",
    "HexGrid": "hexgrid",
    "load": "formats",
    "Place": "_roads.place",
    "Plan": "_maps.agents.plan",
    "search": "implicit",
    "Search": "_maps.searches",
}

if _TYPE_CHECKING:
    from leastway._maps.agents.crowd import Crowd
    from leastway._maps.agents.plan import Plan
    from leastway._maps.searches import Search
    from leastway._roads.place import Place
    from leastway.field import Field
    from leastway.formats import load
    from leastway.graph import Graph
    from leastway.grid import Grid
    from leastway.hexgrid import HexGrid
    from leastway.implicit import search
else:

    def __getattr__(name: str) -> object:
        if name in ("classic", "field", "grid", "plot"):
            return _load(name)
        if name not in _HOMES:
            raise AttributeError(f"module 'leastway' has no attribute {name!r}")
        globals()[name] = getattr(_load(_HOMES[name]), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
