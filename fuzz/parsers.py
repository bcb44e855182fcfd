"""Fuzzes the readers of files and typed values. Each must give a result or a `LeastwayError`.

An input's first byte picks a sample, with its reader and options. The next two may replace one of
its tokens by an odd one. The rest is the content.
"""

import io
import json
import os
import pkgutil
import random
import re
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from unittest.mock import patch

import atheris
import typer
import xarray

import gis_samples
import samples
from harness import SCRATCH, fuzz

with atheris.instrument_imports(include=["leastway"]):
    import leastway as lw
    from leastway import _rasters, cli, formats
    from leastway.formats.agents import read_agents
    from leastway.formats.points import read_points, read_positions
    from leastway.formats.scenarios import read_scenarios
    from leastway.formats.slope_costs import read_slope_costs
    from leastway.formats.source import Source
    from leastway.play._desk import Desk

    # What is first imported later would not guide the fuzzer.
    for package in (formats, _rasters):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)

MOST_CELLS = 100_000
TOKEN = re.compile(rb'-?\d[\d.]*|"[^"]*"|\w+|\[[^][]*\]')
ODD_TOKENS = [
    *b'0 -1 1e400 1e-400 1e308 nan inf NaN -0.0 1_0 0x10 null true [] {} [[]] "" "a" [1]'.split(),
    *(str(number).encode() for number in (2**31, 2**32, 2**63, -(2**63) - 1, 2**64, 10**400)),
    *(text.encode() for text in ("", "\0", "\u00b2", "\u0663", '"\\ud800"', '"\\0"', "9" * 5000)),
]


def search(loaded):
    if isinstance(loaded, lw.Graph):
        if 0 < len(loaded.nodes) < MOST_CELLS:
            loaded.path(loaded.nodes[0], loaded.nodes[-1])
    else:
        loaded.path((0,) * len(loaded.shape), tuple(extent - 1 for extent in loaded.shape))


def load(file, **options):
    search(lw.load(file, **options))
    formats.read_marks(file, **options)


def load_from_pipe(file, **options):
    with patch("sys.stdin", SimpleNamespace(buffer=io.BytesIO(file.read_bytes()))):
        search(lw.load("-", **options))


def load_array(file, **options):
    try:
        array = xarray.DataArray.from_dict(json.loads(file.read_bytes()))
    except Exception:  # xarray's own refusals
        return
    search(lw.Grid.from_xarray(array, **options))


def price_slopes(file):
    search(lw.Grid(elevation=[[0, 0.1], [0.3, 2]], slope_cost=read_slope_costs(file)))


def run_command(file, line):
    if "\0" not in (text := os.fsdecode(file.read_bytes())) or "{}" not in line:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            status = cli.main([word.replace("{}", text) for word in line.split()])
        if status == 2:
            raise lw.LeastwayError("bad input")


def answer_page(file, question):
    try:
        request = json.loads(file.read_bytes())
    except (ValueError, RecursionError):  # which the server refuses
        return
    Desk(None).answer(question, request)


READERS = {
    load: [*samples.MAPS, *gis_samples.RASTERS, *gis_samples.LINES, *gis_samples.OSM],
    load_from_pipe: samples.PIPED,
    load_array: gis_samples.ARRAYS,
    read_points: samples.POINTS,
    read_positions: samples.POSITIONS,
    read_scenarios: samples.SCENARIOS,
    read_agents: samples.AGENTS,
    price_slopes: samples.SLOPE_COSTS,
    run_command: [*samples.COMMANDS, *gis_samples.COMMANDS],
    answer_page: samples.REQUESTS,
}
CASES = [(reader, sample) for reader, listed in READERS.items() for sample in listed]


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


@cache
def folder_of(case):
    (folder := SCRATCH / str(case)).mkdir()
    for name, content in CASES[case][1].beside.items():
        (folder / name).write_bytes(as_bytes(content))
    return folder


def run(case, content):
    (reader, sample), folder = CASES[case], folder_of(case)
    (folder / sample.name).write_bytes(sample.pack(content))
    with chdir(folder):
        reader(folder / (sample.opens or sample.name), **sample.options)


def keep_small_and_local():
    """A short header may rightly ask for gigabytes, and a ROS map may name any file."""
    check_shape, begin = Source.check_shape, Source.__init__

    def check_small_shape(source, shape, limit=MOST_CELLS, line=None):
        check_shape(source, shape, min(limit, MOST_CELLS), line)

    def begin_in_scratch(source, file, encoding=None):
        if not os.path.abspath(file).startswith(str(SCRATCH)):
            raise lw.LeastwayError("outside the scratch folder")
        begin(source, file, encoding)

    tempfile.tempdir = str(SCRATCH)  # where rasters are unpacked
    Source.check_shape, Source.__init__ = check_small_shape, begin_in_scratch


def read(data):
    """The second byte, unless it is 0, has a token replaced by the odd one that the third picks."""
    if len(data) < 4:
        return
    content = data[3:]
    if data[1] and (tokens := list(TOKEN.finditer(content))):
        token, odd = tokens[data[1] % len(tokens)], ODD_TOKENS[data[2] % len(ODD_TOKENS)]
        quote = b'"' if token[0].startswith(b'"') and data[2] > 127 else b""
        content = content[: token.start()] + quote + odd + quote + content[token.end() :]
    with suppress(lw.LeastwayError):
        run(data[0] % len(CASES), content)


def mutate(data, most_bytes, seed):
    """Keep the sample's kind. Change its content, or which token is odd."""
    chance = random.Random(seed)
    if len(data) > 3 and chance.random() < 0.5:
        return data[:1] + chance.randbytes(2) + data[3:]
    return data[:1].ljust(3, b"\0") + atheris.Mutate(data[3:], max(most_bytes - 3, 1))


def seeds():
    for case, (_, sample) in enumerate(CASES):
        yield bytes([case, 0, 0]) + as_bytes(sample.content)


if __name__ == "__main__":
    keep_small_and_local()
    typer.main.get_command = cache(typer.main.get_command)  # or building it takes most of the time
    fuzz(read, seeds(), custom_mutator=mutate)
