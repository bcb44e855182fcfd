"""The four ways to store hexes in an array. All that depends on a line's parity starts here."""

import math
from typing import Any

PITCH = math.sqrt(3) / 2  # between two lines of hexes whose centres are 1 apart


class HexLayout:
    """Hexes lie in lines, which are rows if `axis` is 0 and columns if it is 1. Every other line
    is shifted by half a cell. The methods take whole numbers, or arrays of them."""

    def __init__(self, axis: int, shifted_parity: int) -> None:
        self.axis, self._shifted_parity = axis, shifted_parity

    def shift(self, line: Any) -> Any:
        """1 for a shifted line, else 0."""
        return (line + self._shifted_parity + 1) % 2

    def to_doubled(self, row: Any, col: Any) -> tuple[Any, Any]:
        """A centre as its line and its half cells along that. Equal steps then make a straight
        path, whichever line they start on."""
        line, along = (col, row) if self.axis else (row, col)
        return line, 2 * along + self.shift(line)

    def to_cell(self, line: Any, halves: Any) -> tuple[Any, Any]:
        return (halves // 2, line) if self.axis else (line, halves // 2)


LAYOUTS = {
    "odd-r": HexLayout(0, 1),
    "even-r": HexLayout(0, 0),
    "odd-q": HexLayout(1, 1),
    "even-q": HexLayout(1, 0),
}
