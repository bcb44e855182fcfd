"""Mixed terrain: roads, grass and swamp between the walls of the tile maps."""

import math
import time
from functools import partial

import numpy as np
import pyastar2d

import leastway as lw
from benchmarks import maps
from benchmarks.grid_peers import DIFFERENCES
from benchmarks.harness import Row, best_time, duration, mean_ratio, time_each, versus
from leastway._core.blocks.visit import kernels, use_kernel

WARCRAFT = ["battleground", "divideandconquer"]
LEGEND = {".": 1, "G": 1, "S": 3, "W": 6, "T": 10, "@": lw.WALL, "O": lw.WALL}
OTHERS = ["lak303d", "ost003d", "AR0602SR", "Aftershock", "Paris_1_512", "8room_000"]


def run(data):
    usual = [(m, maps.mixed_terrain(m.walls)) for m in maps.tile_maps(data)]
    yield from eight_neighbours(usual)
    yield from briefly("4 neighbours", usual, False)
    if others := [(m, maps.mixed_terrain(m.walls, seed=1)) for m in named(data, OTHERS)]:
        yield from briefly("Six other maps", others, True)
    if priced := [(m, warcraft_costs(data, m)) for m in named(data, WARCRAFT)]:
        for diagonal in (True, False):
            work = f"Warcraft, swamp 3, water 6, trees 10, {8 if diagonal else 4} neighbours"
            yield from briefly(work, priced, diagonal)
    tile_map, costs = min(usual, key=lambda case: abs(case[1].size - 512**2))
    yield from hexes(tile_map, costs)
    yield from one_goal(tile_map, costs)


def named(data, names):
    files = (maps.find(data, f"{name}.map.scen") for name in names)
    return [maps.from_scenarios(file) for file in files if file]


def warcraft_costs(data, tile_map):
    return lw.load(maps.find(data, f"{tile_map.name}.map"), legend=LEGEND)[:].astype(np.float32)


def peer_time(tile_map, costs, diagonal):
    ask = partial(pyastar2d.astar_path, costs, allow_diagonal=diagonal)
    return time_each(ask, tile_map.queries, patience=0.6)


def our_time(grid, tile_map, **options):
    for query in tile_map.queries[9::30]:
        expected = grid.path(*query, algorithm="dijkstra").cost
        assert math.isclose(grid.path(*query, **options).cost, expected), (tile_map.name, query)
    return time_each(partial(grid.path, **options), tile_map.queries, patience=0.6)


def eight_neighbours(cases):
    theirs, plain, timed, prepared, reopened, building = ({} for _ in range(6))
    by_kernel = {name: {} for name in kernels()[:-1]}
    for m, costs in cases:
        grid = lw.Grid(costs=costs, diagonal=True)
        theirs[m.name], plain[m.name] = peer_time(m, costs, True), our_time(grid, m)
        timed[m.name] = our_time(grid, m, timeout=60)
        for name, times in by_kernel.items():
            use_kernel(name)
            times[m.name] = our_time(grid, m)
        use_kernel(kernels()[-1])
        began = time.perf_counter()
        grid.prepare()
        building[m.name] = (time.perf_counter() - began) / costs.size * 1e6
        prepared[m.name] = our_time(grid, m)
        cells = list(grid.path(*m.queries[-1]))
        door = cells[len(cells) // 2]
        for cost in (lw.WALL, costs[door].item()):
            grid[door] = cost
            grid.path(*m.queries[-1])
        reopened[m.name] = our_time(grid, m)

    note = f"it {DIFFERENCES['pyastar2d']}"
    yield Row(
        "Mixed terrain, against pyastar2d", mean_ratio(theirs, plain), at_least=6, detail=note
    )
    yield from (versus(f"… {name}", theirs[name], plain[name]) for name in plain)
    yield Row("… with an unspent `timeout`", mean_ratio(theirs, timed), at_least=5)
    for name, times in by_kernel.items():
        yield Row(f"… with the {name} kernel, not {kernels()[-1]}", mean_ratio(theirs, times))
    yield Row(
        "Mixed terrain, prepared, against pyastar2d", mean_ratio(theirs, prepared), at_least=20
    )
    yield from (versus(f"… {name}", theirs[name], prepared[name]) for name in prepared)
    yield Row("… after a door closes and reopens", mean_ratio(theirs, reopened), at_least=16)
    slowest = max(building, key=building.get)
    work = "The longest time to prepare, for a million cells"
    yield Row(work, building[slowest], "s", at_most=3, detail=slowest)


def briefly(work, cases, diagonal):
    theirs, plain, prepared = {}, {}, {}
    for m, costs in cases:
        grid = lw.Grid(costs=costs, diagonal=diagonal)
        theirs[m.name], plain[m.name] = peer_time(m, costs, diagonal), our_time(grid, m)
        prepared[m.name] = our_time(grid.prepare(), m)
    yield Row(f"{work}, against pyastar2d", mean_ratio(theirs, plain))
    yield Row("… prepared", mean_ratio(theirs, prepared))


def hexes(tile_map, costs):
    grid = lw.HexGrid(costs=costs)
    by_cells = our_time(grid, tile_map, algorithm="astar")
    yield versus(f"{tile_map.name} as hexes, against our A*", by_cells, our_time(grid, tile_map))
    yield versus("… prepared", by_cells, our_time(grid.prepare(), tile_map))


def one_goal(tile_map, costs):
    grid, goal = lw.Grid(costs=costs, diagonal=True), tile_map.queries[-1][1]
    reached = np.argwhere(grid.field_to([goal]).costs < np.inf)
    starts = np.random.default_rng(0).choice(reached, 500)

    def by_field():
        field = grid.field_to([goal], workers=1)
        return [field.path(start) for start in starts]

    together = best_time(lambda: grid.paths(starts, [goal] * 500, workers=1))
    singly = best_time(lambda: [grid.path(start, goal) for start in starts], 2)
    work = f"`paths` of 500 units to one goal on {tile_map.name}, against 500 calls of `path`"
    yield versus(work, singly, together)
    field = best_time(by_field)
    detail = f"{duration(together)} and {duration(field)}"
    yield Row("… over a field and its 500 paths", together / field, detail=detail)
