"""Tries every cell of the reference's table of what works on which map, and its notes."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import leastway as lw

PAGE = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
SECTION = PAGE.split("\n## What works on which map\n")[1].split("\n## ")[0]
HEADER, _, *ROWS = [
    [cell.strip() for cell in line.strip("|").split("|")]
    for line in SECTION.splitlines()
    if line.startswith("|")
]
CELLS = [
    (feature, column, answer)
    for features, *answers in ROWS
    for feature in re.findall("`(.*?)`", features)
    for column, answer in zip(HEADER[1:], answers, strict=True)
]

COSTS = np.arange(1.0, 13).reshape(3, 4)
FRAME = 10, 0, 500_000, 0, -10, 5_000_000
POINTS = {node: (node % 4, node // 4) for node in range(12)}
EDGES = [(a, b, 1) for a in POINTS for b in POINTS if math.dist(POINTS[a], POINTS[b]) == 1]


def squares(shape=(3, 4), **options):
    return lw.Grid(**{"costs": np.ones(shape)} | options)


def cubes(**options):
    return squares((3, 4, 1), **options)


def hills(**options):
    return squares(**{"elevation": COSTS / 100} | options)


def hexes(**options):
    return lw.HexGrid(costs=np.ones((3, 4)), **options)


def roads(positions=POINTS, **options):
    return lw.Graph(EDGES, positions=positions, **options)


def junctions(**options):
    graph = roads(**options)
    graph.forbid_turns(EDGES.index((0, 1, 1)), EDGES.index((1, 5, 1)))
    return graph


class Implicit:
    """`lw.search` in the form of a map."""

    def __init__(self, **options):
        self.options = options
        self.path(0, 0)

    def path(self, start, goal, **options):
        if "closest" in options or "heuristic_weight" in options:
            options["heuristic"] = lambda a, b: math.dist(POINTS[a], POINTS[b])
        return lw.search(start, goal, roads().steps, **self.options, **options)


@dataclass
class Kind:
    """`b` is next to `a`, and `z` is the far corner."""

    build: object
    a: object = (0, 0)
    b: object = (0, 1)
    z: object = (2, 3)

    def __post_init__(self):
        self.map, self.ends = self.build(), (self.a, self.z)
        self.cost = self.map.path(*self.ends).cost

    def path(self, **options):
        return self.map.path(*self.ends, **options)

    def field(self, **options):
        return self.map.field_from([self.a], **options)

    def cost_with(self, **rules):
        return self.build(**rules).path(*self.ends).cost

    def cost_after(self, method, *arguments):
        getattr(self.map, method)(*arguments)
        return self.path().cost

    def fits(self, cost):
        return cost == pytest.approx(self.cost)


KINDS = {
    "2-D grid": lambda: Kind(squares),
    "3-D grid": lambda: Kind(cubes, (0, 0, 0), (0, 1, 0), (2, 3, 0)),
    "Grid with elevation": lambda: Kind(hills),
    "Hexes": lambda: Kind(hexes),
    "Graph": lambda: Kind(roads, 0, 1, 11),
    "Graph with forbidden turns": lambda: Kind(junctions, 0, 1, 11),
    "Implicit graph": lambda: Kind(Implicit, 0, 1, 11),
}


def cuts_a_corner(kind):
    built = kind.build(corners="cut", diagonal=True)
    corner = (1, 1, 0)[: len(kind.a)]
    return len(built.path(kind.a, corner, avoid=[kind.b])) == 2


def takes_the_mean(kind):
    built = kind.build(step_cost="mean")
    built[kind.a] = 9
    return built.path(*kind.ends).cost > kind.cost


def blocks(kind):
    kind.map.block(kind.a, kind.b)
    return kind.b not in dict(kind.map.steps(kind.a))


def unblocks(kind):
    was_blocked = blocks(kind)
    kind.map.unblock(kind.a, kind.b)
    return was_blocked and kind.b in dict(kind.map.steps(kind.a))


def inflates(kind):
    inflated = kind.map.inflated
    kind.map[kind.a] = lw.WALL
    return inflated(1)[kind.b] == lw.WALL


def saves_a_field(kind):
    kind.field().save("field.tif")
    return Path("field.tif").exists()


def saves(kind):
    kind.map.save("map.lw")
    return kind.fits(lw.load("map.lw").path(*kind.ends).cost)


def forbids_turns(kind):
    kind.map.forbid_turns(EDGES.index((0, 1, 1)), EDGES.index((1, 2, 1)))
    return kind.map.path(0, 2).cost == 4


def runs(algorithm):
    return lambda kind: kind.path(algorithm=algorithm).algorithm == algorithm


ONES = np.ones(len(EDGES))
# Each is true if the feature has had its effect.
TRIALS = {
    "diagonal": lambda k: k.cost_with(diagonal=True) < k.cost,
    "corners": cuts_a_corner,
    "diagonal_cost": lambda k: k.cost_with(diagonal_cost=1, diagonal=True) < 0.7 * k.cost,
    "step_cost": takes_the_mean,
    "spacing": lambda k: k.cost_with(spacing=2) > k.cost,
    "wrap": lambda k: k.cost_with(wrap=(False, True, False)[: np.size(k.a)]) < k.cost,
    "transform": lambda k: k.build(transform=FRAME).transform == FRAME,
    "elevation": lambda k: (
        k.cost_with(elevation=COSTS.reshape(3, 4, *[1] * (np.size(k.a) - 2))) > 9
    ),
    "avoid": lambda k: k.path(avoid=[k.z]).status == "blocked",
    "max_cost": lambda k: k.path(max_cost=1).status == "limit",
    "max_expansions": lambda k: k.path(max_expansions=0).status == "limit",
    "timeout": lambda k: k.path(timeout=0).status == "limit",
    "closest": lambda k: len(k.path(avoid=[k.z], closest=True)) > 1,
    "trace": lambda k: k.path(trace=True).trace.expanded,
    "heuristic": lambda k: k.path(heuristic=lambda a, b: 0).algorithm == "astar",
    "heuristic_weight": lambda k: k.path(heuristic_weight=2).cost <= 2 * k.cost,
    'algorithm="astar"': runs("astar"),
    '"dijkstra"': runs("dijkstra"),
    'algorithm="bidirectional"': runs("bidirectional"),
    'algorithm="jps"': runs("jps"),
    "any_angle": lambda k: len(k.path(any_angle=True)) == 2,
    "turn_cost": lambda k: k.path(turn_cost=1).cost > k.cost,
    "path_to_nearest": lambda k: k.map.path_to_nearest(k.a, [k.z, k.b])[-1] == k.b,
    "path_via": lambda k: k.map.path_via([k.a, k.z, k.a]).cost > k.cost,
    "begin": lambda k: k.fits(k.map.begin(*k.ends).run().cost),
    "paths": lambda k: k.fits(k.map.paths([k.a], [k.z])[0].cost),
    "path_costs": lambda k: k.fits(k.map.path_costs([k.a], [k.z])[0]),
    "cost_matrix": lambda k: k.fits(k.map.cost_matrix([k.a], [k.z]).item()),
    "steps": lambda k: k.b in dict(k.map.steps(k.a)),
    "field_from": lambda k: k.fits(k.field(initial=1).path(k.z).cost - 1),
    "field_to": lambda k: k.fits(k.map.field_to([k.z]).path(k.a).cost),
    "prepare": lambda k: k.fits(k.cost_after("prepare")),
    "save": saves,
    "field_from(any_angle=True)": lambda k: k.field(any_angle=True).path(k.z).cost < k.cost,
    "field_to(any_angle=True)": lambda k: len(k.map.field_to([k.z], any_angle=True).path(k.a)) == 2,
    "field.isochrones": lambda k: k.field().isochrones([2])[0].area > 0,
    "field.to_xarray": lambda k: k.fits(k.field().to_xarray().values[k.z]),
    "field.save": saves_a_field,
    "plan": lambda k: k.fits(k.map.plan([k.a], [k.z]).cost),
    "crowd": lambda k: np.array_equal(k.map.crowd([k.a], [k.b]).step(), [k.b]),
    "link": lambda k: k.cost_after("link", k.a, k.z, 0.5) == 0.5,
    "block": blocks,
    "unblock": unblocks,
    "with_costs": lambda k: k.map.with_costs(0 * k.map[:]).path(*k.ends).cost == 0,
    "nearest_free": lambda k: k.map.nearest_free(k.a, avoid=[k.a]) != k.a,
    "inflated(radius)": inflates,
    "inflated(footprint=...)": lambda k: k.map.inflated(footprint=np.add(k.b, 1))[k.z] == lw.WALL,
    "line_of_sight": lambda k: k.map.line_of_sight(*k.ends),
    "smooth": lambda k: len(k.map.smooth(k.path())) == 2,
    "snap": lambda k: k.fits(k.map.path(k.map.snap((0.5, 0)), k.z).cost + 0.5),
    "nearest_node": lambda k: k.map.nearest_node((9, 9)) == k.z,
    "path.geometry": lambda k: k.path().geometry.shape == (6, 2),
    "path.edges": lambda k: len(k.path().edges) == 5,
    "path.total": lambda k: k.path().total(2 * ONES) == 10,
    "cost_matrix(total=...)": lambda k: k.map.cost_matrix([k.a], [k.z], total=2 * ONES) == 10,
    "edge_loads": lambda k: k.map.edge_loads([k.a], [k.z], 3).sum() == 15,
    "with_weights": lambda k: k.map.with_weights(2 * ONES).path(*k.ends).cost == 10,
    "alternatives": lambda k: len(k.map.alternatives(*k.ends)) > 1,
    "forbid_turns": forbids_turns,
    "largest_component": lambda k: len(k.map.largest_component().nodes) == 12,
}


def test_the_table_has_every_trial_and_every_kind_of_map():
    assert sorted(cell[:2] for cell in CELLS) == sorted((f, c) for f in TRIALS for c in KINDS)


@pytest.mark.parametrize("feature", TRIALS)
def test_a_yes_works_and_a_no_is_refused(feature, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers = {column: answer for named, column, answer in CELLS if named == feature}
    assert {column: answer_of(feature, KINDS[column]()) for column in answers} == answers


def answer_of(feature, kind):
    try:
        return "yes" if TRIALS[feature](kind) else "it has no effect"
    except lw.LeastwayError:
        return "no"
    except (AttributeError, TypeError) as error:
        name = r"(has no attribute|unexpected keyword argument) '(\w+)'"
        lacked = re.search(name, str(error))
        is_implicit = isinstance(kind.map, Implicit) and "'Implicit'" in str(error)
        if is_implicit or (lacked and lacked[2] in feature.replace("unblock", "block unblock")):
            return "no"
        raise


ROWS_DIFFER = {"spacing": (1, [1, 2, 3])}
A, Z = (0, 0), (2, 3)
STRAIGHT = [lambda grid: grid.path(A, Z, any_angle=True), lambda grid: grid.smooth([A, Z])]


def jumps(grid):
    return grid.path(A, Z, algorithm="jps")


@pytest.mark.parametrize(
    ("rules", "calls", "cause"),
    [
        ({"wrap": True}, [*STRAIGHT, jumps, lambda grid: grid.line_of_sight(A, Z)], "wrap"),
        (ROWS_DIFFER, [*STRAIGHT, jumps, lambda grid: grid.inflated(1)], "rows differ"),
        ({"diagonal": True, "diagonal_cost": 0.9}, [*STRAIGHT, jumps], "diagonal"),
        ({"diagonal": True, "diagonal_cost": 2.1}, [*STRAIGHT, jumps], "diagonal"),
        (
            {"diagonal": True, "diagonal_cost": 1.5},
            [lambda grid: grid.field_from([A], any_angle=True)],
            "diagonal_cost",
        ),
        ({"costs": COSTS}, [lambda grid: grid.plan([A], [Z], optimal=True)], "cost the same"),
        ({}, [lambda grid: grid.path_to_nearest(A, [A, Z], algorithm="jps")], "one goal"),
    ],
)
def test_the_notes_on_grids_hold(rules, calls, cause):
    for call in calls:
        with pytest.raises(lw.LeastwayError, match=cause):
            call(squares(**rules))


@pytest.mark.parametrize(
    "options",
    [
        {"turn_cost": 1, "any_angle": True},
        {"turn_cost": 1, "algorithm": "jps"},
        {"turn_cost": 1, "algorithm": "bidirectional"},
        {"heuristic": math.dist, "algorithm": "dijkstra"},
        {"heuristic": math.dist, "algorithm": "bidirectional"},
        {"heuristic_weight": 2, "algorithm": "dijkstra"},
        {"heuristic_weight": 2, "algorithm": "bidirectional"},
    ],
)
def test_options_that_exclude_each_other_are_refused(options):
    with pytest.raises(lw.LeastwayError, match=next(iter(options))):
        squares().path(A, Z, **options)


@pytest.mark.parametrize("feature", ["snap", "nearest_node", "path.geometry", "field.isochrones"])
def test_some_features_need_a_graphs_positions(feature):
    with pytest.raises(lw.LeastwayError, match="positions"):
        TRIALS[feature](Kind(lambda: roads(None), 0, 1, 11))


@pytest.mark.parametrize("options", [{"closest": True}, {"heuristic_weight": 2}])
def test_without_positions_some_options_need_a_heuristic(options):
    graph = roads(None)
    for ask in (graph.path, lambda *ends, **given: lw.search(*ends, graph.steps, **given)):
        assert ask(0, 11, heuristic=lambda a, b: 0, **options).cost == 5
        with pytest.raises(lw.LeastwayError, match="heuristic="):
            ask(0, 11, **options)
