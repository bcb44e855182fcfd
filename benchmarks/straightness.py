"""Any-angle lengths: the mean excess of smoothed paths over the true shortest.

The true shortest path bends at the very corners of walls, and comes from a visibility graph.
A smoothed path of 8 neighbours is what `any_angle=True` gives.
"""

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

import leastway as lw
from benchmarks import maps
from benchmarks.harness import Row, rounded

HAIR = 1e-7  # walls grow by this much, which shuts the gap between two that touch at a corner


def run(data):
    random = np.random.default_rng(0)
    walls = {
        "caves, 128 x 128": maps.smooth_noise((128, 128), random, 6) > 0.58,
        "rooms, 128 x 128": maps.rooms((128, 128), random, 16),
        "10% noise, 48 x 48": random.random((48, 48)) < 0.1,
    }
    for name in "den312d", "Berlin_0_256":
        if file := maps.find(data, f"{name}.map"):
            walls[name] = np.isinf(lw.load(file)[:])
    for name, blocked in walls.items():
        queries = maps.with_random_queries(name, blocked).queries
        least = true_shortest(blocked, queries)
        for diagonal in True, False:
            yield excess(name, lw.Grid(walls=blocked, diagonal=diagonal), diagonal, queries, least)
    if file := maps.find(data, "AcrosstheCape.anyangle.scen"):
        yield published(file)


def published(file):
    """The file's paths join the corners of cells, and ours their centres. That changes a length
    by at most the root of 2, so only rows at least 100 long are taken."""
    rows = np.loadtxt(file, skiprows=1, usecols=(5, 4, 7, 6, 8))
    rows = rows[rows[:, 4] >= 100]
    grid = lw.Grid(walls=np.isinf(lw.load(file.with_name("AcrosstheCape.map"))[:]), diagonal=True)
    queries = rows[:, :4].astype(int).reshape(-1, 2, 2)
    return excess(f"AcrosstheCape, {len(rows)} published lengths", grid, True, queries, rows[:, 4])


def excess(name, grid, diagonal, queries, least):
    steps = [grid.path(*query) for query in queries]
    kinds = [grid.smooth(path) for path in steps], steps
    legs, plain = (100 * ([path.cost for path in kind] / least - 1) for kind in kinds)
    return Row(
        f"{name}, {8 if diagonal else 4} neighbours",
        legs.mean(),
        "%",
        detail=f"worst {rounded(legs.max())}%; steps {rounded(plain.mean())}%",
    )


def true_shortest(walls, queries):
    """In these coordinates a cell's centre is its index."""
    padded = np.pad(walls, 1, constant_values=True)
    cells = np.argwhere(padded) - 1
    solid = shapely.union_all(shapely.box(*(cells - 0.5 - HAIR).T, *(cells + 0.5 + HAIR).T))
    shapely.prepare(solid)

    # A corner sticks out where one of the four cells round it is a wall.
    blocks = np.lib.stride_tricks.sliding_window_view(padded, (2, 2))
    corners = np.argwhere(blocks.sum(axis=(2, 3)) == 1)
    outward = 1 - 2 * np.argwhere(blocks[tuple(corners.T)])[:, 1:]
    points = np.concatenate((corners - 0.5 + 2 * HAIR * outward, np.reshape(queries, (-1, 2))))
    slants = np.append(outward.prod(axis=1), np.zeros(2 * len(queries)))

    # A shortest path only grazes a corner, which rules out most pairs at no cost.
    a, b = np.triu_indices(len(points), 1)
    slopes = np.round(points[b] - points[a], 3).prod(axis=1)
    grazes = (slopes * slants[a] <= 0) & (slopes * slants[b] <= 0)
    a, b = a[grazes], b[grazes]
    lines = shapely.linestrings(np.stack((points[a], points[b]), axis=1))
    clear = ~shapely.intersects(solid, lines)
    graph = coo_array((shapely.length(lines[clear]), (a[clear], b[clear])), (len(points),) * 2)
    starts = len(corners) + 2 * np.arange(len(queries))
    return dijkstra(graph, directed=False, indices=starts)[np.arange(len(queries)), starts + 1]
