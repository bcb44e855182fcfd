"""Turns integer labels into node numbers and back, which is much of a prepared graph's query."""

from typing import Any

import cython

if not cython.compiled:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList


class IntegerLabels:
    """`values` has each node's label, and is not empty. They may count up one by one."""

    def __init__(self, values: NDArray[np.int64], counts_up: bool) -> None:
        self.values, self.counts_up = values, counts_up
        self.first, self.last = int(values[0]), int(values[len(values) - 1])

    def node_of(self, label: Any) -> int:
        """The node of a Python int, among labels that count up; -1 for anything else."""
        if type(label) is not int or not self.first <= label <= self.last:
            return -1
        number = label
        return number - self.values[0]

    def labels_of(self, trail: IntList) -> list[int]:
        labels: list[Any] = [None] * trail.size
        if self.counts_up:  # a sum is quicker than a read that misses the cache
            first = self.values[0]
            for at in range(trail.size):
                labels[at] = first + trail.items[at]
        else:
            for at in range(trail.size):
                labels[at] = self.values[trail.items[at]]
        return labels
