"""Lists the single steps out of a node. Sweeps and floods need nothing else of a map."""

import cython
import numpy as np

from leastway._core.base.lists import doubled

if not cython.compiled:
    from leastway._core.base.machine import INF

ARRIVAL = np.dtype([("cost", np.float64), ("node", np.intc), ("parent", np.intc)])


class SweepState:
    """What a sweep knows so far of each node, and the `batch` that it is about to expand."""

    def __init__(self, size: int, largest_batch: int) -> None:
        self.costs = np.empty(size)
        self.parents = np.empty(size, np.intc)
        self.batch = np.empty(largest_batch, ARRIVAL)
        self.batch_size = 0
        self.improved = np.empty(largest_batch * 27, ARRIVAL)

    def grow_improved(self) -> int:
        self.improved = doubled(self.improved)
        return 0


class Neighbors:
    """One thread's view of a map's steps, in one direction. A subclass supplies `list_steps`."""

    def __init__(self, most_steps: int) -> None:
        self.heads = np.empty(max(most_steps, 1), np.intc)
        self.prices = np.empty(max(most_steps, 1), np.float64)

    def list_steps(self, node: int) -> int:
        """Write the steps out of an open node to `heads` and `prices`, and return their number."""
        raise NotImplementedError

    def list_exits(self, node: int, cost: float) -> int:
        """The same for a wall: the steps out of it if it had this cost."""
        return self.list_steps(node)

    def relax_batch(self, state: SweepState) -> int:
        """Note the parents of the state's batch, and take every step out of it. Enter each cost
        that this lowers in its `costs` and its `improved`, and return their number."""
        count = 0
        for at in range(state.batch_size):
            node = state.batch[at].node
            state.parents[node] = state.batch[at].parent
            for step in range(self.list_steps(node)):
                head, cost = self.heads[step], state.batch[at].cost + self.prices[step]
                if cost < state.costs[head]:
                    if count == state.improved.shape[0]:
                        state.grow_improved()
                    state.costs[head] = state.improved[count].cost = cost
                    state.improved[count].node = head
                    state.improved[count].parent = node
                    count += 1
        return count

    def price_between(self, tail: int, head: int) -> float:
        """That of the cheapest step from one to the other."""
        price = INF
        for step in range(self.list_steps(tail)):
            if self.heads[step] == head:
                price = min(price, self.prices[step])
        return price

    def cheapest_steps(self, node: int) -> dict[int, float]:
        """The price of the cheapest step to each neighbour of an open node."""
        cheapest: dict[int, float] = {}
        for step in range(self.list_steps(node)):
            if self.prices[step] < cheapest.get(self.heads[step], INF):
                cheapest[self.heads[step]] = self.prices[step]
        return cheapest

    def grow(self) -> int:
        self.heads, self.prices = doubled(self.heads), doubled(self.prices)
        return 0


class EitherWay(Neighbors):
    """The steps out of a node and those into it, as if none were one-way."""

    def __init__(self, forward: Neighbors, backward: Neighbors) -> None:
        Neighbors.__init__(self, 64)
        self.forward, self.backward = forward, backward

    def list_steps(self, node: int) -> int:
        return self._add(self.backward, node, self._add(self.forward, node, 0))

    def _add(self, source: Neighbors, node: int, count: int) -> int:
        for step in range(source.list_steps(node)):
            if count == self.heads.shape[0]:
                self.grow()
            self.heads[count], self.prices[count] = source.heads[step], source.prices[step]
            count += 1
        return count
