"""`path` and `path_to_nearest` on every kind of map, against the oracle."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import leastway as lw
from oracle import GridSpec, check_path, dijkstra, near, reversed_adjacency, walk
from strategies import CORNERS, even_grids, free_cells, graphs, maps, nodes_of, seeds

ALGORITHMS = ["auto", "astar", "dijkstra", "bidirectional"]
OFTEN = settings(max_examples=settings().max_examples * 3)


def algorithms_for(built):
    allows_jumps = isinstance(built, lw.Grid) and built._snapshot.terrain.allows_jumps()
    return ALGORITHMS + ["jps"] * allows_jumps


def ask(data, strategy=None):
    spec = data.draw(strategy or maps())
    return spec, spec.build(), data.draw(nodes_of(spec)), data.draw(nodes_of(spec))


@OFTEN
@given(st.data())
def test_every_algorithm_finds_the_cheapest_path(data):
    spec, built, start, goal = ask(data)
    adjacency = spec.adjacency()
    for algorithm in data.draw(st.permutations(algorithms_for(built))):
        path = built.path(start, goal, algorithm=algorithm)
        check_path(adjacency, path, start, goal)
        assert algorithm in ("auto", path.algorithm)


@given(even_grids(), st.data())
def test_even_ground_is_searched_by_jumps(spec, data):
    grid, adjacency = spec.build(), spec.adjacency()
    for _ in range(4):
        start, goal = data.draw(free_cells(spec)), data.draw(free_cells(spec))
        path = grid.path(start, goal)
        assert path.algorithm == "jps"
        check_path(adjacency, path, start, goal)
        check_path(adjacency, grid.path(start, goal, algorithm="astar"), start, goal)


@pytest.mark.parametrize("options", [{}, *({"diagonal": True, "corners": c} for c in CORNERS)])
@pytest.mark.parametrize("shape", [(7, 300), (300, 7), (70, 131)])
def test_jumps_cross_many_words_of_the_bitmap(options, shape):
    random = np.random.default_rng(1)
    spec = GridSpec(np.where(random.random(shape) < 0.004, np.inf, 1), options)
    grid, adjacency = spec.build(), spec.adjacency()
    cells = list(adjacency)
    start = cells[random.integers(len(cells))]
    costs = dijkstra(adjacency, [start])
    for at in random.integers(len(cells), size=60):
        path = grid.path(start, cells[at])
        assert path.cost == near(costs[cells[at]])
        walk(adjacency, path)


def test_a_short_trip_that_turns_out_long_resumes_its_cut_off_jumps():
    walls = np.zeros((3, 5000), bool)
    walls[1, :-1] = True
    for diagonal in (False, True):
        assert lw.Grid(walls=walls, diagonal=diagonal).path((0, 0), (2, 0)).cost == 10000
        assert lw.Grid(walls=walls.T, diagonal=diagonal).path((0, 0), (0, 2)).cost == 10000


@given(st.data())
def test_one_map_answers_query_after_query(data):
    spec = data.draw(maps())
    built, adjacency = spec.build(), spec.adjacency()
    for _ in range(8):  # failed searches leave region labels behind
        start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
        check_path(adjacency, built.path(start, goal), start, goal)


@given(st.data(), seeds)
def test_an_inconsistent_heuristic_still_gives_the_cheapest_path(data, random):
    spec, built, start, goal = ask(data)
    adjacency = spec.adjacency()
    left = dijkstra(reversed_adjacency(adjacency), [goal])
    estimates = {node: cost * random.choice([0, 0.5, 0.999]) for node, cost in left.items()}

    def heuristic(node, target):
        assert target == goal
        return estimates.get(node, math.inf)

    for algorithm in {"auto", "astar", "jps"} & set(algorithms_for(built)):
        path = built.path(start, goal, heuristic=heuristic, algorithm=algorithm)
        check_path(adjacency, path, start, goal)


@given(st.data(), st.sampled_from([0, 0.5, 1.2, 3]))
def test_a_weighted_search_keeps_its_bound(data, weight):
    spec, built, start, goal = ask(data)
    assume(getattr(spec, "positions", True) is not None)
    adjacency = spec.adjacency()
    best = dijkstra(adjacency, [start]).get(goal, math.inf)
    for algorithm in {"auto", "astar", "jps"} & set(algorithms_for(built)):
        path = built.path(start, goal, heuristic_weight=weight, algorithm=algorithm)
        assert path.found == (best < math.inf)
        if path:
            walk(adjacency, path)
            assert path.cost <= best * max(weight, 1) * (1 + 1e-9)
            assert built.path(start, goal, heuristic_weight=weight, max_cost=best * (1 + 1e-9))


def test_a_weighted_search_expands_less():
    grid = lw.Grid(costs=np.random.default_rng(0).uniform(1, 3, (60, 60)))
    plain, greedy = (
        grid.path((0, 0), (59, 59), algorithm="astar", heuristic_weight=w) for w in (1, 3)
    )
    assert greedy.expanded < plain.expanded / 5


@given(st.data())
def test_max_cost_admits_the_cheapest_path_and_nothing_dearer(data):
    _, built, start, goal = ask(data)
    best = built.path(start, goal)
    assume(best)
    for algorithm in algorithms_for(built):
        assert built.path(start, goal, algorithm=algorithm, max_cost=best.cost).cost == near(
            best.cost
        )
        for too_little in (0, best.cost * (1 - 1e-7)) if best.cost else ():
            path = built.path(start, goal, algorithm=algorithm, max_cost=too_little)
            assert (path.status, path.cost, len(path)) == ("limit", math.inf, 0)


@given(st.data())
def test_max_expansions_counts_exactly(data):
    _, built, start, goal = ask(data)
    assume(start != goal)
    for algorithm in algorithms_for(built)[1:]:
        full = built.path(start, goal, algorithm=algorithm, max_expansions=10**9)
        assume(full)
        assert built.path(start, goal, algorithm=algorithm, max_expansions=full.expanded) == full
        for budget in (0, full.expanded - 1):
            path = built.path(start, goal, algorithm=algorithm, max_expansions=budget)
            assert (path.status, path.expanded, len(path)) == ("limit", budget, 0)


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "jps"])
def test_zero_is_a_budget_but_staying_put_is_free(algorithm):
    grid = lw.Grid(walls=np.zeros((3, 3)))
    for budget in ("timeout", "max_cost", "max_expansions"):
        assert grid.path((0, 0), (2, 2), algorithm=algorithm, **{budget: 0}).status == "limit"
        assert grid.path((1, 1), (1, 1), algorithm=algorithm, **{budget: 0}).cost == 0
    assert grid.path((0, 0), (2, 2), algorithm=algorithm, timeout=60)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_timeout_ends_a_search_midway(algorithm):
    grid = lw.Grid(costs=np.random.default_rng(0).integers(1, 9, (1200, 1200), np.uint8))
    path = grid.path((0, 0), (1199, 1199), algorithm=algorithm, timeout=0.002, closest=True)
    assert path.status == "limit"
    assert path.expanded < 500_000
    assert path[0] == (0, 0)


@OFTEN
@given(st.data(), st.sampled_from([math.inf, math.inf, 3.0001]))
def test_closest_leads_to_the_nearest_reached_node(data, max_cost):
    spec, built, start, goal = ask(data)
    adjacency = spec.adjacency()
    assume(start in adjacency and getattr(spec, "positions", True) is not None)
    reached = {n: cost for n, cost in dijkstra(adjacency, [start]).items() if cost <= max_cost}
    gaps = {node: spec.straight_line(node, goal) for node in reached}
    nearest = [node for node in reached if gaps[node] == near(min(gaps.values()))]
    for algorithm in algorithms_for(built):
        path = built.path(start, goal, algorithm=algorithm, closest=True, max_cost=max_cost)
        walk(adjacency, path)
        assert path[0] == start
        assert path[-1] in nearest
        assert path.cost == near(min(reached[node] for node in nearest))
        assert path.found == (goal in reached)
        assert (path.status == "blocked") == (goal not in adjacency)


def test_a_goal_on_a_wall_is_approached_without_searching_the_whole_map():
    walls = np.zeros((500, 500), bool)
    walls[20:41, 20:41] = True
    path = lw.Grid(walls=walls).path((30, 0), (30, 30), closest=True)
    assert (path.status, path[-1], path.cost) == ("blocked", (30, 19), 19)
    assert path.expanded < 100


@given(st.data(), st.integers(0, 20))
def test_path_to_nearest_reaches_the_cheapest_goal(data, count):
    spec, built, start, _ = ask(data)
    adjacency = spec.adjacency()
    goals = [data.draw(nodes_of(spec)) for _ in range(count)]
    costs = dijkstra(adjacency, [start])
    best = min((costs.get(goal, math.inf) for goal in goals), default=math.inf)
    for algorithm in ALGORITHMS:
        path = built.path_to_nearest(start, goals, algorithm=algorithm)
        assert path.cost == near(best)
        if path:
            walk(adjacency, path)
            assert path[-1] in goals
        elif start not in adjacency or (goals and not set(goals) & set(adjacency)):
            assert path.status == "blocked"
        else:
            assert path.status == "unreachable"


@given(st.data())
def test_a_trace_replays_the_search(data):
    spec, built, start, goal = ask(data)
    adjacency = spec.adjacency()
    costs = dijkstra(adjacency, [start])
    assume(goal in adjacency and start in adjacency)
    for algorithm in algorithms_for(built):
        path = built.path(start, goal, algorithm=algorithm, trace=True)
        check_path(adjacency, path, start, goal)
        expanded, still_open, opened = path.trace
        assert len(expanded) == len(opened) == path.expanded
        if path.algorithm in ("jps", "bidirectional"):
            continue
        parents = {}
        for visit, following in zip(expanded, [*expanded[1:], *still_open[:1]], strict=False):
            assert visit.f <= following.f * (1 + 1e-9)
        for visit in expanded:
            assert visit.g == near(costs[visit.node])
            assert visit.parent in parents or (visit.node, visit.parent) == (start, None)
            parents[visit.node] = visit.parent
        assert not {visit.node for visit in still_open} & set(parents)
        assert [parents[node] for node in path] == [None, *path][: len(path)]


@given(graphs(), st.data())
def test_edges_name_those_taken(spec, data):
    graph = spec.build()
    start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
    for path in (
        graph.path(start, goal),
        graph.paths([goal, start], [start, goal])[1],
        graph.field_from([start]).path(goal),
        graph.field_to([goal]).path(start),
    ):
        assert len(path.edges) == max(len(path) - 1, 0)
        for at, edge in enumerate(path.edges):
            step = tuple(path[at : at + 2])
            assert spec.edges[edge][:2] in ([step] if spec.directed else [step, step[::-1]])
        if path:
            assert sum(spec.edges[edge][2] for edge in path.edges) == near(path.cost)


@pytest.mark.parametrize(
    "options", [{}, {"diagonal": True}, {"diagonal": True, "diagonal_cost": 1}]
)
@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "jps"])
@pytest.mark.parametrize("goal", [(30, 11), (3, 39), (20, 39), (0, 0)])
def test_open_ground_is_crossed_along_the_straight_line(options, algorithm, goal):
    grid = lw.Grid(walls=np.zeros((40, 40)), **options)
    for trace in (False, True) if algorithm in ("auto", "astar", "dijkstra") else (False,):
        assert drift(grid.path((20, 5), goal, algorithm=algorithm, trace=trace).nodes) <= 1


def test_hexes_and_voxels_keep_to_the_straight_line_too():
    cells = lw.HexGrid(walls=np.zeros((30, 30))).path((2, 1), (17, 28)).nodes
    assert drift(np.stack([cells[:, 0] * 3**0.5 / 2, cells[:, 1] + cells[:, 0] % 2 / 2], 1)) <= 1
    for diagonal in (False, True):
        grid = lw.Grid(walls=np.zeros((30, 30, 30)), diagonal=diagonal)
        assert drift(grid.path((0, 3, 1), (9, 28, 17)).nodes) <= 1.2


def drift(points):
    """How far the points stray from the line between the first and the last."""
    offsets = points - points[0]
    along = offsets[-1] / np.linalg.norm(offsets[-1])
    return np.linalg.norm(offsets - np.outer(offsets @ along, along), axis=1).max()


def test_an_unreachable_goal_is_refused_at_once_the_second_time():
    walls = np.random.default_rng(0).random((80, 80)) < 0.1
    walls[:, 40] = True
    walls[:3, :3] = walls[-3:, -3:] = False
    grid = lw.Grid(walls=walls)
    assert grid.path((0, 0), (79, 79)).expanded > 100
    for start, goal in [((1, 1), (78, 78)), ((79, 79), (0, 0))]:
        path = grid.path(start, goal)
        assert (path.status, path.expanded) == ("unreachable", 0)


def test_auto_sweeps_unless_a_star_gets_there_at_once():
    rough = lw.Grid(costs=np.random.default_rng(0).uniform(1, 2, (300, 300)))
    assert rough.path((0, 0), (299, 299)).algorithm == "sweep"
    assert rough.path((0, 0), (2, 2)).algorithm == "astar"
    hexes = lw.HexGrid(walls=np.zeros((300, 300)))
    assert hexes.path((0, 0), (299, 0)).algorithm == "astar"
    hexes[150, :-1] = lw.WALL
    assert hexes.path((0, 0), (299, 0)).algorithm == "sweep"


@pytest.mark.parametrize(("cost", "spacing"), [(1e-295, 1), (1e-305, 1), (1e-300, 1e-100)])
@pytest.mark.parametrize("corners", CORNERS)
@pytest.mark.parametrize("shape", [(24, 24), (6, 6, 6)])
def test_the_least_costs_are_as_exact_as_any(cost, spacing, corners, shape):
    costs = np.where(np.random.default_rng(0).random(shape) < 0.2, np.inf, cost)
    spec = GridSpec(costs, {"diagonal": True, "corners": corners, "spacing": spacing})
    adjacency = spec.adjacency()
    start, goal = min(adjacency), max(adjacency)
    for grid in (spec.build(), spec.build().prepare()):
        for algorithm in ALGORITHMS:
            path = grid.path(start, goal, algorithm=algorithm)
            check_path(adjacency, path, start, goal)
            assert grid.path(start, goal, algorithm=algorithm, max_cost=path.cost) == path
