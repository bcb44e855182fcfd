"""Runs a block sweep for a field, and reads its costs: all of them, or only those reached."""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.codes import LIMIT
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.blocks.kernel import decoded
    from leastway._core.blocks.sweep import BlockSweep


def begin_field(sweep: BlockSweep, backward: bool, max_cost: float, is_continuous: bool) -> None:
    with cython.nogil:
        sweep.begin(backward, max_cost)
    sweep.visitor.ground.is_continuous = is_continuous


def add_sources(sweep: BlockSweep, sources: NDArray[np.intc], initial: NDArray[np.float64]) -> None:
    with cython.nogil:
        for at in range(sources.shape[0]):
            if sweep.terrain.is_free(sources[at]):
                sweep.arrive(sources[at], initial[at])
            if at % 16384 == 16383:
                sweep.watch.poll()


def run_field(sweep: BlockSweep, most_reached: int) -> bool:
    """False if it has stopped on reaching more cells than that. It may be run again."""
    with cython.nogil:
        status = sweep.run(0, most_reached)
    return status != LIMIT


def list_reached(sweep: BlockSweep) -> tuple[NDArray[np.intc], bool]:
    """The nodes within `max_cost`, some more than once, and whether it has left any out."""
    nodes, is_cut_off = IntList(), False
    with cython.nogil:
        for at in range(sweep.touched.size):
            if at % 1024 == 0:
                sweep.watch.poll()
            place = sweep.tiling.place_of(sweep.touched.items[at])
            corner, cols = sweep.tiling.first_node(place), sweep.tiling.extent_of(2, place[2])
            for layer in range(sweep.tiling.extent_of(0, place[0])):
                for row in range(sweep.tiling.extent_of(1, place[1])):
                    first = corner + layer * sweep.lattice.plane + row * sweep.lattice.stride
                    for node in range(first, first + cols):
                        if sweep.total_at(node) > sweep.max_cost:
                            is_cut_off |= sweep.total_at(node) < INF
                        elif sweep.total_at(node) < INF:
                            nodes.append(node)
    return nodes.to_array(), is_cut_off


def totals_at(sweep: BlockSweep, nodes: NDArray[np.intc]) -> NDArray[np.float64]:
    array = np.empty(nodes.shape[0])
    totals = array
    for at in range(nodes.shape[0]):
        totals[at] = sweep.total_at(nodes[at])
    return array


class FieldCosts:
    """It takes the sweep's totals for its `cost_array`. After the sweep all of its `rows` are
    decoded, in any parts and by any threads."""

    def __init__(self, sweep: BlockSweep) -> None:
        self.stride, self.max_cost = (
            cython.cast(BlockSweep, sweep).lattice.stride,
            cython.cast(BlockSweep, sweep).max_cost,
        )
        self.stored = totals = sweep.take_totals()
        self.costs = self.cost_array = totals.view(np.float64)
        self.rows = len(totals) // self.stride
        self.is_reached = np.zeros(self.rows, np.uint8)
        self.was_cut_off = False

    def bring_in(self, first: int, end: int, watch: Watch) -> None:
        """Write to every page of memory, before there are sources. Threads that met the pages
        during the sweep would wait for each other, and take two faults for each."""
        start, stop = first * self.stride, end * self.stride
        with cython.nogil:
            for page in range((stop - start + 511) // 512):
                if page % 512 == 511:
                    watch.poll()
                self.stored[start + 512 * page] = 0

    def decode(self, first: int, end: int, watch: Watch) -> None:
        max_cost, stride, is_cut_off = self.max_cost, self.stride, False
        with cython.nogil:
            for row in range(first, end):
                if row * stride % 262144 < stride:
                    watch.poll()
                bits = 0
                for node in range(row * stride, (row + 1) * stride):
                    bits |= self.stored[node]
                    self.costs[node] = decoded(self.stored[node])
                self.is_reached[row] = bits != 0
                for node in range(row * stride, (row + (bits != 0 and max_cost < INF)) * stride):
                    if max_cost < self.costs[node] < INF:
                        self.costs[node], is_cut_off = INF, True
        self.was_cut_off |= is_cut_off
