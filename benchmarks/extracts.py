"""OpenStreetMap extracts.

osrm-bindings needs Python 3.12. LEASTWAY_OSRM_PYTHON names an interpreter that has it, if the
running one does not.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import osmium
import osmnx as ox

import leastway as lw
from benchmarks import maps
from benchmarks.harness import Row, best_time, duration, in_new_process, time_each, versus

REFERENCES = {"Helsinki": "Helsinki.osm.pbf", "andorra": "andorra.osm.pbf", "krems": "krems.osm.gz"}

# Runs in the other interpreter, which may have neither Leastway nor NumPy.
OSRM = """
import json, pathlib, subprocess, sys, time
import osrm

file, trips = json.load(sys.stdin)
base = file.removesuffix(".osm.pbf") + ".osrm"
car = pathlib.Path(osrm.__file__).parent / "share" / "profiles" / "car.lua"
for step in ["extract", "-p", car, file], ["contract", base]:
    subprocess.run([sys.executable, "-m", "osrm", *step], check=True, stdout=subprocess.DEVNULL)
engine = osrm.OSRM(storage_config=base, algorithm="CH", use_shared_memory=False)

def one_pass(form):
    began = time.perf_counter()
    for trip in trips:
        request = osrm.RouteParameters(
            coordinates=[tuple(end) for end in trip],
            overview="full",
            geometries=form,
            generate_hints=False,
        )
        engine.Route(request)["routes"][0]["geometry"]
    return (time.perf_counter() - began) / len(trips)

print(json.dumps({form: min(map(one_pass, [form] * 5)) for form in ("geojson", "polyline")}))
"""

# The high-water mark of this process alone, above that of loading the smallest of files.
PEAK = """
import leastway as lw

def peak_after(file):
    graph = lw.load(file)
    graph.path(*graph.snap([(8, 47), (8.01, 47.01)]))
    return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])

print(-peak_after({least!r}) + peak_after({file!r}))
"""


def run(data):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, large = (generated(folder / f"{side}.osm", side) for side in (60, 190))
        andorra, table = (maps.find(data, f"andorra.{end}") for end in ("osm.pbf", "osrm.csv"))
        if andorra and table:
            title, file, trips = "Andorra", andorra, references(table, "drive")[:, :4]
        else:
            trips = np.random.default_rng(0).uniform(0, 0.059, (200, 4)) + np.tile((8, 47), 2)
            title, file = "generated streets", small
        trips = trips.reshape(-1, 2, 2)

        yield against_osmnx(title, roads_alone(file, folder / "roads.osm"), trips[0])
        yield from growth(generated(folder / "least.osm", 3), small, large)
        yield from agreement(data)
        yield against_osrm(title, file, trips, folder)


def generated(file, side):
    """A grid of crooked streets of five blocks each, with some one-way and some restricted."""
    random = np.random.default_rng(0)
    fine = 3 * side - 2  # two bends in each block
    ids = 1 + np.arange(fine * fine).reshape(fine, fine)
    is_used = (np.indices(ids.shape) % 3 == 0).any(axis=0)
    points = (np.argwhere(is_used) + random.uniform(-0.2, 0.2, (is_used.sum(), 2))) / 3000 + (8, 47)
    with osmium.SimpleWriter(file) as writer:
        for node, point in zip(ids[is_used].tolist(), points.tolist(), strict=True):
            writer.add_node(osmium.osm.mutable.Node(id=node, version=1, location=tuple(point)))
        ways, restrictions = 0, []
        for number, street in enumerate([*ids[::3].tolist(), *ids.T[::3].tolist()]):
            tags = {"highway": "residential", "name": f"Street {number}"}
            if number % 10 == 0:
                tags |= {"highway": "primary", "maxspeed": "50"}
            elif number % 10 in (3, 7):
                tags["oneway"] = "yes" if number % 10 == 3 else "-1"
            for at in range(0, fine - 1, 15):
                ways += 1
                nodes = street[at : at + 16]
                writer.add_way(osmium.osm.mutable.Way(id=ways, version=1, nodes=nodes, tags=tags))
                if at and random.random() < 0.03:
                    restrictions.append(
                        [("w", ways - 1, "from"), ("n", nodes[0], "via"), ("w", ways, "to")]
                    )
        tags = {"type": "restriction", "restriction": "no_straight_on"}
        for number, members in enumerate(restrictions, 1):
            relation = osmium.osm.mutable.Relation(id=number, version=1, members=members, tags=tags)
            writer.add_relation(relation)
    return file


def roads_alone(file, copy):
    """OSMnx makes an edge of every way in a file, so both sides get only those that cars use."""
    wanted = set(lw.load(file).edge_data["way"].tolist())
    with osmium.BackReferenceWriter(copy, file) as writer:
        for way in osmium.FileProcessor(file, osmium.osm.WAY):
            if way.id in wanted:
                writer.add_way(way)
    return copy


def first_route(file, trip=((8, 47), (8.01, 47.01))):
    graph = lw.load(file)
    assert graph.path(*graph.snap(list(trip)))


def against_osmnx(title, file, trip):
    def theirs():
        graph = ox.add_edge_travel_times(ox.add_edge_speeds(ox.graph_from_xml(file), fallback=30))
        assert ox.shortest_path(graph, *ox.nearest_nodes(graph, *trip.T), weight="travel_time")

    work = f"An XML extract to a first route, {title}, against OSMnx"
    return versus(work, best_time(theirs, 3, 10), best_time(lambda: first_route(file, trip)), 10)


def growth(least, small, large):
    """Linear work gives 10."""
    less, more = (best_time(lambda file=file: first_route(file), 5, 5) for file in (small, large))
    work = "The time to a first route at ten times the size"
    yield Row(work, more / less, at_most=13, detail=f"{duration(more)} and {duration(less)}")
    if sys.platform == "linux":
        codes = (PEAK.format(least=str(least), file=str(file)) for file in (small, large))
        less, more = (int(in_new_process(code)) / 1e6 for code in codes)
        detail = f"{more:.0f} MB and {less:.0f} MB"
        yield Row("The memory for the same", more / less, at_most=13, detail=detail)


def references(table, profile):
    """Rows of two points, metres and seconds."""
    with table.open() as lines:
        return np.array([row[1:] for row in csv.reader(lines) if row[0] == profile], float)


def agreement(data):
    ratios, asked = [], 0
    for name, extract in REFERENCES.items():
        table, file = maps.find(data, f"{name}.osrm.csv"), maps.find(data, extract)
        for profile in ("drive", "walk") if table and file else ():
            graph = lw.load(file, profile=profile)
            for row in references(table, profile):
                asked += 1
                if path := graph.path(*graph.snap(row[:4].reshape(2, 2))):
                    ratios.append((path.total("length"), path.cost) / row[4:])
    if not asked:
        return
    lengths, times = 100 * np.abs(np.array(ratios) - 1).T
    detail = f"{len(ratios):,} of {asked:,}, by car and on foot"
    yield Row("OSRM's reference routes: found", 100 * len(ratios) / asked, "%", 99.5, detail=detail)
    yield Row("The median difference in length", float(np.median(lengths)), "%", at_most=1)
    yield Row("Lengths within 10%", 100 * float(np.mean(lengths <= 10)), "%", at_least=90)
    yield Row("The median difference in time", float(np.median(times)), "%", at_most=20)


def against_osrm(title, file, trips, folder):
    graph = lw.load(file)
    graph.prepare()

    def ask(start, goal):
        return graph.path(*graph.snap([start, goal])).geometry

    ours = time_each(ask, [tuple(map(tuple, trip)) for trip in trips.tolist()])
    work = f"Snap two points, route and give the geometry, prepared, {title}"
    python = os.environ.get("LEASTWAY_OSRM_PYTHON", sys.executable)
    if subprocess.run([python, "-c", "import osrm"], capture_output=True).returncode:
        detail = "OSRM not measured: set LEASTWAY_OSRM_PYTHON to a Python that has osrm-bindings"
        return Row(work, ours * 1e6, "µs", detail=detail)

    with osmium.SimpleWriter(copy := folder / "osrm.osm.pbf") as writer:  # OSRM writes beside it
        osmium.apply(file, writer)
    job = json.dumps([str(copy), trips.tolist()])
    done = subprocess.run(
        [python, "-c", OSRM], input=job, stdout=subprocess.PIPE, text=True, check=True
    )
    times = json.loads(done.stdout.splitlines()[-1])
    row = versus(work, min(times.values()), ours, 3)
    forms = ", ".join(f"{duration(took)} as {form}" for form, took in times.items())
    row.detail += f" for osrm-bindings ({forms})"
    return row
