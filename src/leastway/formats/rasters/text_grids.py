"""Checks the text formats that GDAL reads too leniently.

In an XYZ grid, GDAL reads a word as 0, and may do so for a cell that has no line. In a Surfer grid,
it skips a word, and reads a number with a comma as two.
"""

import math
import re
from typing import Any

from leastway.errors import TooLargeError
from leastway.formats.source import Source, shown

_NUMBER = r"[-+]?+(?:\d++{0}?+\d*+|{0}\d++)(?:[eE][-+]?\d++)?+"
_LINE = r"\s*+{0}{1}++{0}{1}++{0}{1}*+"
_WITH_POINTS = _LINE.format(_NUMBER.format(r"\."), r"[\s,;]")
_WITH_COMMAS = _LINE.format(_NUMBER.format(","), r"[\s;]")
_POINT = re.compile(f"{_WITH_POINTS}|{_WITH_COMMAS}", re.ASCII)
_NUMBERS = re.compile(r"\s*+(?:{}(?:\s++|$))*+".format(_NUMBER.format(r"\.")), re.ASCII)
_SURFER_HEADER = 8  # numbers
# An XYZ grid may span XYZ_CELLS, or XYZ_CELLS_A_POINT for each of its points if that is more.
XYZ_CELLS, XYZ_CELLS_A_POINT = 10_000_000, 1000


def count_points(source: Source) -> int:
    count, may_be_header = 0, True
    for number, line in enumerate(source.stream(), 1):
        if _POINT.fullmatch(line):
            count += 1
        elif line.isspace():
            continue
        elif not may_be_header or re.match(r"""\s*["']?[-+.\d]""", line):
            raise source.error(
                f"{shown(line.strip())} is not three numbers: x, y and z; "
                "only the first line may be a header",
                number,
            )
        may_be_header = False
    return count


def check_count(source: Source, count: int, dataset: Any) -> None:
    cells = math.prod(dataset.shape)
    if cells > (limit := max(XYZ_CELLS, XYZ_CELLS_A_POINT * count)):
        raise TooLargeError(
            f"{count:,} points span {dataset.height} x {dataset.width} cells, which is over their "
            f"limit of {limit:,}; look for a point that lies far from the rest"
        )
    if count > cells or (count < cells and dataset.nodata is None):
        raise source.error(
            f"there are {count:,} points for {dataset.height} x {dataset.width} cells; give each "
            "cell one line, with a number such as -9999 where it has no value, and give nodata="
        )


def check_surfer(source: Source, dataset: Any) -> None:
    count = -_SURFER_HEADER
    for number, line in enumerate(source.stream(), 1):
        text = line.removeprefix("DSAA" if number == 1 else "").rstrip("\x1a\n")  # DOS's end mark
        if rest := text[_NUMBERS.match(text).end() :]:  # type: ignore[union-attr]
            raise source.error(f"{shown(rest.split(' ')[0])} is not a number", number)
        count += len(text.split())
    if count != math.prod(dataset.shape):
        raise source.error(f"there are {count:,} cells, not {dataset.height} x {dataset.width}")
