"""A map that changes between queries."""

import numpy as np

import leastway as lw
from benchmarks import maps
from benchmarks.grid_peers import python_pathfinding
from benchmarks.harness import Row, best_time, duration, time_each, versus


def run(data):
    tile_maps = maps.tile_maps(data)
    yield edit_and_ask(
        next((m for m in tile_maps if m.walls.shape == (512, 512)), None)
        or maps.generated("generated rooms")
    )
    yield replanning(tile_maps[0])
    yield idle_edit(tile_maps[0])
    yield new_costs()


def spare_cells(tile_map, queries, count):
    """Free cells that can all be walled up with no query losing its path."""
    grid = lw.Grid(walls=tile_map.walls)
    unused = tile_map.walls == 0
    for query in queries:
        unused[grid.path(*query).index] = False
    return list(map(tuple, np.random.default_rng(0).choice(np.argwhere(unused), count).tolist()))


def edit_and_ask(tile_map):
    grid = lw.Grid(walls=tile_map.walls, diagonal=True)
    cells = spare_cells(tile_map, tile_map.queries, len(tile_map.queries) // 2)
    edits = [(cell, cost) for cell in cells for cost in (lw.WALL, 1)]
    queries = tile_map.queries[: len(edits)]

    def both():
        for (cell, cost), (start, goal) in zip(edits, queries, strict=True):
            grid[cell] = cost
            grid.path(start, goal)

    alone, edited = time_each(grid.path, queries, 20), best_time(both, 20) / len(queries)
    work = f"One cell edited and a query on {tile_map.name}, over the query alone"
    return Row(
        work, edited / alone, at_most=1.5, detail=f"{duration(edited)} and {duration(alone)}"
    )


def replanning(tile_map):
    queries = maps.with_random_queries(tile_map.name, tile_map.walls, 200).queries
    (row, col), *_ = spare_cells(tile_map, queries, 1)
    grid, ask = (
        lw.Grid(walls=tile_map.walls, diagonal=True),
        python_pathfinding(tile_map.walls, True),
    )

    def mine():
        grid[row, col] = 1 if grid[row, col] == lw.WALL else lw.WALL
        return [grid.path(*query) for query in queries]

    def theirs():
        ask.grid.node(col, row).walkable = False
        return [ask(*query) for query in queries]

    work = f"200 units replanning on {tile_map.name} after an edit, against python-pathfinding"
    return versus(work, best_time(theirs), best_time(mine), 100)


def idle_edit(tile_map):
    grid = lw.Grid(walls=tile_map.walls, diagonal=True).prepare()

    def both(start, goal):
        grid[start] = 1
        grid.path(start, goal)

    alone, edited = (time_each(ask, tile_map.queries, 20) for ask in (grid.path, both))
    assert grid.is_prepared
    work = (
        f"A cell's own cost written back and a query on {tile_map.name}, prepared, over the query"
    )
    return Row(work, edited / alone, detail=f"{duration(edited)} and {duration(alone)}")


def new_costs():
    costs = np.random.default_rng(0).integers(1, 10, (1000, 1000), np.uint8)
    grid = lw.Grid(costs=costs, transform=(0.001, 0, 10, 0, -0.001, 60), crs=4326)
    swapped, plain = (
        best_time(lambda: grid.with_costs(costs), 20),
        best_time(lambda: lw.Grid(costs=costs), 20),
    )
    work = "`with_costs` on 1000 x 1000 cells in degrees, over building a plain grid"
    return Row(work, swapped / plain, detail=f"{duration(swapped)} and {duration(plain)}")
