"""Levels from the Tiled editor, with the walls chosen by layer or by tile."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from leastway import _checks
from leastway._geometry.frames import HexFrame
from leastway._geometry.hexes import LAYOUTS
from leastway.errors import FormatError, InputTypeError
from leastway.formats.grids.tiled.choice import Choice
from leastway.formats.grids.tiled.file import whole
from leastway.formats.grids.tiled.level import Level
from leastway.formats.grids.tiled.omissions import omissions
from leastway.formats.source import Source
from leastway.frame import Frame
from leastway.grid import Grid
from leastway.hexgrid import HexGrid

HEX_RULES = ("step_cost", "spacing", "wrap")


def read(
    source: Source,
    *,
    layer: str | Iterable[str] | None = None,
    wall_tiles: int | Iterable[int] | None = None,
    legend: Mapping[int, float] | None = None,
    layout: str | None = None,
    **rules: Any,
) -> Grid | HexGrid:
    level = Level(source)
    attributes, orientation, top, left = level.attributes, level.orientation, level.top, level.left
    choice = Choice(level, layer, wall_tiles, legend)
    costs = choice.costs()
    for problem in omissions(choice, costs):
        source.warn(problem)

    if orientation == "hexagonal":
        if others := sorted(rules.keys() - HEX_RULES):
            raise InputTypeError(
                f"a hexagonal map has no option {others[0]!r}; "
                f"it takes layer, wall_tiles, legend, layout, {', '.join(HEX_RULES)}"
            )
        placed = _placed(level, _checks.choice(layout or _layout(attributes), "layout", [*LAYOUTS]))
        return HexGrid(costs=costs, layout=placed, **rules)
    if layout is not None:
        raise InputTypeError(f"layout is for hexagonal maps, and this one is {orientation}")
    if orientation == "orthogonal" and rules.get("transform") is None:
        width, height = (whole(source, attributes, name) for name in ("tilewidth", "tileheight"))
        rules["transform"] = Frame((width, 0, left * width, 0, height, top * height), y_down=True)
        if rules.get("spacing") is None:
            rules["spacing"] = 1.0  # costs count in tiles, not pixels
    return Grid(costs=costs, **rules)


def _layout(attributes: Mapping[str, Any]) -> str:
    axis, index = (str(attributes.get(name)).lower() for name in ("staggeraxis", "staggerindex"))
    if axis not in ("x", "y") or index not in ("odd", "even"):
        raise FormatError("the hexagonal map has no staggeraxis or staggerindex; give layout=")
    return f"{index}-{'r' if axis == 'y' else 'q'}"


def _placed(level: Level, layout: str) -> Any:
    """The layout with its pixels as Tiled counts them, or alone if the file gives no sizes."""
    sizes = {"hexsidelength": 0, **level.attributes}
    try:
        width, height, side = (
            whole(level.source, sizes, name)
            for name in ("tilewidth", "tileheight", "hexsidelength")
        )
    except FormatError:
        return layout
    if min(width, height) < 2 or side < 0:
        return layout
    width, height = width & ~1, height & ~1
    # Each line of hexes reaches into the gaps of the one before it.
    if LAYOUTS[layout].axis:
        across, down = (width + side) // 2, height
    else:
        across, down = width, (height + side) // 2
    x, y = level.left * across + (width - across) / 2, level.top * down + (height - down) / 2
    return HexFrame((across, 0, x, 0, down, y), y_down=True, layout=layout)
