import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def feed(monkeypatch):
    def feed(content):
        data = content.encode() if isinstance(content, str) else content
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))

    return feed


@pytest.mark.parametrize(
    "line",
    [
        "path - --wrap 1",
        "path /dev/stdin",
        "field -",
        "info -",
        "matrix - p.csv",
        "prepare - -o m.lw",
        "check a.scen a.scen --map -",
    ],
)
def test_every_subcommand_reads_a_map_from_standard_input(run, feed, line):
    Path("p.csv").write_text("0,0\n0,2\n")
    Path("a.scen").write_text("version 1\n0 a.map 3 2 0 0 2 0 4\n")
    feed("S#G\n...\n")
    status, out, err = run(line)
    assert (status, err) == (0, "") and out


def test_the_content_tells_the_format(run, feed):
    np.save(array := io.BytesIO(), [[0, 1], [0, 0]])
    for content, name in [
        (array.getvalue(), "npy"),
        ("[[0 1]\n [0 0]]", "json-matrix"),
        ('{"A": ["B"]}', "adjacency"),
        ("from,to\nA,B\n", "edges"),
        ("c roads\np sp 2 1\na 1 2 3\n", "dimacs"),
    ]:
        feed(content)
        assert run("info - --json").json["format"] == name


def test_errors_name_standard_input(refuse, feed):
    feed("")
    assert "standard input: it is empty" in refuse("path -")
    feed("S..\n.x.\n")
    assert "standard input, line 2" in refuse("path -")


def test_a_real_pipe_leaves_no_copy_behind(tmp_path):
    command = [sys.executable, "-m", "leastway", "path", "-"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run(command, input=b"A.B\n", capture_output=True, env=environment)
    assert b"cost 2" in done.stdout and not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("always")
def test_a_map_that_is_read_several_times_warns_once(run, feed):
    feed("2,2,2,2\n2,2,2,2\n,,,\n")
    err = run("info - --wrap 1").err
    assert err.count("\n") == 1 and "--empty wall" in err
