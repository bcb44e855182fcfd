"""What only grids do. An edit changes the subject, and a derivation returns a new one."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

import leastway as lw
from crossing.options import avoided, some_avoided
from crossing.questions import field_arguments, perhaps_copied
from crossing.subjects import one_of
from crossing.verdicts import about, walk
from maps.grid.test_footprint import for_unit
from sight_oracle import leg_cost, sees
from strategies import COSTS


def _set(subject, index, cost):
    costs = subject.model.costs.copy()
    costs[index] = cost
    subject.map[index] = cost
    subject.model = subject.model.with_costs(costs)


def _some_cost(subject, random):
    """Mostly one that the grid has had, so that even ground stays even."""
    usual = subject.first_model.costs.item(one_of(random, subject.spots))
    return one_of(random, [lw.WALL] * 3 + [usual] * 3 + [usual * 3, usual * 0.3, 0])


def set_cell(subject, random):
    _set(subject, subject.obstacles(random, 1)[0], _some_cost(subject, random))


def set_box(subject, random):
    """A box that spans the grid makes or joins regions."""
    corner = subject.obstacles(random, 1)[0]
    box = tuple(
        one_of(random, [slice(at, at + 1), slice(at, at + 3), slice(None)]) for at in corner
    )
    _set(subject, box, _some_cost(subject, random))


def restore_cells(subject, random):
    first = subject.first_model.costs
    mask = (subject.model.costs != first) & (random.random(first.shape) < one_of(random, [0.3, 1]))
    _set(subject, mask, first[mask])


def flicker(subject, random):
    """Perhaps more edits than a map's history holds, which leave it as it was."""
    cells = subject.obstacles(random, 3)
    for cell in cells * one_of(random, [1, 200, 400]):
        subject.map[cell] = lw.WALL
        subject.map[cell] = subject.model.costs.item(cell)


def link(subject, random):
    """Adds, replaces and removes them."""
    model, both_ways = subject.model, bool(random.integers(2))
    pairs = [tuple(subject.ends(random, 2)) for _ in range(3)] + [way[:2] for way in model.links]
    pairs = [one_of(random, pairs) for _ in range(one_of(random, [1, 1, 3]))]
    costs = random.choice([0, 0.5, 3, 50, lw.WALL, lw.WALL], len(pairs)).tolist()
    subject.map.link(*zip(*pairs, strict=True), costs, both_ways)
    links = [(*pair, cost, both_ways) for pair, cost in zip(pairs, costs, strict=True)]
    subject.model = replace(model, links=model.links + links)


def block(subject, random):
    model, both_ways = subject.model, bool(random.integers(2))
    cells = subject.obstacles(random, one_of(random, [1, 3]))
    steps = [(a, b) for a in cells for b in model.neighbors(a) if random.random() < 0.6]
    if steps:
        subject.map.block(*zip(*steps, strict=True), both_ways)
        steps += [step[::-1] for step in steps if both_ways]
        subject.model = replace(model, blocked=model.blocked | set(steps))


def unblock(subject, random):
    model, both_ways, share = subject.model, bool(random.integers(2)), one_of(random, [0.2, 1])
    blocked = model.blocked - subject.first_model.blocked or model.blocked
    if steps := [step for step in sorted(blocked) if random.random() < share]:
        subject.map.unblock(*zip(*steps, strict=True), both_ways)
        steps += [step[::-1] for step in steps if both_ways]
        subject.model = replace(model, blocked=model.blocked - set(steps))


def with_costs(subject, random):
    old = subject.model.costs
    costs = COSTS[one_of(random, list(COSTS))](random, old.shape).astype(float)
    costs[old == math.inf if random.integers(2) else random.random(old.shape) < 0.1] = math.inf
    return subject.with_map(subject.map.with_costs(costs), subject.model.with_costs(costs))


def inflated(subject, random):
    model = subject.model
    walls = [model.nodes()[at] for at in np.flatnonzero(model.costs == math.inf)]
    if not model.has_rows_of_one_size() or len(walls) > 200:
        return None
    radius = one_of(random, [0, 1.01]) * min(model.per_axis("spacing", 1))
    clearance = np.full(model.costs.shape, math.inf)
    for wall in walls:
        clearance = np.minimum(clearance, model.distances_to(wall).reshape(clearance.shape))
    costs = np.where(clearance <= radius, math.inf, model.costs)
    margin = one_of(random, [0, 2])
    if margin:
        costs *= 1 + 3 * np.clip(1 - (clearance - radius) / margin, 0, 1)
    grid = subject.map.inflated(radius, margin=margin)
    np.testing.assert_allclose(grid[:], costs, 1e-9)
    return subject.with_map(grid, replace(model, costs=grid[:]))


def with_footprint(subject, random):
    model = subject.model
    if "layout" in model.options or model.costs.size * 3**model.costs.ndim > 4000:
        return None
    mask = random.random(random.integers(1, 3, model.costs.ndim)) < 0.7
    mask.flat[-1] = True
    model = for_unit(model, list(map(tuple, np.argwhere(mask).tolist())))
    return subject.with_map(subject.map.inflated(footprint=mask), model.with_costs(model.costs))


def read_cells(subject, random):
    costs = subject.map[:]
    return lambda model: np.testing.assert_array_equal(costs, model.costs)


def nearest_free(subject, random):
    (cell,) = subject.obstacles(random, 1)
    options = some_avoided(subject, random, [cell])
    try:
        found = subject.map.nearest_free(cell, **options)
    except lw.LeastwayError:
        found = None

    def check(model):
        is_open = model.without(avoided(model, options)).costs.ravel() < math.inf
        distances = np.where(is_open, model.distances_to(cell), math.inf)
        assert (found is not None) == is_open.any()
        assert found is None or distances[model.numbers([found])[0]] == about(distances.min())

    return check


def sight_and_smoothing(subject, random):
    if not subject.model.has_straight_lines():
        return lambda model: None
    a, b = subject.ends(random, 2)
    options = some_avoided(subject, random, [a, b])
    is_seen = subject.map.line_of_sight(a, b, **options)
    steps = subject.map.path_via([a, *subject.ends(random, random.integers(2)), b], **options)
    legs = subject.map.smooth(steps, **options)

    def check(model):
        avoid = avoided(model, options)
        assert is_seen == sees(model.without(avoid - {a, b}), a, b)
        assert (legs.status, legs[:1], legs[-1:]) == (steps.status, steps[:1], steps[-1:])
        if legs:
            assert legs.cost <= steps.cost
            walk(model, legs, avoid - {a}, {"any_angle": True})

    return check


def continuous_field(subject, random):
    """No oracle has its costs. They lie below those of the steps, and agree with a new grid's."""
    model = subject.model
    is_refused = any(model.options.get(name) is not None for name in NOT_CONTINUOUS)
    if is_refused or model.costs.ndim == 3:
        return lambda model: None
    roots, backward, options, sample = field_arguments(subject, random)
    method, options = "field_to" if backward else "field_from", options | {"any_angle": True}
    field = perhaps_copied(getattr(subject.map, method)(roots, **options), random)

    def check(model):
        avoid, initial = avoided(model, options), options.get("initial", np.zeros(len(roots)))
        by_steps = (model.field(roots, backward, avoid, sample)[0] + initial[:, None]).min(axis=0)
        costs, is_within = field.costs.ravel(), by_steps < options.get("max_cost", math.inf)
        assert (costs <= by_steps + 1e-9 * abs(by_steps) + 1e-8)[is_within].all()
        assert (costs == math.inf)[by_steps == math.inf].all()
        if "max_cost" not in options:
            fresh = getattr(model.build(), method)(roots, **options)
            np.testing.assert_allclose(field.costs, fresh.costs, 1e-3, 0.02)
        for cell in sample:
            path = field.path(cell)
            assert path.cost == field.costs[cell]
            if path:
                ahead = list(path) if backward else list(path)[::-1]
                assert (ahead[0], ahead[-1]) == (cell, roots[field.owner[cell]])
            if path and model.has_straight_lines():
                ground = model.without(avoid - {path[0]})
                assert all(leg_cost(ground, *leg) < math.inf for leg in pairwise(path))

    return check


NOT_CONTINUOUS = "layout", "elevation", "diagonal_cost"

EDITS = [set_cell, set_cell, set_cell, set_box, restore_cells, link, block, unblock]
DERIVATIONS = [with_costs, inflated, with_footprint]
QUESTIONS = [read_cells, nearest_free, sight_and_smoothing, continuous_field]
