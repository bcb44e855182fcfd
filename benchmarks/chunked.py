"""Fields over chunked rasters, on Dask."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

import leastway as lw
from benchmarks import maps
from benchmarks.harness import Row, best_time, duration
from leastway._maps.grid.sweeps import MOST_BY_DEFAULT
from leastway._maps.workers import worker_count
from leastway.integrations.dask import _exchange, field_from

# Cells a side. A raster is the pattern over and over, from mapped files.
CHUNK, PATTERN = 2048, 4096


def run(data, side=16_000):
    random = np.random.default_rng(0)
    smooth = (1 + 9 * maps.smooth_noise((PATTERN, PATTERN), random, 25)).astype(np.float32)
    noise = random.uniform(1, 10, smooth.shape).astype(np.float32)
    workers = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": "1GB"}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(host="127.0.0.1", dashboard_address=None, **workers) as cluster,
        Client(cluster) as client,
    ):
        small = smooth[:400, :400]  # which also has the workers import Leastway
        field = field_from(da.from_array(small, 100), [(0, 0)], diagonal=True).compute()
        assert np.array_equal(field, in_memory(small, [(0, 0)]))
        yield from rows("smooth costs", smooth, side, Path(folder), 3)
        yield from rows("white noise", noise, side // 2, Path(folder), None)
        if sys.platform == "linux":
            peak = max(client.run(peak_memory).values())
            yield Row("Peak memory of a worker in those", peak / 1e9, "GB", at_most=1)


def rows(name, pattern, side, folder, target):
    costs = on_disk(pattern, side, folder)
    default, single = (time_a_cell(pattern, workers) for workers in (None, 1))
    whole = time_a_cell(np.pad(pattern, (0, side - PATTERN), "wrap"), None)
    took, swept = min(timed(costs) for _ in range(2))
    each, threads = took / costs.size, min(worker_count(None), MOST_BY_DEFAULT)
    yield Row(
        f"{side:,} x {side:,} {name} on 2 workers: time for each cell, over that in memory",
        each / whole,
        at_most=target,
        detail=f"{duration(took)}; {each * 1e9:.1f} ns a cell, and {whole * 1e9:.1f} for the same "
        f"raster with the default threads ({threads})",
    )
    work = f"… over that of {PATTERN} x {PATTERN} in memory"
    yield Row(work, each / default, at_most=target, detail=f"{default * 1e9:.1f} ns a cell")
    yield Row(f"{work}, on one thread", each / single, detail=f"{single * 1e9:.1f} ns a cell")
    yield Row(
        "… runs of a chunk before its edges are final",
        len(swept) / costs.npartitions,
        "a chunk",
        detail=f"they sweep a cell {sum(swept) / costs.size:.2f} times",
    )


def time_a_cell(costs, workers):
    middle = [(len(costs) // 2,) * 2]
    return min(best_time(partial(in_memory, costs, middle, workers)) for _ in range(2)) / costs.size


def in_memory(costs, sources, workers=None):
    return lw.Grid(costs=costs, diagonal=True).field_from(sources, workers=workers).costs


def on_disk(pattern, side, folder):
    count = PATTERN // CHUNK
    for row, col in np.ndindex(count, count):
        np.save(folder / f"{row}-{col}.npy", pattern[row * CHUNK :, col * CHUNK :][:CHUNK, :CHUNK])

    sizes = tuple(min(CHUNK, side - first) for first in range(0, side, CHUNK))
    return da.map_blocks(read, folder, sizes, chunks=(sizes, sizes), meta=pattern[:0, :0].copy())


def read(folder, sizes, block_id=None):
    row, col = (at % (PATTERN // CHUNK) for at in block_id)
    return np.load(folder / f"{row}-{col}.npy", "r")[: sizes[block_id[0]], : sizes[block_id[1]]]


def timed(costs):
    """The seconds for the whole job, and the cells that each run of a chunk has swept."""
    swept, take = [], _exchange.Exchange._take  # noqa: SLF001

    def count(exchange, index, settled):
        swept.append(settled.swept)
        take(exchange, index, settled)

    began = time.perf_counter()
    with mock.patch.object(_exchange.Exchange, "_take", count):
        field = field_from(costs, [(len(costs) // 2,) * 2], diagonal=True)
    assert field.max().compute() < np.inf
    return time.perf_counter() - began, swept


def peak_memory():
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
