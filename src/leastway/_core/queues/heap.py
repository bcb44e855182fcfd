"""A 4-ary min-heap of (key, node), half as deep as a binary one."""

import numpy as np

from leastway._core.base.lists import doubled


class Heap:
    """`keys[0]` is the least key while `size` is above 0. Set `size` to 0 to empty it."""

    def __init__(self) -> None:
        self.keys = np.empty(64, np.float64)
        self.nodes = np.empty(64, np.intc)
        self.size = 0

    def push(self, key: float, node: int) -> int:
        if self.size == self.keys.shape[0]:
            self._grow()
        hole = self.size
        self.size += 1
        while hole > 0:
            above = (hole - 1) >> 2
            if self.keys[above] <= key:
                break
            self.keys[hole] = self.keys[above]
            self.nodes[hole] = self.nodes[above]
            hole = above
        self.keys[hole] = key
        self.nodes[hole] = node
        return 0

    def pop(self) -> int:
        """Take the node with the least key. The heap must not be empty."""
        least = self.nodes[0]
        self.size -= 1
        size = self.size
        key = self.keys[size]
        hole = 0
        while 4 * hole + 1 < size:
            # The old last entry still lies at `size`, and stands in for missing children.
            first = 4 * hole + 1
            second, third, fourth = first + 1, min(first + 2, size), min(first + 3, size)
            left = first + (self.keys[second] < self.keys[first])
            right = third + (fourth - third) * (self.keys[fourth] < self.keys[third])
            child = left + (right - left) * (self.keys[right] < self.keys[left])
            if self.keys[child] >= key:
                break
            self.keys[hole] = self.keys[child]
            self.nodes[hole] = self.nodes[child]
            hole = child
        self.keys[hole] = key
        self.nodes[hole] = self.nodes[size]
        return least

    def _grow(self) -> int:
        self.keys, self.nodes = doubled(self.keys), doubled(self.nodes)
        return 0
