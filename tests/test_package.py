"""The package as a whole: its public names, its layers and what importing it loads."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import leastway as lw

SOURCE = Path(__file__).parent.parent / "src" / "leastway"
MAPS = 2
LAYERS = {
    **dict.fromkeys(["errors", "field", "frame", "path", "trace"], 0),
    "_core": 1,
    "formats": 3,
    **dict.fromkeys(["__init__", "__main__", "classic", "cli", "integrations", "plot"], 4),
}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_each_layer_imports_only_from_those_below():
    upward = set()
    for file in SOURCE.rglob("*.py"):
        importer = file.relative_to(SOURCE).parts[0].removesuffix(".py")
        for package, _, rest in (name.partition(".") for name in imports(file)):
            imported = rest.split(".")[0]
            if imported in ("", *lw.__all__):
                imported = "__init__"
            if package == "leastway" and LAYERS.get(imported, MAPS) > LAYERS.get(importer, MAPS):
                upward.add((importer, imported))
    assert upward == set()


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


def test_an_unbuilt_checkout_says_so(tmp_path):
    shutil.copytree(SOURCE, tmp_path / "leastway", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    command = [sys.executable, "-c", "import leastway"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "kernels are not compiled" in done.stderr.splitlines()[-1]


QUESTIONS = "cost_matrix field_from field_to path path_costs path_to_nearest paths prepare save "
ON_CELLS = QUESTIONS + "cell_at inflated line_of_sight link shape smooth to_world"


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (lw.Grid, ON_CELLS),
        (lw.HexGrid, ON_CELLS),
        (lw.Graph, QUESTIONS + "from_arrays from_networkx from_scipy nearest_node nodes"),
        (lw.Field, "costs next owner path"),
        (lw.Path, "algorithm cost edges expanded found index nodes status trace waypoints"),
    ],
)
def test_the_public_names_are_those_promised(kind, names):
    assert {name for name in dir(kind) if not name.startswith("_")} == set(names.split())
