"""A world with units in it: avoiding them, searches over frames, thin walls and flee maps."""

import math
import time
from functools import partial
from itertools import cycle

import numpy as np
from scipy.ndimage import maximum_filter

import leastway as lw
from benchmarks import maps
from benchmarks.harness import Row, best_time, in_new_process, mean_ratio, versus
from benchmarks.mixed import OTHERS, named

UNITS = 500
SLICE = 0.002  # seconds


def run(data):
    usual = maps.tile_maps(data)
    others = named(data, OTHERS)
    square = [m for m in usual + others if m.walls.shape == (512, 512)]
    for ground in ("even ground", "mixed terrain"):
        yield from avoiding(square, ground)
    largest = max(usual, key=lambda m: m.walls.size)
    yield from slices(largest)
    yield many_open()
    yield from thin_walls("1% of steps blocked on mixed terrain, over none", usual, True, 1.5)
    yield from thin_walls("… 4 neighbours", usual, False, 1.5)
    if others:
        yield from thin_walls("… six other maps", others, True, 1.5)
    yield flee_map(square[0])
    yield footprint(largest)


def costs_of(tile_map, ground):
    if ground == "mixed terrain":
        return maps.mixed_terrain(tile_map.walls)
    return np.where(tile_map.walls, np.inf, 1)


def side_by_side(first, second, repeats=7):
    """The best time of each, by turns, so that a busy moment does not fall on one alone."""
    times = [(best_time(first, 1), best_time(second, 1)) for _ in range(repeats)]
    return np.min(times, axis=0)


def each(ask, queries):
    return lambda: [ask(*query) for query in queries]


def compared(work, ours, plain, at_most=None):
    worst = max(ours, key=lambda name: ours[name] / plain[name])
    detail = f"at worst {ours[worst] / plain[worst]:.2f}x, on {worst}"
    return Row(work, mean_ratio(ours, plain), at_most=at_most, detail=detail)


def avoiding(tile_maps, ground):
    """Where units are walls, a path cannot start on one, so there each starts beside its unit."""
    batch, own, one, moved = ({}, {}), ({}, {}), ({}, {}), ({}, {})
    for m in tile_maps:
        grid = lw.Grid(costs=costs_of(m, ground), diagonal=True)
        region = np.argwhere(grid.field_from([m.queries[-1][0]]).costs < np.inf)
        units, goals, others = (
            np.random.default_rng(0).permutation(region)[: 3 * UNITS].reshape(3, -1, 2)
        )
        walled = grid.with_costs(grid[:])
        walled[units] = lw.WALL
        starts, name = walled.nearest_free(units), m.name
        by_walls = partial(walled.paths, starts, goals, workers=1)
        by_avoid = partial(grid.paths, goals=goals, avoid=units, workers=1)
        assert np.allclose(*([p.cost for p in paths] for paths in (by_avoid(starts), by_walls())))
        for times, cells in ((batch, starts), (own, units)):
            times[0][name], times[1][name] = side_by_side(partial(by_avoid, cells), by_walls, 2)

        crowds = [list(map(tuple, cells.tolist())) for cells in (units, others)]
        for times, turns in ((one, cycle(crowds[:1])), (moved, cycle(crowds))):
            ask = each(
                lambda a, b, grid=grid, turns=turns: grid.path(a, b, avoid=next(turns)), m.queries
            )
            times[0][name], times[1][name] = side_by_side(ask, each(walled.path, m.queries), 3)
    yield compared(f"500 paths that avoid 500 units on {ground}, over those as walls", *batch, 1.5)
    yield compared("… each starting on its own unit", *own, 1.5)
    yield compared("… one query, with the 500 cells as a list each time", *one, 3)
    yield compared("… with 500 other cells each time", *moved)


def in_slices(search, times):
    while not search.done:
        began = time.perf_counter()
        path = search.run(timeout=SLICE)
        times.append(time.perf_counter() - began)
    return path


def slices(tile_map):
    costs, queries = maps.mixed_terrain(tile_map.walls), tile_map.queries[::-3]
    mixed = lw.Grid(costs=costs, diagonal=True)
    cases = {
        f"mixed terrain ({tile_map.name})": (mixed, {}, queries),
        "even ground": (lw.Grid(walls=tile_map.walls, diagonal=True), {}, queries),
        "hexes": (lw.HexGrid(costs=costs), {}, queries),
        "any-angle paths": (mixed, {"any_angle": True}, queries),
        "`closest=True`": (mixed, {"closest": True}, queries),
        "`turn_cost`": (mixed, {"turn_cost": 1}, queries[::8]),
    }
    for name, (grid, options, pairs) in cases.items():
        passes, whole = [[] for _ in range(3)], math.inf
        for times in passes:
            found = [in_slices(grid.begin(*pair, **options), times).cost for pair in pairs]
            ask = each(partial(grid.path, **options), pairs)
            assert np.allclose(found, [path.cost for path in ask()])
            whole = min(whole, best_time(ask, 1))
        every = [seconds for times in passes for seconds in times]
        detail = (
            f"of {len(every):,} runs, {sum(seconds > 0.003 for seconds in every)} took over 3 ms"
        )
        work = f"`run(timeout=0.002)` on {name}: the longest run, in the best of 3 passes"
        yield Row(work, 1e3 * min(map(max, passes)), "ms", at_most=3, detail=detail)
        yield Row("… all runs, over `path`", min(map(sum, passes)) / whole, at_most=1.5)

    def by_turns():
        searches = [mixed.begin(*pair) for pair in queries]
        while searches := [search for search in searches if not search.done]:
            for search in searches:
                search.run(timeout=SLICE / 4)

    ours, whole = side_by_side(by_turns, each(mixed.path, queries), 3)
    yield Row(
        f"{len(queries)} searches on that terrain by turns of 0.5 ms, over `path`", ours / whole
    )


def many_open():
    code = """
import os, numpy as np, leastway as lw
random = np.random.default_rng(0)
grid = lw.Grid(costs=random.integers(1, 9, (1024, 1024)), diagonal=True)
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
before = resident()
searches = [grid.begin(start, (1023, 1023)) for start in random.integers(800, size=(200, 2))]
for budget in (5000, 45000):
    for search in searches:
        search.run(max_expansions=budget)
    print((resident() - before) / 200)"""
    few, many = (float(size) / 1e6 for size in in_new_process(code).split())
    work = "Each of 200 open searches on 1024 x 1024, after 5,000 cells"
    return Row(
        work, few, "MB", detail=f"{many:.2g} MB after 50,000; a sweep of it all holds 8.5 MB"
    )


def fenced(costs, diagonal):
    """With one in a hundred of the pairs of neighbours blocked both ways, diagonal ones too."""
    random, grid = np.random.default_rng(0), lw.Grid(costs=costs, diagonal=diagonal)
    for move in [(0, 1), (1, 0), (1, 1), (1, -1)][: 4 if diagonal else 2]:
        tails = np.argwhere(random.random(costs.shape) < 0.01)
        tails = tails[((tails + move >= 0) & (tails + move < costs.shape)).all(axis=1)]
        grid.block(tails, tails + move)
    return grid


def thin_walls(work, tile_maps, diagonal, at_most):
    paths, fields = ({}, {}), ({}, {})
    for m in tile_maps:
        costs = maps.mixed_terrain(m.walls)
        grids = fenced(costs, diagonal), lw.Grid(costs=costs, diagonal=diagonal)
        for query in m.queries[9::30]:
            assert math.isclose(
                *(grids[0].path(*query, algorithm=a).cost for a in ("auto", "dijkstra"))
            )
        paths[0][m.name], paths[1][m.name] = side_by_side(
            *(each(g.path, m.queries) for g in grids), 3
        )
        sweeps = (partial(grid.field_to, [m.queries[-1][1]], workers=1) for grid in grids)
        fields[0][m.name], fields[1][m.name] = side_by_side(*sweeps)
    yield compared(work, *paths, at_most)
    yield compared("… a field", *fields)


def flee_map(tile_map):
    grid = lw.Grid(costs=maps.mixed_terrain(tile_map.walls), diagonal=True)
    danger = grid.field_from([tile_map.queries[-1][0]]).costs
    cells, initial = np.argwhere(danger < np.inf), -1.2 * danger[danger < np.inf]
    number = {cell: at for at, cell in enumerate(map(tuple, cells.tolist()))}
    edges = [(at, number[b], cost) for a, at in number.items() for b, cost in grid.steps(a)]
    tails, heads, weights = map(np.array, zip(*edges, strict=True))
    sink = len(cells)

    def by_graph():
        ends = np.append(tails, range(sink)), np.append(heads, np.full(sink, sink))
        graph = lw.Graph.from_arrays(*ends, np.append(weights, initial - initial.min()))
        return graph.field_to([sink]).costs[:sink] + initial.min()

    def ours():
        return grid.field_to(cells, initial=initial, workers=1).costs

    assert np.allclose(ours()[danger < np.inf], by_graph())
    work = f"A flee map on {tile_map.name} by `initial=`, against a `Graph` with a sink"
    return versus(work, best_time(by_graph), best_time(ours))


def footprint(tile_map):
    grid = lw.Grid(walls=tile_map.walls)

    def by_scipy():
        return lw.Grid(walls=maximum_filter(tile_map.walls, 3, mode="constant", cval=1, origin=-1))

    ours = partial(grid.inflated, footprint=(3, 3))
    assert np.array_equal(ours()[:], by_scipy()[:])
    work = f"A 3 x 3 footprint on {tile_map.name}, against SciPy's filter and a new grid"
    return versus(work, best_time(by_scipy), best_time(ours))
