"""Tile maps: even ground with 4 and 8 neighbours."""

import compileall
import math
from functools import partial

import numpy as np

import leastway as lw
from benchmarks import maps
from benchmarks.grid_peers import DIFFERENCES, PEERS, nano, pyastar
from benchmarks.harness import (
    Row,
    best_time,
    duration,
    in_new_process,
    mean_ratio,
    time_each,
    versus,
)


def run(data):
    tile_maps = maps.tile_maps(data)
    yield from eight_neighbours(tile_maps)
    yield from four_neighbours(tile_maps)
    yield from other_peers(tile_maps)
    yield from small_map()
    yield short_trip()
    yield from start_up()


def ours(walls, diagonal, **options):
    path = lw.Grid(walls=walls, diagonal=diagonal).path
    return partial(path, **options) if options else path


def times(make, tile_maps, diagonal, every=1, **options):
    return {
        m.name: time_each(
            make(m.walls, diagonal, **options), m.queries[every // 2 :: every], patience=0.6
        )
        for m in tile_maps
    }


def check_agreement(tile_maps, diagonal):
    for m in tile_maps:
        theirs, mine = nano(m.walls, diagonal), ours(m.walls, diagonal)
        for query in m.queries[::10]:
            assert math.isclose(theirs(*query)[1], mine(*query).cost, rel_tol=1e-5), (m.name, query)


def eight_neighbours(tile_maps):
    def build_and_ask(walls, diagonal):
        return lambda start, goal: lw.Grid(walls=walls, diagonal=diagonal).path(start, goal)

    check_agreement(tile_maps, True)
    theirs, default = times(nano, tile_maps, True), times(ours, tile_maps, True)
    yield Row("8 neighbours, against nano-astar", mean_ratio(theirs, default), at_least=60)
    worst = min(default, key=lambda name: theirs[name] / default[name])
    for name in default:
        yield versus(f"… {name}", theirs[name], default[name], 2 if name == worst else None)
    astar = times(ours, tile_maps, True, algorithm="astar")
    yield Row(
        '8 neighbours, `algorithm="astar"`, against nano-astar',
        mean_ratio(theirs, astar),
        at_least=3,
    )
    once = times(build_and_ask, tile_maps, True)
    yield Row(
        "Build the grid and ask once, against nano-astar", mean_ratio(theirs, once), at_least=2
    )


def four_neighbours(tile_maps):
    check_agreement(tile_maps, False)
    first, second = times(nano, tile_maps, False), times(pyastar, tile_maps, False)
    theirs = {name: min(first[name], second[name]) for name in first}
    default = times(ours, tile_maps, False)
    work = "4 neighbours, against the faster of nano-astar and pyastar2d"
    yield Row(work, mean_ratio(theirs, default), at_least=10)
    for name in default:
        yield versus(f"… {name}", theirs[name], default[name])


def other_peers(tile_maps):
    for name, make in list(PEERS.items())[1:]:
        every = 20 if name == "python-pathfinding" else 4
        ratio = mean_ratio(times(make, tile_maps, True, every), times(ours, tile_maps, True, every))
        detail = "; ".join(filter(None, [f"every {every}th query", DIFFERENCES.get(name)]))
        yield Row(f"8 neighbours, against {name}", ratio, detail=detail)


def small_map():
    walls = maps.rooms((25, 80), np.random.default_rng(0), size=8)
    small = [maps.with_random_queries("small", walls)]
    for diagonal in (True, False):
        theirs = {name: times(make, small, diagonal)["small"] for name, make in PEERS.items()}
        fastest = min(theirs, key=theirs.get)
        work = f"80 x 25 rooms, {8 if diagonal else 4} neighbours, against {fastest}, the fastest"
        yield versus(work, theirs[fastest], times(ours, small, diagonal)["small"], 1)


def short_trip():
    def trip(size):
        walls, middle = np.zeros((size, size), bool), size // 2
        walls[middle - 2 : middle + 3, middle] = True
        query = (middle, middle - 5), (middle + 1, middle + 5)
        return time_each(ours(walls, True), [query] * 2000)

    large, small = trip(4096), trip(64)
    work = "A 10-step trip on 4096 x 4096, over the same on 64 x 64"
    return Row(work, large / small, at_most=2, detail=f"{duration(large)} and {duration(small)}")


def start_up():
    compileall.compile_dir(lw.__path__[0], quiet=1)  # as pip does, for NumPy too
    ends = ".path((0, 0), (1, 1))"
    scripts = {
        "A process that finds one small path, over one that imports NumPy": (
            f"import leastway as lw; lw.Grid(walls=[[0, 1], [0, 0]]){ends}"
        ),
        "… on a grid of costs": f"import leastway as lw; lw.Grid(costs=[[1, 2], [3, 1]]){ends}",
        "… on a graph": f"import leastway as lw; lw.Graph([((0, 0), (1, 1))]){ends}",
    }
    times = dict.fromkeys(["import numpy", *scripts.values()], math.inf)
    for _ in range(20):
        for script in times:
            times[script] = min(times[script], best_time(partial(in_new_process, script), 1))
    numpy = times["import numpy"]
    for (work, script), target in zip(scripts.items(), (1.2, None, None), strict=True):
        detail = f"{duration(times[script])} and {duration(numpy)}"
        yield Row(work, times[script] / numpy, at_most=target, detail=detail)
