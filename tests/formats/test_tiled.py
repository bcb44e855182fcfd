import base64
import gzip
import json
import math
import zlib

import numpy as np
import pytest

import leastway as lw
from leastway.errors import FormatError, InputTypeError

FLIPPED = 0x80000000
GROUND = [1, 2, 3, 1, 1, 0]
TREES = [0, 0, 7 | FLIPPED, 8, 0, 0]
SIZE = 'width="3" height="2"'


def packed(tiles, compress=bytes):
    return base64.b64encode(compress(np.array(tiles, "<u4").tobytes())).decode()


def data(tiles, form="csv"):
    if form == "csv":
        return f'<data encoding="csv">\n{",".join(map(str, tiles))}\n</data>'
    if form == "xml":
        return (
            "<data>" + "".join(f'<tile gid="{t}"/>' if t else "<tile/>" for t in tiles) + "</data>"
        )
    compress = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress}[form]
    return f'<data encoding="base64" compression="{form}">\n{packed(tiles, compress)}\n</data>'


def tmx(trees=None, name="Trees", shape='orientation="orthogonal"'):
    return f"""<!DOCTYPE map SYSTEM "map.dtd">
        <map {shape} {SIZE} tilewidth="16" tileheight="8">
        <tileset firstgid="1" source="absent.tsx"/>
        <layer name="Ground" {SIZE}>{data(GROUND)}</layer>
        <group name="Above"><layer name="{name}" {SIZE}>{trees or data(TREES)}</layer></group>
        <objectgroup name="Things"/></map>"""


@pytest.mark.parametrize("form", ["csv", "xml", "", "zlib", "gzip"])
def test_every_tile_of_the_chosen_layer_is_a_wall(load, drawn, form):
    assert drawn(load("a.tmx", tmx(data(TREES, form)), layer="Trees")) == "..#/#.."


@pytest.mark.parametrize("name", ["a.tmj", "a.json"])
@pytest.mark.parametrize(
    "content",
    [
        {"data": TREES},
        {"data": packed(TREES, zlib.compress), "encoding": "base64", "compression": "zlib"},
    ],
)
def test_json_maps_read_alike(load, drawn, name, content):
    size = {"width": 3, "height": 2}
    layers = [{"name": "Above", "layers": [{"name": "Trees", **size, **content}]}]
    level = {"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, "layers": layers}
    assert drawn(load(name, json.dumps(level | size), layer="Trees")) == "..#/#.."


@pytest.mark.parametrize(
    ("options", "walls"),
    [
        ({"layer": "above"}, "..#/#.."),
        ({"layer": ["Ground", "Trees"]}, "###/##."),
        ({"wall_tiles": [2, 7]}, ".##/..."),
        ({"wall_tiles": range(2, 8), "layer": "Trees"}, "..#/..."),
        ({"wall_tiles": 0}, ".../..#"),
    ],
)
def test_walls_are_chosen_by_layer_or_tile(load, drawn, options, walls):
    assert drawn(load("a.tmx", tmx(), **options)) == walls


def test_the_top_tile_sets_the_cost_but_covers_no_wall(load):
    grid = load("a.tmx", tmx(), legend={1: 2, 7: 5, 8: 6}, wall_tiles=[3])
    assert grid[:, :].tolist() == [[2, 1, math.inf], [6, 2, 1]]


def test_a_collision_layer_is_used_unasked_and_its_absence_is_warned_of(load, drawn):
    assert drawn(load("a.tmx", tmx(name="Collision"))) == "..#/#.."
    with pytest.warns(UserWarning, match="layer= or wall_tiles=.*'Ground', 'Trees'") as caught:
        assert drawn(load("a.tmx", tmx())) == ".../..."
    assert caught[0].filename.endswith("conftest.py")


def test_world_coordinates_are_pixels(load):
    assert load("a.tmx", tmx(), layer="Trees").cell_at(40, 9) == (1, 2)


def test_an_infinite_map_reaches_to_its_furthest_chunks(load, drawn):
    chunks = '<data encoding="csv"><chunk x="-2" y="0" width="2" height="1">5,0</chunk></data>'
    grid = load("a.tmx", tmx(chunks), wall_tiles=[5, 3])
    assert drawn(grid) == "#...#/....."
    assert grid.cell_at(-31, 0) == (0, 0)


@pytest.mark.parametrize(
    ("axis", "index", "steps"),
    [("y", "odd", (2, 1)), ("y", "even", (1, 2)), ("x", "odd", (2, 1)), ("x", "even", (1, 2))],
)
def test_the_stagger_gives_the_hex_layout(load, axis, index, steps):
    text = tmx(shape=f'orientation="hexagonal" staggeraxis="{axis}" staggerindex="{index}"')
    grid = load("a.tmx", text, wall_tiles=[])
    assert isinstance(grid, lw.HexGrid)
    assert (grid.path((0, 0), (1, 1)).cost, grid.path((0, 1), (1, 0)).cost) == steps
    assert grid.path((0, 2), (1, 1)).cost == (1 if (axis == "x") == (index == "even") else 2)
    assert load("a.tmx", text, wall_tiles=[], layout="even-r").path((0, 0), (1, 1)).cost == 1
    with pytest.raises(InputTypeError, match="hexagonal map has no option 'diagonal'"):
        load("a.tmx", text, wall_tiles=[], diagonal=True)


@pytest.mark.parametrize(
    ("text", "layer", "message"),
    [
        (tmx(), "Wals", "no layer is 'Wals'; the tile layers are 'Ground', 'Trees'"),
        (tmx(), "Things", "'Things' holds no tiles"),
        (tmx(data(TREES[1:])), "Trees", "line 7: a layer of 3 x 2 has 5 tiles"),
        (tmx(data([0] * 10**6, "zlib")), "Trees", "line 7: .*more than its 3 x 2 cells"),
        (tmx(data(TREES, "zlib").replace("zlib", "zstd")), "Trees", "zstd .*save with zlib"),
        (tmx(shape='orientation="staggered"'), "Trees", "staggered isometric maps are not read"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_cannot_be_read_is_named(load, text, layer, message):
    with pytest.raises(FormatError, match=message):
        load("a.tmx", text, layer=layer)
