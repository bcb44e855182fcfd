"""Walks the agents' moves against a map's spec, and searches their joint positions.

It knows only the rules in the manual, and nothing of the solvers.
"""

import heapq
import itertools
import math

import numpy as np
from hypothesis import strategies as st

from oracle import GridSpec, dijkstra, near, reversed_adjacency
from strategies import seeds


def as_nodes(positions):
    return list(map(tuple, positions.tolist())) if isinstance(positions, np.ndarray) else positions


class Referee:
    def __init__(self, spec):
        self.steps = {
            tail: {head: price for head, price in heads.items() if head != tail}
            for tail, heads in spec.adjacency().items()
        }
        prices = [price for heads in self.steps.values() for price in heads.values()]
        self.wait = min(prices, default=0.0)
        self.spec = spec

    def middle(self, a, b):
        """Of a diagonal, in half cells; None for any other move."""
        if not isinstance(self.spec, GridSpec) or not self.spec.options.get("diagonal"):
            return None
        wraps = np.broadcast_to(self.spec.options.get("wrap", False), len(a))
        halves = []
        for one, other, size, wrap in zip(a, b, self.spec.costs.shape, wraps, strict=True):
            if abs(one - other) > 1 and not (wrap and abs(one - other) == size - 1):
                return None
            halves.append(one + other if abs(one - other) <= 1 else -1)
        return tuple(halves) if sum(half % 2 for half in halves) > 1 else None

    def collision(self, before, after):
        """What is wrong with these moves in one tick, if anything."""
        if len(set(after)) < len(after):
            return "two agents share a node"
        moves = {(a, b) for a, b in zip(before, after, strict=True) if a != b}
        if any((b, a) in moves for a, b in moves):
            return "two agents swap"
        middles = [middle for move in moves if (middle := self.middle(*move))]
        return "two agents cross" if len(set(middles)) < len(middles) else None

    def check_tick(self, before, after):
        before, after = as_nodes(before), as_nodes(after)
        for a, b in zip(before, after, strict=True):
            assert a == b or b in self.steps[a], f"no step leads from {a} to {b}"
        assert self.collision(before, after) is None

    def check_plan(self, plan, starts, goals):
        assert (plan.status, plan.reason, bool(plan)) == ("found", None, True)
        ticks = [as_nodes(tick) for tick in plan.positions]
        assert (ticks[0], ticks[-1], len(ticks)) == (starts, goals, plan.makespan + 1)
        for before, after in itertools.pairwise(ticks):
            assert before != after, "nobody moves"
            self.check_tick(before, after)
        for way, path in zip(zip(*ticks, strict=True), plan.paths, strict=True):
            way = list(way)
            while len(way) > 1 and way[-2] == way[-1]:
                way.pop()
            prices = [self.steps[a].get(b, self.wait) for a, b in itertools.pairwise(way)]
            assert (list(path), path.cost, path.found) == (way, near(sum(prices)), True)
        assert plan.cost == near(sum(path.cost for path in plan.paths))
        assert plan.lower_bound <= plan.cost
        assert plan.is_optimal == (plan.lower_bound == plan.cost)
        self.check_calm(ticks)

    def check_calm(self, ticks):
        """No agent leaves a node and comes back, unless another was there in between."""
        last = {}
        for tick, nodes in enumerate(ticks):
            for agent, node in enumerate(nodes):
                visitor, left = last.get(node, (None, 0))
                assert visitor != agent or left == tick - 1, f"agent {agent} shuffles at {node}"
                last[node] = agent, tick

    def distances_to(self, goals):
        back = reversed_adjacency(self.steps)
        return [dijkstra(back, [goal]) for goal in goals]

    def alone(self, starts, goals):
        """What the agents would pay if they could pass through each other."""
        tables = zip(self.distances_to(goals), starts, strict=True)
        return sum(table.get(start, math.inf) for table, start in tables)

    def least_cost(self, starts, goals):
        """By A* over all agents' nodes, and which of them have stopped for good; inf if none."""
        tables, order = self.distances_to(goals), itertools.count()
        heap, closed = [(0.0, 0, 0.0, tuple(starts), (False,) * len(starts))], set()
        while heap:
            _, _, cost, nodes, stopped = heapq.heappop(heap)
            if nodes == tuple(goals):
                return cost
            if (nodes, stopped) in closed:
                continue
            closed.add((nodes, stopped))
            choices = [
                [(node, 0.0, True)] * (node == goal)
                + [(node, self.wait, False)] * (not has_stopped)
                + [(*step, False) for step in self.steps[node].items() if not has_stopped]
                for node, goal, has_stopped in zip(nodes, goals, stopped, strict=True)
            ]
            for moves in itertools.product(*choices):
                after, prices, stops = zip(*moves, strict=True)
                ahead = sum(t.get(node, math.inf) for t, node in zip(tables, after, strict=True))
                if ahead < math.inf and (after, stops) not in closed:  # noqa: SIM102
                    if not self.collision(nodes, after):
                        paid = cost + sum(prices)
                        heapq.heappush(heap, (paid + ahead, -next(order), paid, after, stops))
        return math.inf


@st.composite
def with_agents(draw, specs, most, share=1.0):
    """A map's referee, and starts and goals among the nodes that lead to one node. Up to `most`
    agents fill up to that share of them."""
    referee, random = Referee(draw(specs)), draw(seeds)
    back = reversed_adjacency(referee.steps)
    roots = [list(back)[at] for at in random.integers(len(back), size=3)] if back else []
    nodes = max((list(dijkstra(back, [root])) for root in roots), key=len, default=[])
    count = max(random.integers(1 + min(most, int(share * len(nodes))), size=2))
    starts, goals = ([nodes[at] for at in random.permutation(len(nodes))[:count]] for _ in "sg")
    return referee, starts, goals


def drawn(*rows, **options):
    """The spec of a grid on which # is a wall."""
    return GridSpec(np.array([[math.inf if c == "#" else 1.0 for c in r] for r in rows]), options)


def scattered(spec, count, seed=0):
    """Starts and goals in the largest region."""
    random, grid = np.random.default_rng(seed), spec.build()
    fields = (
        grid.field_from([cell]) for cell in random.choice(np.argwhere(spec.costs < np.inf), 5)
    )
    free = max((np.argwhere(field.costs < np.inf) for field in fields), key=len)
    return as_nodes(random.permutation(free)[:count]), as_nodes(random.permutation(free)[:count])


def noise(size, share, seed=0, **options):
    walls = np.random.default_rng(seed).random((size, size)) < share
    return GridSpec(np.where(walls, math.inf, 1.0), options)


def aisles():
    """A warehouse whose aisles are one cell wide."""
    costs = np.ones((19, 41))
    for row, col in itertools.product(range(1, 18, 3), range(3, 38, 9)):
        costs[row : row + 2, col : col + 8] = math.inf
    return GridSpec(costs)
