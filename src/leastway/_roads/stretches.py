"""A field's costs along the roads, from which its isochrones are drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.isochrones import Stretches, isochrones
from leastway._geometry.levels import read_levels
from leastway._geometry.shapes import Segments, spans
from leastway._roads.place import Place

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._roads.reach import Reach

    Floats = NDArray[np.float64]


def isochrones_of(reach: Reach, levels: Any, *sweep: Any) -> list[Any]:
    """`sweep` is the rest of the arguments of `stretches_of`."""
    numbers = read_levels(levels, reach.limit)
    return isochrones(stretches_of(reach, *sweep), numbers, reach.roads.geographic)


def stretches_of(
    reach: Reach, costs: Floats, backward: bool, roots: NDArray[np.intc], avoided: Any
) -> Stretches:
    """The graph must have positions. Each edge comes once for each way that it can be swept."""
    roads, network = reach.roads, reach.network
    assert roads.points is not None
    passable = costs.copy()
    if backward and avoided is not None:
        passable[avoided] = np.inf
    first_out, _, _, edges = (network.back if backward else network.out).arrays()
    nodes = np.repeat(np.arange(reach.size), np.diff(first_out))
    junctions = nodes if reach.turns is None else reach.turns.junctions[nodes]
    entries = np.full((2, len(roads.tails)), np.inf)  # the cost at the tail, and at the head
    for side, ends in enumerate((roads.tails, roads.heads)):
        if not roads.directed or side == backward:
            is_there = junctions == ends[edges]
            np.minimum.at(entries[side], edges[is_there], passable[nodes[is_there]])

    segments = roads.bent.segments(roads.tails, roads.heads, roads.points, roads.fractions)
    if roads.cuts:
        is_near = _are_near_cuts(segments, reach)
        near = segments.only(is_near)
        for cut in roads.cuts:
            near = _split(near, cut, reach)
        segments = _joined(segments.only(~is_near), near)
    sides = (int(backward),) if roads.directed else (0, 1)
    parts = [_priced(segments, reach, entries[side][segments.edges], side) for side in sides]
    parts += _from_places(reach, segments, costs, backward)
    spots = np.array(
        [roads.points[r] if r < reach.size else reach.roots[r - reach.size].point for r in roots]
    ).reshape(len(roots), roads.points.shape[1])
    parts.append(Stretches(spots, spots, costs[roots], costs[roots]))
    columns: list[Any] = [np.concatenate(column) for column in zip(*parts, strict=True)]
    starts, ends, *rest = columns
    return Stretches(starts[:, :2], ends[:, :2], *rest)


def _priced(segments: Segments, reach: Reach, entries: Any, origins: Any) -> Stretches:
    """The cost is `entries` at the fraction `origins` of each one's edge, and grows from there."""
    weights = reach.weights[segments.edges]
    entries, weights = np.where(weights < np.inf, entries, np.inf), np.nan_to_num(weights, posinf=0)
    if reach.roads.cuts:
        rows = np.flatnonzero(_are_near_cuts(segments, reach))
        near, origin = segments.only(rows), np.broadcast_to(origins, entries.shape)[rows]
        for cut in reach.roads.cuts:
            at = _fractions_of(cut, near, reach)
            entries[rows[(at - origin) * ((near.froms + near.tos) / 2 - at) > 0]] = np.inf
    costs = (entries + weights * abs(at - origins) for at in (segments.froms, segments.tos))
    return Stretches(segments.starts, segments.ends, *costs)


def _fractions_of(place: Place, segments: Segments, reach: Reach) -> Floats:
    """How far the place lies along each segment's edge; NaN if it is not on that edge."""
    first, flipped = reach.roads.courses
    is_along = flipped[segments.edges] == flipped[place.edge]
    fractions = np.where(is_along, place.fraction, 1 - place.fraction)
    return np.where(first[segments.edges] == first[place.edge], fractions, np.nan)


def _split(segments: Segments, cut: Place, reach: Reach) -> Segments:
    at = _fractions_of(cut, segments, reach)
    is_split = (segments.froms < at) & (at < segments.tos)
    whole, turn = segments.only(is_split), reach.roads.ground.turn
    share = (at[is_split] - whole.froms) / (whole.tos - whole.froms)
    halves = whole.between(0 * share, share, turn), whole.between(share, share**0, turn)
    return _joined(segments.only(~is_split), *halves)


def _joined(*groups: Segments) -> Segments:
    parts: Any = zip(*groups, strict=True)
    return Segments(*map(np.concatenate, parts))


def _are_near_cuts(segments: Segments, reach: Reach) -> NDArray[np.bool_]:
    courses = reach.roads.courses.first
    return np.isin(courses[segments.edges], courses[[cut.edge for cut in reach.roads.cuts]])


def _from_places(
    reach: Reach, segments: Segments, costs: Floats, backward: bool
) -> list[Stretches]:
    """For each root that is a place, the parts of edges that lead straight from it or to it."""
    roads = reach.roads
    barred = set(roads.cuts) if backward else set()  # no path leads to an avoided goal
    is_open = [type(root) is Place and root not in barred for root in reach.roots]
    numbers = np.flatnonzero(is_open)
    if not len(numbers):
        return []
    courses, flipped = roads.courses
    own = np.array([reach.roots[at].edge for at in numbers])
    fractions = np.array([reach.roots[at].fraction for at in numbers])
    by_course = np.argsort(courses)
    lows = courses.searchsorted(courses[own], "left", by_course)
    highs = courses.searchsorted(courses[own], "right", by_course)
    edges, root = by_course[spans(lows, highs - lows)], np.repeat(np.arange(len(own)), highs - lows)
    origins = np.where(flipped[edges] == flipped[own[root]], fractions[root], 1 - fractions[root])
    entries, fars = costs[reach.size + numbers[root]], np.full(len(edges), not backward)
    if not roads.directed:
        edges, origins, entries = np.tile(edges, 2), np.tile(origins, 2), np.tile(entries, 2)
        fars = np.append(fars, ~fars)
    segments = segments.only(np.argsort(segments.edges))
    firsts = segments.edges.searchsorted(edges)
    counts = segments.edges.searchsorted(edges, "right") - firsts
    cut = segments.only(spans(firsts, counts))
    entries, origins, fars = (np.repeat(part, counts) for part in (entries, origins, fars))
    share = ((origins - cut.froms) / np.maximum(cut.tos - cut.froms, 1e-300)).clip(0, 1)
    first, last = np.where(fars, share, 0), np.where(fars, 1, share)
    kept = first < last
    cut = cut.only(kept).between(first[kept], last[kept], roads.ground.turn)
    return [_priced(cut, reach, entries[kept], origins[kept])]
