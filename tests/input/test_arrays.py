"""Columns and arrays of any library mean what NumPy's do, and none of their data is lost."""

from collections import deque
from datetime import datetime, timedelta
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import rasterio
import rioxarray
import xarray as xr
from scipy import sparse

import leastway as lw


class Bare:
    """It offers the array protocol, and nothing else."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.array(self.values, dtype)


COLUMNS = {
    "arrow": lambda values: pa.table({"a": values})["a"],
    "arrow in chunks": lambda values: pa.chunked_array([values[:1], values[1:]]),
    "arrow dictionary": lambda values: pa.array(values).dictionary_encode(),
    "pandas on arrow": lambda values: pd.Series(values).convert_dtypes(dtype_backend="pyarrow"),
    "nullable": lambda values: pd.array(values),
    "categorical": pd.Categorical,
    "xarray": xr.DataArray,
    "bare": Bare,
}


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
@pytest.mark.parametrize("nodes", [[5, 2**60 + 1, 7], ["a", "b", "c"]])
def test_any_column_gives_the_graph_that_a_list_does(column, nodes):
    ends = column(nodes[:2]), column(nodes[1:])
    graph = lw.Graph.from_arrays(*ends, column([1.5, 2.0]), nodes=column(nodes))
    assert graph.nodes == nodes and list(map(type, graph.nodes)) == list(map(type, nodes))
    assert graph.path_costs(*ends).tolist() == [1.5, 2]
    assert graph.field_to(column(nodes[1:])).next(column(nodes)) == [nodes[1], *nodes[1:]]


@pytest.mark.parametrize(
    "gap",
    [
        pa.array([1, None]),
        pa.table(pd.DataFrame({"a": pd.Categorical(["x", None])}))["a"],
        pd.array([1, None]),
        np.ma.masked_equal([1, 2], 2),
    ],
)
def test_a_gap_in_a_column_of_nodes_is_refused(gap):
    with pytest.raises(lw.LeastwayError, match="tail of edge 1 is missing"):
        lw.Graph.from_arrays(gap, [3, 4])


MINUTES = np.array([2, 3], "m8[m]")


@pytest.mark.parametrize(
    "weights",
    [
        *(MINUTES.astype(f"m8[{unit}]") for unit in ("m", "s", "ms", "us", "ns")),
        list(MINUTES.astype("m8[ns]")),
        MINUTES.tolist(),
        pd.Series(MINUTES),
        list(pd.Series(MINUTES)),
        pa.array(MINUTES.astype("m8[ns]")),
        pa.array([Decimal(120), Decimal(180)]),
    ],
)
def test_durations_count_in_seconds_whatever_their_unit(weights):
    graph = lw.Graph.from_arrays([0, 1], [1, 2], weights)
    assert graph.path(0, 2).cost == 300
    assert graph.path(0, 2, max_cost=timedelta(minutes=4)).status == "limit"
    grid = lw.Grid(costs=np.asarray(weights)[None])
    assert grid[0, :].tolist() == [120, 180]
    grid[0, ::-1] = weights
    graph[0, 1] = np.asarray(weights)[1]
    assert (grid[0, :].tolist(), graph[0, 1]) == ([180, 120], 180)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (np.array([1], "m8[M]"), "no fixed number of seconds"),
        (np.array([1], "M8[ns]"), "must be a number"),
        (np.array(["NaT"], "m8[ns]"), "edge 0.*not nan"),
        (pa.array([None], pa.float64()), "edge 0.*not nan"),
        ({0: 5}, "a sequence of numbers"),
    ],
)
def test_what_is_no_weight_is_refused(weights, message):
    with pytest.raises(lw.LeastwayError, match=message):
        lw.Graph.from_arrays([0], [1], weights)


@pytest.mark.parametrize("unit", ["s", "us", "ns"])
def test_times_are_the_same_labels_whatever_their_unit(unit):
    times = np.array(["2026-01-01T08:00", "2026-01-01T09:00"], f"M8[{unit}]")
    graph = lw.Graph.from_arrays(times[:1], times[1:])
    assert graph.nodes == [datetime(2026, 1, 1, 8), datetime(2026, 1, 1, 9)]


@pytest.mark.parametrize("form", ["bsr", "csr", "coo", "dia", "lil", "dok"])
def test_the_padding_of_a_sparse_matrix_is_no_edge(form):
    chain = sparse.coo_array(([5, 5, 5], ([0, 1, 2], [1, 2, 3])), (4, 4))
    matrix = chain.tobsr((2, 2)) if form == "bsr" else chain.asformat(form)
    graph = lw.Graph.from_scipy(matrix)
    assert (graph.path(0, 3).cost, graph.path(1, 0).status) == (15, "unreachable")
    assert matrix.tocoo().col[graph.path(0, 3).edges].tolist() == [1, 2, 3]


def test_edges_that_lack_the_weight_of_the_others_are_counted():
    edges = [("a", "b", {"t": 5}), ("b", "c", {}), ("c", "d", {"T": 2})]
    with pytest.warns(lw.LeastwayWarning, match="2 of 3 edges have no attribute 't'.*'b' to 'c'"):
        assert lw.Graph.from_networkx(nx.MultiDiGraph(edges), "t").path("a", "d").cost == 7
    with pytest.warns(lw.LeastwayWarning, match="1 of 2 edges has no weight"):
        assert lw.Graph([("a", "b", 5), ("b", "c")]).path("a", "c").cost == 6


@pytest.mark.parametrize(("dtype", "nodata"), [("uint8", 255), ("int16", -9), ("float32", -3.4e38)])
@pytest.mark.parametrize("masked", [False, True])
def test_the_nodata_of_an_xarray_is_a_wall(tmp_path, dtype, nodata, masked):
    profile = "GTiff", 3, 1, 1, "EPSG:32632", rasterio.Affine(1, 0, 5, 0, -1, 5), dtype, nodata
    with rasterio.open(tmp_path / "a.tif", "w", *profile) as file:
        file.write(np.array([[1, nodata, 1]], dtype), 1)
    with rioxarray.open_rasterio(tmp_path / "a.tif", masked=masked) as bands:
        band = bands[0].load()
    edited = lw.HexGrid(costs=np.ones((1, 3)))
    edited[:, :] = band
    grids = [lw.Grid(costs=band), lw.Grid(walkable=band), edited, edited.with_costs(band)]
    if not masked:
        grids.append(lw.Grid(tiles=band, legend={1: 1}))
    for grid in grids:
        assert grid[0, :].tolist() == [1, lw.WALL, 1]


def test_nodata_gives_way_to_a_legend_and_to_what_a_mask_means():
    band = xr.DataArray([[0, 7]], attrs={"_FillValue": 0})
    assert lw.Grid(tiles=band, legend={0: 2, 7: 3})[0, :].tolist() == [2, 3]
    assert lw.Grid(walls=band)[0, :].tolist() == [1, lw.WALL]
    with pytest.warns(lw.LeastwayWarning, match="mask_and_scale=True"):
        lw.Grid(costs=band.assign_attrs(add_offset=10))


def test_a_missing_cost_is_a_wall():
    costs = pd.DataFrame({"a": [1, np.nan], "b": [2, 3]}).convert_dtypes()
    assert lw.Grid(costs=costs)[:, :].tolist() == [[1, 2], [lw.WALL, 3]]


def test_masked_rows_in_a_list_keep_their_masks():
    floor = np.ma.masked_equal([[1, 9]], 9)
    assert lw.Grid(costs=[floor, floor])[:, 0, 1].tolist() == [lw.WALL, lw.WALL]


ROW = [(0, 0), (0, 1), (0, 2), (0, 3)]
MASK = (np.arange(25) < 4).reshape(5, 5)


@pytest.mark.parametrize(
    "index",
    [
        lambda grid: grid.path((0, 0), (0, 3)),
        lambda grid: grid.path((0, 0), (0, 3)).index,
        lambda grid: set(ROW),
        lambda grid: deque(ROW),
        lambda grid: iter(ROW),
        lambda grid: pd.DataFrame(ROW),
        lambda grid: pd.DataFrame({"col": range(4), "cost": 1.5, "row": 0}),
        lambda grid: pa.table({"col": range(4), "row": [0] * 4}),
        lambda grid: pd.DataFrame(MASK),
        lambda grid: xr.DataArray(MASK),
        lambda grid: MASK.tolist(),
        lambda grid: Bare(ROW),
    ],
)
def test_any_collection_of_cells_is_an_index(index):
    grid = lw.Grid(walls=np.zeros((5, 5)))
    assert grid[index(grid)].tolist() == [1] * 4
    grid[index(grid)] = lw.WALL
    assert np.array_equal(grid[:, :] == lw.WALL, MASK)


def test_no_path_picks_no_cells_and_a_range_picks_rows():
    grid = lw.Grid(walls=[[0, 1, 0], [0, 1, 0]])
    assert (grid[grid.path((0, 0), (0, 2))].shape, grid[range(1)].shape) == ((0,), (1, 3))
