"""The package as a whole: its public names, its folders and what importing it loads."""

import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

import leastway as lw
from stale import stale_kernels

SOURCE = Path(__file__).parent.parent / "src" / "leastway"


def test_no_folder_holds_more_than_fifteen_modules():
    files = [*SOURCE.rglob("*.py"), *Path(__file__).parent.rglob("*.py")]
    sizes = Counter(file.parent for file in files if not file.name.startswith("__"))
    assert {folder: size for folder, size in sizes.items() if size > 15} == {}


def test_a_small_script_loads_nothing_beyond_numpy_and_the_standard_library():
    code = """
import sys, numpy
before = set(sys.modules)
import leastway as lw
lw.Grid(walls=[[0, 0]]).path((0, 0), (0, 1)), lw.Graph([(1, 2)]).path(1, 2)
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"""
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert {name for name in loaded.stdout.split() if "cython" not in name} <= {
        "leastway",
        "numpy",
        "_shared",
    }


def test_a_first_path_imports_only_the_methods_that_it_reaches():
    code = """
import sys, leastway as lw
def loaded(): print(*sorted(m.split(".")[-1] for m in sys.modules if "_core.methods." in m))
grid = lw.Grid(walls=[[0, 0, 0]])
assert grid.path((0, 0), (0, 2)).cost == 2
loaded()
assert grid.path((0, 0), (0, 2), turn_cost=1).cost == 2
loaded()"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    first, second = map(str.split, done.stdout.splitlines())
    assert first == ["best_first", "canonical", "jump_point", "lists"]
    assert {"any_angle", "block_sweep", "turns"} < set(second)


def test_a_first_use_leaves_the_garbage_collector_as_it_was():
    code = """
import gc, leastway as lw
assert lw.Grid and gc.isenabled()
gc.disable()
assert lw.Graph and not gc.isenabled()"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_unbuilt_checkout_says_so(tmp_path):
    shutil.copytree(SOURCE, tmp_path / "leastway", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    command = [sys.executable, "-c", "import leastway"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "kernels are not compiled" in done.stderr.splitlines()[-1]


def test_a_changed_header_makes_the_build_stale(tmp_path):
    copy = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    core = shutil.copytree(SOURCE, tmp_path / "leastway", ignore=copy) / "_core"
    assert "grid/terrain.py" in stale_kernels(tmp_path, tmp_path)
    for file in core.rglob("*.py"):
        file.with_suffix(EXTENSION_SUFFIXES[0]).touch()
    assert stale_kernels(tmp_path, tmp_path) == []
    for header in map(core.joinpath, ["base/codes.pxd", "base/machine.pxd", "search/request.pxd"]):
        os.utime(header, (0, time.time() + 60))
        assert stale_kernels(tmp_path, tmp_path) == [header.relative_to(core).as_posix()]
        os.utime(header, (0, 0))


QUESTIONS = "cost_matrix field_from field_to path path_costs path_to_nearest paths prepare save "
QUESTIONS += "begin crowd is_prepared path_via plan steps "
ON_CELLS = QUESTIONS + "cell_at inflated line_of_sight link shape smooth to_world "
ON_CELLS += "block crs nearest_free spacing transform unblock with_costs"
ON_ROADS = QUESTIONS + "from_arrays from_networkx from_scipy nearest_node nodes "
ON_ROADS += "alternatives edge_data edge_loads forbid_turns from_lines largest_component "
ON_ROADS += "snap with_weights"
OF_PATHS = "algorithm cost edges expanded found index nodes reason status trace waypoints "


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (lw.Grid, ON_CELLS + " from_xarray"),
        (lw.HexGrid, ON_CELLS),
        (lw.Graph, ON_ROADS),
        (lw.Place, "distance edge fraction point"),
        (lw.Search, "done run"),
        (lw.Plan, "is_optimal paths positions reason save"),
        (lw.Crowd, "add arrived positions remove set_goals step"),
        (lw.Field, "costs isochrones next owner path save to_xarray"),
        (lw.Path, OF_PATHS + "geometry total"),
    ],
)
def test_the_public_names_are_those_promised(kind, names):
    assert {name for name in dir(kind) if not name.startswith("_")} == set(names.split())
