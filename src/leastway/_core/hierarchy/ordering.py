"""Numbers a hierarchy's nodes so that those which one search climbs through lie close in memory."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray


def post_order(
    spans: NDArray[Any], pool: NDArray[Any], levels: NDArray[np.intc], roots: NDArray[np.intp]
) -> NDArray[np.intc]:
    """The nodes as a depth-first search down from each root finishes them, each after all that
    lie below it. The arrays are the `outcome` of a contraction, and `roots` lists every node."""
    node_count = levels.shape[0]
    ends = np.zeros(node_count + 1, np.intp)
    with cython.nogil:
        for owner in range(spans.shape[0]):
            if levels[owner % node_count] >= 0:
                for arc in range(spans[owner].start, spans[owner].start + spans[owner].count):
                    ends[pool[arc].head + 1] += 1
        for at in range(node_count):
            ends[at + 1] += ends[at]
    tails = np.empty(ends[node_count], np.intc)
    cursors = np.array(ends[1:])
    order, stack = np.empty(node_count, np.intc), np.empty(node_count, np.intc)
    is_seen = np.zeros(node_count, np.uint8)
    with cython.nogil:
        for owner in range(spans.shape[0]):
            if levels[owner % node_count] >= 0:
                for arc in range(spans[owner].start, spans[owner].start + spans[owner].count):
                    cursors[pool[arc].head] -= 1
                    tails[cursors[pool[arc].head]] = owner % node_count
        count = 0
        for at in range(node_count):
            stack[0], depth = roots[at], 1 - is_seen[roots[at]]
            is_seen[roots[at]] = True
            while depth:
                node = stack[depth - 1]
                if cursors[node] == ends[node + 1]:
                    order[count] = node
                    count += 1
                    depth -= 1
                    continue
                below = tails[cursors[node]]
                cursors[node] += 1
                if not is_seen[below]:
                    is_seen[below], stack[depth] = True, below
                    depth += 1
    return np.asarray(order)
