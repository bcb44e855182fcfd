"""A graph as one thread's searches see it."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import FEW_GOALS
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, sqrt
    from leastway._core.base.watch import Callbacks
    from leastway._core.graph.ends import Ends
    from leastway._core.graph.network import Network
    from leastway._core.routing.workspace import Outcome, Workspace
    from leastway._core.search.heuristic import Heuristic, PointSet
    from leastway._core.search.neighbors import Neighbors
    from leastway._core.search.request import Request
    from leastway._core.search.topology import Caches


class GraphHeuristic(Heuristic):
    """It estimates the cost to the `targets`: the goals, or for a place the nodes that lead to it.
    A bend may take a place farther from those than its part of the edge costs."""

    def __init__(self, network: Network, ends: Ends) -> None:
        self.network, self.ends = network, ends
        self.goals, self.targets = IntList(), IntList()
        self.goal_tree: PointSet = None  # type: ignore[assignment]

    def aim(self, start: int, goals: IntList) -> int:
        self.goals.size, self.targets.size, self.has_goal_tree = 0, 0, False
        for at in range(goals.size if goals.size <= FEW_GOALS else 0):
            goal = goals.items[at]
            for way in range(self.ends.list_accesses(goal, goal >= self.ends.size)):
                self.targets.append(self.ends.accesses[way].node)
        return self.goals.extend(goals)

    def estimate(self, node: int) -> float:
        if self.network.rate == 0 or self.targets.size == 0 or node >= self.network.size:
            return 0.0
        least = INF
        for at in range(self.targets.size):
            least = min(least, self.network.distance(node, self.targets.items[at]))
        return self.network.rate * least

    def remoteness(self, node: int, bound: float) -> float:
        """The network must have points."""
        point, least = self._point(node), INF
        if self.goals.size > FEW_GOALS:
            if not self.has_goal_tree:
                self._plant_goals()
            return sqrt(self.goal_tree.gap(point, point, bound * bound * (1 + 1e-15)))
        for at in range(self.goals.size):
            goal = self._point(self.goals.items[at])
            x, y, z = point[0] - goal[0], point[1] - goal[1], point[2] - goal[2]
            least = min(least, x * x + y * y + z * z)
        return sqrt(least)

    def _plant_goals(self) -> int:
        if self.goal_tree is None:
            self._make_goal_tree()
        self.goal_tree.clear(self.goals.size)
        for at in range(self.goals.size):
            self.goal_tree.add(self._point(self.goals.items[at]))
        self.has_goal_tree = True
        return 0

    def _make_goal_tree(self) -> int:
        from leastway._core.search.kdtree import KdTree

        self.goal_tree = KdTree()
        return 0

    def _point(self, node: int) -> tuple[float, float, float]:
        if node >= self.network.size:
            spot = self.ends.places.spots[node - self.network.size]
            return spot.x, spot.y, spot.z
        x, y = self.network.points[node, 0], self.network.points[node, 1]
        z = self.network.points[node, 2]
        return x, y, z


class GraphSteps(Neighbors):
    def __init__(self, network: Network, backward: bool, ends: Ends | None = None) -> None:
        self.network, self.side = network, backward
        self.ends = Ends(network) if ends is None else ends
        self.arcs = self.network.back if backward else self.network.out
        Neighbors.__init__(self, self.arcs.most_from_one)

    def list_steps(self, node: int) -> int:
        count = cython.declare(cython.Py_ssize_t, 0)
        if node < self.network.size:
            for arc in range(self.arcs.first_out[node], self.arcs.first_out[node + 1]):
                self.heads[count] = self.arcs.heads[arc]
                self.prices[count] = self.arcs.weights[arc]
                count += self.arcs.weights[arc] < INF
        if self.ends.link_count:
            count = self._with_links(node, count)
        return self._without_walls(count) if self.network.has_walls else count

    def _with_links(self, node: int, count: int) -> int:
        link = self.ends.first_link[node, self.side]
        while link:
            if count == self.heads.shape[0]:
                self.grow()
            self.heads[count] = self.ends.links[link].ends[1 - self.side]
            self.prices[count] = self.ends.links[link].price
            count, link = count + 1, self.ends.links[link].next[self.side]
        return count

    def _without_walls(self, count: int) -> int:
        kept = cython.declare(cython.Py_ssize_t, 0)
        for step in range(count):
            self.heads[kept], self.prices[kept] = self.heads[step], self.prices[step]
            kept += self.network.is_open(self.heads[step])
        return kept


class GraphWorkspace(Workspace):
    def __init__(self, network: Network, caches: Caches, callbacks: Callbacks) -> None:
        self.arcs = network.out
        self.ends = ends = Ends(network)
        forward, backward = GraphSteps(network, False, ends), GraphSteps(network, True, ends)
        heuristic = GraphHeuristic(network, ends)
        Workspace.__init__(self, caches, callbacks, heuristic, forward, backward)

    def attach(self, start: int, goals: IntList) -> int:
        self.detach()
        last = start
        for at in range(goals.size):
            last = max(last, goals.items[at])
            if self.ends.network.most_copies and goals.items[at] < self.ends.size:
                for way in range(1, self.ends.list_accesses(goals.items[at], True)):
                    goals.append(self.ends.accesses[way].node)
        if last >= self.ends.size:
            self.has_places, self.room = True, last + 1
            self.ends.link(start, goals)
        return 0

    def detach(self) -> None:
        self.has_places = False
        self.ends.unlink()

    def finish(self, request: Request, outcome: Outcome) -> int:
        """Of parallel arcs a search takes the first of the cheapest, and so does the trail."""
        outcome.cost = 0.0 if outcome.trail.size else INF
        for at in range(1, outcome.trail.size):
            tail, head = outcome.trail.items[at - 1], outcome.trail.items[at]
            if max(tail, head) >= self.ends.size:
                outcome.cost += self.ends.price(tail, head)
                outcome.edges.append(self.ends.step.edge)
            else:
                arc = self.arcs.cheapest_arc(tail, head)  # a forged index may have given none
                outcome.edges.append(self.arcs.edges[arc] if arc >= 0 else -1)
                outcome.cost += self.arcs.weights[arc] if arc >= 0 else INF
        return 0
