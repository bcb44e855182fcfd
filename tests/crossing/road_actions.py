"""What only graphs do. An edit changes the subject, and a derivation returns a new one."""

import math
from dataclasses import replace

import networkx as nx
import numpy as np

import leastway as lw
from crossing.questions import least_costs, matrix_arguments, pairs_of
from crossing.subjects import Subject, one_of
from crossing.verdicts import ROUNDING, about, check_path, walk, within

NUDGE = 1e-5


def _edge_near(subject, random):
    edges = subject.model.edges_near(subject.obstacles(random, 1)[0])
    return one_of(random, edges) if edges else None


def _set(subject, ends, weight):
    model = subject.model
    pairs = {ends} if model.directed else {ends, ends[::-1]}
    are_hit = [model.ends_of(edge) in pairs for edge in range(len(model.edges))]
    subject.map[ends] = weight
    if any(are_hit):
        subject.model = replace(model, weights=np.where(are_hit, weight, model.weights))
    else:
        edges = [*model.edges, (ends[0] // 10, ends[1] // 10, [])]
        weights, tolls = np.append(model.weights, weight), np.append(model.tolls, np.nan)
        subject.model = replace(model, edges=edges, weights=weights, tolls=tolls)


def set_weight(subject, random):
    if (edge := _edge_near(subject, random)) is not None:
        first = subject.first_model.weights
        usual = first.item(edge) if edge < len(first) else 2.0
        weight = one_of(random, [lw.WALL, lw.WALL, usual, usual, usual * 3, usual * 0.1, 0])
        _set(subject, subject.model.ends_of(edge), weight)


def flicker(subject, random):
    """Perhaps more edits than a map's history holds."""
    if (edge := _edge_near(subject, random)) is not None:
        ends = subject.model.ends_of(edge)
        for weight in (lw.WALL, 0.5) * one_of(random, [1, 1, 1, 600]):
            subject.map[ends] = weight
        _set(subject, ends, 3)


def add_edge(subject, random):
    ends = tuple(one_of(random, subject.model.nodes()) for _ in range(2))
    _set(subject, ends, one_of(random, [0, 1, 40]))


def forbid_turns(subject, random):
    model = subject.model
    if (first := _edge_near(subject, random)) is None:
        return
    junction = model.ends_of(first)[1 if model.directed else random.integers(2)]
    seconds = [
        edge
        for edge in model.edges_near(junction)
        if (model.ends_of(edge)[0] == junction or not model.directed) and random.random() < 0.6
    ]
    subject.map.forbid_turns(first, seconds)
    turns = [(first, second) for second in seconds]
    subject.model = replace(model, forbidden=model.forbidden + turns)


def with_weights(subject, random):
    count = len(subject.model.edges)
    scaled = subject.model.weights * random.uniform(0.5, 2, count)
    weights = one_of(random, [scaled, random.choice([0, 1, 1, 2.5, 7, 7, math.inf], count)])
    graph = subject.map.with_weights(weights)
    assert graph.is_prepared == subject.map.is_prepared
    return subject.with_map(graph, replace(subject.model, weights=weights))


def largest_component(subject, random):
    old, graph = subject.model, subject.map.largest_component()
    kept = set(graph.nodes)
    if not old.forbidden:
        steps = nx.DiGraph({tail: list(heads) for tail, heads in old.adjacency().items()})
        components = list(nx.strongly_connected_components(steps))
        assert kept in components
        assert len(kept) == max(map(len, components))
    edges = [edge for edge in range(len(old.edges)) if kept.issuperset(old.ends_of(edge))]
    model = replace(
        old,
        edges=[old.edges[edge] for edge in edges],
        weights=old.weights[edges],
        tolls=old.tolls[edges],
        forbidden=[tuple(map(edges.index, r)) for r in old.forbidden if set(r) <= set(edges)],
        dropped=frozenset(old.labels) - kept,
    )
    assert graph.nodes == model.nodes()
    assert model.costs_from(one_of(random, graph.nodes), frozenset()).max() < math.inf
    return Subject.of(graph, model, random) if len(kept) > 1 else None


def _some_values(model, random):
    """By edge, and none above its weight."""
    return np.nan_to_num(model.weights, posinf=1) * random.random(len(model.edges))


def _bounds_of_totals(model, values, least_on):
    """Paths of equal cost may differ in their totals. Each total lies between the rates at which
    the least cost rises and falls when a little of the values is added to the weights or taken
    off. With no path, both are 0."""
    lower, least, higher = (
        np.nan_to_num(least_on(replace(model, weights=model.weights + by * values)), posinf=0)
        for by in (-NUDGE, 0, NUDGE)
    )
    rounding = 1e-9 * least + 1e-12
    return (higher - least) / NUDGE - rounding, (least - lower) / NUDGE + rounding


def total_matrix(subject, random):
    sources, targets, options = matrix_arguments(subject, random)
    values = _some_values(subject.model, random)
    totals = subject.map.cost_matrix(sources, targets, total=values, **options)

    def check(model):
        is_reached = within(least_costs(model, sources, targets, options), options) < math.inf
        np.testing.assert_array_equal(totals < math.inf, is_reached)
        low, high = _bounds_of_totals(
            model, values, lambda nudged: least_costs(nudged, sources, targets, options)
        )
        assert ((low <= totals) & (totals <= high))[is_reached].all()

    return check


def edge_loads(subject, random):
    starts, goals = pairs_of(subject, random)
    trips, values = random.uniform(0, 9, len(starts)), _some_values(subject.model, random)
    loads = subject.map.edge_loads(starts, goals, trips)

    def check(model):
        low, high = _bounds_of_totals(
            model, values, lambda nudged: list(map(nudged.least, starts, goals))
        )
        assert trips @ low <= loads @ values <= trips @ high
        assert not loads[model.weights == math.inf].any()

    return check


def alternatives(subject, random):
    start, goal = subject.ends(random, 2)
    overlap, stretch = one_of(random, [(0.7, 1.4), (0.3, 3), (1, math.inf)])
    found = subject.map.alternatives(start, goal, 4, overlap, stretch)

    def check(model):
        assert bool(found) == (model.least(start, goal) < math.inf)
        assert len({(tuple(path), tuple(path.edges)) for path in found}) == len(found) <= 4
        for path in found[:1]:
            check_path(model, path, start, [goal], {})
        for path in found[1:]:
            assert (path[0], path[-1]) == (found[0][0], found[0][-1])
            assert found[0].cost <= path.cost * ROUNDING
            assert stretch == math.inf or path.cost <= found[0].cost * stretch * ROUNDING
            walk(model, path, frozenset())
        if overlap == 1:
            fresh = model.build().alternatives(start, goal, 4, overlap, stretch)
            assert [path.cost for path in found] == about([path.cost for path in fresh])

    return check


def snap(subject, random):
    """The new places join the old, which stay good through edits."""
    places = subject.snapped(random, 2)
    subject.spots = subject.spots[-6:] + places

    def check(model):
        assert all(model.weights[place.edge] < math.inf for place in places)

    return check


EDITS = [*[set_weight] * 6, add_edge, forbid_turns]
DERIVATIONS = [with_weights, with_weights, largest_component]
QUESTIONS = [total_matrix, edge_loads, alternatives, snap]
