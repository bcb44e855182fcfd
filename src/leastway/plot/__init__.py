"""Pictures of maps, paths, fields, searches and plans, with Matplotlib.

>>> import leastway as lw
>>> from matplotlib.figure import Figure
>>> grid = lw.Grid(walls=[[0, 1, 0], [0, 0, 0]])
>>> axes = lw.plot.draw(grid, grid.path((0, 0), (0, 2)), ax=Figure().subplots())
>>> axes.lines[0].get_xydata().tolist()
[[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [2.0, 1.0], [2.0, 0.0]]
"""

from leastway.errors import missing_extra

try:
    import matplotlib as _matplotlib  # noqa: F401
except ImportError:
    raise missing_extra("pictures need Matplotlib", "plot") from None

from leastway.plot._replay import animate
from leastway.plot._still import draw

__all__ = ["animate", "draw"]
