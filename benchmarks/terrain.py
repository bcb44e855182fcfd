"""Cost rasters, volumes, fields and batches. Building the grid is counted."""

import math
import sys
import tempfile
from functools import partial
from pathlib import Path

import dijkstra3d
import numpy as np
import pyastar2d
import tcod.path
from skimage.graph import route_through_array

import leastway as lw
from benchmarks import maps
from benchmarks.harness import Row, best_time, duration, in_new_process, versus

# The high-water mark of this process alone; getrusage would include its parent's.
PEAK = """
def peak():
    return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def run(data):
    costs = smooth_costs((2000, 2000))
    yield from raster(costs)
    yield from rough_rasters(data)
    yield from awkward_costs(costs)
    yield from growth(costs)
    yield volume()
    yield even_field()
    yield field_on_threads(costs)
    yield from batches(data)
    if sys.platform == "linux":
        yield from raster_memory(costs)
        yield from voxel_memory(data)


def smooth_costs(shape):
    return (1 + 9 * maps.smooth_noise(shape, np.random.default_rng(0), 25)).astype(np.float32)


def cross(costs):
    goal = tuple(extent - 1 for extent in costs.shape)
    grid = lw.Grid(costs=costs, diagonal=True, corners="squeeze", step_cost="mean")
    return grid.path((0, 0), goal)


def raster(costs):
    ends = (0, 0), (len(costs) - 1,) * 2
    assert math.isclose(route_through_array(costs, *ends)[1], cross(costs).cost, rel_tol=1e-6)
    mine = best_time(lambda: cross(costs))
    work = "2000 x 2000 smooth costs, corner to corner, against"
    yield versus(
        f"{work} scikit-image", best_time(lambda: route_through_array(costs, *ends)), mine, 45
    )
    columns = np.asfortranarray(costs)  # its own order, so that it is not charged for a copy
    for name, ask in {
        "dijkstra3d": lambda: dijkstra3d.dijkstra(columns, *ends, connectivity=8),
        "pyastar2d": lambda: pyastar2d.astar_path(costs, *ends, allow_diagonal=True),
    }.items():
        row = versus(f"… against {name}", best_time(ask), mine, 2.5)
        row.detail += "; it prices diagonals at 1"
        yield row


def rough_rasters(data):
    rasters = {
        "White noise from 1 to 10": (np.random.default_rng(0).uniform(1, 10, (2000, 2000)), 15)
    }
    if file := maps.find(data, "resistance_TestArea1.asc"):
        costs = lw.load(file)[:]
        costs = np.pad(costs, [(0, 2000 - extent) for extent in costs.shape], "symmetric")
        # With no data it would fall into islands.
        rasters["A resistance raster, mirrored"] = np.where(costs < np.inf, costs, 100), 25
    for name, (values, target) in rasters.items():
        costs = values.astype(np.float32)
        theirs = partial(route_through_array, costs, (0, 0), (1999, 1999))
        assert math.isclose(theirs()[1], cross(costs).cost, rel_tol=1e-6)
        work = f"{name}, 2000 x 2000, against scikit-image"
        yield versus(work, best_time(theirs), best_time(partial(cross, costs)), target)


def awkward_costs(costs):
    random = np.random.default_rng(1)
    usual = best_time(lambda: cross(costs))
    for name, awkward in {
        "costs under 1": costs / 1000,
        "a tenth of the cells free": np.where(random.random(costs.shape) < 0.1, 0, costs),
        "smooth costs from 1e-9 to 1e9": 10 ** (2 * costs - 11),
        "random costs from 1e-9 to 1e9": 10
        ** random.uniform(-9, 9, costs.shape).astype(np.float32),
    }.items():
        took = best_time(lambda awkward=awkward: cross(awkward))
        yield Row(
            f"Our time with {name}, over that with costs 1 to 10",
            took / usual,
            detail=duration(took),
        )


def growth(costs):
    small_costs = smooth_costs((632, 632))
    small, large = best_time(lambda: cross(small_costs), 10), best_time(lambda: cross(costs))
    detail = f"632 x 632 in {duration(small)}, 2000 x 2000 in {duration(large)}"
    yield Row("Time for ten times the cells", large / small, at_most=13, detail=detail)


def volume():
    costs = np.asfortranarray(smooth_costs((128, 128, 128)))
    mine = best_time(
        lambda: lw.Grid(costs=costs, diagonal=True).field_from([(0, 0, 0)], workers=1).costs
    )
    theirs = best_time(lambda: dijkstra3d.distance_field(costs, (0, 0, 0), connectivity=26))
    return versus(
        "The field of a 128³ volume, 26 neighbours, one thread, against dijkstra3d", theirs, mine, 5
    )


def even_field():
    free = np.ones((512, 512), np.uint8)

    def theirs():
        distances = tcod.path.maxarray(free.shape)
        distances[256, 256] = 0
        tcod.path.dijkstra2d(distances, free, 70, 99, out=distances)

    mine = best_time(
        lambda: lw.Grid(walkable=free, diagonal=True).field_from([(256, 256)]).costs, 20
    )
    return versus(
        "The field of an even 512 x 512 map, against tcod", best_time(theirs, 20), mine, 3
    )


def field_on_threads(costs):
    grid = lw.Grid(costs=np.pad(costs, (0, 2000), "symmetric"), diagonal=True)
    # In turn, so that a busy spell does not fall on one of them alone.
    sweeps = [partial(grid.field_from, [(2000, 2000)], workers=n) for n in (1, 2)]
    one, two = np.min([[best_time(sweep, 1) for sweep in sweeps] for _ in range(10)], axis=0)
    return versus("One 4000 x 4000 field with 2 workers, against 1", one, two, 1.5)


def batches(data):
    tile_map = max(maps.tile_maps(data), key=lambda m: m.walls.size)
    queries = maps.with_random_queries(tile_map.name, tile_map.walls, 4000).queries
    starts, goals = np.array(queries).transpose(1, 0, 2)
    grid = lw.Grid(walls=tile_map.walls, diagonal=True)
    for name, batch in {
        "paths": lambda workers: grid.paths(starts, goals, workers=workers),
        "cost_matrix": lambda workers: grid.cost_matrix(starts[:40], goals[:100], workers=workers),
    }.items():
        one, two = (best_time(lambda n=n, batch=batch: batch(n), patience=3) for n in (1, 2))
        yield versus(f"`{name}` on {tile_map.name} with 2 workers, against 1", one, two, 1.7)


def raster_memory(costs):
    patches = np.where(costs > np.quantile(costs, 0.9), 3, 1).astype(np.float32)
    cases = [
        ("Peak memory across a float32 raster, beyond the input", costs, "auto"),
        ("… with costs from 1 to 1.2", 1 + (costs - 1) / 45, "auto"),
        ("… even but for costly patches", patches, "auto"),
        ('… with `algorithm="astar"`', costs, "astar"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for work, raster, algorithm in cases:
            np.save(file := Path(folder, "costs.npy"), raster)
            grown, ran = in_new_process(f"""{PEAK}
import numpy as np, leastway as lw
costs = np.load({str(file)!r})
before = peak()
path = lw.Grid(costs=costs, diagonal=True).path((0, 0), (1999, 1999), algorithm={algorithm!r})
print(peak() - before, path.algorithm)""").split()
            target = 14 if algorithm == "auto" else None
            yield Row(work, int(grown) / costs.size, "bytes a cell", at_most=target, detail=ran)


def voxel_memory(data):
    if file := maps.find(data, "A1.3dmap.3dscen"):
        peak, took = in_new_process(f"""{PEAK}
import time, leastway as lw
from leastway.formats.scenarios import read_scenarios
rows = read_scenarios({str(file)!r})
began = time.perf_counter()
costs = lw.load(rows.find_map()).path_costs(rows.starts[::100], rows.goals[::100], workers=1)
assert abs(costs - rows.lengths[::100]).max() < 1e-6
print(peak(), time.perf_counter() - began)""").split()
        work = "Peak memory to load `A1.3dmap` and answer 100 queries"
        yield Row(work, int(peak) / 1e9, "GB", at_most=2, detail=f"in {duration(float(took))}")
