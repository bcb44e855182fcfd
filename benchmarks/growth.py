"""Many goals, links, edges and points."""

import warnings

import networkx as nx
import numpy as np
from scipy.spatial import KDTree

import leastway as lw
from benchmarks.harness import Row, best_time, duration


def run(data):
    yield from many_goals()
    yield growth("8,000 calls of `link`, each with a short query, over 2,000", links, 2000)
    yield growth("Editing each of a hub's 40,000 edges, over 10,000", hub, 10_000)
    yield scale_free()
    yield far_points()


def ratio(work, ours, other, at_most=None):
    return Row(
        work, ours / other, at_most=at_most, detail=f"{duration(ours)} and {duration(other)}"
    )


def growth(work, make, count):
    """Linear work gives 4, and quadratic work 16."""
    small, large = (min(best_time(make(n), 1) for _ in range(3)) for n in (count, 4 * count))
    return ratio(work, large, small, 6)


def many_goals():
    goals = np.random.default_rng(0).integers((400, 0), 500, (5000, 2))
    walls = np.zeros((500, 500), bool)

    def ask(closest):
        grid = lw.Grid(walls=walls)  # a new one, which knows no regions yet
        return best_time(lambda: grid.path_to_nearest((0, 0), goals, closest=closest), 1)

    def times():
        return (min(ask(closest) for _ in range(5)) for closest in (True, False))

    work = "`closest=True` with 5,000 goals on 500 x 500, over the same without"
    yield ratio(work, *times(), 3)
    walls[398] = True
    yield ratio("The same, with the goals walled off", *times(), 3)


def links(count):
    grid = lw.Grid(walls=np.zeros((500, 500)))
    ends = np.random.default_rng(0).integers(498, size=(count, 4)).tolist()

    def edit():
        for a, b, c, d in ends:
            grid.link((a, b), (c, d), 1)
            grid.path((a, b), (a + 2, b + 2))

    return edit


def hub(count):
    graph = lw.Graph([(0, spoke, 1) for spoke in range(1, count + 1)])

    def edit():
        for spoke in range(1, count + 1):
            graph[0, spoke] = 2

    return edit


def scale_free():
    graph = lw.Graph.from_networkx(nx.barabasi_albert_graph(200_000, 3, seed=0))
    with warnings.catch_warnings(action="ignore", category=lw.LeastwayWarning):
        took = best_time(graph.prepare, 1)
    work = "`prepare()` on a scale-free graph of 200,000 nodes"
    return Row(work, took, "s", at_most=5, detail="" if graph.is_prepared else "It gives up")


def far_points():
    random, size = np.random.default_rng(0), 200_000
    towns = random.normal(size=(size, 2)) + 100 * random.integers(2, size=(size, 1))
    points = random.uniform(-200, 300, (10_000, 2))
    nodes = np.arange(size)
    graph, tree = lw.Graph.from_arrays(nodes[1:], nodes[:-1], positions=towns), KDTree(towns)
    ours, theirs = (
        best_time(lambda: graph.nearest_node(points)),
        best_time(lambda: tree.query(points)),
    )
    work = "`nearest_node` for 10,000 points far from two towns, over SciPy's k-d tree"
    return ratio(work, ours, theirs, 2)
