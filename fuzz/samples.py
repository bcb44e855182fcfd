"""A small valid input of each kind, for the fuzzer to start from. `gis_samples.py` has more."""

import bz2
import gzip
import io
import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from PIL import Image


class Sample(NamedTuple):
    """The fuzzer changes `content`, passes it through `pack`, and saves it as `name`.

    Attributes:
        options: The keywords of the reader.
        beside: Other files in the same folder, by name. They do not change.
        opens: The file to give the reader, if that is one of those.
    """

    name: str
    content: str | bytes
    options: Mapping = {}
    beside: Mapping[str, str | bytes] = {}
    opens: str | None = None
    pack: Callable[[bytes], bytes] = bytes


SIZE = 'width="3" height="2"'
TMX = f"""<map orientation="hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="4" {SIZE}
tilewidth="16" tileheight="8"><layer name="Walls" {SIZE}><data encoding="csv">1,0,3,0,0,0</data>
</layer><group name="g"><layer name="b" {SIZE}><data><tile gid="1"/><tile/><tile/><tile/><tile/>
<tile/></data></layer></group></map>"""
CHUNKED_TMX = f"""<map orientation="isometric" infinite="1" {SIZE} tilewidth="16" tileheight="8">
<layer name="Walls" {SIZE}><data encoding="base64" compression="zlib"><chunk x="-2" y="0" width="1"
height="1">eJxjZGBgAAAACAAC</chunk></data></layer></map>"""
TMJ = """{"orientation":"orthogonal","width":2,"height":1,"tilewidth":8,"tileheight":8,"layers":[
{"type":"tilelayer","name":"Walls","width":2,"height":1,"data":[0,1]},{"type":"group","name":"g",
"layers":[{"type":"tilelayer","name":"b","width":2,"height":1,"encoding":"base64",
"data":"AQAAAAAAAAA="}]}]}"""
CHUNKED_TMJ = """{"orientation":"orthogonal","infinite":true,"width":2,"height":1,"tilewidth":8,
"tileheight":8,"layers":[{"type":"tilelayer","name":"Walls","chunks":[{"x":-2,"y":4,"width":2,
"height":1,"data":[0,1]}]}]}"""
GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><key id="w" for="edge"
attr.name="weight" attr.type="double"><default>2</default></key><key id="x" for="node"
attr.name="x"/><key id="y" for="node" attr.name="y"/><graph edgedefault="directed"><node id="1">
<data key="x">1</data><data key="y">2</data></node><node id="2"><data key="x">3</data><data
key="y">4.5</data></node><edge source="1" target="2" directed="false"><data key="w">7</data></edge>
</graph></graphml>"""
NESTED_GRAPHML = """<graphml><key id="o" for="edge" attr.name="oneway"/><key id="c" for="edge"
attr.name="closed"/><graph edgedefault="undirected"><node id="g"><graph edgedefault="directed">
<node id="1"/><node id="1.0"/><edge source="1" target="1.0"><data key="o">no</data><data key="c">1
</data></edge></graph></node><edge source="g" target="1"><data key="d"><y:Edge><y:Arrows
source="none" target="standard"/><y:EdgeLabel>5</y:EdgeLabel></y:Edge></data></edge></graph>
</graphml>"""
MARKED_TMX = f"""<map orientation="orthogonal" {SIZE} tilewidth="8" tileheight="8"><tileset
firstgid="1" tilecount="4" tilewidth="16" tileheight="8"><tileoffset x="2" y="0"/><tile id="1">
<properties><property name="collides" value="true"/></properties></tile></tileset><group
offsetx="8"><layer name="Walls" parallaxx="2" {SIZE}><data encoding="csv">1,0,3,0,2,0</data></layer>
</group><objectgroup name="Collision"><object gid="2" x="0" y="8"/></objectgroup></map>"""
JSON_GRAPH = """{"graph": {"nodes": {"a": {}, "b": {"metadata": {"blocked": true}}}, "edges": [
{"source": "a", "target": "b", "metadata": {"cost": 1, "reverse_cost": -1}}]}}"""
ROS = """image: floor.pgm\nresolution: 0.05\norigin: [-1.0, 2.0, 0.5]\nnegate: 0\nmode: scale
occupied_thresh: 0.65\nfree_thresh: 0.196\n"""
NODE_LINK = """{"directed": false, "graph": {}, "nodes": [{"id": "a"}, {"id": [0, 1]}], "links": [
{"source": "a", "target": [0, 1], "weight": 2.5, "oneway": true}, ["a", "a", 1]]}"""
COORDINATES = "p aux sp co 3\nv 1 -73000000 40000000\nv 2 -73000100 40000000\nv 3 5 6\n"
ARCS = "c roads\np sp 3 2\na 1 2 5\na 2 3 7\n"
PLACES = "name,row,col,delay\na,0,0,1.5\nb,1,2,-2\n"
ROADS = "from,to,km,h\na,b,1.5,2\nb,c,2,1\n"
TSX = """<tileset tilecount="4" tilewidth="16" tileheight="8"><tile id="0" type="wall"><objectgroup>
<object x="0" y="0"/></objectgroup><image source="a.png" width="40" height="8"/></tile></tileset>"""
TSJ = """{"tilecount": 4, "tileoffset": {"x": 9, "y": 0}, "tiles": {"0": {"type": "a"}},
"tileproperties": {"2": {"cost": 3}}}"""
OSMNX = """<graphml><key id="c" for="graph" attr.name="crs"/><graph><data key="c">epsg:4326</data>
<node id="1"><data key="x">8</data><data key="y">47</data></node><node id="2"><data key="x">8.1
</data><data key="y">47</data></node><edge source="1" target="2"><data key="length">9.5</data><data
key="osmid">[3, 4]</data><data key="highway">['a', 'b']</data><data key="geometry">LINESTRING (8 47,
8.05 47.01, 8.1 47)</data></edge></graph></graphml>"""
FLOOR = {"floor.pgm": b"P5 2 2 255\n\x00\xff\xcd\xfe"}
MAZE = {"maze.txt": "S..\n..G\n"}


def _npy(array):
    np.save(content := io.BytesIO(), array)
    return content.getvalue()


def _image(format, mode="I;16", **options):
    image = Image.fromarray(np.array([[0, 1000], [40000, 65535]], np.uint16))
    image = image if mode == "I;16" else image.convert("L").convert(mode)
    image.save(content := io.BytesIO(), format, **options)
    return content.getvalue()


def _with_tileset(name, content):
    level = TMJ.replace("{", f'{{"tilesets":[{{"firstgid":1,"source":"{name}"}}],', 1)
    return Sample(name, content, {"legend": {2: 3}}, {"a.tmj": level}, "a.tmj")


MAPS = [
    Sample("a.txt", "S.#\n..G\n"),
    Sample("a.txt", "0 1 0\n0 0 9\n"),
    Sample("a.map", "type octile\nheight 2\nwidth 3\nmap\n..@\nT.S\n"),
    Sample("a.3dmap", "voxel 3 2 2\n1 1 1\n0 1 0\n"),
    Sample("a.csv", ",a,b\nx,1,2.5\ny,inf,3\n", {"values": "costs"}),
    Sample("a.csv", "0,1\n0,9\n"),
    Sample("a.csv", 'Roads\nFrom;To;km\n"A; b";C;1,5\n\nC;D;2\n'),
    Sample("a.edges", "# comment\n1 2 3\n2 3 4e1\n", {"directed": False}),
    Sample("a.json", "[[0, 1], [0, 9]]"),
    Sample("a.json", "[[[1, 2.5], [null, 4]]]", {"values": "costs"}),
    Sample("a.json", '{"a": {"b": 1, "c": {"weight": 2.5}}, "b": ["c"], "c": [["a", 3]]}'),
    Sample("a.txt", "maze = np.array([[0, 1], [0, 'G']], dtype=int)  # small"),
    Sample("a.txt", "[[0. 1.]\n [0. 0.]]"),
    Sample("a.txt", "A637\n12#B\n", {"values": "costs"}),
    Sample("a.txt", "S,,#\n,,\n#,.,G\n", {"empty": "wall"}),
    Sample("a.csv", ",0,1,2\n0,1.0,,2.5\n1,,,\n"),
    Sample("a.csv", ",,,\nS,0,2,\n2,NA,G,\n", {"legend": {0: 1, 2: 3}, "empty": "skip"}),
    Sample("a.csv", ",a,b,c\na,0,1,\nb,2.5,0,3\nc,-,1,0\n"),
    Sample("a.csv", ",0,1\n0,0,1\n1,1,0\n"),
    Sample("a.csv", "source,target,cost,reverse_cost,closed\n1,2,1,-1,no\n\n2,3,1,4,yes\n"),
    Sample("a.csv", "# roads\nu,v,km,oneway\na,# 1,2,yes\n# 1,b,3,no\n# a,b,1,-1\n"),
    Sample("a.edgelist", "(0, 0) (0, 1) {'weight': np.float64(1.5)}\n(0, 1) (1, 1) {}\n"),
    Sample("a.json", NODE_LINK),
    Sample("a.json", '{"nodes": [{"id": 0}, {"id": 1}], "adjacency": [[{"id": 1}], []]}'),
    Sample("a.json", '{"elements":[{"data":{"id":"a"}},{"data":{"source":"a","target":1}}]}'),
    Sample("a.json", '{"from": [0, 1], "to": [1, 2], "cost": [1.5, 2]}'),
    Sample("a.json", JSON_GRAPH),
    Sample("a.json", '[["a", "b", 1.5], ["b", "c"]]'),
    Sample("a.txt", "[0 1; 0 0]"),
    Sample("a.txt", "A B\n0 4\n0 0\n", {"format": "adjacency-matrix"}),
    Sample("a.tsv", "# north\na\t1\t1.200\n\nb\t2.5\t950\n", {"decimal": ","}),
    Sample("a.gr", ARCS),
    Sample("placed.co", COORDINATES, {"geographic": True}, {"placed.gr": ARCS}),
    Sample("a.graphml", GRAPHML),
    Sample("a.graphml", NESTED_GRAPHML),
    Sample("a.tmx", TMX, {"wall_tiles": [1]}),
    Sample("a.tmx", MARKED_TMX, {"legend": {3: 5}}),
    Sample("a.tmx", CHUNKED_TMX),
    Sample("a.tmj", TMJ, {"legend": {1: 2}}),
    Sample("a.tmj", CHUNKED_TMJ),
    Sample("a.pgm", "P2 2 2 1000\n0 1000 # a note\n499 501\n"),
    Sample("a.png", _image("PNG", transparency=1000)),
    Sample("a.tif", _image("TIFF", tiffinfo={262: 0}), {"format": "image"}),
    Sample("a.yaml", ROS, {}, FLOOR),
    Sample("a.csv", "1,2.5\n-3,4\n", {"values": "elevation", "nodata": 4}),
    Sample("a.npy", _npy(np.eye(3)), {"values": "walls"}),
    Sample("a.npy", _npy(np.ones((2, 2, 2), ">i2")), {"legend": {1: 2}}),
    Sample("a.npy", _npy(np.eye(2)), {"values": "elevation", "nodata": 1}),
    Sample("a.map", "type octile\nheight 1\nwidth 3\nmap\nS.W\n", {"legend": {"W": 5}}),
    Sample("a.txt", "#####\n#S  #\n# # G\n###\n"),
    Sample("a.txt", "..~\n.#~\n", {"legend": {"~": 3}, "diagonal": True, "wrap": True}),
    Sample("a.py", 'import numpy\ngrid = ["S.#", "..G"]\n'),
    Sample("a.csv", "a|b\n1,5|2\n", {"values": "costs", "header": True, "delimiter": "|"}),
    Sample("a.csv", ROADS, {"source": "to", "target": 0, "weight": "h"}),
    Sample("a.csv", ROADS.encode("utf-16"), {"encoding": "utf-16", "weight": None}),
    Sample("a.csv", "sep=;\nfrom;to\na;b\nb;c\n\nc;d\n"),
    Sample("a.json", '[{"p": 1, "q": 2, "s": 3}]', {"source": "p", "target": "q", "weight": "s"}),
    Sample("a.graphml", OSMNX),
    Sample("a.graphml", GRAPHML, {"weight": "weight", "directed": False}),
    Sample("a.tmx", TMX, {"layer": "g", "layout": "even-q"}),
    _with_tileset("a.tsx", TSX),
    _with_tileset("a.tsj", TSJ),
    Sample("a.pbm", b"P4 9 2\n\x80\x00\x01\x80", {"negate": True}),
    Sample("a.png", _image("PNG", "RGBA"), {"threshold": 0.2}),
    Sample("a.gif", _image("GIF", "P", transparency=0)),
    Sample("a.bmp", _image("BMP", "RGB")),
    Sample("a.jpg", _image("JPEG", "L")),
    Sample("a.webp", _image("WEBP", "RGB", lossless=True)),
    Sample("a.yaml", ROS, {"unknown": 3, "occupancy_cost": 2, "free_thresh": 0.3}, FLOOR),
    Sample("floor.pgm", "P3 2 1 9\n0 1 2 9 9 8\n", {"mode": "raw"}, {"a.yaml": ROS}, "a.yaml"),
    Sample("a.gr.gz", gzip.compress(ARCS.encode(), mtime=0)),
    Sample("a.gr.bz2", bz2.compress(ARCS.encode())),
    Sample("a.csv.gz", ROADS, {"weight": "km"}, pack=gzip.compress),
]
# Standard input has no suffix, so these are told apart by their content.
PIPED = [
    Sample("a", ROADS, {"weight": "km"}),
    Sample("a", ARCS, pack=bz2.compress),
    Sample("a", GRAPHML),
    Sample("a", TMX),
    Sample("a", _npy(np.eye(2))),
]
POINTS = [
    Sample("a.csv", "name,row,col\na,1,2\nb,3,4\n"),
    Sample("a.csv", "lon;lat\n1,5;2\n3;4\n", {"world": True}),
    Sample("a.csv", "node\na\n2\n", {"nodes": ["a", 2, (1, 2)]}),
    Sample("a.csv", "Depots\np,q,n\n1,2,a\n", {"place_columns": ["q", "p"], "id_column": "n"}),
    Sample("a.csv", "x,y,z\n1,2,3\n", {"ndim": 3}),
]
AGENTS = [
    Sample("a.csv", "name,start_row,start_col,goal_row,goal_col\na,1,2,3,4\nb,0,0,1,1\n"),
    Sample("a.csv", 'from,to\n"(1, 2)","(3, 4)"\n', {"world": True}),
    Sample("a.csv", "r1,a,2\nr2,2,a\n", {"nodes": ["a", 2]}),
    Sample("a.csv", "p,q\n1,2\n", {"nodes": [1, 2], "start_columns": ["p"], "goal_columns": ["q"]}),
    Sample("a.csv", 'robot,"start (col, row)","goal (col, row)",speed\na,1 2,3 4,5\n'),
    Sample("a.csv", "id;LonFrom;LatFrom;LonTo;LatTo\n7;8,5;47;8,6;47\n", {"id_column": "id"}),
    Sample("a.csv", "0,0,0,1,1,1\n", {"ndim": 3}),
]
POSITIONS = [Sample("a.csv", "id,x,y\na,1,2\n2,3,4.5\n", {"labels": ["a", 2]})]
SCENARIOS = [
    Sample("a.scen", "version 1\n0\tarena.map\t2\t2\t0\t0\t1\t1\t1.41421356\n"),
    Sample("a.3dscen", "version 1\na.3dmap\n0 0 0 1 1 1 1.73205081 1.0\n"),
]
SLOPE_COSTS = [
    Sample("a.csv", "slope,cost\n-0.5,2\n0,1\n0.5,4\n"),
    Sample("a.csv", "Mule\ncost;degrees\n2,5;-30\n1;0\n9;45\n"),
    Sample("a.txt", "# percent cost\n-20 2\n20 3\n"),
]


def command(line, content, beside, name="a.csv"):
    """The content is the file `name`. If the line has {}, it goes there too, as one argument."""
    return Sample(name, content, {"line": line}, beside)


_ROADS, _MATRIX = {"roads.csv": ROADS}, {"cells.csv": "1,2\n3,4\n"}
_SCENARIO = "version 1\n0\tmaze.txt\t3\t2\t0\t0\t2\t1\t3\n"
COMMANDS = [
    command("field maze.txt --sources a.csv --initial-column delay", PLACES, MAZE),
    command(
        "field roads.csv --weight km --sources a.csv --initial-column t",
        "node,t\na,1\n",
        _ROADS,
    ),
    command("matrix maze.txt a.csv", PLACES, MAZE),
    command("agents maze.txt a.csv --timeout 1", "a,0,0,1,2\nb,1,0,0,2\n", MAZE),
    command("agents maze.txt a.scen --timeout 1", _SCENARIO, MAZE, "a.scen"),
    command("check a.scen", _SCENARIO, MAZE, "a.scen"),
    command("path maze.txt --from={}", "(0, 1)", MAZE),
    command("path maze.txt --legend={}", ".=2,~=wall", MAZE),
    command("path maze.txt --spacing={}", "2,3.5", MAZE),
    command("path maze.txt --transform={}", "30,0,500,0,-30,900", MAZE),
    command("path maze.txt --wrap={}", "0,1", MAZE),
    command("path maze.txt --footprint={}", "1x2", MAZE),
    command("path roads.csv --weight km --from a --to={}", "c", _ROADS),
    command("info roads.csv --weight={}", "km", _ROADS),
    command("info cells.csv --format matrix --delimiter={}", ",", _MATRIX),
    command("info a.tmj --wall-tiles={}", "1,2", {"a.tmj": TMJ}),
]


def _request(question, source, **more):
    drawing = {
        "source": source,
        "rules": {"diagonal": True, "corners": "cut"},
        "edits": [[1, 1, 5]],
    }
    request = {"tab": "t", "version": 1, "drawing": drawing, "start": 0, "goal": 5, **more}
    return Sample("a.json", json.dumps(request), {"question": question})


# What the browser sends to the server of `leastway play`.
REQUESTS = [
    _request("path", {"text": "S..\n..G"}, algorithm="astar", heuristic_weight=2),
    _request("field", {"text": "1,2,3\n4,5,6", "values": "costs"}),
    _request("tick", {"text": "[[0, 0, 0], [0, 0, 0]]"}, agents=[0, 3]),
    _request("program", {"text": "S..\n..G"}),
]
