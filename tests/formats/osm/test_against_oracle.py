"""Random extracts, against a search that goes from node to node of the raw ways."""

import heapq
import math
from collections import Counter
from itertools import count, pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import Geod

NODES = [10 * column + row for column, row in product(range(1, 4), range(1, 5))]
GEOD = Geod(ellps="WGS84")
SIDES = {"no": (1, -1), "yes": (1,), "-1": (-1,)}


def point(node):
    return node // 10 / 1000, node % 10 / 1000


METRES = {(a, b): GEOD.inv(*point(a), *point(b))[2] for a in NODES for b in NODES}


class Town:
    """A step is (way, position of its first node, +1 or -1). Ways count from 1."""

    def __init__(self, rng):
        self.ways, self.oneway = {}, {}
        for way in range(1, rng.randint(3, 10)):
            nodes = [rng.choice(NODES)]
            for _ in range(rng.randint(1, 4)):
                nodes.append(rng.choice([node for node in NODES if node != nodes[-1]]))
            self.ways[way], self.oneway[way] = nodes, rng.choice(["no", "no", "yes", "-1"])
        self.missing = rng.sample(sorted({*NODES} - {*self.ways[1][:2]}), rng.randint(0, 1))
        self.barriers = rng.sample(NODES, rng.randint(0, 2))
        self.steps = [
            (way, at, side)
            for way, nodes in self.ways.items()
            for at, side in product(range(len(nodes)), SIDES[self.oneway[way]])
            if 0 <= at + side < len(nodes) and not {nodes[at], nodes[at + side]} & {*self.missing}
        ]
        self.restrictions = [r for _ in range(12) if (r := self.draw_restriction(rng))]

    def tail(self, step):
        return self.ways[step[0]][step[1]]

    def head(self, step):
        return self.ways[step[0]][step[1] + step[2]]

    def draw_restriction(self, rng):
        """A lawful manoeuvre whose ways meet in just one place, and whether it is the only one."""
        steps, via = [rng.choice(self.steps)], None
        node = self.head(steps[0])
        meetings = [(steps[0][0], node)]
        if rng.random() < 0.5:
            via = rng.choice([way for way, nodes in self.ways.items() if node in nodes])
            nodes = self.ways[via]
            side = 1 if nodes[0] == node else -1
            steps += [(via, at + (side < 0), side) for at in range(len(nodes) - 1)][::side]
            if node != nodes[::side][0] or nodes[::side][-1] in self.ways[steps[0][0]]:
                return None
            node = nodes[::side][-1]
        exits = [step for step in self.steps if self.tail(step) == node]
        if not exits or not {*steps} <= {*self.steps}:
            return None
        steps.append(rng.choice(exits))
        for way, at in [*meetings, (steps[-1][0], node)]:
            if self.ways[way].count(at) > 1 or at in self.ways[way][1:-1]:
                return None
        is_only = rng.random() < 0.3
        members = f"from=w{steps[0][0]} via={f'w{via}' if via else f'n{node}'} to=w{steps[-1][0]}"
        return (
            tuple(steps),
            is_only,
            f"{members} | restriction={'only' if is_only else 'no'}_u_turn",
        )

    def junctions(self):
        legs = {(way, min(at, at + side)) for way, at, side in self.steps}
        places = Counter((way, at + end) for way, at in legs for end in (0, 1))
        uses = Counter(self.ways[way][at] for way, at in places)
        ends = {self.ways[way][at] for (way, at), legs in places.items() if legs == 1}
        return ends | {node for node in uses if uses[node] > 1 or node in self.barriers}

    def allows(self, past, step):
        if past and self.tail(step) in self.barriers and not self.is_back(past[-1], step):
            return False
        for steps, is_only, _ in self.restrictions:
            for n in range(1, len(steps)):
                if past[-n:] == steps[:n]:
                    is_next = step == steps[n]
                    if not is_next if is_only else is_next and n == len(steps) - 1:
                        return False
        return True

    def is_back(self, last, step):
        return step == (last[0], last[1] + last[2], -last[2])

    def distances(self, start):
        junctions, best, seen, order = self.junctions(), {}, set(), count()
        prefixes = {steps[:n] for steps, *_ in self.restrictions for n in range(1, len(steps))}
        queue = [(0, 0, start, ())]
        while queue:
            cost, _, node, past = heapq.heappop(queue)
            if past in seen:
                continue
            seen.add(past)
            best.setdefault(node, cost)
            for step in (step for step in self.steps if self.tail(step) == node):
                if self.allows(past, step) and (
                    node in junctions or not self.is_back(past[-1], step)
                ):
                    after = (*past, step)
                    while len(after) > 1 and after not in prefixes:
                        after = after[1:]
                    head = self.head(step)
                    heapq.heappush(queue, (cost + METRES[node, head], next(order), head, after))
        return best


@settings(max_examples=settings().max_examples * 2 // 3)
@given(st.randoms(use_true_random=True))
def test_routes_are_the_shortest_that_the_raw_ways_allow(roads, rng):
    town = Town(rng)
    graph = roads(
        *(f"{' '.join(map(str, n))} | oneway={town.oneway[w]}" for w, n in town.ways.items()),
        relations=[text for *_, text in town.restrictions],
        nodes=dict.fromkeys(town.barriers, "barrier=bollard"),
        missing=town.missing,
        weight="length",
    )
    assert set(graph.nodes) == town.junctions()
    legs = {(town.tail(step), town.head(step)) for step in town.steps}
    for start in graph.nodes:
        best = town.distances(start)
        for goal in graph.nodes:
            path = graph.path(start, goal)
            assert path.cost == pytest.approx(best.get(goal, math.inf), rel=1e-5)
            if path and start != goal:
                nodes = np.rint(path.geometry @ (10_000, 1000)).astype(int).tolist()
                assert (nodes[0], nodes[-1]) == (start, goal)
                assert set(pairwise(nodes)) <= legs
                assert sum(map(METRES.get, pairwise(nodes))) == pytest.approx(path.cost, rel=1e-5)
