"""The cells, nodes and points that a question names, and how the command writes them back.

`finder` is the way in. It reads flags with `typed` and files with `tables`, and both of those put
world coordinates on the map with `coordinates`.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from leastway._roads.place import Place
from leastway.cli import console

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile

MOST_NAMED_FAULTS = 5


class Places(NamedTuple):
    nodes: list[Any]
    names: list[Any]


def shown(node: Any) -> str:
    """A cell, label or place as it would be typed."""
    if isinstance(node, Place):
        return ",".join(f"{round(at, 6) + 0.0:.10g}" for at in node.point)
    return ",".join(map(str, node)) if isinstance(node, tuple) else console.printable(node)


def as_typed(opened: MapFile, node: Any, world: bool) -> str:
    """As `shown`, but with --world a cell is the coordinates of its centre."""
    if not (world and opened.is_grid and opened.world):
        return shown(node)
    return ",".join(f"{at:.10g}" for at in opened.map.to_world(node).round(7) + 0.0)


def on_wall(opened: MapFile, node: Any) -> str | None:
    """How the node is blocked, if it is."""
    if not opened.is_grid or opened.map[node] < math.inf:
        return None
    if opened.plain[node] < math.inf:
        return f"is too near a wall for {opened.body}"
    if opened.format == "ros":
        return "is on a wall or in unknown space (--unknown free opens that)"
    is_raster = opened.format in ("geotiff", "esri", "raster")
    return "is on a wall or nodata" if is_raster else "is on a wall"
