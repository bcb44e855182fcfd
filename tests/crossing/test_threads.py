"""Threads ask one map while another edits and prepares it. No answer may mix two versions."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossing import grid_actions, road_actions
from crossing.options import path_options
from crossing.questions import QUESTIONS
from crossing.story import EXPECTED_WARNINGS, some_sweep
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


def check_on_any(models, check):
    for model in models[1:]:
        try:
            return check(model)
        except AssertionError:
            continue
    return check(models[0])


@EXPECTED_WARNINGS
@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=settings().max_examples // 30)
@given(data=st.data(), random=seeds)
def test_each_answer_is_that_of_a_version_during_its_call(kind, data, random):
    specs, subject_of = KINDS[kind]
    subject = subject_of(data.draw(specs), random)
    edits, versions = (grid_actions if subject.is_grid else road_actions).EDITS, [subject.model]

    def ask(random):
        answers = []
        for _ in range(12):
            first = len(versions) - 1
            check = one_of(random, [*QUESTIONS, whole_search, whole_search])(subject, random)
            # An edit may have been made that is not yet listed.
            answers.append((slice(first, len(versions) + 1), check))
        return answers

    with some_sweep(random), ThreadPoolExecutor() as threads:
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
