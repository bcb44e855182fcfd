"""The lengths that scenario files give. LEASTWAY_ALL_ROWS=1 runs every row of the public ones."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import leastway as lw
from leastway.cli import main
from leastway.formats.scenarios import read_scenarios

ALL_ROWS = os.environ.get("LEASTWAY_ALL_ROWS") == "1"
# Our own map. Its lengths are from `oracle.dijkstra`, and 0 where there is no path.
YARD = Path(__file__).parent / "scenarios" / "yard.map.scen"


def sample(rows, count):
    return np.unique(np.linspace(0, len(rows) - 1, min(count, len(rows))).astype(int))


def check(grid, rows, chosen, paths):
    for row, path in zip(chosen, paths, strict=True):
        where = f"{rows.file.name}, line {rows.lines[row]}"
        assert path.cost == pytest.approx(rows.lengths[row], abs=rows.tolerances[row]), where
        if path:
            assert np.array_equal(path.nodes[[0, -1]], [rows.starts[row], rows.goals[row]]), where
            steps = np.diff(path.nodes, axis=0)
            assert np.abs(steps).max(initial=0) <= 1, where
            assert np.linalg.norm(steps, axis=1).sum() == pytest.approx(path.cost), where
            for part in np.ndindex((2,) * steps.shape[1]):  # each step's whole bounding box
                assert (grid[path.nodes[:-1] + steps * part] == 1).all(), where


@pytest.mark.parametrize("algorithm", ["auto", "astar"])
def test_tile_maps_give_their_published_lengths(data, algorithm):
    # The lengths given for the two Warcraft maps do not fit those maps.
    files = [file for file in sorted(data.glob("grids/*/*.scen")) if file.parent.name != "wc3"]
    assert files
    for rows in map(read_scenarios, files):
        grid = lw.load(rows.find_map())
        chosen = sample(rows, len(rows) if ALL_ROWS else 20)
        paths = (grid.path(rows.starts[at], rows.goals[at], algorithm=algorithm) for at in chosen)
        check(grid, rows, chosen, paths)


@pytest.mark.parametrize("name", ["Simple", "Complex", "A1"])
def test_voxel_maps_give_their_published_lengths(data, name):
    rows = read_scenarios(data / "voxels" / f"{name}.3dmap.3dscen")
    grid = lw.load(rows.find_map())
    chosen = sample(rows, 200 if ALL_ROWS else 8)
    check(grid, rows, chosen, grid.paths(rows.starts[chosen], rows.goals[chosen]))


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra", "bidirectional", "prepared"])
def test_our_own_scenario_file_gives_its_lengths(algorithm):
    rows = read_scenarios(YARD)
    grid = lw.load(rows.find_map())
    if algorithm == "prepared":
        grid, algorithm = grid.prepare(), "auto"
    paths = [
        grid.path(*ends, algorithm=algorithm) for ends in zip(rows.starts, rows.goals, strict=True)
    ]
    assert len(paths) == 60 and not all(paths)
    check(grid, rows, range(len(rows)), paths)


def test_the_command_checks_our_own_scenario_file(capsys):
    assert main(["check", str(YARD), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["queries"], report["mismatches"]) == (60, [])
