import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from functools import partial
from unittest import mock

import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway.errors import InputError
from leastway.integrations.dask import _exchange, _skeleton, field_from

INF, NAN = np.inf, np.nan


@pytest.fixture(autouse=True)
def in_this_thread(request):
    with dask.config.set({} if "client" in request.fixturenames else {"scheduler": "sync"}):
        yield


def rough(shape, seed=0):
    return np.random.default_rng(seed).uniform(1, 9, shape)


def in_memory(costs, sources, initial=None, max_cost=INF, **rules):
    grid = lw.Grid(costs=costs, **rules)
    return grid.field_from(sources, initial=initial, max_cost=max_cost).costs


def check(costs, chunks, sources, **options):
    lazy = field_from(da.from_array(costs, chunks), sources, **options)
    expected = in_memory(costs, sources, **options)
    np.testing.assert_array_equal(lazy.compute(), expected, strict=True)
    return expected


def watched(costs, chunks, on_read):
    """It calls `on_read` with the index of each chunk that is read."""

    def read(block, block_id=None):
        on_read(block_id)
        return block

    return da.from_array(costs, chunks).map_blocks(read, meta=costs[:0, :0], name=f"w{id(read)}")


def spiral(side):
    """One corridor, from (0, 0) to the middle."""
    costs, cell, way = np.full((side, side), INF), np.array((0, 0)), np.array((0, 1))
    costs[0, 0] = 1
    for length in [side - 1, *np.repeat(range(side - 1, 0, -2), 2)]:
        for _ in range(length):
            costs[tuple(cell := cell + way)] = 1
        way = np.array((way[1], -way[0]))
    return costs * rough(costs.shape)


def random_question(seed, ndim):
    """Costs, chunks, sources and options, with walls thick enough to make every corner count."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    shape = tuple(random.integers(1, 12 if ndim == 2 else 6, ndim).tolist())
    costs = pick(np.ones(shape), random.integers(0, 3, shape), 10 ** random.uniform(-3, 3, shape))
    costs = costs.astype(pick("f4", "f8"))
    is_wall = random.random(shape) < pick(0, 0.15, 0.3, 0.45)
    if pick(True, False, False):
        costs = np.ma.array(np.where(is_wall, -9, costs).astype(pick("i2", "f4")), mask=is_wall)
    else:
        costs[is_wall] = pick(INF, NAN)
    cuts = [np.flatnonzero(random.random(n - 1) < pick(0, 0.2, 0.4, 1)) + 1 for n in shape]
    chunks = [tuple(np.diff([0, *at, n]).tolist()) for at, n in zip(cuts, shape, strict=True)]
    sources = random.integers(0, shape, (pick(0, 1, 1, 1, 2, 5), ndim))
    options = {"step_cost": pick("enter", "mean"), "diagonal": pick(True, True, False)}
    options["wrap"] = pick(None, True, tuple(random.random(ndim) < 0.5))
    options["max_cost"] = pick(INF, INF, INF, 4, 100)
    options["initial"] = pick(None, random.choice([-3, 0.1, 5, INF], len(sources)))
    options["spacing"] = pick(None, 0.3, tuple(random.uniform(0.1, 3, ndim)))
    if ndim == 2 and pick(True, False, False):
        options["spacing"] = pick(1.5, random.uniform(1, 3, shape[0])), rough(shape[0], seed)
    if options["diagonal"]:
        options["corners"] = pick("avoid", "cut", "squeeze")
        if ndim == 2 and not isinstance(options["spacing"], tuple):
            options["diagonal_cost"] = pick(None, 0.7, 1, 2.5)
    return costs, tuple(chunks), sources, options


def cut_finely(tile, section):
    """Small chunks then have the tiles and sections of large ones."""
    return mock.patch.multiple(_skeleton, TILE=tile, LARGEST_SECTION={2: section, 3: section})


@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 2**32), st.sampled_from([(2, 4), (3, 99), (1, 1), (99, 99)]))
def test_the_field_is_the_one_in_memory_to_the_last_bit(seed, sizes):
    costs, chunks, sources, options = random_question(seed, 2)
    with cut_finely(*sizes):
        check(costs, chunks, sources, **options)


@settings(max_examples=settings().max_examples // 10)
@given(st.integers(0, 2**32), st.sampled_from([(2, 4), (99, 99)]))
def test_so_it_is_in_three_dimensions(seed, sizes):
    costs, chunks, sources, options = random_question(seed, 3)
    with cut_finely(*sizes):
        check(costs, chunks, sources, **options)


@settings(max_examples=settings().max_examples // 8)
@given(st.integers(0, 2**32), st.booleans(), st.sampled_from([INF, 1.5]), st.booleans())
def test_and_with_slopes(seed, is_tobler, max_slope, has_friction):
    costs, chunks, sources, options = random_question(seed, 2)
    heights = rough(costs.shape, seed) / 3
    heights[heights > 2.8] = NAN
    options |= {"max_slope": max_slope, "max_cost": INF}
    if not is_tobler:
        options["slope_cost"] = lambda slope: np.where(slope < -1, INF, 1 + slope * slope)
    friction = da.from_array(costs, chunks) if has_friction else None
    with cut_finely(2, 6):
        lazy = field_from(friction, sources, elevation=da.from_array(heights, 4), **options)
    expected = in_memory(costs if has_friction else None, sources, elevation=heights, **options)
    np.testing.assert_array_equal(lazy.compute(), expected)


def test_slopes_in_web_mercator_are_measured_on_the_ground():
    place = {"transform": (900, 0, 0, 0, -900, 8e6), "crs": 3857}
    check(rough((9, 9)), 4, [(0, 0)], elevation=30 * rough((9, 9), 1), **place)


def test_bad_elevation_is_refused():
    heights = xr.DataArray(np.ones((6, 6)), {"y": range(6), "x": range(6)}).chunk(3)
    for costs, message in [
        (heights.T, "has the axes"),
        (heights.assign_coords(x=range(1, 7)), "different grids"),
        (heights[1:], r"has shape \(6, 6\), but the costs have \(5, 6\)"),
    ]:
        with pytest.raises(InputError, match=message):
            field_from(costs, [(0, 0)], elevation=heights, spacing=1)
    heights[4, 5] = -1e300
    with pytest.raises(InputError, match=r"the elevation at \(4, 5\)"):
        field_from(None, [(0, 0)], elevation=heights, spacing=1)


@pytest.mark.parametrize("corners", ["avoid", "cut", "squeeze"])
def test_a_step_through_the_corner_of_four_chunks_obeys_the_corner_rule(corners):
    for beside in [(9, 9), (9, INF), (INF, 9), (INF, INF)]:
        costs = np.array([[1, beside[0]], [beside[1], 1]])
        for turned, source in [(costs, (0, 0)), (costs, (1, 1)), (costs[::-1], (1, 0))]:
            check(turned, 1, [source], diagonal=True, corners=corners, max_cost=2)


@pytest.mark.parametrize("scheduler", ["sync", "threads", "processes"])
def test_a_spiral_that_crosses_the_chunks_many_times(scheduler):
    costs = spiral(41)
    with dask.config.set(scheduler=scheduler, num_workers=3):
        lazy = field_from(da.from_array(costs, (9, 14)), [(0, 0)], diagonal=True)
    field = lazy.compute()
    np.testing.assert_array_equal(field, in_memory(costs, [(0, 0)], diagonal=True))
    assert costs[costs < INF].sum() == pytest.approx(field[field < INF].max() + costs[0, 0])


def test_a_scheduler_of_the_callers_own_gets_the_tasks():
    with dask.config.set(scheduler=(get := mock.Mock(side_effect=dask.get))):
        lazy = field_from(da.ones((2, 4), chunks=2), [(0, 0)])
    assert get.call_count == 2 and lazy.max().compute() == 4


def test_a_raster_in_degrees_that_goes_round_the_globe():
    globe = {"transform": (10, 0, -180, 0, -10, 90), "crs": 4326, "diagonal": True}
    field = check(rough((18, 36)), (7, 10), [(9, 0)], **globe)
    assert field[9, 35] < field[9, 18]


def test_numpy_arrays_lists_and_memory_maps_are_taken(tmp_path):
    costs = rough((3, 2100)).astype("f4")
    np.save(tmp_path / "costs.npy", costs)
    expected = in_memory(costs, [(1, 5)])
    for form in (np.load(tmp_path / "costs.npy", mmap_mode="r"), costs.tolist(), costs):
        lazy = field_from(form, iter([(1, 5)]))
        form is costs and costs.fill(0)
        assert lazy.numblocks == (1, 2)
        np.testing.assert_array_equal(lazy.compute(), expected)


def test_the_field_can_be_stored_chunk_by_chunk(tmp_path):
    costs = rough((9, 7))
    file = np.lib.format.open_memmap(tmp_path / "field.npy", "w+", float, costs.shape)
    field_from(da.from_array(costs, 4), [(8, 0)]).store(file)
    np.testing.assert_array_equal(file, in_memory(costs, [(8, 0)]))


def test_two_fields_and_their_costs_can_be_computed_together():
    costs = rough((6, 6))
    lazy = 2 * da.from_array(costs, 3)
    total = field_from(lazy, [(0, 0)]) + field_from(lazy, [(5, 5)]) + lazy
    expected = in_memory(2 * costs, [(0, 0)]) + in_memory(2 * costs, [(5, 5)]) + 2 * costs
    np.testing.assert_array_equal(total.compute(), expected)


def test_chunks_with_no_cells_are_left_out():
    check(rough((4, 4)), ((2, 0, 2), (0, 4)), [(3, 3)])


def test_a_data_arrays_nodata_is_a_wall():
    costs = xr.DataArray([[1, -9, 1], [1, 1, 1]], attrs={"_FillValue": -9})
    for form in (costs, costs.chunk(1)):
        assert field_from(form, [(0, 0)]).compute().tolist() == [[0, INF, 4], [1, 2, 3]]
    with pytest.warns(lw.LeastwayWarning, match="scale_factor") as caught:
        field_from(costs.assign_attrs(scale_factor=2).chunk(1), [(0, 0)]).compute()
    assert len(caught) == 1


def test_a_data_arrays_coordinates_are_not_dropped_in_silence():
    costs = xr.DataArray(np.ones((2, 2)), {"y": [30, 0], "x": [0, 30]}).chunk(1)
    with pytest.warns(lw.LeastwayWarning, match=r"transform=costs.rio.transform\(\)"):
        assert field_from(costs, [(0, 0)]).max().compute() == 2
    assert field_from(costs, [(0, 0)], spacing=30).max().compute() == 60


def test_chunks_beyond_max_cost_or_behind_a_wall_are_never_read():
    costs, reads = np.ones((40, 40)), set()
    field_from(watched(costs, 10, reads.add), [(5, 5)], max_cost=3).compute()
    assert reads == {(0, 0)}
    costs[:, 15] = INF
    field_from(watched(costs, 10, reads.add), [(5, 5)], diagonal=True).compute()
    assert {col for _, col in reads} == {0, 1}
    reads.clear()
    assert field_from(watched(costs, 10, reads.add), []).min().compute() == INF and not reads


def test_chunks_run_few_times_and_a_rerun_sweeps_little():
    costs, swept, take = rough((400, 400)), [], _exchange.Exchange._take

    def count(exchange, index, settled):
        swept.append(settled.swept)
        take(exchange, index, settled)

    with cut_finely(12, 999), mock.patch.object(_exchange.Exchange, "_take", count):
        check(costs, 100, [(130, 170)], diagonal=True)
    assert 16 < len(swept) < 16 * 4 and sum(swept) < 1.7 * costs.size


def test_the_graph_does_not_grow_with_the_rounds():
    reads = Counter()
    winding, open_ground = (
        field_from(watched(costs, 7, lambda index: reads.update([index])), [(0, 0)])
        for costs in (spiral(21), np.ones((21, 21)))
    )
    assert max(reads.values()) > 4 and len(winding.dask) == len(open_ground.dask)


def test_a_raster_may_have_more_cells_than_a_grid():
    costs = da.ones((60_000, 80_000), chunks=((59_990, 10), (79_990, 10)))
    lazy = field_from(costs, [(59_999, 79_999)], max_cost=2)
    assert lazy[-1, -4:].compute().tolist() == [INF, 2, 1, 0]


@pytest.mark.parametrize("bad", [-1, -INF, 1e200])
def test_a_bad_cost_is_named_by_its_place_in_the_whole_raster(bad):
    costs = np.ones((20, 20))
    costs[17, 12], costs[16, 11] = bad, NAN
    with cut_finely(2, 4), pytest.raises(InputError, match=r"the cost at \(17, 12\)"):
        field_from(da.from_array(costs, 10), [(0, 0)])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sources": [(0, 0), (4, 6)]}, r"sources\[1\] \(4, 6\) is outside .* \(4, 6\)"),
        ({"sources": (0, 0)}, r"for one cell write \[\(0, 0\)\]"),
        ({"sources": {(0, 0), (1, 1)}, "initial": [1, 2]}, "cannot be a set"),
        ({"initial": [1, 2]}, "one for each of the sources"),
        ({"initial": NAN}, r"initial\[0\] is nan"),
        ({"max_cost": -1}, "max_cost must be 0 or more"),
        ({"any_angle": True}, "no any_angle=: .* continuous"),
        ({"walls": np.eye(4, 6)}, "put it in the costs"),
        ({"diagonals": True}, "diagonals= is not a rule"),
        ({"corners": "round"}, "corners must be one of"),
        ({"spacing": ([1, 2], 1)}, r"the grid's shape is \(4, 6\)"),
        ({"crs": 4326}, "needs transform="),
        ({"max_slope": 1}, "give elevation="),
        ({"elevation": da.ones((4, 6)), "slope_cost": "naismith"}, "slope_cost must be"),
        ({"elevation": da.ones((4, 6), dtype=bool)}, "not flags"),
        ({"elevation": da.ones((1, 4, 6)), "costs": None}, r"2-D, but has shape \(1, 4, 6\)"),
        ({"costs": None}, "needs costs"),
        ({"costs": xr.Dataset({"mud": ("x", [1])})}, "Dataset; choose one of .*mud"),
        ({"costs": da.ones(4)}, "2-D or 3-D"),
        ({"costs": da.ones((0, 4))}, "no cells"),
        ({"costs": da.ones((4, 4), dtype=complex)}, "real numbers"),
        ({"costs": da.ones((4, 4))[da.ones(4) > 0]}, "compute_chunk_sizes"),
    ],
)
def test_bad_input_is_refused_before_anything_is_read(change, message):
    reads = []
    question = {"costs": watched(np.ones((4, 6)), 2, reads.append), "sources": [(0, 0)]}
    with pytest.raises(lw.LeastwayError, match=message):
        field_from(**question | change)
    assert not reads


def test_costs_that_cannot_be_trusted_are_refused():
    lying = da.ones((4, 4), chunks=2).map_blocks(lambda block: block[:1], dtype=float)
    with pytest.raises(InputError, match=r"has shape \(1, 2\)"):
        field_from(lying, [(0, 0)])
    random = np.random.default_rng(0)
    fickle = da.ones((4, 4), chunks=2).map_blocks(lambda b: b + random.random(), dtype=float)
    with pytest.raises(InputError, match="has changed since it was first read"):
        field_from(fickle, [(0, 0)]).compute()


def test_totals_may_pass_the_largest_cost():
    assert check(np.full((1, 9), 1e150), 3, [(0, 0)]).max() > 7e150


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_ctrl_c_leaves_nothing_running(request):
    old = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(partial(signal.signal, signal.SIGINT, old))
    reads = []

    def interrupt(index):
        reads.append(index)
        if len(reads) == 5:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.05)

    before = set(threading.enumerate())
    with dask.config.set(scheduler="threads", num_workers=2), pytest.raises(KeyboardInterrupt):
        field_from(watched(np.ones((90, 90)), 3, interrupt), [(0, 0)])
    assert set(threading.enumerate()) <= before and len(reads) < 20


def test_both_calls_work_with_query_planning():
    code = """
import dask
dask.config.set({"array.query-planning": True})
import dask.array as da, numpy as np, leastway as lw
from leastway.integrations.dask import cost_matrix, field_from
costs = np.random.default_rng(0).uniform(1, 9, (9, 9))
grid, cells = lw.Grid(costs=2 * costs), [(0, 0), (3, 4), (8, 8)]
for ends in [(cells, cells), (cells, cells[:2]), ([], cells)]:
    assert np.allclose(cost_matrix(grid, *ends).compute(), grid.cost_matrix(*ends))
there, back = cost_matrix(grid, cells, cells), cost_matrix(grid, cells[::-1], cells)
assert np.allclose((there - back).compute(), there.compute() - back.compute())
expected = grid.field_from(cells).costs
for given in (2 * da.from_array(costs.T, 2).T.rechunk(4), 2 * costs):
    field = field_from(given, cells)
    assert isinstance(field, da.Array) and np.array_equal(field.compute(), expected)
    assert field[2:].max().compute() == expected[2:].max()
corridor = field_from(2 * costs, cells[:1]) + field_from(2 * costs, cells[1:])
expected = grid.field_from(cells[:1]).costs + grid.field_from(cells[1:]).costs
assert np.array_equal(corridor.compute(), expected)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def wait_until_idle(client):
    deadline = time.monotonic() + 20
    while tasks := client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.tasks)):
        assert time.monotonic() < deadline, tasks
        time.sleep(0.02)


def test_a_cluster_computes_a_field_that_no_worker_could_hold(client):
    # The way is down the first column, which is the cheapest, and then along a row.
    side, workers = 7200, client.run(os.getpid)
    stripes = (1 + np.arange(side) // 100 % 3).astype("f4")
    costs = da.ones((side, side), chunks=1440, dtype="f4") * stripes
    field = field_from(costs, [(0, 0)])
    assert field.nbytes > 400e6
    expected = np.arange(side)[::97, None] + stripes.cumsum()[::89] - 1
    np.testing.assert_array_equal(field[::97, ::89].compute(), expected)
    assert client.run(os.getpid) == workers  # none was killed


def test_costs_may_be_persisted_on_the_cluster(client):
    costs = spiral(13)
    lazy = field_from((da.from_array(costs, 5) * 2).persist(), [(0, 0)])
    np.testing.assert_array_equal(lazy.compute(), in_memory(costs * 2, [(0, 0)]))


def test_a_worker_lost_midway_loses_nothing(client, tmp_path):
    def die_once(log, index):
        with log.open("a") as file:
            file.write(".")
        if log.stat().st_size >= 12:
            try:
                log.with_suffix(".lost").touch(exist_ok=False)
                os._exit(1)
            except FileExistsError:
                pass

    costs, log = rough((40, 40)), tmp_path / "log"
    lazy = field_from(watched(costs, 10, partial(die_once, log)), [(20, 20)], diagonal=True)
    assert log.with_suffix(".lost").exists()
    np.testing.assert_array_equal(lazy.compute(), in_memory(costs, [(20, 20)], diagonal=True))


def test_an_error_or_ctrl_c_leaves_no_task_on_a_cluster(client):
    costs, sources = np.ones((30, 30)), [(0, 0), (0, 29), (29, 0), (29, 29)]
    slow = watched(costs, 5, lambda index: time.sleep(0.05))
    interrupt = mock.patch.object(_exchange.Exchange, "_take", side_effect=KeyboardInterrupt)
    with interrupt, pytest.raises(KeyboardInterrupt) as kept:  # its frames hold the futures
        field_from(slow, sources)
    wait_until_idle(client)
    costs[27, 3] = -1
    with pytest.raises(InputError, match=r"\(27, 3\)") as kept:
        field_from(da.from_array(costs, 5), sources)
    wait_until_idle(client)
    del kept
