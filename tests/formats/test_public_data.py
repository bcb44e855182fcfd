"""Real files, each held against a reader that shares no code with ours."""

import json
import math
import re
from contextlib import nullcontext

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import pytmx
import rasterio
import yaml
from pygame import image, surfarray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

import leastway as lw
from leastway._describe import world_of
from leastway.errors import FormatError
from leastway.formats.points import read_points
from leastway.formats.scenarios import read_scenarios

QUIET = pytest.mark.filterwarnings("error::leastway.errors.LeastwayWarning")


def files(data, *patterns):
    found = sorted(path for pattern in patterns for path in data.glob(pattern))
    assert found
    return found


def brightness(path):
    return surfarray.array3d(image.load(path)).mean(axis=2).T / 255


def test_moving_ai_maps(data):
    for path in files(data, "grids/*/*.map", "mapf/*.map"):
        letters = np.array([list(row) for row in path.read_bytes().split()[7:]], np.uint8)
        assert np.array_equal(lw.load(path)[:, :] == 1, np.isin(letters, list(b".GS"))), path


def test_scenarios_fit_their_maps(data):
    for path in files(data, "grids/*/*.scen", "mapf/*-1.scen", "voxels/Simple*.3dscen"):
        queries = read_scenarios(path)
        grid = lw.load(queries.find_map())
        assert queries.shape in (None, grid.shape)
        if path.parent.name != "wc3":  # whose published lengths are not exact
            found = grid.path(tuple(queries.starts[5]), tuple(queries.goals[5]))
            assert found.cost == pytest.approx(queries.lengths[5], abs=queries.tolerances[5]), path


def test_voxel_maps(data):
    for path in files(data, "voxels/*.3dmap"):
        grid, blocked = lw.load(path), np.loadtxt(path, int, skiprows=1)
        assert grid.shape == tuple(np.loadtxt(path, int, max_rows=1, usecols=(1, 2, 3)))
        for x in np.unique(blocked[:, 0])[:: 1 + grid.shape[0] // 100]:
            expected = np.unique(blocked[blocked[:, 0] == x, 1:], axis=0)
            assert np.array_equal(np.argwhere(np.isinf(grid[x, :, :])), expected), path


@QUIET
def test_mazes(data):
    for path in files(data, "mazes/*.png"):
        assert np.array_equal(lw.load(path)[:, :] == 1, brightness(path) == 1), path


@QUIET
def test_ros_maps(data):
    for path in files(data, "ros/*/*.yaml"):
        settings = yaml.safe_load(path.read_text())
        shade = brightness(path.parent / settings["image"])[::-1]
        darkness = shade if settings["negate"] else 1 - shade
        limit = "occupied_thresh" if settings.get("mode") == "scale" else "free_thresh"
        frees_grey = path.stem == "depot"  # whose free_thresh is 0.25
        with pytest.warns(match="8,894 of 185,428 cells") if frees_grey else nullcontext():
            grid = lw.load(path)
        assert np.array_equal(grid[:, :] == 1, darkness < settings[limit]), path
        x, y, yaw = settings["origin"]
        centre = complex(x, y) + (7.5 + 3.5j) * settings["resolution"] * np.exp(1j * yaw)
        assert grid.cell_at(centre.real, centre.imag) == (3, 7), path


def test_rasters(data):
    for path in [*files(data, "rasters/*.tif"), *files(data, "rasters/*.asc")]:
        with rasterio.open(path) as dataset:
            expected = dataset.read(1, masked=True).astype(float).filled(math.inf)
            centre, size = dataset.xy(40, 20), dataset.res[0]
        grid = lw.load(path)
        assert np.allclose(grid[:, :], expected, rtol=1e-7), path
        assert grid.cell_at(*centre) == (40, 20), path
        if size < 1:
            size *= 111_400 * math.cos(math.radians(centre[1]))
        step = expected[40, 20:22].mean() * size
        assert grid.path((40, 20), (40, 21)).cost == pytest.approx(step, rel=0.002), path


@QUIET
def test_tiled_maps(data):
    for path in files(data, "tiled/[dho]*.tmx"):
        level = pytmx.TiledMap(path)
        for index in level.visible_tile_layers:
            layer = level.layers[index]
            tiles = [[level.tiledgidmap.get(tile, 0) for tile in row] for row in layer.data]
            grid = lw.load(path, layer=layer.name, legend={t: t for row in tiles for t in row})
            assert grid[:, :].tolist() == tiles, path
            assert isinstance(grid, lw.HexGrid) == (level.orientation == "hexagonal")
    path = data / "tiled/hexagonal.tmj"
    tiles = json.loads(path.read_text())["layers"][0]["data"]
    assert lw.load(path, legend={t: t for t in tiles})[:, :].ravel().tolist() == tiles
    with pytest.raises(FormatError, match="staggered isometric"):
        lw.load(data / "tiled/isometric_staggered_grass_and_water.tmx")


def assert_same_distances(graph, edges):
    edges = edges.set_axis(["tail", "head", "weight"], axis=1)
    edges = edges.groupby(["tail", "head"], as_index=False).min()
    labels, ends = np.unique(edges[["tail", "head"]].to_numpy().ravel(), return_inverse=True)
    assert set(labels.tolist()) <= set(graph.nodes)
    matrix = coo_array((edges.weight, (ends[::2], ends[1::2])), shape=(len(labels),) * 2)
    start = len(labels) // 2
    expected = dijkstra(matrix, indices=start)
    for goal in np.flatnonzero(np.isfinite(expected))[:: len(labels) // 5]:
        found = graph.path(labels[start].item(), labels[goal].item())
        assert found.cost == pytest.approx(expected[goal])


def test_dimacs_graphs(data):
    for path in files(data, "roads/dimacs*/*.gr*"):
        table = pd.read_csv(path, sep=" ", comment="c", header=None, names=range(4), dtype={1: str})
        arcs = table[table[0] == "a"][[1, 2, 3]].astype(int)
        assert_same_distances(lw.load(path), arcs)
    assert lw.load(data / "roads/dimacs/osm-moscow.gr.gz").nearest_node((15187, -20679)) == 2


def test_edge_tables(data):
    folder = data / "roads/edgelists"
    for path in files(folder, "road_corsica.txt", "road_corsica_ch.txt"):
        assert_same_distances(lw.load(path), pd.read_csv(path, sep="\t", header=None))
    path = folder / "chicagoregional_net.csv"
    table = pd.read_csv(path)
    assert_same_distances(lw.load(path), table[["from", "to", "length"]])
    assert_same_distances(lw.load(path, weight="ftime"), table[["from", "to", "ftime"]])


def test_corsicas_published_distances(data):
    folder = data / "roads/edgelists"
    graph = lw.load(folder / "road_corsica.txt")
    published = np.loadtxt(folder / "road_corsica_ch.txt", np.int64).tolist()
    assert [graph.path(a, b).cost for a, b, _ in published] == [row[2] for row in published]
    ends = read_points(folder / "road_corsica_nodes.txt", nodes=graph.nodes).values
    assert ends == np.loadtxt(folder / "road_corsica_nodes.txt", np.int64).tolist()


@QUIET
def test_graphml(data):
    for path in files(data, "roads/graphml/*"):
        graph = lw.load(path)
        if path.stem == "manhattan":  # which NetworkX refuses
            edges = re.findall(r'source="(\d+)" target="(\d+)">\s*<.*?>([\d.]+)', path.read_text())
        else:
            streets = nx.read_graphml(path)
            edges = list(streets.edges(data="length"))
            node, place = list(streets.nodes(data=True))[9]
            assert graph.nearest_node((float(place["x"]), float(place["y"]))) == int(node)
            assert world_of(graph).crs == "EPSG:4326"
        assert_same_distances(graph, pd.DataFrame(edges).astype({0: int, 1: int, 2: float}))
