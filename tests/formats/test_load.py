"""What holds for every format: choosing it, its options, and files that cannot be read."""

import bz2
import gzip
import inspect
import re
import subprocess
import sys
import time
import zipfile
from importlib import import_module
from pathlib import Path

import pytest

import leastway as lw
from leastway.errors import (
    FileError,
    FormatError,
    InputError,
    InputTypeError,
    MissingFileError,
    TooLargeError,
)
from leastway.formats import FORMATS, format_of, source

MAP = "type octile\nheight 1\nwidth 3\nmap\n.@.\n"


@pytest.mark.parametrize("name", ["a.map", "A.MAP", "a.map.gz", "a.Map.GZ", "a.txt", "é 1.map"])
def test_suffixes_are_read_in_any_case_and_through_gzip(load, drawn, name):
    assert drawn(load(name, MAP)) == ".#."


@pytest.mark.parametrize("format", ["movingai", "MovingAI", "map", ".map"])
def test_format_overrides_the_suffix(load, drawn, format):
    assert drawn(load("a.png", MAP, format=format)) == ".#."


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.map", "S.#\n..G\n", "text"),
        ("a.txt", "010\n009\n", "text"),
        ("a.csv", "S,.,#\n.,.,G\n", "text"),
        ("a.txt", "0 1 0\n0 0 9\n", "matrix"),
        ("a.csv", "1,2,3,4\n5,6,7,8\n", "matrix"),
        ("a.csv", "1.5,2\n5,6\n", "matrix"),
        ("a.txt", "[[0, 1],\n [0, 0]]", "json-matrix"),
        ("a.txt", "ncols 1\nnrows 1\n", "esri"),
        ("a.txt", "A B\nB C\n", "edges"),
        ("a.txt", "S G 1\n", "edges"),
        ("a.csv", "u,v\n0,1\n", "edges"),
        ("a.tsv", "".join(f"{n}\t{n + 1}\t5\n" for n in range(35)), "edges"),
        ("a.json", '{"A": ["B"]}', "adjacency"),
        ("a.json", '{"tilewidth": 8}', "tiled"),
        ("a.json", '{"type": "FeatureCollection", "features": [{"type": "Feature"}]}', "lines"),
        ("a.json", '{"features": [], "type": "FeatureCollection"}', "lines"),
        ("a.json", '{"type": ["FeatureCollection"], "features": ["type"]}', "adjacency"),
    ],
)
def test_content_tells_formats_that_share_a_suffix(write, name, content, expected):
    assert format_of(write(name, content)).name == expected


def test_a_zip_file_is_a_line_layer_if_it_holds_a_shapefile(tmp_path):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.txt", "")
    with pytest.raises(FormatError, match="suffix names no format"):
        format_of(path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("roads/A.SHP", "")
    assert format_of(path).name == "lines"
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(FormatError, match="not a whole zip file"):
        format_of(path)


def test_an_unknown_format_lists_the_known_ones(load):
    with pytest.raises(FormatError, match=r"a\.abc: .*format= as one of movingai, voxels"):
        load("a.abc", MAP)
    with pytest.raises(InputError, match="no format 'abc'; the formats are movingai"):
        load("a.map", MAP, format="abc")
    with pytest.raises(FormatError, match="save the sheet as CSV"):
        load("a.xlsx", "PK")


def test_an_option_of_another_format_lists_this_ones(load):
    with pytest.raises(InputTypeError, match=r"a\.map: .*no option 'weight'; it takes legend, d"):
        load("a.map", MAP, weight="length")


@pytest.mark.parametrize("entry", FORMATS.values(), ids=FORMATS)
def test_each_readers_options_are_in_the_catalog_and_the_manual(entry):
    reader = getattr(import_module(f"leastway.formats.{entry.module}"), entry.function)
    parameters = inspect.signature(reader).parameters.values()
    assert {p.name for p in parameters if p.kind is p.KEYWORD_ONLY} <= set(entry.options)
    pages = (Path(__file__).parents[2] / "docs").rglob("*.md")
    manual = "".join(page.read_text("utf-8") for page in pages)
    words = set(re.findall(r"`\"?([\w.-]+)", manual))
    assert {entry.name, *entry.suffixes, *entry.options} <= words


def test_a_constructors_error_gains_the_files_name(load):
    with pytest.raises(InputError, match=r"a\.map: .*sideways"):
        load("a.map", MAP, corners="sideways")


def test_files_that_cannot_be_opened_are_named(tmp_path):
    with pytest.raises(MissingFileError, match=r"gone\.map"):
        lw.load(tmp_path / "gone.map")
    with pytest.raises(FileError, match="folder"):
        lw.load(tmp_path)
    with pytest.raises(InputTypeError, match="path, not int"):
        lw.load(3)


@pytest.mark.parametrize("content", [b"", b" \n\n", b"\x89junk\x00\xff\n", b"junk"])
@pytest.mark.parametrize("format", FORMATS)
def test_junk_gets_a_format_error_from_every_reader(load, format, content):
    with pytest.raises(FormatError, match=r"a\.bin"):
        load("a.bin", content, format=format)


def test_a_gzip_file_cut_short_is_named(write):
    path = write("a.map.gz", MAP)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(FormatError, match="not a whole gzip file"):
        lw.load(path)


def test_bzip2_is_read_like_gzip(load, drawn):
    packed = bz2.compress(MAP.encode())
    assert drawn(load("a.map.bz2", packed)) == ".#."
    for broken in (packed[:-9], MAP):
        with pytest.raises(FormatError, match="not a whole bzip2 file"):
            load("a.map.bz2", broken)


def test_a_gzip_bomb_is_refused_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "UNPACKED_BYTES", 4 << 20)
    path = tmp_path / "a.gr.gz"
    path.write_bytes(gzip.compress(bytes(10 << 20)) * 8)
    with pytest.raises(TooLargeError, match="unpacks to more than 4 MiB"):
        lw.load(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.map", "type octile\nheight 900000\nwidth 900000\nmap\n"),
        ("a.3dmap", "voxel 9000 9000 9000\n"),
        ("a.pgm", "P5 90000 90000 255\n"),
        ("a.asc", "ncols 90000\nnrows 90000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1\n"),
        ("a.gr", "p sp 2000000000 1\na 1 2 3\n"),
        ("a.tmx", '<map orientation="orthogonal" width="90000" height="90000"/>'),
        ("a.yaml", "# padding\n" * 10_000),
    ],
    ids=lambda value: value[:8],
)
def test_an_oversized_header_is_refused_at_once(load, name, content):
    options = {"wall_tiles": 1} if name == "a.tmx" else {}
    began = time.process_time()
    with pytest.raises(TooLargeError, match=r"limit of|at most"):
        load(name, content, **options)
    assert time.process_time() - began < 1


def test_a_text_map_loads_no_other_formats_library(write):
    code = (
        "import sys, leastway; leastway.load(sys.argv[1]);"
        "print({'PIL', 'yaml', 'rasterio', 'networkx', 'pandas'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code, write("a.map", MAP)], capture_output=True)
    assert run.stdout.strip() == b"set()", run.stderr


@pytest.mark.parametrize(("name", "start"), [("a.csv.gz", "a,b\0\n"), ("a.graphml.gz", "<a>")])
def test_a_streamed_bomb_meets_the_limit_before_any_of_it_is_parsed(load, monkeypatch, name, start):
    monkeypatch.setattr(source, "UNPACKED_BYTES", 2 << 20)
    with pytest.raises(TooLargeError, match="unpacks to more than 2 MiB"):
        load(name, start + "1,2\n" * (1 << 20))


def test_an_xml_tag_has_a_limit_but_text_has_none(load):
    graph = '<graphml><graph>\n<node id="{}"><desc>{}</desc></node></graph></graphml>'
    assert list(load("a.graphml", graph.format("a", "b" * (10 << 20))).nodes) == ["a"]
    with pytest.raises(TooLargeError, match="line 2: an XML tag or comment is over the limit"):
        load("a.graphml", graph.format("a" * (10 << 20), "b"))
