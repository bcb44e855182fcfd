"""Moving AI benchmark maps (.map): a header, then one letter for each cell.

Sturtevant, "Benchmarks for Grid-Based Pathfinding", 2012.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from leastway.formats.grids.symbols import grid_of_symbols
from leastway.formats.source import Source, shown
from leastway.grid import Grid

GROUND = ".GS"  # S is swamp
BLOCKED = "@OTW"  # out of bounds, trees and water


def read(source: Source, *, legend: Mapping[str, float] | None = None, **rules: Any) -> Grid:
    lines = source.lines()
    height, width = _header(source, lines)
    rows = [(number, line.strip()) for number, line in lines]
    for number, row in rows:
        if len(row) != width:
            raise source.error(f"the row has {len(row)} cells, but the width is {width}", number)
    if len(rows) != height:
        last = rows[-1][0] if rows else None
        raise source.error(f"the map has {len(rows)} rows, but the height is {height}", last)
    return grid_of_symbols(source, rows, GROUND, BLOCKED, legend, {"diagonal": True} | rules)


def _header(source: Source, lines: Iterator[tuple[int, str]]) -> tuple[int, int]:
    size = {}
    for number, line in lines:
        line = line.strip().lower()
        if match := re.fullmatch(r"(height|width)\s+(\d{1,18})", line):
            size[match[1]] = int(match[2])
        elif line == "map" and len(size) == 2:
            source.check_shape((size["height"], size["width"]))
            return size["height"], size["width"]
        elif line.split() != ["type", "octile"]:
            raise source.error(
                "a Moving AI map begins with the lines 'type octile', 'height H', 'width W' "
                f"and 'map', but this one has {shown(line)}",
                number,
            )
    raise source.error("the file ends before the line 'map'")
