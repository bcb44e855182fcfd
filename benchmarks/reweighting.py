"""New weights and closed roads on a prepared road network."""

import time

import numpy as np
import routingkit_cch

import leastway as lw
from benchmarks import road_peers
from benchmarks.harness import Row, best_time, versus
from benchmarks.prepared import joined_pairs, single_paths

CLOSURES, SIDE = 10, 300


def run(data):
    for roads in road_peers.road_maps(data):
        yield from road_network(roads)


def their_hierarchy(roads):
    tails, heads = roads.tails.tolist(), roads.heads.tolist()
    x, y = (roads.points / abs(roads.points).max()).T.tolist()
    order = routingkit_cch.compute_order_inertial(len(x), tails, heads, y, x)
    return routingkit_cch.CCH(order, tails, heads, False)


def best_in_turn(theirs, ours, rounds=5):
    """Each one's least time. Taking turns spreads a busy spell of the machine over both."""
    return np.min([(best_time(theirs, 3), best_time(ours, 3)) for _ in range(rounds)], axis=0)


def rush_hours(roads):
    """Whole weights, as routingkit-cch needs: each road is up to three times as slow."""
    random = np.random.default_rng(0)
    by_node = random.uniform(0.5, 1.5, len(roads.points))
    factors = {
        "the same both ways": by_node[roads.tails] + by_node[roads.heads],
        "different each way": random.uniform(1, 3, len(roads.weights)),
    }
    return {name: np.ceil(roads.weights * factors[name]).astype(np.int64) for name in factors}


def road_network(roads):
    graph, cch = roads.graph().prepare(), their_hierarchy(roads)
    began = time.perf_counter()
    graph.with_weights(roads.weights)
    first = time.perf_counter() - began
    yield Row(f"{roads.name}: the first `with_weights` after `prepare()`", 1e3 * first, "ms")
    for kind, weights in rush_hours(roads).items():
        yield from new_weights(roads, graph, cch, kind, weights)
    yield closures(roads, graph, cch)


def new_weights(roads, graph, cch, kind, weights):
    listed, floats = weights.tolist(), weights.astype(float)
    times = best_in_turn(
        lambda: routingkit_cch.CCHMetric(cch, listed), lambda: graph.with_weights(floats)
    )
    yield versus(f"{roads.name}: `with_weights`, {kind}, against routingkit-cch", *times, 1)
    row = single_paths(roads, graph.with_weights(floats), routingkit_cch.CCHMetric(cch, listed), 1)
    row.work = "… then a path with its nodes"
    yield row


def closures(roads, graph, cch):
    """Each round closes other edges, from the middle of routes that the matrix holds."""
    starts, goals = (ends[:SIDE] for ends in joined_pairs(roads, graph))
    plain, closed, times = roads.graph(), [], []
    for first in range(0, 5 * CLOSURES, CLOSURES):
        routes = [plain.path(starts[at], goals[at]).nodes for at in range(first, first + CLOSURES)]
        edges = [tuple(nodes[len(nodes) // 2 - 1 :][:2]) for nodes in routes if len(nodes) > 1]
        began = time.perf_counter()
        for edge in edges:
            graph[edge] = lw.WALL
        costs = graph.cost_matrix(starts, goals, workers=1)
        times.append(time.perf_counter() - began)
        closed += edges

    weights = roads.weights.copy()
    for tail, head in closed:
        plain[tail, head] = lw.WALL
        weights[(roads.tails == tail) & (roads.heads == head)] = 2**31 - 1  # routingkit's infinity
    to_goals = routingkit_cch.CCHOneToMany(routingkit_cch.CCHMetric(cch, weights.tolist()), goals)
    expected = np.array([to_goals.distances_from(start) for start in starts], float)
    assert np.array_equal(costs, np.nan_to_num(expected, nan=np.inf)), roads.name
    unprepared = best_time(lambda: plain.cost_matrix(starts, goals, workers=1))
    work = f"closing ten edges, then a {SIDE} x {SIDE} matrix, one worker, against no index"
    return versus(f"{roads.name}: {work}", unprepared, min(times), 50)
