"""Moving AI voxel maps (.3dmap): 'voxel X Y Z', then the x, y and z of each blocked voxel.

Brewer and Sturtevant, 2018. A cell is (x, y, z), in the file's order.
"""

import re
from typing import Any

import numpy as np

from leastway.formats.source import Source, shown
from leastway.grid import Grid

_TRIPLE = r"(\d{1,18})\s+(\d{1,18})\s+(\d{1,18})\s*"


def read(source: Source, **rules: Any) -> Grid:
    (first, header), *rows = source.lines()
    match = re.fullmatch(r"\s*voxel\s+" + _TRIPLE, header, re.IGNORECASE)
    if not match:
        raise source.error(f"expected 'voxel X Y Z', not {shown(header)}", first)
    shape = tuple(map(int, match.groups()))
    source.check_shape(shape, line=first)

    walls = np.zeros(shape, np.bool_)  # pages that hold no wall are never touched
    is_voxel = re.compile(r"\s*" + _TRIPLE).fullmatch
    for number, line in rows:
        if not (match := is_voxel(line)):
            raise source.error(f"expected a voxel's x, y and z, not {shown(line)}", number)
        voxel = int(match[1]), int(match[2]), int(match[3])
        try:
            walls[voxel] = True
        except IndexError:
            raise source.error(f"the voxel {voxel} is outside the size {shape}", number) from None
    rules.setdefault("diagonal", True)
    return Grid(walls=walls, **rules)
