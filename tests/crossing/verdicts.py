"""Holds a path, a trip or a field against a model, under any options."""

import itertools
import math

import numpy as np
import pytest

import leastway as lw
from crossing.options import avoided

ROUNDING = 1 + 1e-9


def about(value, scale=0.0):
    """`scale` is the size of the terms that may have cancelled in it."""
    return pytest.approx(value, rel=1e-9, abs=1e-13 + 1e-9 * scale)


def within(costs, options):
    """Inf for those beyond `max_cost`."""
    limit = options.get("max_cost", math.inf)
    return np.where(np.less_equal(costs, limit + 1e-12 * abs(limit)), costs, math.inf)


def walk(model, path, avoid, options=(), stops=(), initial=0.0):
    movement = {name: options[name] for name in ("turn_cost", "any_angle") if name in options}
    prices = model.prices_of(path, avoid, stops, **movement)
    assert path.cost in [about(initial + price, abs(initial)) for price in prices]
    if not (stops or movement or model.forbidden):
        assert len(set(path)) == len(path), "the path visits a node twice"


def check_cost(found, cost, least, options):
    """Of a path or a trip that was `found`, or that was not."""
    most = least * max(options.get("heuristic_weight", 1), 1)
    if found:
        assert least < math.inf
        assert cost <= min(most, options.get("max_cost", math.inf)) * ROUNDING + 1e-13
        assert cost * ROUNDING + 1e-13 >= least or "any_angle" in options
    elif "max_expansions" not in options:
        assert within(most, options) == math.inf


def check_path(model, path, start, goals, options):
    start, goals = model.plain(start), list(map(model.plain, goals))
    avoid, turn_cost = avoided(model, options) - {start}, options.get("turn_cost", 0)
    least = min(model.least(start, goal, avoid, turn_cost) for goal in goals)
    check_cost(path.found, path.cost, least, options)
    assert (path.trace is not None) == ("trace" in options)
    if len(path):
        assert path[0] == start
        walk(model, path, avoid, options)
    if path:
        assert path[-1] in goals
        assert path.reason is None
        return

    statuses = {"unreachable"} if least == math.inf else set()
    statuses |= {"limit"} if "max_cost" in options or "max_expansions" in options else set()
    if not model.is_free(start) or all(goal in avoid or not model.is_free(goal) for goal in goals):
        statuses = {"blocked"}
    assert path.status in statuses
    assert path.reason
    if "one-way" in path.reason or "separate regions" in path.reason:
        joined = [model.are_joined(start, goal) for goal in goals]
        assert model.forbidden or any(joined) == ("one-way" in path.reason)
    if "closest" in options and model.is_free(start):
        check_closest(model, path, start, goals, avoid, options)
    else:
        assert (len(path), path.cost) == (0, math.inf)


def check_closest(model, path, start, goals, avoid, options):
    assert len(path)
    assert path.cost <= options.get("max_cost", math.inf) * ROUNDING
    is_greedy = options.get("heuristic_weight", 1) > 1
    is_inexact = is_greedy or "any_angle" in options
    if "max_expansions" in options or (is_inexact and "max_cost" in options):
        return
    costs = within(model.costs_from(start, avoid, options.get("turn_cost", 0)), options)
    distances = np.min([model.distances_to(goal) for goal in goals], axis=0)
    nodes = model.nodes()
    if isinstance(start, lw.Place):
        gap = min(model.distance(start, goal) for goal in goals)
        nodes, costs, distances = [*nodes, start], np.append(costs, 0), np.append(distances, gap)
    nearest = distances[costs < math.inf].min()
    assert distances[nodes.index(path[-1])] == about(nearest)
    if not is_inexact:
        assert path.cost == about(costs[distances <= nearest * ROUNDING].min())


def check_trip(model, path, stops, options):
    stops = list(map(model.plain, stops))
    avoid, turn_cost = avoided(model, options) - {stops[0]}, options.get("turn_cost", 0)
    legs = itertools.pairwise(stops)
    least = sum(math.inf if a in avoid else model.least(a, b, avoid, turn_cost) for a, b in legs)
    check_cost(path.found, path.cost, least, options)
    if path:
        assert [path[at] for at in (0, *path._stops)] == stops
    else:
        assert path.reason
        assert bool(len(path)) == ("closest" in options and model.is_free(stops[0]))
    if len(path):
        assert path.cost <= options.get("max_cost", math.inf) * ROUNDING
        walk(model, path, avoid, options, (0, *path._stops))


def is_blocked(model, end, roots, backward, avoid):
    """Whether each path between this end and a root has a wall at an end, or an avoided goal."""
    pairs = [map(model.plain, (end, root) if backward else (root, end)) for root in roots]
    return all(
        not (model.is_free(start) and model.is_free(goal)) or goal in avoid - {start}
        for start, goal in pairs
    )


def check_field(model, field, roots, backward, options, sample):
    """All its costs and owners, and the paths of the ends in `sample`."""
    avoid, initial = avoided(model, options), options.get("initial", np.zeros(len(roots)))
    by_root, ends = model.field(roots, backward, avoid, sample)
    by_root = by_root + initial[:, None]
    least, scale = by_root.min(axis=0), abs(initial[initial < math.inf]).max(initial=0)
    expected = within(least, options)

    columns = [at for at, end in enumerate(ends) if not isinstance(end, lw.Place)]
    positions = (
        columns if ends is model.nodes() else [model.nodes().index(ends[c]) for c in columns]
    )
    costs, owners = field.costs.ravel()[positions], field.owner.ravel()[positions]
    np.testing.assert_allclose(costs, expected[columns], 1e-9, 1e-9 * scale)
    np.testing.assert_array_equal(owners < 0, costs == math.inf)
    owned = np.where(owners < 0, math.inf, by_root[owners, columns])
    np.testing.assert_allclose(owned, costs, 1e-9, 1e-9 * scale)

    for end in sample:
        path = field.path(end)
        assert path.cost == about(expected[ends.index(end)], scale)
        if not path:
            assert path.reason
            assert (path.status == "blocked") == is_blocked(model, end, roots, backward, avoid)
            assert field.next(end) == end
            continue
        ahead = list(path) if backward else list(path)[::-1]
        assert ahead[0] == model.plain(end)
        assert model.plain(field.next(end)) == ahead[min(1, len(path) - 1)]
        paid = min(initial[[model.plain(root) == ahead[-1] for root in roots]])
        walk(model, path, avoid, initial=paid)
