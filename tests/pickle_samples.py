"""One object of each kind that a program can pickle, built by the public interface alone.

`python tests/pickle_samples.py FOLDER` pickles them with the Leastway that is installed.
"""

import json
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np

import leastway as lw

MAPS = Path(__file__).parent.parent / "examples" / "maps"


def maze(rows=13):
    walls = np.zeros((rows, 13), bool)
    walls[2::8, :-2] = walls[6::8, 2:] = True
    return walls


def tiled():
    layer = {"type": "tilelayer", "name": "Walls", "width": 3, "height": 2}
    level = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16}
    level |= {"tileheight": 8, "layers": [layer | {"data": [0, 1, 0, 0, 0, 0]}]}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "level.tmj").write_text(json.dumps(level))
        return lw.load(Path(folder, "level.tmj"))


def maps():
    costs = 1 + np.arange(60).reshape(3, 4, 5) % 7 / 10
    costs[1, 1:] = lw.WALL
    voxels = lw.Grid(costs=costs, diagonal=True, corners="cut", wrap=(False, False, True))
    voxels.link((0, 0, 0), (2, 3, 4), 0.5, both_ways=False)
    rows = lw.Grid(costs=costs[0], step_cost="mean", spacing=(2, [1, 2, 3, 4]), diagonal=True)
    edges = [("a", "b", 2), ("a", "b", 1), ("b", ("c", 1.5), 3), (("c", 1.5), frozenset([4]), 1)]
    places = {7: (10.75, 59.91), 8: (5.32, 60.39), 20: (10.4, 63.43)}
    roads = [(7, 8, 7), (7, 20, 6.5), (8, 20, lw.WALL)]
    return {
        "grid": lw.Grid(walls=maze(), diagonal=True, diagonal_cost=1.5),
        "grid-prepared": lw.Grid(walls=maze()).prepare(),
        "grid-of-uneven-rows": rows,
        "voxels": voxels,
        "raster": lw.load(MAPS / "marsh.asc"),
        "ros": lw.load(MAPS / "room.yaml"),
        "tiled": tiled(),
        "hexgrid": lw.HexGrid(costs=costs[0], layout="even-q", spacing=3),
        "hexgrid-prepared": lw.HexGrid(walls=maze(41)).prepare(),
        "graph": lw.Graph(edges),
        "graph-prepared": lw.Graph(edges).prepare(),
        "roads": lw.Graph(roads, directed=False, positions=places, geographic=True),
    }


def paths(built):
    return {
        "path-on-grid": built["grid"].path((0, 0), (12, 12)),
        "path-traced": built["grid"].path((0, 0), (3, 3), trace=True),
        "path-blocked": built["grid"].path((0, 0), (2, 2)),
        "path-on-hexes": built["hexgrid"].path((0, 0), (3, 4)),
        "path-on-graph": built["graph"].path("a", frozenset([4])),
        "path-on-prepared-graph": built["graph-prepared"].path("a", frozenset([4])),
        "path-unreachable": built["graph"].path("b", "a"),
    }


def fields(built):
    return {
        "field-on-grid": built["grid"].field_from([(0, 0), (12, 12)], max_cost=15),
        "field-on-voxels": built["voxels"].field_to([(2, 3, 4)]),
        "field-on-hexes": built["hexgrid"].field_to([(0, 0)]),
        "field-on-graph": built["graph"].field_to([("c", 1.5)]),
        "field-on-roads": built["roads"].field_from([8]),
    }


if __name__ == "__main__":
    built = maps()
    samples = built | paths(built) | fields(built)
    assert samples["field-on-hexes"].owner.max() == 0  # a field keeps its owners once asked
    for number, (name, sample) in enumerate(samples.items()):
        protocol = (4, 5, 2)[number % 3]
        Path(sys.argv[1], f"{name}.pickle").write_bytes(pickle.dumps(sample, protocol))
