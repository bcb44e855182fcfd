"""A graph that is discovered as it is searched, by calling a Python function."""

import cython

if not cython.compiled:
    from collections.abc import Callable

    from leastway._core.base.codes import STAY
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Callbacks
    from leastway._core.routing.workspace import Outcome, Workspace
    from leastway._core.search.best_first import Expander, Search
    from leastway._core.search.heuristic import Heuristic
    from leastway._core.search.request import Request
    from leastway._core.search.topology import Caches, Topology

    Successors = Callable[[int], list[tuple[int, float]] | None]


class CallbackExpander(Expander):
    """`successors(node)` returns a list of (node, price), or None if `node` is a goal. Nodes are
    numbered from 0 in the order met."""

    def __init__(self, successors: "Successors") -> None:
        self.successors = successors
        self.price_from_parent: dict[int, float] = {}

    def expand(self, search: Search, node: int) -> int:
        with cython.gil:
            return self._expand(search, node)

    def _expand(self, search: Search, node: int) -> int:
        search.next_check = 0  # the function may be slow, so look at the clock after each call
        steps = self.successors(node)
        if steps is None:
            return 1
        for head, price in steps:
            if head >= search.records.shape[0]:
                search.make_room(head + 1)
            g = search.records[node].g + price
            if g < INF and search.improves(head, g):
                h = search.heuristic.estimate(head) if search.weight else 0.0
                search.open(head, g, h, node, STAY)
                if search.cost_of(head) == g:
                    self.price_from_parent[head] = price
        return 0


class ImplicitWorkspace(Workspace):
    """For one best-first search, from node 0. Nothing can list this graph's steps."""

    def __init__(self, successors: "Successors") -> None:
        self.successors = CallbackExpander(successors)
        caches = Caches(Topology(256, False, False))
        Workspace.__init__(self, caches, Callbacks(), Heuristic(), None, None)  # type: ignore[arg-type]

    def new_expander(self, backward: bool) -> Expander:
        return self.successors

    def finish(self, request: Request, outcome: Outcome) -> int:
        # Not the last node's g: one of its ancestors may have been improved since.
        outcome.cost = 0.0 if outcome.trail.size else INF
        with cython.gil:
            for at in range(1, outcome.trail.size):
                outcome.cost += self.successors.price_from_parent[outcome.trail.items[at]]
        return 0
