"""Strongly connected components (Tarjan 1972), with no recursion."""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.graph.network import Arcs


def strong_components(arcs: Arcs) -> NDArray[np.intc]:
    """A number for each node. Two have the same if open arcs lead from each to the other."""
    size, watch = arcs.first_out.shape[0] - 1, Watch()
    components, order = np.full(size, -1, np.intc), np.zeros(size, np.intc)
    lowest, next_arc = np.empty(size, np.intc), np.array(arcs.first_out)
    way, waiting = np.empty(size, np.intc), np.empty(size, np.intc)
    visited = count = height = 0
    with cython.nogil:
        for root in range(size):
            depth = 0 if order[root] else 1
            way[0] = root
            while depth:
                node = way[depth - 1]
                if not order[node]:
                    visited += 1
                    order[node] = lowest[node] = visited
                    waiting[height] = node
                    height += 1
                    if visited & 16383 == 0:
                        watch.poll()
                arc = next_arc[node]
                if arc < arcs.first_out[node + 1]:
                    head = arcs.heads[arc]
                    if arcs.weights[arc] < INF and not order[head]:
                        way[depth] = head  # the arc is looked at again on the way back
                        depth += 1
                        continue
                    if arcs.weights[arc] < INF and components[head] < 0:
                        lowest[node] = min(lowest[node], lowest[head])
                    next_arc[node] += 1
                    continue
                depth -= 1
                if lowest[node] == order[node]:
                    while components[node] < 0:
                        height -= 1
                        components[waiting[height]] = count
                    count += 1
    return np.asarray(components)
