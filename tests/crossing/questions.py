"""The questions that every map answers.

Each asks a subject's map at once, and returns a function that holds the answer against a model.
That may be called after later edits, which must not change an answer that was already given.
"""

import copy
import math
import pickle

import numpy as np

import leastway as lw
from crossing.options import avoided, path_options, some_avoided, some_limit, some_workers
from crossing.subjects import one_of
from crossing.verdicts import about, check_cost, check_field, check_path, check_trip, within


def perhaps_copied(answer, random):
    if random.random() < 0.85:
        return answer
    return pickle.loads(pickle.dumps(answer)) if random.integers(2) else copy.deepcopy(answer)


def plain_path(subject, random):
    start, goal = subject.ends(random, 2)
    found = subject.map.path(start, goal)
    subject.trodden = list(found) or subject.trodden
    return lambda model: check_path(model, found, start, [goal], {})


def path(subject, random):
    start, goal = subject.ends(random, 2)
    options = path_options(subject, random, [start], goal)
    found = perhaps_copied(subject.map.path(start, goal, **options), random)
    return lambda model: check_path(model, found, start, [goal], options)


def path_to_nearest(subject, random):
    (start,) = subject.ends(random, 1)
    goals = subject.ends(random, one_of(random, [1, 2, 3]))
    if random.random() < 0.3:
        goals = [one_of(random, subject.model.nodes()) for _ in range(12)]
    options = path_options(subject, random, [start], goals[0], takes_jumps=len(goals) == 1)
    found = subject.map.path_to_nearest(start, goals, **options)
    return lambda model: check_path(model, found, start, goals, options)


def path_via(subject, random):
    stops = subject.ends(random, random.integers(3, 5))
    options = path_options(subject, random, stops[:1], stops[-1])
    if "max_cost" in options:
        options["max_cost"] *= 3
    found = perhaps_copied(subject.map.path_via(stops, **options), random)
    return lambda model: check_trip(model, found, stops, options)


def pairs_of(subject, random):
    """Many pairs with a common end may share a sweep."""
    count = one_of(random, [3, 8, 40])
    few, many = subject.ends(random, one_of(random, [1, 1, 2])), subject.ends(random, min(count, 8))
    sides = [[one_of(random, side) for _ in range(count)] for side in (few, many)]
    return sides if random.integers(2) else sides[::-1]


def paths(subject, random):
    starts, goals = pairs_of(subject, random)
    options = path_options(subject, random, starts, goals[0]) | some_workers(random)
    found = subject.map.paths(starts, goals, **options)

    def check(model):
        answers = dict(zip(zip(starts, goals, strict=True), found, strict=True))
        for (start, goal), each in answers.items():
            check_path(model, each, start, [goal], options)

    return check


def path_costs(subject, random):
    starts, goals = pairs_of(subject, random)
    options = path_options(subject, random, starts, goals[0]) | some_workers(random)
    options = {name: options[name] for name in options if name not in ("trace", "closest")}
    costs = subject.map.path_costs(starts, goals, **options)

    def check(model):
        avoid, turn_cost = avoided(model, options), options.get("turn_cost", 0)
        for start, goal, cost in zip(starts, goals, costs, strict=True):
            check_cost(cost < math.inf, cost, model.least(start, goal, avoid, turn_cost), options)

    return check


def matrix_arguments(subject, random):
    sources, targets = (subject.ends(random, one_of(random, [1, 2, 7])) for _ in range(2))
    options = some_avoided(subject, random, sources) | some_workers(random)
    return sources, targets, options | some_limit(subject, random, sources[0], targets[0])


def least_costs(model, sources, targets, options):
    avoid = avoided(model, options)
    return np.array([[model.least(start, goal, avoid) for goal in targets] for start in sources])


def cost_matrix(subject, random):
    sources, targets, options = matrix_arguments(subject, random)
    matrix = subject.map.cost_matrix(sources, targets, **options)

    def check(model):
        assert matrix == about(within(least_costs(model, sources, targets, options), options))

    return check


def field_arguments(subject, random):
    roots, sample = subject.ends(random, one_of(random, [1, 2, 5])), subject.ends(random, 3)
    options = some_avoided(subject, random, roots + sample) | some_workers(random)
    options |= some_limit(subject, random, roots[0], sample[0])
    if random.random() < 0.4:
        options["initial"] = random.choice([0, 0, -7.25, 1, 12.5, math.inf], len(roots))
        if "max_cost" in options:
            options["max_cost"] += one_of(random, [-3.0137, 0.0137])
    return roots, bool(random.integers(2)), options, sample


def field(subject, random):
    roots, backward, options, sample = field_arguments(subject, random)
    made = (subject.map.field_to if backward else subject.map.field_from)(roots, **options)
    made = perhaps_copied(made, random)
    return lambda model: check_field(model, made, roots, backward, options, sample)


def steps(subject, random):
    (node,) = subject.obstacles(random, 1)
    options = some_avoided(subject, random, [node])
    listed = subject.map.steps(node, **options)

    def check(model):
        assert len(dict(listed)) == len(listed)
        itself = {model.plain(node): 0}  # a step that leads nowhere may be left out
        expected = model.steps_from(node, avoided(model, options))
        assert dict(listed) | itself == about(expected | itself)

    return check


def search_by_steps(subject, random):
    """An implicit graph knows nothing of corners, places or turns."""
    start, goal = subject.ends(random, 2)
    model = subject.model
    if model.forbidden or len(model.nodes()) > 400 or lw.Place in (type(start), type(goal)):
        return lambda model: None
    found = lw.search(start, goal, subject.map.steps)

    def check(model):
        assert found.cost == about(0 if start == goal else model.least(start, goal))

    return check


# Each of these sees one version of the map, even if another thread edits it meanwhile.
QUESTIONS = [
    *[plain_path, path] * 3,
    *[field] * 2,
    path_to_nearest,
    path_via,
    paths,
    path_costs,
    cost_matrix,
    steps,
]
