"""With no extras installed, each feature that needs one must say in one line what to install."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

MAPS = Path(__file__).resolve().parent.parent / "examples" / "maps"
HEAVY = ("dask", "matplotlib", "osmium", "pandas", "pyproj", "rasterio", "scipy", "shapely")
SET_UP = f"""
import leastway as lw
maps = {str(MAPS)!r} + "/"
grid = lw.Grid(costs=[[1, 2], [3, 4]], transform=(1, 0, 0, 0, -1, 2))
field = grid.field_from([(0, 0)])
graph = lw.Graph([(1, 2)], positions={{1: (0, 0), 2: (1, 1)}})
"""
CALLS = {
    "lw.plot.draw(grid)": "plot",
    "lw.load(maps + 'village.osm')": "osm",
    "lw.load(maps + 'valley.asc', values='elevation').cell_at({'lon': 10.31, 'lat': 46.52})": "geo",
    "open('a.hgt', 'wb').write(bytes(8)); lw.load('a.hgt')": "geo",
    "open('a.gpkg', 'wb').write(b'SQLite format 3'); lw.load('a.gpkg')": "geo",
    "field.save('a.tif')": "geo",
    "field.to_xarray()": "geo",
    "field.isochrones([1])": "geo",
    "graph.field_from([1]).isochrones([1])": "geo",
    "from leastway.integrations import dask; dask.cost_matrix(grid, [(0, 0)], [(1, 1)])": "dask",
    "from leastway.integrations import dask; dask.field_from([[1]], [(0, 0)])": "dask",
}
COMMANDS = {
    "play": "play",
    "path {maps}/dungeon.txt --plot a.png": "plot",
    "path {maps}/dungeon.txt --animate a.gif": "plot",
    "info {maps}/village.osm": "osm",
    "field {maps}/dungeon.txt --from 1,1 -o a.tif": "geo",
    "field {maps}/room.yaml --from 9,9 --isochrones 3 -o a.geojson": "geo",
}


def errors_of(*arguments):
    with TemporaryDirectory() as folder:
        command = [sys.executable, *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    return done.stderr.splitlines()


assert not any(map(find_spec, HEAVY)), "the core install has a heavy dependency"
for call, extra in CALLS.items():
    *_, line = errors_of("-c", SET_UP + call)
    assert "MissingExtraError" in line and f'pip install ".[{extra}]"' in line, (call, line)
for words, extra in COMMANDS.items():
    lines = errors_of("-m", "leastway", *(word.format(maps=MAPS) for word in words.split()))
    assert len(lines) == 1 and f'pip install ".[{extra}]"' in lines[0], (words, lines)
