import json
import shutil
import warnings
from pathlib import Path
from typing import NamedTuple

import pytest

from leastway.cli import main

MAPS = Path(__file__).parents[2] / "examples" / "maps"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that holds the example maps."""
    shutil.copytree(MAPS, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")

    def run(line, *more):
        with warnings.catch_warnings(action="default"):
            status = main([*line.split(), *map(str, more)])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def refuse(run):
    """Runs a command that must fail as bad input does, and returns its one line."""

    def refuse(line, *more):
        status, out, err = run(line, *more)
        assert (status, out) == (2, "")
        assert err.startswith("error: ") and err.count("\n") == 1
        return err

    return refuse


@pytest.fixture
def robot_map(run):
    """4 x 6 cells of 0.5 m from (-2, -1). A wall hangs from the top, with a gap below it."""
    from PIL import Image

    image = Image.new("L", (6, 4), 254)
    image.paste(0, (3, 0, 4, 3))
    image.save("floor.png")
    Path("floor.yaml").write_text(
        "image: floor.png\nresolution: 0.5\norigin: [-2, -1, 0]\nnegate: 0\n"
        "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
