"""Fuzzes the loader of saved maps, and the kernels behind it. Run it on a checked build.

An input picks a valid file and lists changes to it. The checksum is then made right, and a map
that loads is asked every kind of question. Wrong answers are allowed; other failures are not.
"""

import copy
import json
import math
import os
import pickle
import sys
import zlib
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

import atheris
import numpy as np

from harness import SCRATCH, fuzz

TESTS = Path(__file__).parent.parent / "tests"
sys.path.append(str(TESTS))

with atheris.instrument_imports(include=["leastway"]):
    import leastway as lw
    import leastway._indexes.choice  # the loader imports these two only when it needs them
    import leastway._roads.turns
    import leastway.formats.saved
    from indexing import indexed
    from leastway._describe import furnished, view_graph, world_of
    from leastway._geometry.points import Points
    from leastway._geometry.shapes import Shapes, firsts_of
    from leastway._saving.container import CHECKSUM, TYPES, read_file, write_file

FILE = SCRATCH / "map.lw"
ODD_NUMBERS = [
    *(0, -1, 2**16 - 1, 2**31 - 1, -(2**31), 2**63 - 1, -(2**63), 90, -180, 360, 3e7),
    *(1e-320, 1e100, -1e100, 1e150, -1e150, 1e308, math.inf, -math.inf, math.nan),
]
ODD_FACTS = [
    *(None, True, False, -1, 0, 1, 2, 1e-100, 1e100, 1e300, 10**400, "", {}, [], [[1]]),
    *([1, 1], [1, 169], [13, 13, 1], [True, False], [1e-100, 1e100], [[1.0] * 13] * 2, [0] * 6),
    *("graph", "grid", "hexgrid", "hierarchy", "subgoals", "landmarks", "face landmarks"),
    *("cut", "squeeze", "mean", "odd-q", "even-r", "int8", "uint64", "float16", "owner", "x"),
    *("EPSG:4326", "EPSG:3857", "EPSG:32632", "EPSG:4807", "EPSG:4978", "EPSG:5703", "EPSG:0"),
    *("+proj=ortho", "+proj=merc +to_meter=1e300", "+proj=longlat +R=1e300"),
]
QUERIES = [
    {},
    {"closest": True},
    {"max_cost": 9.0},
    {"max_expansions": 5, "closest": True},
    {"heuristic_weight": 2.0, "trace": True},
    *({"algorithm": name} for name in ("astar", "dijkstra", "bidirectional", "jps")),
]
TABLE_SIDES = 0, 6, -6  # no core, a core with a table, and one without


def originals():
    """Every kind of map and index, and every array and fact that a file can hold."""
    random = np.random.default_rng(0)
    for built in (*graphs(random), *grids(random)):
        built.save(FILE)
        yield read_file(FILE)
    yield from map(read_file, sorted(TESTS.glob("saving/version*/*.lw")))


def graphs(random):
    tails, heads, weights = random.integers(30, size=(3, 70))
    weights = np.where(weights == 29, lw.WALL, weights)
    data = {"time": weights / 2, "way": tails, "lit": tails > 9}
    data["name"] = np.array(["High Street", ""], object)[heads % 2]
    pairs = np.argwhere(heads[:, None] == tails)[::8].tolist()
    turns = pairs + [[a, b, c] for a, b in pairs[::3] for c in np.flatnonzero(tails == heads[b])]
    worlds = [(None, 0, 3), ("EPSG:4326", 47, 2), ("EPSG:3857", 6e6, 2)]  # CRS, origin and axes

    def roads(directed, crs, origin, axes, forbidden):
        first = firsts_of(random.integers(3, size=len(tails)))
        points = origin + random.random((30 + first[-1], axes)) * (1e4 if origin > 90 else 0.02)
        positions = Points(points[:30], crs, crs == "EPSG:4326")
        graph = lw.Graph.from_arrays(tails, heads, weights, directed=directed, positions=positions)
        parts = {"shapes": Shapes(first, points[30:]), "edge_data": data, "notes": {"ways": 1}}
        return furnished(graph, **parts, forbidden=forbidden)

    for directed, (table_side, world) in product(
        (False, True), zip(TABLE_SIDES, worlds, strict=True)
    ):
        yield indexed(lw.Graph.from_arrays(tails, heads, weights, directed=directed), table_side)
        yield indexed(roads(directed, *world, turns), table_side)
        yield indexed(roads(directed, *world, []), 6)
    yield roads(False, *worlds[2], turns)
    yield indexed(roads(True, *worlds[1], turns)).with_weights("way")  # a customised hierarchy


def grids(random):
    walls, costs = random.random((13, 13)) < 0.2, random.integers(9, size=(13, 13))
    for table_side, diagonal in product(TABLE_SIDES, (False, True)):
        yield indexed(lw.Grid(walls=walls, diagonal=diagonal), table_side)
    yield indexed(lw.Grid(walls=random.random((4, 4, 4)) < 0.2, diagonal=True, wrap=True))
    yield indexed(lw.Grid(costs=costs / 3, transform=(360 / 13, 0, -180, 0, -5, 60), crs=4326))
    heights = np.where(random.random((18, 20)) < 0.1, np.nan, random.random((18, 20)))
    for grid in (
        lw.Grid(costs=costs, walls=walls, diagonal=True, step_cost="mean"),
        lw.Grid(walls=walls, diagonal=True, corners="cut", diagonal_cost=1.5),
        lw.HexGrid(costs=costs, walls=walls),
        lw.Grid(elevation=heights, diagonal=True, max_slope=0.8),
        lw.Grid(elevation=heights, diagonal=True, slope_cost=np.exp),
        lw.Grid(elevation=heights, costs=heights, slope_cost=np.abs, max_slope=0.7, wrap=True),
    ):
        grid.link((1, 1), (9, 9), 2)
        grid.block((2, 2), (2, 3), both_ways=False)
        yield copy.copy(grid)
        indexed(grid)  # which then stores the grid as it was before these edits
        grid[4:6, 4] = lw.WALL
        grid.link((1, 1), (9, 9), 3)
        grid.block((7, 2), (7, 3))
        yield grid


@atheris.instrument_func
@np.errstate(all="ignore")
def change_array(arrays, choices):
    name = choices.PickValueInList(list(arrays))
    array, change = arrays[name], choices.ConsumeIntInRange(0, 39)
    if change == 39:
        del arrays[name]
    elif change == 38 or not array.size:
        arrays[name] = np.resize(array, (choices.ConsumeIntInRange(0, 200), *array.shape[1:]))
    elif change == 37:
        arrays[name] = np.zeros(array.shape, choices.PickValueInList(list(TYPES.values())))
    elif change == 36:
        columns = choices.PickValueInList([(), (0,), (1,), (2,), (3,), (16,), (17,)])
        arrays[name] = np.resize(array, (len(array), *columns))
    elif change == 35:
        arrays[name] = array[::-1].copy()
    elif name.endswith("text") and change > 9:
        with suppress(ValueError):  # an earlier change has broken the JSON
            change_fact(listed := [json.loads(array.tobytes())], choices)
            arrays[name] = np.frombuffer(json.dumps(listed and listed[0]).encode(), np.uint8).copy()
    else:
        fields = array.dtype.names
        values = (array[choices.PickValueInList(list(fields))] if fields else array).reshape(-1)
        at, other = (choices.ConsumeIntInRange(0, len(values) - 1) for _ in range(2))
        if change < 6:
            values[[at, other]] = values[[other, at]]
            return
        near = [values[other], values[at] + np.int8(1), values[at] - np.int8(1), other]
        value = np.array(choices.PickValueInList(4 * near + ODD_NUMBERS)).astype(values.dtype)
        values[at : at + 1 if change < 24 else None : 1 if change < 31 else 2] = value


@atheris.instrument_func
def change_fact(facts, choices):
    key = choices.PickValueInList(list(facts if isinstance(facts, dict) else range(len(facts))))
    if isinstance(facts[key], dict | list) and facts[key] and choices.ConsumeIntInRange(0, 7):
        change_fact(facts[key], choices)
    elif choices.ConsumeIntInRange(0, 15) == 15:
        del facts[key]
    else:
        alike = [fact for fact in ODD_FACTS if type(fact) is type(facts[key])]  # these often load
        facts[key] = copy.deepcopy(choices.PickValueInList(3 * alike + ODD_FACTS))


@atheris.instrument_func
def borrow(facts, arrays, choices):
    """Take from another file a fact, an array, or all of its index."""
    other_facts, other_arrays = copy.deepcopy(choices.PickValueInList(ORIGINALS))
    name = choices.PickValueInList([*other_facts, *other_arrays])
    if name in other_facts:
        facts[name] = other_facts[name]
    arrays |= {key: array for key, array in other_arrays.items() if key.startswith(name)}


def read_path(path):
    if isinstance(path.nodes, list):
        with suppress(lw.LeastwayError):  # the graph has no positions
            path.geometry  # noqa: B018
        return path.edges
    return path.waypoints


def read_field(make, roots, ends, **options):
    field = make(roots, workers=1, **options)
    return field.owner, field.next(ends), [read_path(field.path(end)) for end in ends[:4]]


def questions_for_any_map(loaded, ends):
    """The `ends` are nodes, or places."""
    start, goal, few, back = *ends[:2], ends[2:5], ends[::-1]
    for options in (*QUERIES, {"avoid": few}):
        yield lambda options=options: read_path(loaded.path(start, goal, **options))
    yield lambda: loaded.path_to_nearest(start, few)
    yield lambda: read_path(loaded.path_via(few))
    yield lambda: loaded.steps(start)
    yield lambda: list(map(read_path, loaded.paths(ends, back, workers=1)))
    yield lambda: loaded.paths(ends, back, avoid=few, closest=True, workers=1)
    yield lambda: loaded.path_costs(ends, back, workers=1)
    yield lambda: loaded.path_costs(ends, [goal] * len(ends), workers=1)
    yield lambda: loaded.cost_matrix(ends, ends, workers=1)
    yield lambda: loaded.cost_matrix(ends, few, avoid=ends[4:6], max_cost=30, workers=1)
    for options in ({}, {"avoid": few}):
        search = partial(loaded.begin, start, goal, **options)
        yield lambda search=search: [begun.run(max_expansions=9) for begun in [search()] * 4]
    yield partial(read_field, loaded.field_from, few, ends)
    yield partial(read_field, loaded.field_from, few, ends, max_cost=4)
    yield partial(read_field, loaded.field_to, ends[:2], back, initial=[-1, 2], avoid=ends[1:5])
    yield lambda: pickle.loads(pickle.dumps((loaded.path(start, goal), loaded.field_to(few))))


def questions_for_agents(loaded, ends):
    def march():
        crowd = loaded.crowd(agents, agents[::-1])
        return [crowd.step() for _ in range(33)]  # it looks for a deadlock at tick 32

    agents = [end for end in dict.fromkeys(ends) if loaded.steps(end)][:4]
    plan = partial(loaded.plan, agents, agents[::-1], timeout=0.02, workers=1)
    yield lambda: list(map(read_path, plan(improve=0.001).paths))
    yield lambda: plan(optimal=True)
    yield march


def questions_for_graphs(graph, ends):
    """The `ends` are nodes, or places."""
    start, goal = ends[:2]
    ones = np.ones(len(view_graph(graph).tails))
    yield lambda: graph.cost_matrix(ends, ends, total=ones, workers=1)
    yield lambda: graph.cost_matrix(ends, ends[:3], total=ones, avoid=ends[3:5], workers=1)
    yield lambda: [graph.path(start, goal).total(name) for name in graph.edge_data]
    yield lambda: graph.with_weights(ones).cost_matrix(ends, ends, total=ones, workers=1)
    yield lambda: [
        read_path(graph.with_weights(name).path(start, goal)) for name in graph.edge_data
    ]
    yield lambda: graph.edge_loads(ends, ends[::-1])
    yield lambda: list(map(read_path, graph.alternatives(start, goal)))
    yield lambda: graph.alternatives(start, goal, 9, max_overlap=1, max_stretch=math.inf)


def questions_for_roads(graph, ends):
    yield from questions_for_graphs(graph, ends)
    yield lambda: graph.largest_component()
    if (world := world_of(graph)) is not None:
        points, places = (world.locate(ends) * 3 + world.locate(ends[::-1])) / 4, []
        yield lambda: (graph.nearest_node(points), graph.snap(points[0]))
        yield lambda: places.extend(graph.snap(points))
        if places:
            yield from questions_for_any_map(graph, places)
            yield from questions_for_graphs(graph, places)
        yield lambda: graph.field_from((places or ends)[:2]).isochrones([9, math.inf])


def questions_for_grids(grid, ends):
    start, goal = ends[:2]
    yield lambda: grid.cell_at(*grid.to_world(start))
    yield lambda: grid.inflated(1.0)
    yield lambda: grid.inflated(footprint=[2] * len(start)).path(start, goal)
    yield lambda: grid.with_costs(np.ones(grid.shape)).path(start, goal)
    yield lambda: grid.nearest_free(ends)
    yield lambda: grid.smooth(grid.path(start, goal))
    yield lambda: grid.line_of_sight(start, goal)
    yield lambda: grid.field_from(ends[:2]).isochrones([9])
    yield lambda: grid.field_from(ends[:2]).to_xarray()
    yield partial(read_field, grid.field_to, ends[:2], ends, any_angle=True, avoid=ends[2:4])
    yield partial(read_field, grid.field_from, ends[:1], ends, any_angle=True, max_cost=9)
    if isinstance(grid, lw.Grid):
        yield lambda: grid.path(start, goal, any_angle=True)
        yield lambda: grid.path(start, goal, turn_cost=2.0)


def edits(loaded, ends):
    start, goal = ends[:2]
    if isinstance(loaded, lw.Graph):
        yield lambda: [loaded.__setitem__((start, head), 1) for head, _ in loaded.steps(start)[:1]]
        yield loaded.prepare
        yield lambda: loaded.__setitem__((start, goal), 1)
        yield lambda: loaded.forbid_turns((edges := loaded.path(*ends[2:4]).edges)[:-1], edges[1:])
    else:
        beside = (*start[:-1], abs(start[-1] - 1))
        yield lambda: loaded.__setitem__(ends[2], lw.WALL)
        yield lambda: loaded.block(start, beside)
        yield lambda: loaded.link(start, ends[3], 1)
        yield lambda: loaded.unblock(start, beside)
        yield lambda: loaded.__setitem__(start, 0.5)
        yield loaded.prepare


def questions(loaded, random):
    is_graph = isinstance(loaded, lw.Graph)
    nodes = loaded.nodes if is_graph else list(np.ndindex(loaded.shape))
    yield lambda: (repr(loaded), loaded.save(FILE))
    if not nodes:
        return
    ends = [nodes[at] for at in random.integers(len(nodes), size=16)]
    yield lambda: pickle.loads(pickle.dumps(loaded)).path(*ends[:2])
    yield from questions_for_any_map(loaded, ends)
    yield from questions_for_agents(loaded, ends)
    yield from (questions_for_roads if is_graph else questions_for_grids)(loaded, ends)
    for edit in edits(loaded, ends):
        yield edit
        yield lambda: list(map(read_path, loaded.paths(ends[:4], ends[4:8], workers=1)))


@atheris.instrument_func
def forge_and_load(data):
    choices = atheris.FuzzedDataProvider(data)
    facts, arrays = copy.deepcopy(choices.PickValueInList(ORIGINALS))
    patches = []
    for _ in range(choices.PickValueInList([1, 1, 1, 2, 2, 6])):  # many changes seldom load
        kind = choices.ConsumeIntInRange(0, 15)
        if kind == 15:
            patches.append((choices.ConsumeUInt(2), choices.ConsumeUInt(1)))
        elif kind == 14:
            borrow(facts, arrays, choices)
        elif kind > 9 and facts:
            change_fact(facts, choices)
        elif arrays:
            change_array(arrays, choices)
    write_file(FILE, facts, arrays)
    content = bytearray(FILE.read_bytes()[: -CHECKSUM.size])
    for at, byte in patches:
        content[at % len(content)] = byte
    FILE.write_bytes(content + CHECKSUM.pack(zlib.crc32(content)))
    try:
        loaded = lw.load(FILE)
    except lw.LeastwayError:
        return
    for question in questions(loaded, np.random.default_rng(zlib.crc32(data))):
        with suppress(lw.LeastwayError):
            question()


if __name__ == "__main__":
    os.fsync = lambda descriptor: None  # waiting for the disk would take most of the time
    ORIGINALS = list(originals())
    random = np.random.default_rng(0)
    fuzz(forge_and_load, [random.bytes(64) for _ in range(20 * len(ORIGINALS))])
