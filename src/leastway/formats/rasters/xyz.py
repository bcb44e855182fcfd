"""XYZ grids. GDAL takes a word for 0, and so it may a cell that has no line."""

import math
import re
from typing import Any

from leastway.formats.source import Source, shown

_NUMBER = r"[-+]?+(?:\d++[.,]?+\d*+|[.,]\d++)(?:[eE][-+]?\d++)?+"
_POINT = re.compile(rf"\s*{_NUMBER}(?:[\s,;]++{_NUMBER}){{2,}}[\s,;]*", re.ASCII)
_WITH_COMMAS = re.compile(_POINT.pattern.replace("[.,]", r"\."), re.ASCII)


def check_points(source: Source, dataset: Any) -> None:
    count = 0
    for number, line in enumerate(source.stream(), 1):
        if _WITH_COMMAS.fullmatch(line) or _POINT.fullmatch(line):
            count += 1
        elif not line.isspace() and (count or re.match(r"\s*[-+.\d]", line)):  # or it is a header
            raise source.error(f"{shown(line.strip())} is not the numbers x, y and z", number)
    cells = math.prod(dataset.shape)
    if count > cells or (count < cells and dataset.nodata is None):
        raise source.error(
            f"there are {count:,} points for {dataset.height} x {dataset.width} cells; give each "
            "cell one line, with a number such as -9999 where it has no value, and give nodata="
        )
