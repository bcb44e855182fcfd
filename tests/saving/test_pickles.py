"""Pickles. Leastway 0.1.0 wrote those in pickles-0.1.0/, which are never written again."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import leastway as lw
import pickle_samples

RELEASED = Path(__file__).parent / "pickles-0.1.0"
MAPS = pickle_samples.maps()
SAMPLES = MAPS | pickle_samples.paths(MAPS) | pickle_samples.fields(MAPS)


def released(name):
    return pickle.loads((RELEASED / f"{name}.pickle").read_bytes())


def nodes_of(built):
    return built.nodes if isinstance(built, lw.Graph) else list(np.ndindex(built.shape))


def path_facts(path):
    turns_or_edges = path.edges if isinstance(path.nodes, list) else path.waypoints.tolist()
    return path, path.expanded, path.algorithm, path.trace, turns_or_edges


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


@pytest.mark.parametrize("name", SAMPLES)
def test_a_released_pickle_opens_whole(name, tmp_path):
    fresh = pickle_samples.maps()[name] if name in MAPS else SAMPLES[name]
    assert facts(released(name), tmp_path / "a.lw") == facts(fresh, tmp_path / "b.lw")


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
