"""A grid's content: which cells are free, what they cost, and its links, barriers and slopes."""

from typing import Any

import cython
import numpy as np

from leastway._core.grid.barriers import NO_BARRIERS

if not cython.compiled:
    from collections.abc import Callable
    from math import ldexp

    from numpy.typing import NDArray

    from leastway._core.base.codes import (
        AVOID,
        CUT,
        EAST,
        MOST_SWITCHED,
        NEVER,
        SOUTH,
        SOUTH_EAST,
        SQUEEZE,
    )
    from leastway._core.base.machine import INF, bits_of, floor, lowest_bit
    from leastway._core.grid.barriers import Barriers
    from leastway._core.grid.lattice import Lattice
    from leastway._core.grid.links import Links
    from leastway._core.grid.slopes import Slopes
    from leastway._core.search.topology import Cache, Caches, Topology

NO_FLOATS, NO_DOUBLES = np.empty(0, np.float32), np.empty(0, np.float64)
# With fewer cells to a change of cost, the block sweep is about as fast as jumps. Cheap cells count
# for more, since they also weaken the estimates.
CELLS_PER_CHANGE, CELLS_PER_CHANGE_IF_CHEAP = 32, 128
UNCOUNTED = 2**40
CELLS_IN_A_BAND = 2**17  # it stays in the cache over the passes of a survey
RING = [0, 1, 2, 5, 8, 7, 6, 3]  # the moves in clockwise order, ending at WEST


class Terrain(Topology):
    """`free` has a bit for each node, lowest first, and 8 spare bytes. `costs` has a float32 or
    float64 for each node, inf for walls; it is None if every free cell costs `even_cost`.

    At least one cell costs `even_cost`, if any is free; on mostly even ground most of them do.
    `odd_cells` counts the free cells that cost something else. On a plain grid `cost_changes`
    counts the straight steps onto another cost or onto a cost of 0, or is near `UNCOUNTED` if the
    ground was too rough for jumps. A step's `weights` are its length, halved under the mean rule.
    It takes the arrays, links and barriers for its own, and an edit may write to them. A
    `model` with the same cells saves counting them. With `slopes`, a cell that has no height is a
    wall, and no step costs less than `least_factor` times its usual price.
    """

    if not cython.compiled:  # these are written in the .pxd
        is_free: "Callable[[int], int]"
        cost_at: "Callable[[int], float]"
        stored_cost: "Callable[[int], float]"
        is_even: "Callable[[], bool]"
        head_source: "Callable[[bool], int]"
        step_base: "Callable[[int, int], float]"
        step_price: "Callable[[int, int, float, int, int], float]"
        lets_pass: "Callable[[int, int, bool], bool]"

    def __init__(
        self,
        lattice: Lattice,
        free: NDArray[np.uint8],
        costs: NDArray[Any] | None,
        even_cost: float,
        takes_mean: bool,
        links: Links,
        barriers: Barriers = NO_BARRIERS,
        slopes: "Slopes | None" = None,
        model: "Terrain | None" = None,
    ) -> None:
        self.lattice, self.links, self.barriers = lattice, links, barriers
        self.slopes: Slopes = slopes  # type: ignore[assignment]
        self.least_factor = 1.0 if slopes is None else self.slopes.least
        self.has_level_rows = slopes is None and not self.lattice.rows_differ
        Topology.__init__(self, self.lattice.size, self._is_two_way(), True)
        self.has_lone_diagonals = (
            slopes is not None and self.slopes.closes_steps and self.lattice.corners != NEVER
        )
        self.free = self.free_array = free
        self.even_cost, self.takes_mean = even_cost, takes_mean
        self.weights = self.lattice.lengths
        if takes_mean:
            self.weights = np.multiply(self.lattice.lengths, 0.5)
        self._hold(costs)
        if model is None:
            self._survey()
        else:
            self._take_survey(model)
        self._round_prices()

    def with_corners(self, corners: int, keeps_costs: bool) -> "Terrain":
        """Under another rule for diagonals. It shares these arrays, so an edit outdates it."""
        lattice, rest = (
            self.lattice.with_corners(corners),
            (self.takes_mean, self.links, self.barriers, self.slopes),
        )
        if keeps_costs:
            return Terrain(lattice, self.free_array, self.cost_array, self.even_cost, *rest, self)
        return Terrain(lattice, self.free_array, None, 1.0, *rest)

    def copy(self) -> Topology:
        costs = None if self.cost_array is None else self.cost_array.copy()
        rest = self.takes_mean, self.links, self.barriers, self.slopes
        return Terrain(self.lattice, self.free_array.copy(), costs, self.even_cost, *rest, self)

    def follow(self, original: Topology) -> None:
        terrain = cython.cast(Terrain, original)
        self.links, self.barriers, self.two_way = terrain.links, terrain.barriers, terrain.two_way

    def is_open(self, node: int) -> bool:
        return self.is_free(node)  # type: ignore[return-value]

    def unblocked(self, node: int, moves: int, backward: bool) -> int:
        """Of the moves that the walls allow a cell, those that the barriers do too. Backward, a
        move stands for the step from the cell that it leads to."""
        rest, middle = moves, self.lattice.move_count // 2
        while rest:
            move, rest = lowest_bit(rest), rest & (rest - 1)
            if backward:
                is_open = self.passes(node, move, middle, False)
            else:
                is_open = self.passes(node, middle, move, False)
            moves ^= (not is_open) << move
        return moves

    def passes(self, node: int, tail: int, head: int, is_sight: bool) -> bool:
        """The ends of the step are given as the moves that lead to them from `node`."""
        if self._is_barred(node, tail, head, is_sight):
            return False
        axes = self.lattice.axes[self.lattice.move_count // 2 + head - tail]
        if axes & (axes - 1) == 0 or self.lattice.corners == SQUEEZE:
            return True
        return self._goes_round(node, tail, head, is_sight)

    def _goes_round(self, node: int, tail: int, head: int, is_sight: bool) -> bool:
        """Whether all the ways by straight steps are open; or one, where corners may be cut."""
        move = self.lattice.move_count // 2 + head - tail
        axes = self.lattice.axes[move]
        while axes:
            unit = 1 if axes & 1 else 3 if axes & 2 else 9
            axes &= axes - 1
            onward = tail + (move // unit % 3 - 1) * unit
            is_open = not self._is_barred(node, tail, onward, is_sight)
            if is_open and onward != head:
                is_open = self.is_free(self.lattice.neighbor(node, onward))  # type: ignore[assignment]
                is_open = is_open and self._goes_round(node, onward, head, is_sight)
            if is_open == (self.lattice.corners == CUT):
                return is_open
        return self.lattice.corners != CUT

    def _is_barred(self, node: int, tail: int, head: int, is_sight: bool) -> bool:
        move = self.lattice.move_count // 2 + head - tail
        if not self.barriers.blocks(self.lattice.neighbor(node, tail), move):
            return False
        return not is_sight or self.barriers.blocks(
            self.lattice.neighbor(node, head), self.lattice.move_count - 1 - move
        )

    def even_price(self, move: int) -> float:
        """The exact price of a move, where the ground is even."""
        return self.weights[0, move] * ((1 + self.takes_mean) * self.even_cost)

    def read(self, node: int) -> float:
        return self.cost_at(node) if self.is_free(node) else INF

    def cost_of(self, node: int) -> float:
        return self.read(node)

    def read_all(self, nodes: NDArray[np.intc]) -> NDArray[np.float64]:
        if self.cost_array is not None:
            return self.cost_array[nodes].astype(np.float64)
        return np.where(self.free_array[nodes >> 3] >> (nodes & 7) & 1, self.even_cost, np.inf)

    def has_canonical_paths(self) -> bool:
        """Whether the steps of any path may be reordered wherever the walls allow it."""
        return (
            self.is_even() and self.allows_jumps() and self.links.count == self.barriers.count == 0
        )

    def allows_jumps(self) -> bool:
        """Whether jump point search is exact here. Costs, links and barriers set only its speed."""
        return self.has_fair_steps

    def jumps_pay(self) -> bool:
        """Whether it is exact, and finds stops so rare that it is the quickest search."""
        stops = min(self.cost_changes, 8 * self.odd_cells) + 8 * self.links.count
        stops += 4 * self.barriers.count
        return self.allows_jumps() and self.has_price and stops <= self._most_changes()

    def next_odd_cell(self, node: int) -> int:
        """The first from `node` on; `size` if there is none."""
        if self.odd_cells == 0:
            return self.size
        while node < self.size:
            cost = self.stored_cost(node)
            if (INF if cost == self.even_cost else cost) < INF:  # one branch, and none on walls
                break
            node += 1
        return node

    def round_steps(self, cost: float) -> tuple[float, float, float]:
        """The rounded prices of a step across, down and diagonally, on ground of this cost."""
        grain = self._grain(cost)
        across, down = self._round_step(1, cost, grain), self._round_step(2, cost, grain)
        diagonal = self._round_step(3, cost, grain)
        if self.has_fair_steps and self.lattice.corners != NEVER:
            # Where a diagonal ties with one straight step or with two, one grain breaks the tie:
            # paths then do not zigzag, and the pruning rules of jump point search hold.
            diagonal = min(max(diagonal, max(across, down) + grain), across + down - grain)
            diagonal = max(diagonal, 0.0)
        return across, down, diagonal

    def cheapest_step(self) -> float:
        return min(self.cheapest * self.shortest_step * self.least_factor, self.links.cheapest)

    def typical_step(self) -> float:
        return (
            self.typical * self.shortest_step * (1.0 if self.slopes is None else self.slopes.usual)
        )

    def differs(self, nodes: NDArray[np.intc], costs: NDArray[np.float64]) -> bool:
        """Whether writing these costs would change anything."""
        at = 0
        while at < nodes.shape[0] and self.read(nodes[at]) == costs[at]:
            at += 1
        return at < nodes.shape[0]

    # Edits in place. Each holds the GIL from its check to its end, so no search can begin halfway.
    # False means that nothing was changed, and that the caller must edit a copy instead.

    def edit_cell(self, caches: Caches, node: int, cost: float) -> bool:
        if self.readers or not self._can_hold(cost) or self.even_cells <= self._is_even_cell(node):
            return False
        self.write(caches, node, cost)
        return True

    def edit_cells(
        self, caches: Caches, nodes: NDArray[np.intc], costs: NDArray[np.float64]
    ) -> bool:
        leaving_even = 0
        for at in range(nodes.shape[0]):
            if not self._can_hold(costs[at]):
                return False
            leaving_even += self._is_even_cell(nodes[at])
        if self.readers or self.even_cells <= leaving_even:
            return False
        if self.keepers and nodes.shape[0] > MOST_SWITCHED:
            return False
        for at in range(nodes.shape[0]):
            self.write(caches, nodes[at], costs[at])
        return True

    def edit_links(
        self,
        caches: Caches,
        tails: NDArray[np.intc],
        heads: NDArray[np.intc],
        costs: NDArray[np.float64],
    ) -> bool:
        """Give a cost to the link from each tail to its head. Inf removes it."""
        links = self.links
        if links.size + tails.shape[0] > links.tails.shape[0]:
            # Doubling keeps a run of edits linear. NumPy lets go of the GIL, so this comes first.
            links = links.copy(links.count + tails.shape[0] + 32)
        if self.readers or self.keepers:
            return False
        self.links = links
        for at in range(tails.shape[0]):
            old = links.price(tails[at], heads[at])
            links.set(tails[at], heads[at], costs[at])
            self._tell_step(caches, tails[at], heads[at], old, costs[at])
        return True

    def edit_barriers(
        self, caches: Caches, tails: NDArray[np.intc], heads: NDArray[np.intc], blocks: bool
    ) -> bool:
        """Block or unblock the step from each tail to its head, which is a neighbour."""
        barriers = Barriers(self.lattice) if self.barriers is NO_BARRIERS else self.barriers
        if self.readers or self.keepers:
            return False
        self.barriers = barriers
        old, new = 1.0 if blocks else INF, INF if blocks else 1.0
        for at in range(tails.shape[0]):
            if barriers.separates(tails[at], heads[at]) != blocks:
                barriers.set(tails[at], heads[at], blocks)
                self._tell_step(caches, tails[at], heads[at], old, new)
        return True

    def _is_two_way(self) -> bool:
        is_paired = self.links.unpaired == self.barriers.unpaired == 0
        return is_paired and (self.slopes is None or self.slopes.two_way)

    def _tell_step(self, caches: Caches, tail: int, head: int, old: float, new: float) -> int:
        self.two_way = self._is_two_way()
        self.splits += new == INF
        return caches.tell_step(tail, head, old, new)

    def write(self, caches: Caches, node: int, cost: float) -> int:
        old = self.read(node)
        if old == cost:
            return 0
        if cost == INF and not self._has_way_round(node):
            self.splits += 1
        if self.cost_array is None:
            self._store(node, cost)
        else:
            self.cost_changes -= self._changes_round(node, 2)
            self._count(old, -1)
            self._count(cost, 1)
            self._store(node, cost)
            self.cheapest = min(self.cheapest, cost) if self.odd_cells else self.even_cost
            self.cost_changes += self._changes_round(node, 2)
        return caches.tell_cell(node, old, cost)

    def _store(self, node: int, cost: float) -> None:
        if self.is_free(node) != (cost < INF):
            self.free[node >> 3] ^= 1 << (node & 7)
        if self.is_float32:
            self.costs32[node] = cost
        elif self.cost_array is not None:
            self.costs64[node] = cost

    def _has_way_round(self, node: int) -> bool:
        """Whether the free cells round this one are sure to be joined without it."""
        if not self.lattice.is_plain or self.links.count or self.barriers.is_near(node):
            return False
        runs, was_free = 0, self.is_free(node - 1)
        for at in range(8):
            is_free = self.is_free(node + self.lattice.offset[RING[at]])
            runs += is_free > was_free
            was_free = is_free
        return runs <= 1

    def _count(self, cost: float, change: int) -> None:
        if cost == self.even_cost:
            self.even_cells += change
        elif cost < INF:
            self.odd_cells += change

    def _is_even_cell(self, node: int) -> int:
        return self.cost_array is not None and self.read(node) == self.even_cost

    def _can_hold(self, cost: float) -> bool:
        if self.cost_array is None:
            return cost == self.even_cost or cost == INF
        return (
            not self.is_float32
            or cost == INF
            or (cost < 3e38 and cython.cast(cython.float, cost) == cost)
        )

    def _survey(self) -> None:
        self.even_cells, self.odd_cells, self.cost_changes = self.size, 0, 0
        self.cheapest = self.typical = self.even_cost
        if self.cost_array is None:
            return
        costs = self.cost_array
        sample = np.sort(costs[:: len(costs) // 2000 | 1])
        sample = sample[(sample > 0) & (sample < INF)]
        usual = sample[len(sample) // 2] if len(sample) else costs.min()
        self.typical = self.even_cost = usual if usual < INF else 1.0
        self.cheapest, self.even_cells = self.even_cost, 0
        for first in range(0, len(costs), CELLS_IN_A_BAND):
            band = costs[first : first + CELLS_IN_A_BAND]
            self.cheapest = min(self.cheapest, float(band.min()))
            self.even_cells += int(np.count_nonzero(band == costs.dtype.type(self.even_cost)))
            self.odd_cells += int(np.count_nonzero(band < INF))
        self.odd_cells -= self.even_cells
        if self.odd_cells == 0:
            self._hold(None)
        elif self.lattice.is_plain and self.odd_cells < 4 * self.even_cells:
            with cython.nogil:
                self._count_changes()
        else:
            self.cost_changes = UNCOUNTED

    def _take_survey(self, model: "Terrain") -> None:
        self.even_cells, self.odd_cells = model.even_cells, model.odd_cells
        self.cost_changes, self.splits = model.cost_changes, model.splits
        self.cheapest, self.typical = model.cheapest, model.typical

    def _most_changes(self) -> int:
        """One odd cell or one two-way link never rules jumps out."""
        cells = self.even_cells + self.odd_cells
        if self.cheapest < self.even_cost:
            return 16 + cells // CELLS_PER_CHANGE_IF_CHEAP
        return 16 + cells // CELLS_PER_CHANGE

    def _count_changes(self) -> None:
        """It gives up early on rough ground, where building the grid must stay cheap."""
        node, most = self.next_odd_cell(0), self._most_changes()
        while node < self.size:
            self.cost_changes += self._changes_round(node, 1)
            if self.cost_changes > most:
                self.cost_changes = UNCOUNTED
                return
            node = self.next_odd_cell(node + 1)

    def _changes_round(self, node: int, per_odd_side: int) -> int:
        """The changes of cost into and out of a cell. Whoever goes through all the odd cells
        meets those between two of them twice, and passes 1; anyone else passes 2."""
        cost, count = self.stored_cost(node), 0
        if cost == INF or not self.lattice.is_plain:
            return 0
        for side in range(1, 9, 2):
            beside = self.stored_cost(node + self.lattice.offset[side])
            if (beside != cost or cost == 0) and beside < INF:
                count += 2 if beside == self.even_cost else per_odd_side
        return count

    def _hold(self, costs: NDArray[Any] | None) -> None:
        self.cost_array = costs
        self.is_float32 = costs is not None and costs.dtype == np.float32
        self.costs32: Any = costs if self.is_float32 else NO_FLOATS
        self.costs64 = costs if costs is not None and not self.is_float32 else NO_DOUBLES

    def _round_prices(self) -> None:
        """Round each step's price to 32 bits, so that sums are exact and equal routes tie."""
        lattice = self.lattice
        self.shortest_step = INF
        for axes in range(1, 8):
            self.shortest_step = min(self.shortest_step, lattice.shortest[axes])
        self.has_price = self.shortest_step * self.even_cost > 0  # the product may underflow
        across, down = lattice.lengths[0, EAST], lattice.lengths[0, SOUTH]
        self.has_fair_steps = (
            lattice.is_plain and self.slopes is None and 1 / 64.0 <= across / down <= 64
        )
        if self.has_fair_steps and lattice.corners != NEVER:
            self.has_fair_steps = (
                max(across, down) <= lattice.lengths[0, SOUTH_EAST] <= across + down
            )

        self.rounded_by_axes = [INF] * 8
        self.rounded_by_axes[1], self.rounded_by_axes[2], self.rounded_by_axes[3] = (
            self.round_steps(self.even_cost)
        )
        for axes in range(4, 8):
            self.rounded_by_axes[axes] = self._round_step(
                axes, self.even_cost, self._grain(self.even_cost)
            )
        self.rounded_prices = [0.0] * 27
        for move in range(lattice.move_count):
            self.rounded_prices[move] = self.rounded_by_axes[lattice.axes[move]]

    def _grain(self, cost: float) -> float:
        """The power of two that the prices on ground of this cost are rounded to."""
        exponent = (bits_of(self.shortest_step * cost) >> 52) & 2047
        return ldexp(1.0, max(exponent - 1022 - 33, -1074))

    def _round_step(self, axes: int, cost: float, grain: float) -> float:
        length = self.lattice.shortest[axes]
        return floor(length * cost / grain + 0.5) * grain if length < INF else INF


class WithDiagonals(Cache):
    """A grid of straight steps, with the diagonal ones that touch no wall as well. Any-angle paths
    need them: straight steps alone tie so often that they would pass obstacles on the long side."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain.with_corners(AVOID, True)
        self.caches = Caches(self.terrain)

    def survives_cell(self, node: int, old: float, new: float) -> bool:
        """The two share their arrays, so this one counts the edit by making it over again."""
        self.terrain._store(node, old)
        self.terrain.write(self.caches, node, new)
        return True


def write_walls(
    free: NDArray[np.uint8], nodes: NDArray[np.intc], costs: NDArray[np.float64]
) -> None:
    """Set the bits of `free` as these costs say. Of two costs for one node, the later holds."""
    for at in range(nodes.shape[0]):
        if ((free[nodes[at] >> 3] >> (nodes[at] & 7)) & 1) != (costs[at] < INF):
            free[nodes[at] >> 3] ^= 1 << (nodes[at] & 7)
