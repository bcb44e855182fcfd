"""Fuzzes the loader of saved maps, and the kernels behind it. Run it on a checked build.

An input picks a valid file and lists changes to it. The checksum is then made right, and a map
that loads is asked every kind of question. Wrong answers are allowed; other failures are not.
"""

import copy
import math
import os
import pickle
import sys
import zlib
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

from harness import SCRATCH, fuzz

TESTS = Path(__file__).parent.parent / "tests"
sys.path.append(str(TESTS))

with atheris.instrument_imports(include=["leastway"]):
    import leastway as lw
    import leastway.formats.saved
    from indexing import indexed
    from leastway._describe import view_graph, world_of
    from leastway._saving.container import CHECKSUM, TYPES, read_file, write_file

FILE = SCRATCH / "map.lw"
ODD_NUMBERS = [0, -1, 2**31 - 1, -(2**31), 2**16 - 1, 1e-320, 1e150, 1e308, math.inf, math.nan]
ODD_FACTS = [
    *(None, True, False, -1, 0, 1, 2, 1e-100, 1e100, 1e300, 10**400, "", {}, [], [[1]]),
    *([1, 1], [1, 169], [13, 13, 1], [True, False], [1e-100, 1e100], [[1.0] * 13] * 2, [0] * 6),
    *("graph", "grid", "hexgrid", "hierarchy", "subgoals", "landmarks", "face landmarks"),
    *("cut", "squeeze", "mean", "odd-q", "even-r"),
]
QUERIES = [
    {},
    {"closest": True},
    {"max_cost": 9.0},
    {"max_expansions": 5, "closest": True},
    {"heuristic_weight": 2.0, "trace": True},
    *({"algorithm": name} for name in ("astar", "dijkstra", "bidirectional", "jps")),
]


def originals():
    """Every kind of map and index, with and without a core and its table."""
    random = np.random.default_rng(0)
    walls = random.random((13, 13)) < 0.2
    tails, heads, weights = random.integers(30, size=(3, 70))
    for table_side in (0, 6, -6):
        for flag in (False, True):
            for built in (
                lw.Grid(walls=walls, diagonal=flag),
                lw.Graph.from_arrays(tails, heads, weights, directed=flag),
            ):
                indexed(built, table_side).save(FILE)
                yield read_file(FILE)
    for built in (
        lw.Grid(costs=random.integers(9, size=(13, 13)), walls=walls, diagonal=True),
        lw.Grid(walls=walls, diagonal=True, corners="cut"),
        lw.Grid(walls=random.random((4, 4, 4)) < 0.2, diagonal=True, wrap=True),
    ):
        indexed(built).save(FILE)
        yield read_file(FILE)
    yield from map(read_file, sorted(TESTS.glob("saving/version*/*.lw")))


@atheris.instrument_func
@np.errstate(all="ignore")
def change_array(arrays, choices):
    name = choices.PickValueInList(list(arrays))
    array, change = arrays[name], choices.ConsumeIntInRange(0, 31)
    if change == 31:
        del arrays[name]
    elif change == 30 or not array.size:
        arrays[name] = np.resize(array, (choices.ConsumeIntInRange(0, 200), *array.shape[1:]))
    elif change == 29:
        arrays[name] = np.zeros(array.shape, choices.PickValueInList(list(TYPES.values())))
    else:
        fields = array.dtype.names
        values = (array[choices.PickValueInList(list(fields))] if fields else array).reshape(-1)
        at, other = (choices.ConsumeIntInRange(0, len(values) - 1) for _ in range(2))
        if change < 6:
            values[[at, other]] = values[[other, at]]
            return
        near = [values[other], values[at] + np.int8(1), values[at] - np.int8(1), other]
        value = np.array(choices.PickValueInList(3 * near + ODD_NUMBERS)).astype(values.dtype)
        values[at : at + 1 if change < 22 else None] = value


@atheris.instrument_func
def change_fact(facts, choices):
    key = choices.PickValueInList(list(facts if isinstance(facts, dict) else range(len(facts))))
    if isinstance(facts[key], dict | list) and facts[key] and choices.ConsumeIntInRange(0, 7):
        change_fact(facts[key], choices)
    else:
        facts[key] = copy.deepcopy(choices.PickValueInList(ODD_FACTS))


def ask_everything(loaded, random):
    is_graph = isinstance(loaded, lw.Graph)
    nodes = loaded.nodes if is_graph else list(np.ndindex(loaded.shape))
    if not nodes:
        return
    ends = [nodes[at] for at in random.integers(len(nodes), size=16)]
    start, goal = ends[:2]
    questions = [
        *(lambda options=options: loaded.path(start, goal, **options) for options in QUERIES),
        lambda: loaded.path_to_nearest(start, ends[1:4]),
        lambda: [is_graph and path.edges for path in loaded.paths(ends, ends[::-1], workers=1)],
        lambda: loaded.path_costs(ends, ends[::-1], workers=1),
        lambda: loaded.cost_matrix(ends, ends, workers=1),
        lambda: loaded.paths(ends, ends[::-1], avoid=ends[:5], closest=not is_graph, workers=1),
        lambda: loaded.begin(start, goal, avoid=ends[2:5]).run(max_expansions=9),
        lambda: loaded.field_to(ends[:2], initial=[-1, 2], avoid=ends[1:5]).path(ends[2]),
        lambda: loaded.field_from(ends[:2]).path(ends[2]),
        lambda: loaded.field_to(ends[:2]).next(ends),
        lambda: pickle.loads(pickle.dumps(loaded)).path(start, goal),
    ]
    if is_graph:
        ones = np.ones(len(view_graph(loaded).tails))

        def places():
            return loaded.snap(world.locate(ends) + 1e-4 if (world := world_of(loaded)) else [])

        questions += [
            lambda: loaded.nearest_node((1, 2)),
            lambda: loaded.cost_matrix(ends, ends, total=ones, workers=1),
            lambda: loaded.with_weights(ones).path(start, goal).total(ones),
            lambda: loaded.edge_loads(ends, ends[::-1]),
            lambda: loaded.alternatives(start, goal),
            lambda: loaded.largest_component(),
            lambda: [path.geometry for path in loaded.paths(places(), ends, workers=1)],
            lambda: loaded.cost_matrix(places(), places(), total=ones, workers=1),
            lambda: loaded.field_to(places()[:2]).path(places()[2]).geometry,
            lambda: loaded.__setitem__((start, goal), 1),
        ]
    else:
        questions += [
            lambda: loaded.cell_at(*loaded.to_world(start)),
            lambda: loaded.inflated(1.0),
            lambda: loaded.inflated(footprint=[2] * len(start)).path(start, goal),
            lambda: loaded.nearest_free(ends),
            lambda: loaded.unblock(start, [cell for cell, _ in loaded.steps(start)]),
        ]
        if isinstance(loaded, lw.Grid):
            questions.append(lambda: loaded.field_to(ends[:2], any_angle=True).path(ends[2]))
            questions += [
                lambda: loaded.path(start, goal, any_angle=True),
                lambda: loaded.path(start, goal, turn_cost=2.0),
                lambda: loaded.smooth(loaded.path(start, goal)),
                lambda: loaded.line_of_sight(start, goal),
            ]
        questions.append(lambda: loaded.__setitem__(start, 2))
    for question in [*questions, lambda: loaded.prepare().path(start, goal)]:
        with suppress(lw.LeastwayError):
            question()


@atheris.instrument_func
def forge_and_load(data):
    choices = atheris.FuzzedDataProvider(data)
    facts, arrays = copy.deepcopy(choices.PickValueInList(ORIGINALS))
    patches = []
    for _ in range(choices.PickValueInList([1, 1, 1, 2, 2, 6])):  # many changes seldom load
        kind = choices.ConsumeIntInRange(0, 9)
        if kind == 9:
            patches.append((choices.ConsumeUInt(2), choices.ConsumeUInt(1)))
        elif kind > 6:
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
    ask_everything(loaded, np.random.default_rng(zlib.crc32(data)))


if __name__ == "__main__":
    os.fsync = lambda descriptor: None  # waiting for the disk would take most of the time
    ORIGINALS = list(originals())
    random = np.random.default_rng(0)
    fuzz(forge_and_load, [random.bytes(64) for _ in range(100)])
