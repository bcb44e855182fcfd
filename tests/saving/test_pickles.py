"""Pickles. Leastway 0.1.0 wrote those in pickles-0.1.0/, which are never written again."""

import io
import pickle
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import leastway as lw
import pickle_samples

RELEASED = Path(__file__).parent / "pickles-0.1.0"
MAPS = pickle_samples.maps()
SAMPLES = MAPS | pickle_samples.paths(MAPS) | pickle_samples.fields(MAPS)
MADE_OTHERWISE = "field-on-grid", "hexgrid-prepared"  # today, with other ties and another index


def released(name):
    return pickle.loads((RELEASED / f"{name}.pickle").read_bytes())


def nodes_of(built):
    return built.nodes if isinstance(built, lw.Graph) else list(np.ndindex(built.shape))


def path_facts(path):
    turns_or_edges = path.edges if isinstance(path.nodes, list) else path.waypoints.tolist()
    return path, path.reason is None, path.expanded, path.algorithm, path.trace, turns_or_edges


def facts(sample, file):
    """All that a program can learn of the object."""
    if isinstance(sample, lw.Path):
        return path_facts(sample)
    if isinstance(sample, lw.Field):
        is_on_grid = sample.costs.ndim > 1
        nodes = list(np.ndindex(sample.costs.shape)) if is_on_grid else labels_of(sample)
        steps = [(path_facts(sample.path(node)), sample.next(node)) for node in nodes]
        return repr(sample), sample.costs.tolist(), sample.owner.tolist(), steps
    nodes = nodes_of(sample)
    found = [path_facts(path) for path in sample.paths(nodes, nodes[::-1], workers=1)]
    if frozenset([4]) in nodes:  # a label that no file can hold
        return type(sample), nodes, found
    sample.save(file)
    return type(sample), file.read_bytes(), found


def labels_of(field):
    return MAPS["graph" if len(field.costs) == 4 else "roads"].nodes


@pytest.mark.parametrize("name", [name for name in SAMPLES if name not in MADE_OTHERWISE])
def test_a_released_pickle_opens_whole(name, tmp_path):
    fresh = pickle_samples.maps()[name] if name in MAPS else SAMPLES[name]
    assert facts(released(name), tmp_path / "a.lw") == facts(fresh, tmp_path / "b.lw")


def test_a_released_field_keeps_its_own_choice_among_ties():
    field, fresh, grid = released("field-on-grid"), SAMPLES["field-on-grid"], MAPS["grid"]
    assert (repr(field), field.costs.tolist()) == (repr(fresh), fresh.costs.tolist())
    for cell in np.ndindex(grid.shape):
        path, expected = field.path(cell), fresh.path(cell)
        assert (path.status, path.cost) == (expected.status, expected.cost)
        if path:
            assert sum(dict(grid.steps(a))[b] for a, b in pairwise(path)) == path.cost
            assert path[0] == [(0, 0), (12, 12)][field.owner[cell]]
            assert field.next(cell) == list(path)[-2:][0]


def test_a_released_index_of_landmarks_still_guides_and_is_saved_again(tmp_path):
    released("hexgrid-prepared").save(tmp_path / "a.lw")
    grid, fresh = lw.load(tmp_path / "a.lw"), MAPS["hexgrid-prepared"]
    assert (type(grid), repr(grid), grid.is_prepared) == (type(fresh), repr(fresh), True)
    for start, goal in zip(nodes_of(grid), nodes_of(grid)[::-1], strict=True):
        assert grid.path(start, goal).cost == fresh.path(start, goal, algorithm="dijkstra").cost


@pytest.mark.parametrize(
    ("name", "start", "goal", "algorithm"),
    [
        ("grid-prepared", (0, 0), (12, 12), "subgoals"),
        ("hexgrid-prepared", (0, 0), (40, 12), "landmarks"),
        ("graph-prepared", "a", "b", "hierarchy"),
    ],
)
def test_a_released_pickle_keeps_its_index(name, start, goal, algorithm):
    assert released(name).path(start, goal).algorithm == algorithm


def test_a_pickle_of_version_2_opens_whole(tmp_path):
    pinned = RELEASED.with_name("version2") / "mixed.pickle"
    opened, saved = pickle.loads(pinned.read_bytes()), lw.load(pinned.with_suffix(".lw"))
    assert opened.is_prepared
    assert facts(opened, tmp_path / "a.lw") == facts(saved, tmp_path / "b.lw")


class Names(pickle.Unpickler):
    """Notes what a pickle imports."""

    def find_class(self, module, name):
        self.found.add(f"{module}.{name}")
        return super().find_class(module, name)


@pytest.mark.parametrize("protocol", [0, 2, 5])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_new_pickle_names_one_function_of_ours_and_opens_whole(name, protocol, tmp_path):
    sample = pickle_samples.maps()[name] if name in MAPS else SAMPLES[name]
    reader = Names(io.BytesIO(pickle.dumps(sample, protocol)))
    reader.found = set()
    opened = reader.load()
    assert {found for found in reader.found if "leastway" in found} == {"leastway._unpickle"}
    assert facts(opened, tmp_path / "a.lw") == facts(sample, tmp_path / "b.lw")


def test_a_released_pickle_opens_before_leastway_is_imported():
    code = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')).path((0, 1)).cost)"
    command = [sys.executable, "-c", code, RELEASED / "field-on-grid.pickle"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "1.0\n"


def test_a_released_path_has_a_reason():
    assert released("path-blocked").reason == "an end is on a wall"
    assert released("path-on-grid").reason is None


class Level(lw.Grid):
    pass


class Route(lw.Path):
    __slots__ = ("__dict__", "tag")


def test_subclasses_attributes_and_stops_survive():
    level = pickle.loads(pickle.dumps(Level(walls=[[0] * 3] * 3)))
    assert type(level) is type(level.with_costs(np.ones((3, 3)))) is Level
    field, route = level.field_to([(0, 0)]), Route(["a"], 0.0, "found", 0, "mine")
    field.name = route.name = route.tag = "home"
    trip = level.path_via([(0, 0), (0, 2), (2, 2)])
    field, route, trip = pickle.loads(pickle.dumps((field, route, trip)))
    assert (field.name, route.name, route.tag, type(route)) == ("home", "home", "home", Route)
    assert list(level.smooth(trip)) == [(0, 0), (0, 2), (2, 2)]


@pytest.mark.parametrize("name", ["grid", "path-on-grid", "field-on-grid"])
def test_a_pickle_from_a_later_release_says_so(name, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("leastway._pickles.VERSION", 99)
        later = pickle.dumps(SAMPLES[name])
    with pytest.raises(ValueError, match=r"has version 99.*upgrade Leastway"):
        pickle.loads(later)
