"""Any-angle paths and room for a body."""

import statistics

import numpy as np
from scipy.ndimage import distance_transform_edt

import leastway as lw
from benchmarks import maps
from benchmarks.grid_peers import nano
from benchmarks.harness import Row, best_time, mean_ratio, rounded, time_each, versus

STREETS = ["Berlin_0_256", "Boston_0_512", "Paris_1_512", "Berlin_0_1024"]


def run(data):
    files = [file for name in STREETS if (file := maps.find(data, f"{name}.map.scen"))]
    if files:
        yield from any_angle("the street maps", list(map(maps.from_scenarios, files)))
    else:
        yield from any_angle("generated caves", [maps.generated("generated caves")])
    yield from inflation()


def any_angle(title, tile_maps):
    savings, ours, theirs = {}, {}, {}
    for m in tile_maps:
        grid = lw.Grid(walls=m.walls, diagonal=True)

        def ask(start, goal, grid=grid):
            return grid.path(start, goal, any_angle=True)

        shares = [ask(*query).cost / grid.path(*query).cost for query in m.queries]
        savings[m.name] = 100 * (1 - statistics.mean(shares))
        ours[m.name] = time_each(ask, m.queries)
        theirs[m.name] = time_each(nano(m.walls, True), m.queries)
    yield Row(
        f"Any-angle on {title}: shorter than with 8 neighbours by",
        statistics.mean(savings.values()),
        "%",
        at_least=3.5,
        detail=", ".join(f"{name} {rounded(saving)}%" for name, saving in savings.items()),
    )
    yield Row(
        f"Any-angle on {title}, against nano-astar's 8 neighbours",
        mean_ratio(theirs, ours),
        at_least=1,
        detail=", ".join(f"{name} {rounded(theirs[name] / ours[name])}x" for name in ours),
    )


def inflation():
    walls = maps.rooms((2000, 2000), np.random.default_rng(0), 100)
    theirs = best_time(lambda: distance_transform_edt(~walls))
    for title, margin in ("", 0), (" with a margin", 10):
        ours = best_time(lambda margin=margin: lw.Grid(walls=walls).inflated(5, margin=margin))
        work = f"Build and inflate 2000 x 2000{title}, against SciPy's `distance_transform_edt`"
        yield versus(work, theirs, ours, 1)
