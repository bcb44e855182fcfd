"""A grid's content: which cells are free, what they cost, and the links between them."""

import math
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

if not cython.compiled:
    from leastway._core.codes import EAST, NEVER, SOUTH, SOUTH_EAST
    from leastway._core.lattice import Lattice
    from leastway._core.machine import INF, floor
    from leastway._core.router import Atlas, Pool
    from leastway._core.stops import Stops

NO_FLOATS, NO_DOUBLES = np.empty(0, np.float32), np.empty(0, np.float64)


class Links:
    """One-way links, sorted by tail. Immutable."""

    def __init__(self, tails: Any, heads: Any, costs: Any) -> None:
        order = np.argsort(tails, kind="stable")
        self.tails = np.asarray(tails, np.intc)[order]
        self.heads = np.asarray(heads, np.intc)[order]
        self.costs = np.asarray(costs, np.float64)[order]
        self.count = len(order)
        self.cheapest = np.min(costs, initial=np.inf)
        self.most_from_one = np.unique(self.tails, return_counts=True)[1].max() if self.count else 0

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        return np.asarray(self.tails), np.asarray(self.heads), np.asarray(self.costs)

    def first_from(self, node: int) -> int:
        """The position of the first link whose tail is not below `node`."""
        low, high = 0, self.count
        while low < high:
            middle = (low + high) >> 1
            if self.tails[middle] < node:
                low = middle + 1
            else:
                high = middle
        return low


NO_LINKS = Links([], [], [])


class Terrain(Atlas):
    """`free` has a bit for each node, lowest first, and 8 spare bytes. `costs` has a float32 or
    float64 for each node, inf for walls; it is None if every free cell costs `ground`.

    Once `survey` has run, `ground` is the cost of at least one cell, if any is free.
    """

    def __init__(
        self,
        lattice: Lattice,
        free: NDArray[np.uint8],
        costs: NDArray[Any] | None,
        ground: float,
        takes_mean: bool,
    ) -> None:
        Atlas.__init__(self, lattice.size)
        self.lattice = lattice
        self.free = self.free_array = free
        self.ground = ground
        self.takes_mean = takes_mean
        self.links = self.links_back = NO_LINKS
        self.stops: Stops = None  # type: ignore[assignment]
        self.twin: Any = None  # the same cells under other rules, kept until the next edit
        self._hold(costs)

    def survey(self) -> None:
        """Take stock of the costs. Call it before the first search."""
        self.at_ground, self.off_ground = self.size, 0
        self.cheapest = self.typical = self.ground
        if self.cost_array is not None:
            costs = self.cost_array
            least = costs.min()
            self.cheapest = self.typical = self.ground = least if least < INF else 1.0
            self.at_ground = int(np.count_nonzero(costs == least)) if least < INF else 0
            self.off_ground = int(np.count_nonzero(costs < INF)) - self.at_ground
            if self.off_ground:
                sample = np.sort(costs[:: len(costs) // 2000 | 1])
                sample = sample[(sample > 0) & (sample < INF)]
                self.typical = sample[len(sample) // 2] if len(sample) else self.ground
            else:
                self._hold(None)
        self._price_even_ground()

    def is_open(self, node: int) -> bool:
        return (self.free[node >> 3] >> (node & 7)) & 1

    def cost_at(self, node: int) -> float:
        """The cost of a free cell."""
        if self.off_ground == 0:
            return self.ground
        return self.narrow[node] if self.is_narrow else self.wide[node]

    def read(self, node: int) -> float:
        return self.cost_at(node) if self.is_open(node) else INF

    def has_walls(self) -> bool:
        """For a terrain with costs."""
        cells = self.lattice.extent[0] * self.lattice.extent[1] * self.lattice.extent[2]
        return self.at_ground + self.off_ground < cells

    def is_even(self) -> bool:
        return self.off_ground == 0 and self.ground > 0 and not self.lattice.rows_differ

    def has_canonical_paths(self) -> bool:
        """Whether jump point search applies."""
        return (
            self.is_even()
            and self.lattice.is_plain
            and self.has_fair_steps
            and not self.links.count
        )

    def cheapest_step(self) -> float:
        return min(self.cheapest * self.shortest_step, self.links.cheapest)

    def typical_step(self) -> float:
        return self.typical * self.shortest_step

    def need_stops(self) -> Stops:
        if self.stops is None:
            stops = Stops(self.lattice, self.free_array)
            if self.stops is None:  # another thread may have been quicker, and be using its own
                self.stops = stops
        return self.stops

    # Edits. Each runs under the GIL from its check to its end, so no search can begin halfway.
    # False means that nothing was changed, and that the caller must edit a copy instead.

    def edit_cell(self, pool: Pool, node: int, cost: float) -> bool:
        if pool.lent or not self._can_hold(cost) or self.at_ground <= self._is_ground(node):
            return False
        self._write(node, cost)
        return True

    def edit_cells(self, pool: Pool, nodes: NDArray[np.intc], costs: NDArray[np.float64]) -> bool:
        leaving_ground = 0
        for at in range(nodes.shape[0]):
            if not self._can_hold(costs[at]):
                return False
            leaving_ground += self._is_ground(nodes[at])
        if pool.lent or self.at_ground <= leaving_ground:
            return False
        self.write_cells(nodes, costs)
        return True

    def edit_links(self, pool: Pool, links: Links, links_back: Links, two_way: bool) -> bool:
        if pool.lent:
            return False
        self.links, self.links_back, self.two_way = links, links_back, two_way
        self.regions.forget()
        self.twin = None
        pool.idle = []  # their buffers are sized for the old links
        return True

    def write_cells(self, nodes: NDArray[np.intc], costs: NDArray[np.float64]) -> None:
        """The arrays must be able to hold the costs, and no search may be running."""
        for at in range(nodes.shape[0]):
            self._write(nodes[at], costs[at])

    def _write(self, node: int, cost: float) -> None:
        self.twin = None
        if self.cost_array is not None:
            old = self.narrow[node] if self.is_narrow else self.wide[node]
            self._count(old, -1)
            self._count(cost, 1)
            if self.is_narrow:
                self.narrow[node] = cost
            else:
                self.wide[node] = cost
            self.cheapest = min(self.cheapest, cost) if self.off_ground else self.ground
        if self.is_open(node) != (cost < INF):
            self.free[node >> 3] ^= 1 << (node & 7)
            self.regions.forget()
            if self.stops is not None:
                self.stops.flip(node)

    def _count(self, cost: float, change: int) -> None:
        if cost == self.ground:
            self.at_ground += change
        elif cost < INF:
            self.off_ground += change

    def _is_ground(self, node: int) -> int:
        return self.cost_array is not None and self.read(node) == self.ground

    def _can_hold(self, cost: float) -> bool:
        if self.cost_array is None:
            return cost == self.ground or cost == INF
        return (
            not self.is_narrow
            or cost == INF
            or (cost < 3e38 and cython.cast(cython.float, cost) == cost)
        )

    def _hold(self, costs: NDArray[Any] | None) -> None:
        self.cost_array = costs
        self.is_narrow = costs is not None and costs.dtype == np.float32
        self.narrow: Any = costs if self.is_narrow else NO_FLOATS
        self.wide = costs if costs is not None and not self.is_narrow else NO_DOUBLES

    def _price_even_ground(self) -> None:
        """Round each step's price to 32 bits, so that sums are exact and equal routes tie."""
        lattice = self.lattice
        self.shortest_step = INF
        for axes in range(1, 8):
            self.shortest_step = min(self.shortest_step, lattice.shortest[axes])
        grain = math.ldexp(1.0, max(math.frexp(self.shortest_step * self.ground)[1] - 33, -1000))
        self.tied_by_axes = [INF] * 8
        for axes in range(1, 8):
            if lattice.shortest[axes] < INF:
                self.tied_by_axes[axes] = (
                    floor(lattice.shortest[axes] * self.ground / grain + 0.5) * grain
                )

        across, down = lattice.lengths[0, EAST], lattice.lengths[0, SOUTH]
        self.has_fair_steps = lattice.is_plain and 1 / 64.0 <= across / down <= 64
        if self.has_fair_steps and lattice.corners != NEVER:
            self.has_fair_steps = (
                max(across, down) <= lattice.lengths[0, SOUTH_EAST] <= across + down
            )
        if self.has_fair_steps and lattice.corners != NEVER:
            # Where a diagonal ties with one straight step or with two, one grain breaks the tie:
            # paths then do not zigzag, and the pruning rules of jump point search hold.
            across, down = self.tied_by_axes[1], self.tied_by_axes[2]
            diagonal = max(self.tied_by_axes[3], max(across, down) + grain)
            self.tied_by_axes[3] = min(diagonal, across + down - grain)

        self.tied_prices, self.exact_prices = [0.0] * 27, [0.0] * 27
        for move in range(lattice.move_count):
            self.tied_prices[move] = self.tied_by_axes[lattice.axes[move]]
            self.exact_prices[move] = lattice.lengths[0, move] * self.ground
