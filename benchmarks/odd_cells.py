"""Ground that is even but for a few cells or links, and goals that an edit has sealed in."""

import time
from functools import partial

import numpy as np

import leastway as lw
from benchmarks import maps
from benchmarks.harness import Row, duration, mean_ratio

PASSES = 5


def run(data):
    cases = [
        ("One costly cell", partial(one_cell, 3), 2),
        ("One cheap cell", partial(one_cell, 0.5), None),
        ("One cell in 1,000 costly", scattered_cells, None),
        ("One useless link", partial(one_link, 2), 2),
        ("One link that is a shortcut", partial(one_link, 0.1), None),
        ("A sealed goal after its door has opened and shut", partial(sealed_again, 4), 2),
        ("A goal sealed for the first time, in 7 x 7 cells", partial(sealed_anew, 4), 2),
        ("A goal sealed for the first time, in 59 x 59 cells", partial(sealed_anew, 30), None),
    ]
    even, odd = {}, [{} for _ in cases]
    roomy = [tile_map for tile_map in maps.tile_maps(data) if with_rooms(30, tile_map)[1]]
    for tile_map in roomy or maps.tile_maps(None):
        timers = [asking(even_grid(tile_map), tile_map), *(make(tile_map) for _, make, _ in cases)]
        # In turn, so that a busy spell does not fall on one case alone.
        passes = [[timer() for timer in timers] for _ in range(PASSES)]
        for times, best in zip([even, *odd], np.min(passes, axis=0), strict=True):
            times[tile_map.name] = best
    for (work, _, target), times in zip(cases, odd, strict=True):
        worst = max(times, key=lambda name, times=times: times[name] / even[name])
        detail = f"at worst {duration(times[worst])} and {duration(even[worst])}, on {worst}"
        work += ", over a query on even ground"
        yield Row(work, mean_ratio(times, even), at_most=target, detail=detail)


def even_grid(tile_map):
    return lw.Grid(walls=tile_map.walls, diagonal=True)


def mean_time(ask, queries):
    began = time.perf_counter()
    for query in queries:
        ask(*query)
    return (time.perf_counter() - began) / len(queries)


def asking(grid, tile_map):
    query = tile_map.queries[-1]
    assert np.isclose(grid.path(*query).cost, grid.path(*query, algorithm="dijkstra").cost)
    return partial(mean_time, grid.path, tile_map.queries)


def busy_cells(grid, tile_map):
    """Two cells of a long path, so that the searches meet them."""
    cells = list(max((grid.path(*query) for query in tile_map.queries[-10:]), key=len))
    return cells[len(cells) // 2], cells[len(cells) // 3]


def one_cell(cost, tile_map):
    grid = even_grid(tile_map)
    grid[busy_cells(grid, tile_map)[0]] = cost
    return asking(grid, tile_map)


def one_link(share, tile_map):
    """The link costs that share of the walk between its ends."""
    grid = even_grid(tile_map)
    ends = busy_cells(grid, tile_map)
    grid.link(*ends, share * grid.path(*ends).cost)
    return asking(grid, tile_map)


def scattered_cells(tile_map):
    costs = np.where(np.random.default_rng(0).random(tile_map.walls.shape) < 0.001, 3, 1)
    return asking(lw.Grid(costs=costs, walls=tile_map.walls, diagonal=True), tile_map)


def with_rooms(reach, tile_map):
    """Walls `reach` cells from some of the goals, each room with an open door and a lane round it.
    Returns the map's walls, and a start, a goal and a door for each room."""
    walls, trips = tile_map.walls.copy(), []
    for start, goal in tile_map.queries:
        others = [start, *(cell for trip in trips for cell in trip[:2])]
        is_apart = np.abs(np.subtract(others, goal)).max(axis=1).min() > 2 * reach + 2
        is_clear = all(np.abs(np.subtract(start, trip[1])).max() > reach for trip in trips)
        is_inside = all(reach < at < n - reach - 1 for at, n in zip(goal, walls.shape, strict=True))
        if is_apart and is_clear and is_inside:
            for half, is_wall in [(reach + 1, 0), (reach, 1), (reach - 1, 0)]:
                walls[tuple(slice(at - half, at + half + 1) for at in goal)] = is_wall
            door = goal[0] - reach, goal[1]
            walls[door] = 0
            trips.append((start, goal, door))
    return walls, trips


def sealed_again(reach, tile_map):
    walls, trips = with_rooms(reach, tile_map)
    return partial(mean_time, partial(shut_and_ask, lw.Grid(walls=walls, diagonal=True)), trips)


def sealed_anew(reach, tile_map):
    """Each pass has a new grid, so that no label from an earlier one can help."""
    walls, trips = with_rooms(reach, tile_map)

    def timer():
        grid = lw.Grid(walls=walls, diagonal=True)
        for start, goal, _ in trips:
            grid.path(start, goal)  # so that its search memory is there, as on even ground
        return mean_time(partial(shut_and_ask, grid), trips)

    return timer


def shut_and_ask(grid, start, goal, door):
    grid[door] = lw.WALL
    assert not grid.path(start, goal)
    grid[door] = 1
