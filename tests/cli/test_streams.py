"""Output arrives whole or the command fails, and a terminal is sent no control codes."""

import csv
import io
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import leastway as lw

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and ulimit")
LABELS = ["a\x1b[2J", "b\x9b\x07", "c\rd", ("e\x1b", 1)]
FIELD = "field m.npy --values costs --from 0,0"


@pytest.fixture(params=["", "1"], ids=["buffered", "unbuffered"])
def shell(run, request):
    np.save("m.npy", np.ones((150, 150)))
    home = {"PYTHONPATH": str(Path(lw.__file__).parents[1]), "PYTHONUNBUFFERED": request.param}

    def shell(line):
        script = f'set -o pipefail; leastway() {{ "$0" -m leastway "$@"; }}; {line}'
        command = ["bash", "-c", script, sys.executable]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | home)
        return done.returncode, done.stderr

    return shell


@on_linux
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"ulimit -f 8; leastway {FIELD} --csv > out.csv", "File too large"),
        ("leastway info lesson.txt > /dev/full", "No space left on device"),
        ("leastway --help > /dev/full", "No space left on device"),
        ("leastway path lesson.txt >&-", "it is closed"),
    ],
)
def test_output_that_is_cut_short_is_an_error(shell, line, cause):
    assert shell(line) == (2, f"error: standard output cannot be written: {cause}\n")


@on_linux
def test_a_reader_that_leaves_early_ends_the_command_quietly(shell):
    assert shell(f"leastway {FIELD} --csv | head -1") == (141, "")


@on_linux
def test_the_status_holds_when_no_message_can_be_written(shell):
    assert shell("leastway path lesson.txt &> /dev/full") == (2, "")
    assert shell("leastway field lesson.txt 2>&-") == (0, "")


@pytest.fixture
def odd_map(run):
    name = "m\x1b\x9b\udcff.lw" if sys.platform == "linux" else "m.lw"
    lw.Graph([("s", label, 1) for label in LABELS]).save(name)
    return name


@pytest.mark.parametrize(
    "line", ["info", "field --from s", "field --from s --csv", "path --from s"]
)
def test_a_terminal_is_sent_only_text(run, odd_map, monkeypatch, line):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    _, out, err = run(line, odd_map)
    assert r"\x1b" in out + err
    assert (out + err).replace("\n", "").isprintable()


def test_labels_stay_whole_in_a_pipe_and_a_file(run, odd_map):
    run("field --from s -o out.csv", odd_map)
    for text in (run("field --from s --csv", odd_map).out, Path("out.csv").read_bytes().decode()):
        rows = csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline=""))
        assert [row["node"] for row in rows] == ["s", *map(str, LABELS)]


@on_linux
def test_names_of_files_stay_text_in_pictures_and_reports(run, odd_map):
    _, out, err = run("field --from s", odd_map, "--plot", "x\x1b\n.svg")
    assert (out.splitlines()[-1], err) == (r"wrote x\x1b\n.svg", "")
    ElementTree.parse("x\x1b\n.svg")
    Path("a.map").write_text("type octile\nheight 1\nwidth 2\nmap\n..\n")
    Path("a\x1b.scen").write_text("version 1\n0\ta.map\t2\t1\t0\t0\t1\t0\t1\n")
    assert run("check", "a\x1b.scen").out.startswith(r"a\x1b.scen: 1 of 1")
