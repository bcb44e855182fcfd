"""Threads ask one map while another edits and prepares it. No answer may mix two versions."""

import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossing import grid_actions, road_actions
from crossing.options import path_options
from crossing.questions import QUESTIONS, plain_path
from crossing.story import EXPECTED_WARNINGS, as_if_large
from crossing.subjects import KINDS, one_of
from crossing.verdicts import check_path
from indexing import indexed
from strategies import seeds


@pytest.fixture(scope="module", autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def whole_search(subject, random):
    start, goal = subject.ends(random, 2)
    options = path_options(subject, random, [start], goal)
    search = subject.map.begin(start, goal, **options)
    while not search.done:
        path = search.run(max_expansions=one_of(random, [20, 2000]))
    return lambda model: check_path(model, path, start, [goal], options)


def path_on_a_copy(subject, random):
    return plain_path(subject.with_map(pickle.loads(pickle.dumps(subject.map))), random)


def path_with_new_weights(subject, random):
    """Graphs that differ only in their weights share the order of a hierarchy."""
    weights = random.uniform(1, 9, len(subject.model.edges))
    check = plain_path(subject.with_map(subject.map.with_weights(weights)), random)
    return lambda model: check(replace(model, weights=weights))


ANYWHERE = [*QUESTIONS, whole_search, whole_search, path_on_a_copy]
ON_GRIDS = grid_actions.EDITS, [*ANYWHERE, grid_actions.read_cells, grid_actions.nearest_free]
# An array by edge number would not fit once another thread had added an edge.
ON_ROADS = (
    [edit for edit in road_actions.EDITS if edit is not road_actions.add_edge],
    [*ANYWHERE, *[path_with_new_weights, road_actions.total_matrix] * 2, road_actions.edge_loads],
)


def check_on_any(models, check):
    for model in models[1:]:
        try:
            return check(model)
        except AssertionError:
            continue
    return check(models[0])


@EXPECTED_WARNINGS
@pytest.mark.filterwarnings("ignore:invalid value")  # from approx, on a version that does not fit
@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=settings().max_examples // 50 or 1)
@given(data=st.data(), random=seeds)
def test_each_answer_is_that_of_a_version_during_its_call(kind, data, random):
    specs, subject_of = KINDS[kind]
    subject = subject_of(data.draw(specs), random)
    (edits, questions), versions = ON_GRIDS if subject.is_grid else ON_ROADS, [subject.model]

    def ask(random):
        answers = []
        for _ in range(12):
            first = len(versions) - 1
            check = one_of(random, questions)(subject, random)
            # An edit may have been made that is not yet listed.
            answers.append((slice(first, len(versions) + 1), check))
        return answers

    with as_if_large(random), ThreadPoolExecutor() as threads:
        askers = [threads.submit(ask, own) for own in random.spawn(3)]
        while len(versions) < 30 and not all(asker.done() for asker in askers):
            if random.random() < 0.15:
                indexed(subject.map)
            one_of(random, edits)(subject, random)
            versions.append(subject.model)
            time.sleep(0.001)
    for asker in askers:
        for during, check in asker.result():
            check_on_any(versions[during], check)
