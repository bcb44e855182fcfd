"""The forms in which extracts come, and the graph that they become."""

import bz2
import gzip
import io
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import osmium
import pytest

import leastway as lw
from leastway._describe import view_graph, world_of
from leastway.errors import FormatError, MissingExtraError, TooLargeError

VILLAGE = Path(__file__).parents[3] / "examples" / "maps" / "village.osm"


def facts(graph):
    view = view_graph(graph)
    data = {name: values.tolist() for name, values in graph.edge_data.items()}
    return list(graph.nodes), data, view.shapes.bends.tolist(), view.forbidden, dict(view.notes)


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    path = tmp_path_factory.mktemp("pbf") / "a.osm.pbf"
    with osmium.SimpleWriter(path) as writer:
        osmium.apply(VILLAGE, writer)
    text = VILLAGE.read_bytes()
    return {
        "pbf": path.read_bytes(),
        "xml": text,
        "gz": gzip.compress(text),
        "bz2": bz2.compress(text),
    }


@pytest.mark.parametrize(
    ("name", "form", "format"),
    [
        ("a.osm.pbf", "pbf", None),
        ("A.PBF", "pbf", None),
        ("é 1.OSM", "xml", None),
        ("a.osm.gz", "gz", None),
        ("a.Osm.BZ2", "bz2", None),
        ("map", "xml", None),
        ("a.osm.xml", "xml", None),
        ("a.txt", "xml", "osm"),
        ("a.txt", "pbf", "osm"),
        ("http:a.osm", "xml", None),
    ],
)
def test_every_form_gives_the_same_graph(packed, tmp_path, monkeypatch, name, form, format):
    if ":" in name and sys.platform == "win32":
        pytest.skip("Windows allows no colon in a name")
    monkeypatch.chdir(tmp_path)
    Path(name).write_bytes(packed[form])
    assert facts(lw.load(name, format=format)) == facts(lw.load(VILLAGE))


@pytest.mark.parametrize("form", ["pbf", "xml", "gz", "bz2"])
def test_standard_input_is_told_by_its_content(packed, monkeypatch, form):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(packed[form])))
    assert facts(lw.load("-")) == facts(lw.load(VILLAGE))


@pytest.mark.parametrize(
    ("name", "form"), [("a.pbf", "pbf"), ("a.osm", "xml"), ("a.osm.gz", "gz"), ("a.osm.bz2", "bz2")]
)
def test_a_file_cut_short_is_refused(packed, tmp_path, name, form):
    (tmp_path / name).write_bytes(packed[form][:-40])
    with pytest.raises(FormatError, match=rf"{name}: .*(cut short|not a whole)"):
        lw.load(tmp_path / name)


def test_edges_run_between_junctions_and_keep_their_shapes(roads):
    graph = roads("11 12 22 22 23 33 | name=Ö, 50% = 中 & <b> highway=primary", "23 24 | oneway=-1")
    assert list(graph.nodes) == [11, 23, 24, 33]
    assert world_of(graph)[:2] == ("EPSG:4326", True) and view_graph(graph).directed
    there, back = graph.path(11, 23), graph.path(23, 11)
    assert (there.geometry * 1000).tolist() == [[1, 1], [1, 2], [2, 2], [2, 3]]
    assert np.array_equal(there.geometry, back.geometry[::-1])
    assert (
        there.total("length") == back.total("length") == pytest.approx(2 * 110.574 + 111.319, 1e-4)
    )
    assert there.cost == there.total("time") == pytest.approx(there.total("length") * 3.6 / 60)
    assert graph.edge_data["way"].tolist() == [1, 1, 1, 1, 2]
    assert graph.edge_data["name"][[0, 4]].tolist() == ["Ö, 50% = 中 & <b>", ""]
    assert graph.edge_data["highway"][[0, 4]].tolist() == ["primary", "residential"]


def test_a_closed_way_alone_is_a_loop(roads):
    graph = roads("11 12 22 21 11")
    assert list(graph.nodes) == [11]
    assert graph.edge_data["length"] == pytest.approx([443.8, 443.8], abs=0.1)


def test_a_gap_in_a_way_is_never_bridged(roads, counts):
    graph = roads("10 11 12 13 14 15 16 17", "31", "", missing=[10, 13, 16])
    assert list(graph.nodes) == [11, 12, 14, 15]
    assert graph.path(11, 12) and not graph.path(12, 14)
    assert counts(graph) == {"ways cut by the extract's edge": 1}


def test_the_largest_ids_stay_exact(load, xml):
    large = 2**62 + 1
    graph = load("a.osm", xml("11 12").replace('"12"', f'"{large}"').replace('"1"', f'"{large}"'))
    assert graph.path(11, large) and graph.edge_data["way"][0] == large


def test_order_and_repeats_change_nothing(load, xml):
    text = xml(
        "21 22", "22 12 13", "22 23 24",
        relations=["from=w1 via=n22 to=w2 | restriction=no_left_turn"],
        nodes={23: "barrier=bollard"},
    )  # fmt: skip
    first, *objects, last = text.splitlines()
    for changed in (objects[::-1], objects[3:] + objects[:3], objects * 2):
        assert facts(load("b.osm", "\n".join([first, *changed, last]))) == facts(
            load("a.osm", text)
        )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("mark", ["action='delete'", 'visible="false"'])
def test_an_editors_new_and_deleted_objects(load, xml, mark, encoding):
    relations = ["from=w1 via=n-12 to=w2 | restriction=no_straight_on"]
    text = xml("11 -12", "-12 -13 14 15", "11 14", relations=relations)
    for gone in ('<way id="3"', '<relation id="1"', '<node id="15"'):
        text = text.replace(gone, f"{gone} {mark}")
    graph = load("a.osm", text.replace('<way id="2"', '<way id="-2"').encode(encoding))
    path = graph.path(11, 14)
    assert path.nodes == [11, -12, 14] and 15 not in graph.nodes
    assert (path.geometry[:, 1] * 1000).tolist() == [1, 2, 3, 4]
    assert not view_graph(graph).forbidden


def test_overpass_may_give_the_locations_within_the_ways(load):
    text = """<osm version="0.6" generator="Overpass API"><note>ODbL</note><meta osm_base="x"/>
        <way id="1"><bounds minlat="1" minlon="-2" maxlat="1.1" maxlon="-2"/>
        <nd ref="1" lat="1" lon="-2"/><nd ref="2" lat="1.1" lon="-2"/><nd ref="3"/>
        <tag k="highway" v="primary"/></way></osm>"""
    assert load("a.osm", text).path(1, 2).geometry.tolist() == [[-2, 1], [-2, 1.1]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("highway", "waterway", "there are no roads"),
        ("<node.*", "", "roads, but not their nodes"),
        ("</osm>", "<remark> runtime error: Query timed out</remark></osm>", "did not finish"),
        ("</way>", '<center lat="1" lon="1"/></way>', "end the Overpass query with"),
        ('lat="0.001"', 'lat="0,001"', "after coordinate: ',001'"),
        ('lat="0.001"', 'lat="95"', "invalid location"),
        ('id="11"', 'id="a"', "illegal id"),
        ("osm", "osmChange", "history of a map, or changes"),
        ("osm", "html", "top-level element: html"),
        ("(?s).+", '{"elements": []}', "not OpenStreetMap data"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(load, xml, old, new, message):
    with pytest.raises(FormatError, match=rf"a\.osm: .*{message}"):
        load("a.osm", re.sub(old, new, xml("11 12")))


def test_a_failure_in_osmiums_writer_does_not_end_the_process(write, xml):
    path = write("a.osm", xml("11 12").replace('ref="11"', 'ref="11" lat="95" lon="0"'))
    code = "import sys, leastway as lw\ntry: lw.load(sys.argv[1])\nexcept ValueError as e: print(e)"
    run = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert run.returncode == 0 and "invalid location" in run.stdout, run.stderr


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "leastway.formats.osm.scanning", raising=False)
    monkeypatch.setitem(sys.modules, "osmium", None)
    with pytest.raises(MissingExtraError, match=r"\[osm\]"):
        lw.load(VILLAGE)


def unpacked_pbf(path, name):
    with osmium.SimpleWriter(osmium.io.File(path, "pbf,pbf_compression=none")) as writer:
        for node in (1, 2):
            writer.add_node(osmium.osm.mutable.Node(id=node, location=(8, 47 + node)))
        tags = {"highway": "road", "name": name}
        writer.add_way(osmium.osm.mutable.Way(id=1, nodes=[1, 2], tags=tags))
    return path


@pytest.mark.parametrize("name", ["Mill Lane", "Mill Lane " * 30], ids=["short", "long"])
def test_a_zero_byte_in_a_pbf_string_is_refused_before_it_crashes_osmium(tmp_path, name):
    path = unpacked_pbf(tmp_path / "a.pbf", name)
    assert lw.load(path).edge_data["name"][0] == name
    path.write_bytes(path.read_bytes().replace(b"Mill Lane", b"Mill\0Lane", 1))
    with pytest.raises(FormatError, match=r"a\.pbf: .* holds a zero byte"):
        lw.load(path)


def test_pbf_blocks_that_unpack_past_the_limit_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("leastway.formats.source.UNPACKED_BYTES", 0)
    path = tmp_path / "a.pbf"
    with osmium.SimpleWriter(path) as writer:
        for node in range(1, 16_000):
            writer.add_node(osmium.osm.mutable.Node(id=node, location=(8, 47)))
    with pytest.raises(TooLargeError, match="the limit for a PBF file of its size"):
        lw.load(path)


def test_one_vast_tag_is_refused(load, xml):
    with pytest.raises(TooLargeError, match="an XML tag or comment is over the limit of 8 MiB"):
        load("a.osm", xml("11 12").replace("residential", "a" * (17 << 20)))


@pytest.mark.parametrize(
    ("tags", "bridge", "tunnel"),
    [
        ("bridge=viaduct", True, False),
        ("tunnel=yes bridge=no", False, True),
        ("tunnel=building_passage bridge:name=Old", False, False),
        ("tunnel=no", False, False),
    ],
)
def test_bridges_and_tunnels_are_flagged(roads, tags, bridge, tunnel):
    data = roads(f"11 21 | {tags}").edge_data
    assert (data["bridge"].tolist(), data["tunnel"].tolist()) == ([bridge] * 2, [tunnel] * 2)


@pytest.mark.parametrize("copies", [1, 20])
def test_a_point_snaps_into_a_tunnel_only_from_its_very_line(roads, copies, tmp_path):
    roads("11 21 31 | tunnel=yes", "11 12 32 31").save(tmp_path / "a.lw")
    graph = lw.load(tmp_path / "a.lw")
    places = graph.snap([(0.002, 0.00102), (0.002, 0.0012)] * copies)
    assert graph.edge_data["way"][[place.edge for place in places]].tolist() == [1, 2] * copies
    assert [round(place.distance) for place in places] == [2, 88] * copies
    assert roads("11 21 31 | tunnel=yes").snap((0.002, 0.0012)).point[1] == pytest.approx(0.001)
