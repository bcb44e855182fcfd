import base64
import gzip
import json
import math
import warnings
import zlib
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway.errors import FormatError, InputTypeError, TooLargeError

pytestmark = pytest.mark.filterwarnings("error::leastway.errors.LeastwayWarning")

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


def as_xml(tag, content):
    """What Tiled would save in a .tmx for this part of a .tmj."""
    element = Element(tag)
    for key, value in content.items():
        if key in ("layers", "tilesets", "tiles", "objects"):
            for item in value:
                kind = item.get("type", "layer") if key == "layers" else key[:-1]
                element.append(as_xml(kind, item))
        elif key == "properties":
            SubElement(element, key).extend(as_xml("property", item) for item in value)
        elif key == "chunks":
            chunks = SubElement(element, "data", encoding="csv")
            for chunk in value:
                area = {side: str(n) for side, n in chunk.items() if side != "data"}
                SubElement(chunks, "chunk", area).text = str(chunk["data"])[1:-1]
        elif key == "data":
            SubElement(element, key, encoding="csv").text = str(value)[1:-1]
        elif key == "image":
            SubElement(element, key, source=value)
        elif isinstance(value, dict):
            element.append(as_xml(key, value))
        else:
            element.set(key, str(int(value) if key == "visible" else value))
    return element


def map_of(*layers, **more):
    size = {"width": 4, "height": 1, "tilewidth": 16, "tileheight": 8}
    tilesets = [{"firstgid": 1, "tilecount": 9}]
    return {"orientation": "orthogonal", **size, "tilesets": tilesets, "layers": layers} | more


@pytest.fixture(params=["tmx", "tmj"])
def level(request, load):
    def level(*layers, attributes=None, **options):
        content = map_of(*layers, **attributes or {})
        text = json.dumps(content) if request.param == "tmj" else tostring(as_xml("map", content))
        return load(f"a.{request.param}", text, **options)

    return level


def row(name, digits, **more):
    return {"name": name, "width": 4, "height": 1, "data": list(map(int, digits)), **more}


def group(name, *layers, **more):
    return {"type": "group", "name": name, "layers": layers, **more}


def things(name, *objects):
    return {"type": "objectgroup", "name": name, "objects": objects}


def having(**properties):
    return {"properties": [{"name": name, "value": value} for name, value in properties.items()]}


def warns(message):
    return pytest.warns(lw.LeastwayWarning, match=message)


SWAMP, WALLS, W = row("Ground", "1331"), row("Collision", "0020"), math.inf


@pytest.mark.parametrize(
    ("options", "costs"),
    [
        ({"legend": {3: 5}}, [1, 5, W, 1]),
        ({"legend": {3: 5, 4: 9}}, [1, 5, W, 1]),
        ({"legend": {3: 5, 1: W}}, [W, 5, W, W]),
        ({"legend": {3: 5}, "layer": ["Ground", "Collision"]}, [1, 5, W, 1]),
        ({"legend": {3: 5, 2: 7}}, [1, 5, 7, 1]),
        ({"legend": {3: 5}, "wall_tiles": 2}, [1, 5, W, 1]),
        ({"wall_tiles": 3}, [1, W, W, 1]),
    ],
)
def test_pricing_terrain_keeps_the_walls(level, options, costs):
    assert level(SWAMP, WALLS, **options)[0, :].tolist() == costs


@pytest.mark.parametrize(
    ("options", "costs"),
    [
        ({"wall_tiles": 1}, [W, 1, 1, W]),
        ({"wall_tiles": 1, "layer": "Ground"}, [W, 1, 1, W]),
        ({"legend": {3: 5}, "layer": "Ground"}, [1, 5, 5, 1]),
    ],
)
def test_walls_that_the_options_leave_open_are_warned_of(level, options, costs):
    with warns(r"'Collision' has a name .*, yet nothing blocks 1 tile \(id 2\)"):
        assert level(SWAMP, WALLS, **options)[0, :].tolist() == costs


def test_walls_painted_with_a_priced_terrain_tile_are_warned_of(level):
    with warns(r"opens, 1 tile \(id 3\) on the layer 'Walls'"):
        assert level(SWAMP, row("Walls", "3002"), legend={3: 5})[0, :].tolist() == [5, 5, 5, W]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"legend": {4: 5}}, "no layer that is read holds any of the listed tiles, 4"),
        ({"legend": {3: 5}, "layer": "Collision"}, "holds any of the listed tiles, 3"),
        ({"wall_tiles": [2, 10, 11]}, "no tileset holds 2 of the listed tiles: 10, 11"),
        ({"legend": {3: 5}, "layer": ["Ground", "Collision", "Trees"]}, "'Trees' holds no listed"),
    ],
)
def test_options_that_do_nothing_are_warned_of(level, options, message):
    with warns(message):
        assert level(SWAMP, WALLS, row("Trees", "7000"), **options)[0, 2] == W


def test_a_hidden_layer_counts_with_a_warning_unless_it_is_of_walls_or_named(level):
    layers = group("Old", SWAMP, visible=False), WALLS | {"visible": False}
    with warns("hidden layer 'Ground' sets the cost of 2 tiles"):
        assert level(*layers, legend={3: 5})[0, :].tolist() == [1, 5, W, 1]
    assert level(*layers, legend={3: 5}, layer=["Old", "Collision"])[0, 1] == 5


@pytest.mark.parametrize(
    "marks",
    [
        {"class": "Collision"},
        having(collides=True),
        having(walkable=False),
        having(kind="solid"),
        having(cost=5),
        {"name": "Walls 2"},
        {"name": "collisionLayer"},
    ],
    ids=str,
)
def test_a_layer_that_is_only_marked_is_warned_of(level, drawn, marks):
    trees = row("Trees", "7070") | marks
    with warns(r"yet nothing blocks 1 tile \(id 7\)"):
        assert drawn(level(WALLS, trees)) == "..#."
    assert drawn(level(WALLS, trees, layer=["Collision", trees["name"]])) == "#.#."


@pytest.mark.parametrize(
    "marks", [having(collides=False), {"name": "No collision"}, {"name": "Wallpaper"}], ids=str
)
def test_other_layers_are_left_out_quietly(level, drawn, marks):
    notes = things("Spawns", {"name": "wall torch", "gid": 4})
    assert drawn(level(WALLS, row("Trees", "7000", offsetx=3) | marks, notes)) == "..#."


MARKED_TILES = [
    {"id": 2, "objectgroup": {"objects": [{"width": 9}]}},
    {"id": 2, "type": "Wall"},
    {"id": 2} | having(collides=True),
    {"id": 2} | having(move_cost=3),
]


@pytest.mark.parametrize("tile", MARKED_TILES, ids=str)
def test_a_tilesets_own_walls_and_costs_are_warned_of_until_listed(level, drawn, tile):
    attributes = {"tilesets": [{"firstgid": 1, "tiles": [tile]}]}
    with warns(r"the tileset has .* for 1 tile \(id 3\)"):
        assert drawn(level(SWAMP, WALLS, attributes=attributes)) == "..#."
    assert level(SWAMP, WALLS, attributes=attributes, legend={3: 4})[0, 1] == 4


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("set.tsx", tostring(as_xml("tileset", {"tiles": MARKED_TILES[:1]}))),
        ("set.tsj", json.dumps({"tiles": MARKED_TILES[:1]})),
        ("set.json", json.dumps({"tileproperties": {"2": {"collides": True}}})),
    ],
    ids=["xml", "json", "old json"],
)
def test_a_tileset_in_its_own_file_is_consulted_but_not_needed(level, write, name, content):
    attributes = {"tilesets": [{"firstgid": 1, "source": name}]}
    write(name, content)
    with warns(r"1 tile \(id 3\)"):
        level(SWAMP, WALLS, attributes=attributes)
    write(name, content[:-1])
    assert level(SWAMP, WALLS, attributes=attributes)[0, 2] == W


@pytest.mark.parametrize("picture", [{"tilewidth": 32}, {"tileoffset": {"x": -16, "y": 0}}])
def test_a_wall_drawn_over_several_cells_is_warned_of(level, picture):
    with warns("'Collision' has 1 tile drawn over several cells"):
        level(WALLS, attributes={"tilesets": [{"firstgid": 1, "tilewidth": 16} | picture]})


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (things("Collision", {}, {}), "object layer 'Collision' is left out, with 2"),
        (group("Walls", things("Rocks", {})), "object layer 'Rocks' is left out, with 1"),
        (things("Things", {"type": "wall"}, having(solid=True), {}), "left out, with 2"),
        ({"type": "imagelayer", "name": "Obstacles", "image": "a.png"}, "image layer 'Obstacles'"),
    ],
    ids=["name", "group", "objects", "image"],
)
def test_walls_that_are_not_tiles_are_warned_of(level, drawn, layer, message):
    with warns(message):
        assert drawn(level(WALLS, layer, things("Walls"))) == "..#."


def test_the_offsets_of_a_layer_and_its_groups_move_its_tiles(level, drawn):
    walls = group("Inside", row("Walls", "0200", offsetx=48), offsetx=-16, offsety=8)
    assert drawn(level(walls, attributes={"height": 2})) == "..../...#"


@pytest.mark.parametrize(
    ("more", "orientation", "walls", "message"),
    [
        ({"offsetx": 8}, "orthogonal", "..#.", r"\(8, 0\), which is rounded"),
        ({"offsetx": -8.5}, "orthogonal", ".#..", "rounded to whole tiles"),
        ({"offsetx": 32}, "orthogonal", "....", "moves 1 tile off the map"),
        ({"offsety": -8}, "isometric", "..#.", "applied only on orthogonal maps"),
        ({"parallaxx": 0.5}, "orthogonal", "..#.", "parallax"),
    ],
)
def test_an_offset_that_cannot_be_kept_is_warned_of(
    level, drawn, more, orientation, walls, message
):
    with warns(message):
        assert drawn(level(WALLS | more, attributes={"orientation": orientation})) == walls


def test_an_offset_must_be_a_number(level):
    with pytest.raises(FormatError, match="offsetx must be a number, not '3,5'"):
        level(WALLS | {"offsetx": "3,5"})


@given(
    st.lists(
        st.tuples(st.booleans(), st.text("0123", min_size=4, max_size=4), st.integers(-5, 5)),
        max_size=4,
    ),
    st.dictionaries(st.integers(0, 3), st.sampled_from([0, 2, 5, W])),
)
def test_layers_stack_as_they_would_tile_by_tile(tmp_path_factory, layers, legend):
    expected = []
    for col in range(4):
        tiles = [(solid, int(row[col - by])) for solid, row, by in layers if 0 <= col - by < 4]
        tiles = [(solid, tile) for solid, tile in tiles if tile]
        costs = [legend.get(tile, W) for solid, tile in tiles if solid or tile in legend]
        expected.append(W if W in costs else [1 if tiles else legend.get(0, 1), *costs][-1])
    rows = [row("Walls" if solid else "a", tiles, offsetx=16 * by) for solid, tiles, by in layers]
    path = tmp_path_factory.getbasetemp() / "stack.tmj"
    path.write_text(json.dumps(map_of(*rows)))
    with warnings.catch_warnings(action="ignore"):
        assert lw.load(path, legend=legend)[0, :].tolist() == expected


def chunks(*corners):
    areas = [{"x": x, "y": y, "width": 2, "height": 1, "data": [0, 2]} for x, y in corners]
    return {"name": "Walls", "chunks": areas}


@pytest.mark.parametrize("corner", [10_000, -10_000, 10**9])
def test_an_infinite_map_far_from_the_origin_spans_only_its_chunks(level, drawn, corner):
    grid = level(chunks((corner, corner)))
    assert drawn(grid) == ".#"
    assert grid.cell_at(16 * corner + 20, 8 * corner + 1) == (0, 1)
    assert grid.to_world([(0, 1)]).tolist() == [[16 * corner + 24, 8 * corner + 4]]


def test_an_infinite_map_keeps_the_editors_numbers_while_it_fits(level):
    assert level(chunks((100, 200)))[200, 101] == W
    with pytest.raises(TooLargeError, match="over the limit"):
        level(chunks((0, 0), (10_000, 10_000)))


def test_a_far_isometric_map_says_where_it_starts(level):
    with warns(r"\(0, 0\) is Tiled's tile at x 10000, y 20000"):
        level(chunks((10_000, 20_000)), attributes={"orientation": "isometric"})


def hex_level(axis, index, sizes='tilewidth="32" tileheight="28" hexsidelength="12"'):
    stagger = f'orientation="hexagonal" staggeraxis="{axis}" staggerindex="{index}"'
    return f'<map {stagger} {SIZE} {sizes}><layer name="Walls" {SIZE}>{data([0] * 6)}</layer></map>'


@pytest.mark.parametrize(
    ("axis", "index", "centres"),
    [
        ("y", "odd", [(16, 14), (48, 14), (80, 14), (32, 34), (64, 34), (96, 34)]),
        ("y", "even", [(32, 14), (64, 14), (96, 14), (16, 34), (48, 34), (80, 34)]),
        ("x", "odd", [(16, 14), (38, 28), (60, 14), (16, 42), (38, 56), (60, 42)]),
        ("x", "even", [(16, 28), (38, 14), (60, 28), (16, 56), (38, 42), (60, 56)]),
    ],
)
def test_a_pixel_is_in_the_hex_with_the_nearest_centre(load, tmp_path, axis, index, centres):
    load("a.tmx", hex_level(axis, index)).save(tmp_path / "a.lw")
    grid, cells = lw.load(tmp_path / "a.lw").inflated(0), list(np.ndindex(2, 3))
    assert grid.to_world(cells).tolist() == np.array(centres).tolist()
    rng = np.random.default_rng(0)
    points = rng.dirichlet([0.3] * 6, 500) @ centres
    points = [p for p in points if np.hypot(*(p - centres).T).min() < 11.5] + [*centres]
    nearest = [cells[np.hypot(*np.subtract(p, centres).T).argmin()] for p in points]
    assert [grid.cell_at(*point) for point in points] == nearest
    for outside in ((-5, 14), (16, -9), (130, 34), (1e300, 0)):
        with pytest.raises(IndexError, match="outside the map"):
            grid.cell_at(*outside)


def test_hexes_of_no_stated_size_have_no_pixels(load):
    assert load("a.tmx", hex_level("y", "odd", "")).transform is None
