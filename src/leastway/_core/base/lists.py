"""Lists and tables that a kernel fills while it runs without the GIL."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    scrambled: Callable[[int], int]  # in the .pxd


def doubled(items: Any) -> NDArray[Any]:
    """A copy twice as long, whose second half is zero. A memoryview must span its whole array."""
    # Not np.asarray: it parses a struct's format in Python, and turns Ctrl-C there into ValueError.
    old = items if isinstance(items, np.ndarray) else items.base
    new = np.zeros(2 * len(old), old.dtype)
    new[: len(old)] = old
    return new


class IntList:
    """The first `size` of `items`. Set `size` to 0 to empty it."""

    if not cython.compiled:  # these are in the .pxd
        append: "Callable[[int], int]"
        reserve: "Callable[[int], int]"

    def __init__(self) -> None:
        self.items = self.array = np.empty(256, np.intc)
        self.size = 0

    def extend(self, more: "IntList") -> int:
        self.reserve(more.size)
        for at in range(more.size):
            self.items[self.size + at] = more.items[at]
        self.size += more.size
        return 0

    def reverse(self, first: int) -> None:
        """Reverse the items from position `first` on."""
        last = self.size - 1
        while first < last:
            self.items[first], self.items[last] = self.items[last], self.items[first]
            first += 1
            last -= 1

    def to_array(self) -> NDArray[np.intc]:
        return self.array[: self.size].copy()

    def to_bytes(self) -> bytes:
        """A copy that is much quicker to make than an array."""
        first = cython.cast(cython.p_char, cython.address(self.items[0]))
        return first[: self.size * cython.sizeof(cython.int)]

    def _grow(self) -> int:
        self.items = self.array = doubled(self.array)
        return 0


class Table:
    """A hash table with linear probing, for at most `most_keys` keys that are not negative.

    A key that was never `put` has the value `missing`. None is ever taken out.
    """

    if not cython.compiled:  # these are in the .pxd
        get: "Callable[[int], int]"
        put: "Callable[[int, int], None]"

    def __init__(self, most_keys: int, missing: int) -> None:
        bits = (2 * most_keys + 1).bit_length()
        self.keys = np.full(1 << bits, -1, np.longlong)
        self.values = np.full(1 << bits, missing, np.longlong)
        self.shift = 64 - bits
