"""Pictures, one pixel to a cell, in which dark is a wall."""

from __future__ import annotations

from typing import Any

import numpy as np

from leastway import _checks
from leastway.formats.grids.image.shades import read_shades
from leastway.formats.source import Source
from leastway.grid import Grid


def read(source: Source, *, threshold: float = 0.5, negate: bool = False, **rules: Any) -> Grid:
    threshold = _checks.within(threshold, "threshold", 0, 1)
    negate = _checks.flag(negate, "negate")
    levels, white, alpha, _ = read_shades(source, upright=True)
    if alpha is not None:  # as it looks on white paper
        levels = white - (white - levels) * (alpha / np.float32(255))
    dark = levels < threshold * white
    if dark.all() and (low := float(levels.min())) < (high := float(levels.max())):
        source.warn(  # as when a mask of 0 and 1, or 8-bit shades, are saved at a greater depth
            f"every pixel counts as dark, since the brightest is {high:g} of "
            f"{white}; to tell its shades apart, give a threshold= such as "
            f"{(low + high) / 2 / white:.3g}"
        )
    return Grid(walkable=dark, **rules) if negate else Grid(walls=dark, **rules)
