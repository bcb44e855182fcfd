"""A graph as one thread's searches see it."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import FEW_GOALS
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, sqrt
    from leastway._core.base.watch import Callbacks
    from leastway._core.graph.network import Network
    from leastway._core.routing.workspace import Outcome, Workspace
    from leastway._core.search.heuristic import Heuristic, PointSet
    from leastway._core.search.neighbors import Neighbors
    from leastway._core.search.request import Request
    from leastway._core.search.topology import Caches


class GraphHeuristic(Heuristic):
    def __init__(self, network: Network) -> None:
        self.network = network
        self.targets = IntList()
        self.goal_tree: PointSet = None  # type: ignore[assignment]

    def aim(self, start: int, goals: IntList) -> int:
        self.targets.size, self.has_goal_tree = 0, False
        return self.targets.extend(goals)

    def estimate(self, node: int) -> float:
        if self.network.rate == 0 or self.targets.size > FEW_GOALS:
            return 0.0
        return self.network.rate * self._to_nearest(node)

    def remoteness(self, node: int, bound: float) -> float:
        """The network must have points."""
        if self.targets.size <= FEW_GOALS:
            return self._to_nearest(node)
        if not self.has_goal_tree:
            self._plant_goals()
        point = self._point(node)
        return sqrt(self.goal_tree.gap(point, point, bound * bound * (1 + 1e-15)))

    def _to_nearest(self, node: int) -> float:
        least = INF
        for at in range(self.targets.size):
            least = min(least, self.network.distance(node, self.targets.items[at]))
        return least

    def _plant_goals(self) -> int:
        if self.goal_tree is None:
            self._make_goal_tree()
        self.goal_tree.clear(self.targets.size)
        for at in range(self.targets.size):
            self.goal_tree.add(self._point(self.targets.items[at]))
        self.has_goal_tree = True
        return 0

    def _make_goal_tree(self) -> int:
        from leastway._core.search.kdtree import KdTree

        self.goal_tree = KdTree()
        return 0

    def _point(self, node: int) -> tuple[float, float, float]:
        x, y = self.network.points[node, 0], self.network.points[node, 1]
        z = self.network.points[node, 2]
        return x, y, z


class GraphSteps(Neighbors):
    def __init__(self, network: Network, backward: bool) -> None:
        self.network = network
        self.arcs = self.network.back if backward else self.network.out
        Neighbors.__init__(self, self.arcs.most_from_one)

    def list_steps(self, node: int) -> int:
        count = cython.declare(cython.Py_ssize_t, 0)
        for arc in range(self.arcs.first_out[node], self.arcs.first_out[node + 1]):
            self.heads[count] = self.arcs.heads[arc]
            self.prices[count] = self.arcs.weights[arc]
            count += self.arcs.weights[arc] < INF
        return self._without_walls(count) if self.network.has_walls else count

    def _without_walls(self, count: int) -> int:
        kept = cython.declare(cython.Py_ssize_t, 0)
        for step in range(count):
            self.heads[kept], self.prices[kept] = self.heads[step], self.prices[step]
            kept += self.network.is_open(self.heads[step])
        return kept


class GraphWorkspace(Workspace):
    def __init__(self, network: Network, caches: Caches, callbacks: Callbacks) -> None:
        self.arcs = network.out
        forward, backward = GraphSteps(network, False), GraphSteps(network, True)
        Workspace.__init__(self, caches, callbacks, GraphHeuristic(network), forward, backward)

    def finish(self, request: Request, outcome: Outcome) -> int:
        """Of parallel arcs a search takes the first of the cheapest, and so does the trail."""
        outcome.cost = 0.0 if outcome.trail.size else INF
        for at in range(1, outcome.trail.size):
            arc = self.arcs.cheapest_arc(outcome.trail.items[at - 1], outcome.trail.items[at])
            outcome.edges.append(self.arcs.edges[arc])
            outcome.cost += self.arcs.weights[arc]
        return 0
