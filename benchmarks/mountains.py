"""Slopes, continuous fields and catchments. Building the grid is counted."""

import itertools
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import skfmm
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import leastway as lw
from benchmarks import maps
from benchmarks.harness import Row, best_time, duration, in_new_process, versus
from benchmarks.terrain import PEAK, smooth_costs
from leastway._core.blocks.visit import kernels, use_kernel
from leastway._describe import view_grid
from leastway._maps.grid import sweeps

SIDE, SPACING = 1201, (92.6, 68.4)  # an SRTM tile's cells at 42.5 degrees north, in metres
RULES = {"spacing": SPACING, "diagonal": True, "corners": "squeeze"}
MIDDLE = (600, 600)


def run(data):
    generated = 3000 * maps.smooth_noise((SIDE, SIDE), np.random.default_rng(0), 12)
    name, heights = "generated hills", generated
    if file := maps.find(data, "N42E001.hgt.zip"):
        name, heights = "the Pyrenees", view_grid(lw.load(file, values="elevation")).elevation()
    yield from hikes(name, heights.astype(np.float32), generated)
    yield from roundness()
    yield from continuous(data)
    yield from catchments()


def tobler(slope):
    return 0.6 * np.exp(3.5 * abs(slope + 0.05))


def by_scipy(heights):
    """The graph is written straight into its rows, which is the quickest way to build it."""
    moves = [move for move in itertools.product((-1, 0, 1), repeat=2) if any(move)]
    around = np.pad(heights.astype(np.float64), 1, constant_values=np.nan)
    prices = np.empty((SIDE, SIDE, 8))
    for at, (row, col) in enumerate(moves):
        run = np.hypot(row * SPACING[0], col * SPACING[1])
        rise = around[1 + row :, 1 + col :][:SIDE, :SIDE] - around[1:-1, 1:-1]
        prices[..., at] = run * tobler(rise / run)
    is_step = ~np.isnan(prices.reshape(-1, 8))
    offsets = np.array([row * SIDE + col for row, col in moves], np.intc)
    heads = np.arange(SIDE**2, dtype=np.intc)[:, None] + offsets
    first = np.concatenate([[0], is_step.sum(axis=1).cumsum()]).astype(np.intc)
    graph = csr_array((prices.reshape(-1, 8)[is_step], heads[is_step], first), (SIDE**2,) * 2)
    return dijkstra(graph, indices=MIDDLE[0] * SIDE + MIDDLE[1]).reshape(SIDE, SIDE)


def hike(heights, workers=1, **options):
    grid = lw.Grid(elevation=heights, **RULES, **options)
    return grid.field_from([MIDDLE], workers=workers).costs


def hikes(name, heights, others):
    assert np.allclose(hike(heights), by_scipy(heights), rtol=1e-12, atol=0)
    theirs = best_time(partial(by_scipy, heights), patience=4)
    work = f"A Tobler field on {SIDE} x {SIDE} cells of {name}, one thread"
    yield versus(
        f"{work}, against a graph and SciPy", theirs, best_time(partial(hike, heights)), 10
    )
    yield versus("… with the default threads", theirs, best_time(partial(hike, heights, None)))
    for kernel in kernels()[:-1]:
        use_kernel(kernel)
        yield versus(f"… with the {kernel} kernel", theirs, best_time(partial(hike, heights)))
    use_kernel(kernels()[-1])
    mine = best_time(partial(hike, heights, slope_cost=tobler))
    yield versus("… with the function given as `slope_cost`", theirs, mine)
    times = (best_time(partial(way, others)) for way in (by_scipy, hike))
    yield versus("… on other, generated hills", *times)
    if sys.platform == "linux":
        yield hike_memory("Peak memory for that field, beyond the input", heights, "'tobler'", 80)
        yield hike_memory("… with a function", heights, "lambda slope: 1 + abs(slope)", None)

    grid = lw.Grid(elevation=heights, **RULES)
    ends = np.argwhere(~np.isnan(heights))
    starts, goals = np.random.default_rng(0).choice(ends, (2, 20))
    walk = partial(grid.paths, starts, goals, workers=1)
    plain, preparing = best_time(walk) / 20, best_time(grid.prepare, 1)
    row = versus("A path there after `prepare()`, against before", plain, best_time(walk) / 20)
    row.detail += f"; prepared in {duration(preparing)}; the grid is built beforehand"
    yield row


def hike_memory(work, heights, slope_cost, target):
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder, "heights.npy"), heights)
        grown = in_new_process(f"""{PEAK}
import numpy as np, leastway as lw
heights = np.load({str(file)!r})
before = peak()
lw.Grid(elevation=heights, slope_cost={slope_cost}, **{RULES}).field_from([{MIDDLE}]).costs
print(peak() - before)""")
    return Row(work, int(grown) / heights.size, "bytes a cell", at_most=target)


def roundness():
    rows, cols = np.indices((1001, 1001)) - 500
    is_far = np.hypot(rows, cols) > 50
    work = "A continuous field on even ground: the largest error beyond 50 cells"
    for name, spacing in {work: (1, 1), "… in cells twice as tall as wide": (2, 1)}.items():
        grid = lw.Grid(walls=np.zeros(rows.shape, bool), spacing=spacing, diagonal=True)
        exact = np.hypot(spacing[0] * rows, spacing[1] * cols)[is_far]
        errors = [
            100 * abs(grid.field_from([(500, 500)], any_angle=flag).costs[is_far] / exact - 1).max()
            for flag in (True, False)
        ]
        yield Row(name, errors[0], "%", at_most=0.5, detail=f"{errors[1]:.1f}% by steps")


def continuous(data):
    smooth = smooth_costs((2000, 2000))
    rasters = {
        "A continuous field on 2000 x 2000 smooth costs, against scikit-fmm": smooth,
        "… on white noise": np.random.default_rng(0).uniform(1, 10, smooth.shape),
    }
    if file := maps.find(data, "resistance_TestArea1.asc"):
        costs = lw.load(file)[:]
        costs = np.pad(costs, [(0, 2000 - extent) for extent in costs.shape], "symmetric")
        rasters["… on the resistance raster"] = np.where(costs < np.inf, costs, 100)
    front = np.ones(smooth.shape)
    front[1000, 1000] = 0

    def mine(costs, sources=((1000, 1000),)):
        return lw.Grid(costs=costs, step_cost="mean").field_from(sources, any_angle=True)

    for work, costs in rasters.items():
        theirs = partial(skfmm.travel_time, front, 1 / costs.astype(np.float64), order=1)
        took = best_time(theirs), best_time(lambda costs=costs: mine(costs).costs)
        row = versus(work, *took, 5 if costs is smooth else None)
        if costs is smooth:
            assert np.allclose(mine(costs).costs[:900], theirs(order=2)[:900], rtol=0.02)
            row.detail += "; both on one thread, and theirs at its quicker first order"
        yield row
    sources = np.random.default_rng(0).integers(2000, size=(100, 2))
    fields = [mine(smooth, sources) for _ in range(3)]
    took = best_time(lambda: fields.pop().owner, 3)
    yield Row("The `owner` of the first of those, from 100 sources", 1e3 * took, "ms")


def catchments():
    costs = np.pad(smooth_costs((2000, 2000)), (0, 4000), "symmetric")
    grid, school = lw.Grid(costs=costs, diagonal=True), [(3000, 3000)]
    limit = np.partition(grid.field_from(school, max_cost=2000).costs.ravel(), 15999)[15999]

    def both_ways(ask):
        with mock.patch.object(sweeps, "FEWEST_FOR_SPARSE", np.inf):
            dense = best_time(ask)
        return dense, best_time(ask, 20)

    def afresh():
        return lw.Grid(costs=costs, diagonal=True).field_from(school, max_cost=limit)

    work = "A catchment of 16,000 cells on a built grid of 6000 x 6000, against it in whole arrays"
    yield versus(work, *both_ways(partial(grid.field_from, school, max_cost=limit)), 50)
    yield versus("… with the building of the grid", *both_ways(afresh), 50)
    took = best_time(partial(grid.field_from, school, max_cost=limit, any_angle=True), 20)
    yield Row("… with `any_angle`, on the built grid", 1e3 * took, "ms")
