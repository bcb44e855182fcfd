"""Turns tile codes, or rows of text, into costs by a legend."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway import _checks
from leastway._maps.grid.arrays import as_array, fits_float32, without_nodata
from leastway.errors import InputError, InputTypeError


def costs_of_tiles(tiles: Any, legend: Any) -> NDArray[Any]:
    if not isinstance(legend, Mapping):
        raise InputTypeError(
            f"legend must map each tile to its cost, not be {_checks.brief(legend)}"
        )
    prices = {tile: _price(cost, tile) for tile, cost in legend.items()}
    if isinstance(tiles, str):
        tiles = tiles.strip("\r\n").splitlines()
    is_text = _is_text(tiles)
    codes = (
        _code_points(tiles) if is_text else without_nodata(_codes(tiles), tiles, "tiles", prices)
    )
    hidden = np.broadcast_to(getattr(codes, "mask", False), codes.shape)
    kinds, which = _kinds(np.asarray(codes))
    if is_text:
        kinds = list(map(chr, kinds))

    table = np.array([prices.get(kind, np.nan) for kind in kinds])
    costs = table.astype(np.float32 if fits_float32(table) else np.float64)[which]
    if hasattr(codes, "mask"):
        costs[hidden] = np.inf
    if np.isnan(table).any() and (unknown := np.isnan(costs)).any():
        cell = tuple(map(int, np.unravel_index(unknown.argmax(), costs.shape)))
        raise InputError(
            f"the tile {_checks.brief(kinds[which[cell]])} at {cell} is not in the legend, "
            f"which has {_checks.brief(list(legend))}"
            + "; rows of text need keys that are text"
            * (is_text and str not in map(type, legend))
        )
    return costs


def _price(cost: Any, tile: Any) -> float:
    what = f"the legend's cost for {_checks.brief(tile)}"
    try:
        return np.inf if np.isnan(_checks.real(cost, what)) else _checks.cost(cost, what)
    except InputTypeError as error:
        raise InputTypeError(f"{error}; a wall is lw.WALL") from None


def _is_text(tiles: Any) -> bool:
    is_rows = isinstance(tiles, list | tuple) or getattr(tiles, "ndim", None) == 1
    return is_rows and len(tiles) > 0 and all(isinstance(row, str) for row in tiles)


def _code_points(rows: Any) -> NDArray[Any]:
    for at, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"the rows are ragged: tiles[0] has length {len(rows[0])}, "
                f"but tiles[{at}] has length {len(row)}"
            )
    text = "".join(rows).encode("utf-32-le", "surrogatepass")
    return as_array(np.frombuffer(text, "<u4").reshape(len(rows), len(rows[0])), "tiles")


def _codes(tiles: Any) -> NDArray[Any]:
    codes = as_array(tiles, "tiles")
    # NumPy would turn a mix of numbers and text into text.
    is_mixed = codes.dtype.kind in "US" and not isinstance(tiles, np.ndarray)
    return as_array(tiles, "tiles", object) if is_mixed else codes


def _kinds(codes: NDArray[Any]) -> tuple[list[Any], NDArray[Any]]:
    """A list that holds every tile, and each cell's position in it."""
    if codes.dtype.kind in "iu" and codes.min() >= 0 and codes.max() < max(codes.size, 256):
        return list(range(int(codes.max()) + 1)), codes
    if codes.dtype != object:
        kinds, which = np.unique(codes, return_inverse=True)
        return kinds.tolist(), which.reshape(codes.shape)
    positions: dict[Any, int] = {}
    try:
        found = [positions.setdefault(tile, len(positions)) for tile in codes.flat]
    except TypeError as error:
        raise InputTypeError(f"tiles must be codes that a legend can hold: {error}") from None
    return list(positions), np.reshape(found, codes.shape)
