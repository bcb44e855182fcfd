"""Many goals, links, edges of a hub and points: right answers, for work that grows no faster
than the job."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed
from leastway._core.graph.nearest import PointTree
from oracle import GridSpec, check_path, dijkstra, near, walk
from strategies import GraphSpec, even_grids, graphs, grids, nodes_of, seeds


def heuristic_of(built):
    with built._snapshot.borrowed() as router:
        return router.workspace.heuristic


def any_cells(random, shape, count):
    return list(map(tuple, random.integers(shape, size=(count, len(shape))).tolist()))


@settings(max_examples=60)
@given(st.one_of(grids(in_blocks=True), even_grids(), graphs()), st.data(), seeds)
def test_closest_leads_nearest_to_any_of_many_goals(spec, data, random):
    start, adjacency = data.draw(nodes_of(spec)), spec.adjacency()
    assume(start in adjacency and getattr(spec, "positions", True) is not None)
    costs = dijkstra(adjacency, [start])
    max_cost = random.choice([math.inf, random.choice(list(costs.values())) * (1 + 1e-6)])
    assume(not any(max_cost < cost < max_cost * (1 + 1e-8) for cost in costs.values()))
    reached = {node: cost for node, cost in costs.items() if cost <= max_cost}
    nodes = range(spec.size) if isinstance(spec, GraphSpec) else np.ndindex(spec.costs.shape)
    others = [node for node in nodes if node not in reached]
    assume(others)
    goals = [others[at] for at in random.integers(len(others), size=random.choice([3, 20, 40]))]
    sample = [*reached][:: len(reached) // 40 + 1]
    built = spec.build()
    for algorithm in ("auto", "astar"):
        path = built.path_to_nearest(
            start, goals, closest=True, max_cost=max_cost, algorithm=algorithm
        )
        walk(adjacency, path)
        assert not path.found
        assert path.cost == near(reached[path[-1]])
        gap = min(spec.straight_line(path[-1], goal) for goal in set(goals))
        rivals = {*sample, *(n for n in adjacency[path[-1]] if n in reached)}
        for node in rivals:
            other = min(spec.straight_line(node, goal) for goal in set(goals))
            assert other > gap or (other == near(gap) and reached[node] >= path.cost * (1 - 1e-9))


def lattice_graph(costs):
    numbers = np.arange(costs.size).reshape(costs.shape)
    tails = np.append(numbers[:, :-1], numbers[:-1])
    heads = np.append(numbers[:, 1:], numbers[1:])
    positions = np.argwhere(numbers >= 0)
    weights = costs.flat[tails] + costs.flat[heads]
    return lw.Graph.from_arrays(tails, heads, weights, directed=False, positions=positions)


@pytest.mark.parametrize("kind", ["even", "uneven", "voxels", "hexes", "wrap", "graph"])
def test_closest_does_not_measure_each_node_against_each_goal(kind):
    random = np.random.default_rng(0)
    shape = (22, 22, 22) if kind == "voxels" else (100, 100)
    costs = random.uniform(1, 2, shape) if kind == "uneven" else np.ones(shape)
    goals = random.integers(2, shape, size=(1000, len(shape)))
    costs[tuple(goals.T)] = costs[(slice(-3, None),) * len(shape)] = np.inf
    goals[0] = np.subtract(shape, 2)
    costs[tuple(goals[0])] = 1  # sealed in, so that the search must look everywhere
    start, last = (0,) * len(shape), np.ones((1, len(shape)), int)
    if kind == "graph":
        built, start, goals, last = lattice_graph(costs), 0, goals @ (100, 1), [101]
    else:
        built = (lw.HexGrid if kind == "hexes" else lw.Grid)(costs=costs, wrap=kind == "wrap")
    assert built.path_to_nearest(start, np.concatenate([goals, last]), closest=True)
    assert heuristic_of(built).goal_tree is None
    assert len(built.path_to_nearest(start, goals, closest=True))
    assert heuristic_of(built).goal_tree.work < 50 * costs.size


@settings(max_examples=30)
@given(st.one_of(grids(in_blocks=True), even_grids()), st.data(), seeds, st.booleans())
def test_hundreds_of_links_come_and_go(spec, data, random, is_prepared):
    grid, shape = spec.build(), spec.costs.shape
    ends = any_cells(random, shape, random.choice([5, 30, 400]))
    prices = np.array([0, 0.01, 0.3, 2, 50, np.inf])[random.integers(3) :]
    spec.links = list(spec.links)
    for turn in range(4):
        for a, b in random.integers(len(ends), size=(random.choice([3, 400]), 2)):
            spec.links.append((ends[a], ends[b], random.choice(prices), bool(random.integers(2))))
            grid.link(*spec.links[-1])
        if is_prepared and turn == 1:
            grid = indexed(grid)
        adjacency = spec.adjacency()
        for _ in range(3):
            start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
            check_path(adjacency, grid.path(start, goal), start, goal)
            check_path(adjacency, grid.path(start, goal, algorithm="astar"), start, goal)
        check_path(adjacency, grid.field_to([goal]).path(start), start, goal)
    check_path(adjacency, pickle.loads(pickle.dumps(grid)).path(start, goal), start, goal)


@pytest.mark.parametrize("algorithm", ["auto", "astar", "jps"])
@pytest.mark.parametrize("seed", range(4))
def test_estimates_hold_among_hundreds_of_portals(seed, algorithm):
    random, shape = np.random.default_rng(seed), (60, 70)
    grid = lw.Grid(walls=random.random(shape) < 0.1, diagonal=seed > 1)
    for _ in range(600):
        grid.link(*any_cells(random, shape, 2), random.uniform(seed, 6), seed % 2 == 0)
    for start in any_cells(random, shape, 5):
        costs = grid.field_from([start]).costs
        for goal in any_cells(random, shape, 10):
            assert grid.path(start, goal, algorithm=algorithm).cost == near(costs[goal])


def test_grids_made_from_one_another_do_not_share_their_links():
    grid = lw.Grid(walls=[[0, 1, 0]])
    grid.link((0, 0), (0, 2), 5)
    other = grid.with_costs([[1, np.inf, 1]])
    grid.link((0, 0), (0, 2), 7)
    assert (grid.path((0, 0), (0, 2)).cost, other.path((0, 0), (0, 2)).cost) == (7, 5)
    assert not lw.Grid(walls=[[0, 1, 0]]).path((0, 0), (0, 2))


@pytest.mark.parametrize("is_prepared", [False, True])
def test_a_run_of_links_and_queries_is_linear(is_prepared):
    random, count = np.random.default_rng(0), 2000
    grid = GridSpec(random.uniform(1, 2, (100, 100))).build()
    pairs = [*zip(*(any_cells(random, (98, 98), count) for _ in range(2)), strict=True)]
    pairs = [(a, b) for a, b in pairs if math.dist(a, b) > 9]
    if is_prepared:
        for a, b in pairs:
            grid.link(a, b, 1)
        grid = indexed(grid)
    links, copied = None, 0
    for cost in (2, 3, lw.WALL):
        for a, b in pairs:
            grid.link(a, b, cost)
            assert grid.path(a, (a[0] + 1, a[1]))
            if links is not grid._snapshot.terrain.links:
                links = grid._snapshot.terrain.links
                copied += links.count
    assert grid.is_prepared == is_prepared
    assert copied < 10 * count
    assert heuristic_of(grid).work < 3 * count * 200


@pytest.mark.parametrize("is_prepared", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_editing_each_edge_of_a_hub_is_linear(directed, is_prepared):
    count = 2000
    spokes = np.random.default_rng(0).permutation(count) + 1
    edges = [(a, b, 5 + extra) for extra in (1, 0) for n in spokes for a, b in ((0, n), (n, 0))]
    graph = lw.Graph(edges, directed=directed)
    graph = indexed(graph) if is_prepared else graph
    earlier, graph[0, 1] = graph.path(spokes[0], spokes[1]), graph[0, 1]
    network = graph._snapshot.network  # a prepared graph is copied once
    for spoke in spokes.tolist():
        graph[0, spoke] = graph[0, spoke]
    assert (graph._snapshot.network, graph.is_prepared) == (network, is_prepared)
    assert [edges[edge][2] for edge in earlier.edges] == [5, 5]
    graph[0, 1] = 1
    network = graph._snapshot.network
    for spoke in spokes.tolist():
        graph[0, spoke] = spoke
        graph[spoke, 0] = 2 * spoke
    assert graph._snapshot.network is network
    assert network.out.work + network.back.work < 400 * count
    outward = np.arange(count + 1) * (1 if directed else 2)
    assert [graph[0, spoke] for spoke in range(1, count + 1)] == outward[1:].tolist()
    assert (graph.cost_matrix([0], range(count + 1)) == outward).all()
    assert (2 * np.arange(count + 1) == graph.cost_matrix(range(count + 1), [0]).T).all()


LAYOUTS = {
    "towns": lambda random, n: random.normal(size=(n, 3)) + 100 * random.integers(2, size=(n, 1)),
    "lattice": lambda random, n: random.integers(6, size=(n, 3)) * (1.0, 1, 0),
    "line": lambda random, n: np.outer(np.arange(n) / n, (1, 1, 0)),
    "two points": lambda random, n: np.outer(random.integers(2, size=n), (2.0, 0, 0)),
}


@given(st.sampled_from(list(LAYOUTS)), st.integers(1, 300), seeds)
def test_the_nearest_point_is_the_first_of_the_nearest(layout, count, random):
    points = LAYOUTS[layout](random, count)
    queries = random.integers(-4, 12, (40, 3)) * random.choice([0.5, 10, 1e4, 1e50], (40, 1))
    x, y, z = np.moveaxis(queries[:, None] - points, 2, 0)
    assert (PointTree(points).nearest(queries) == (x * x + y * y + z * z).argmin(axis=1)).all()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("distance", [1, 50, 1e3, 1e50])
def test_a_far_point_is_measured_against_few_nodes(layout, distance):
    random = np.random.default_rng(0)
    tree = PointTree(LAYOUTS[layout](random, 20_000))
    tree.nearest(random.normal(size=(100, 3)) * distance)
    assert tree.work < 100 * 1000
