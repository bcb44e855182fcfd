"""A small valid file of each kind, for the fuzzer to start from: (name, content, options)."""

import io
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

EXAMPLES = Path(__file__).parent.parent / "examples" / "maps"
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
ESRI = "ncols 2\nnrows 2\nxllcorner 500\nyllcorner 900\ncellsize 30\nNODATA_value -9\n1 2.5\n-9 4\n"
NODE_LINK = """{"directed": false, "graph": {}, "nodes": [{"id": "a"}, {"id": [0, 1]}], "links": [
{"source": "a", "target": [0, 1], "weight": 2.5, "oneway": true}, ["a", "a", 1]]}"""
COORDINATES = "p aux sp co 3\nv 1 -73000000 40000000\nv 2 -73000100 40000000\nv 3 5 6\n"
ARCS = "c roads\np sp 3 2\na 1 2 5\na 2 3 7\n"

_npy = io.BytesIO()
np.save(_npy, np.eye(3))


def _deep_image(format, **options):
    content = io.BytesIO()
    Image.fromarray(np.array([[0, 1000], [40000, 65535]], np.uint16)).save(
        content, format, **options
    )
    return content.getvalue()


def _zipped(name, text):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(name, text)
    return content.getvalue()


# The files that others refer to.
COMPANIONS = {
    "floor.pgm": b"P5 2 2 255\n\x00\xff\xcd\xfe",
    "placed.gr": ARCS.encode(),
    "arena.map": b"type octile\nheight 2\nwidth 2\nmap\n..\n..\n",
}
MAPS = [
    ("a.txt", "S.#\n..G\n", {}),
    ("a.txt", "0 1 0\n0 0 9\n", {}),
    ("a.map", "type octile\nheight 2\nwidth 3\nmap\n..@\nT.S\n", {}),
    ("a.3dmap", "voxel 3 2 2\n1 1 1\n0 1 0\n", {}),
    ("a.csv", ",a,b\nx,1,2.5\ny,inf,3\n", {"values": "costs"}),
    ("a.csv", "0,1\n0,9\n", {}),
    ("a.csv", 'Roads\nFrom;To;km\n"A; b";C;1,5\n\nC;D;2\n', {}),
    ("a.edges", "# comment\n1 2 3\n2 3 4e1\n", {"directed": False}),
    ("a.json", "[[0, 1], [0, 9]]", {}),
    ("a.json", "[[[1, 2.5], [null, 4]]]", {"values": "costs"}),
    ("a.json", '{"a": {"b": 1, "c": {"weight": 2.5}}, "b": ["c"], "c": [["a", 3]]}', {}),
    ("a.txt", "maze = np.array([[0, 1], [0, 'G']], dtype=int)  # small", {}),
    ("a.txt", "[[0. 1.]\n [0. 0.]]", {}),
    ("a.txt", "A637\n12#B\n", {"values": "costs"}),
    ("a.txt", "S,,#\n,,\n#,.,G\n", {"empty": "wall"}),
    ("a.csv", ",0,1,2\n0,1.0,,2.5\n1,,,\n", {}),
    ("a.csv", ",,,\nS,0,2,\n2,NA,G,\n", {"legend": {0: 1, 2: 3}, "empty": "skip"}),
    ("a.csv", ",a,b,c\na,0,1,\nb,2.5,0,3\nc,-,1,0\n", {}),
    ("a.csv", ",0,1\n0,0,1\n1,1,0\n", {}),
    ("a.csv", "source,target,cost,reverse_cost,closed\n1,2,1,-1,no\n\n2,3,1,4,yes\n", {}),
    ("a.csv", "# roads\nu,v,km,oneway\na,# 1,2,yes\n# 1,b,3,no\n# a,b,1,-1\n", {}),
    ("a.edgelist", "(0, 0) (0, 1) {'weight': np.float64(1.5)}\n(0, 1) (1, 1) {}\n", {}),
    ("a.json", NODE_LINK, {}),
    ("a.json", '{"nodes": [{"id": 0}, {"id": 1}], "adjacency": [[{"id": 1}], []]}', {}),
    ("a.json", '{"elements": [{"data": {"id": "a"}}, {"data": {"source": "a", "target": 1}}]}', {}),
    ("a.json", '{"from": [0, 1], "to": [1, 2], "cost": [1.5, 2]}', {}),
    ("a.json", JSON_GRAPH, {}),
    ("a.json", '[["a", "b", 1.5], ["b", "c"]]', {}),
    ("a.txt", "[0 1; 0 0]", {}),
    ("a.txt", "A B\n0 4\n0 0\n", {"format": "adjacency-matrix"}),
    ("a.tsv", "# north\na\t1\t1.200\n\nb\t2.5\t950\n", {"decimal": ","}),
    ("a.gr", ARCS, {}),
    ("placed.co", COORDINATES, {}),
    ("a.graphml", GRAPHML, {}),
    ("a.graphml", NESTED_GRAPHML, {}),
    ("a.osm", (EXAMPLES / "village.osm").read_text("utf-8"), {}),
    ("a.geojson", (EXAMPLES / "trails.geojson").read_text("utf-8"), {}),
    ("a.tmx", TMX, {"wall_tiles": [1]}),
    ("a.tmx", MARKED_TMX, {"legend": {3: 5}}),
    ("a.tmx", CHUNKED_TMX, {}),
    ("a.tmj", TMJ, {"legend": {1: 2}}),
    ("a.tmj", CHUNKED_TMJ, {}),
    ("a.pgm", "P2 2 2 1000\n0 1000 # a note\n499 501\n", {}),
    ("a.png", _deep_image("PNG", transparency=1000), {}),
    ("a.tif", _deep_image("TIFF", tiffinfo={262: 0}), {"format": "image"}),
    ("a.yaml", ROS, {}),
    ("a.asc", ESRI, {}),
    ("a.asc", ESRI, {"bounds": (530, 900, 560, 930), "nodata": [4, -9]}),
    ("a.asc", ESRI, {"values": "elevation", "max_slope": 0.5}),
    ("a.csv", "1,2.5\n-3,4\n", {"values": "elevation", "nodata": 4}),
    ("a.grd", "DSAA\n2 2\n500 530\n900 930\n1 4\n1 2\n3 4\n", {}),
    ("a.xyz", "x y z\n500 930 1\n530 930 2.5\n500 900 3\n530 900 4\n", {}),
    ("a.zip", _zipped("a.asc", ESRI), {}),
    ("a.npy", _npy.getvalue(), {"values": "walls"}),
]
POINTS = [
    ("a.csv", "name,row,col\na,1,2\nb,3,4\n", {}),
    ("a.csv", "lon;lat\n1,5;2\n3;4\n", {"world": True}),
    ("a.csv", "node\na\n2\n", {"nodes": ["a", 2, (1, 2)]}),
]
AGENTS = [
    ("a.csv", "name,start_row,start_col,goal_row,goal_col\na,1,2,3,4\nb,0,0,1,1\n", {}),
    ("a.csv", 'from,to\n"(1, 2)","(3, 4)"\n', {"world": True}),
    ("a.csv", "r1,a,2\nr2,2,a\n", {"nodes": ["a", 2]}),
    ("a.csv", "p,q\na,2\n", {"nodes": ["a", 2], "start_columns": ["p"], "goal_columns": ["q"]}),
]
POSITIONS = [("a.csv", "id,x,y\na,1,2\n2,3,4.5\n", {"labels": ["a", 2]})]
SCENARIOS = [
    ("a.scen", "version 1\n0\tarena.map\t2\t2\t0\t0\t1\t1\t1.41421356\n", {}),
    ("a.3dscen", "version 1\na.3dmap\n0 0 0 1 1 1 1.73205081 1.0\n", {}),
]
