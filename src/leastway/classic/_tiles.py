"""Reads the matrix that the classic calls take."""

from typing import Any

from numpy.typing import NDArray

from leastway._maps.grid.arrays import as_array
from leastway.errors import InputError, InputTypeError


def as_numbers(rows: Any, name: str) -> NDArray[Any]:
    is_text = isinstance(rows, list | tuple) and any(isinstance(row, str) for row in rows)
    # The text "1" equals no number, so a map of text would be all wall or all free.
    if is_text or (tiles := as_array(rows, name)).dtype.kind not in "biuf":
        raise InputTypeError(
            f"{name} must hold numbers; lw.Grid(tiles=, legend=) takes other tiles"
        )
    if tiles.ndim != 2:
        raise InputError(f"{name} must be a list of rows, but has shape {tiles.shape}")
    return tiles
