"""The ground that a budget reaches along roads, as polygons.

Points along the roads are triangulated, and the small triangles between reached points fill the
blocks. The reached road adds a margin, and the road not reached is cut out of both. Every
size follows from the roads themselves, since a graph's unit may be anything.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._geometry.shapely_extra import require_shapely
from leastway._geometry.shapes import spans

if TYPE_CHECKING:
    from numpy.typing import NDArray

    # Here a point is x + iy, so that it sorts and compares as one value. A piece is a row of two.
    Pieces = NDArray[np.complex128]

# As shares of the gap, which is the widest space between reached roads that is filled.
_SPACING = 1 / 8
_MARGIN = 1 / 20
_GRAIN = 1 / 200  # to which the corners of triangles are rounded
_LEAST_MARGIN = 1 / 500  # beside road that is not reached


class Stretches(NamedTuple):
    """Straight pieces of road, with the cost at each end and linear between.

    Road that is not reached costs inf. Of stretches between the same two points, either way round,
    the cheapest holds at each spot. A source is a stretch of no length. The stretches that lead
    from it may lie on longer ones.
    """

    starts: NDArray[np.float64]
    ends: NDArray[np.float64]
    start_costs: NDArray[np.float64]
    end_costs: NDArray[np.float64]


def isochrones(stretches: Stretches, levels: Sequence[float], geographic: bool) -> list[Any]:
    """A Polygon or MultiPolygon for each level, which holds those of all lower levels."""
    shapely = require_shapely("isochrones need")
    costs = np.stack([stretches.start_costs, stretches.end_costs], 1).astype(np.float64)
    if not np.isfinite(costs).any():
        return [shapely.Polygon() for _ in levels]
    costs[np.isnan(costs)] = np.inf
    points = np.stack([stretches.starts[:, :2], stretches.ends[:, :2]], 1).astype(np.float64)
    x, y = points[..., 0], points[..., 1]
    source, squeeze, is_unwrapped = costs.argmin(), 1.0, False
    if geographic:
        # One scale throughout keeps straight road straight, and valid polygons valid.
        squeeze = max(np.cos(np.radians(y.flat[source])), 0.01)
        if is_unwrapped := bool((np.abs(x[:, 1] - x[:, 0]) > 180).any()):
            west = -180 if x.min() < 0 else 0
            x = x - 360 * np.round((x - x.flat[source]) / 360)
    roads, costs = _split_at_sources(shapely, x * squeeze + 1j * y, costs)
    is_turned = roads[:, 0] > roads[:, 1]
    roads[is_turned], costs[is_turned] = roads[is_turned, ::-1], costs[is_turned, ::-1]

    areas, inner = {}, shapely.Polygon()
    for level in sorted(set(levels)):
        if (is_touched := costs.min(axis=1) <= min(level, np.finfo(float).max)).any():
            gap = _gap(roads[is_touched]) or _gap(roads) or (1e-4 if geographic else 1.0)
            is_near = _are_near(roads, roads[is_touched], gap)
            area = _area(shapely, *_divided(roads[is_near], costs[is_near], level), gap)
            if not inner.is_empty:
                # The tiny buffer keeps the lower level's polygon inside this one despite rounding.
                # Round joins would double its vertices at each level.
                with np.errstate(divide="ignore", invalid="ignore"):  # GEOS, at a degenerate corner
                    area = area.union(inner.buffer(gap * 1e-4, join_style="mitre"))
            inner = area
        area = shapely.transform(inner, lambda points: points / (squeeze, 1))
        if not area.is_valid:  # by rounding
            area = shapely.make_valid(area, method="structure", keep_collapsed=False)
        areas[level] = _wrapped(shapely, area, west) if is_unwrapped else area
    return [areas[level] for level in levels]


def _split_at_sources(
    shapely: Any, roads: Pieces, costs: NDArray[np.float64]
) -> tuple[Pieces, NDArray[np.float64]]:
    """Split each stretch at the sources on it, so that overlapping stretches have the same ends."""
    sources = np.unique(roads[roads[:, 0] == roads[:, 1], 0])
    if not len(sources):
        return roads, costs
    hair = 1e-11 * np.abs(sources).max() + 1e-100  # for rounding
    near = np.flatnonzero(_are_near(roads, sources[:, None], hair))
    tree = shapely.STRtree(shapely.points(_xy(sources)))
    which, found = tree.query(shapely.linestrings(_xy(roads[near])), "dwithin", hair)
    which, spots = near[which], sources[found]
    at, end = np.nonzero(np.abs(roads[which] - spots[:, None]) <= hair)
    roads[which[at], end] = spots[at]
    which, spots = np.delete(which, at), np.delete(spots, at)

    shares = np.abs((spots - roads[which, 0]) / (roads[which, 1] - roads[which, 0]))
    order = np.lexsort((shares, which))
    which, spots, shares = which[order], spots[order], shares[order].clip(1e-12, 1 - 1e-12)
    middles = costs[which, 0] * (1 - shares) + costs[which, 1] * shares
    # Each spot goes twice between its stretch's ends: as an end, and as the next start.
    places = np.repeat(2 * which + 1, 2)
    return (
        np.insert(roads, places, spots.repeat(2)).reshape(-1, 2),
        np.insert(costs, places, middles.repeat(2)).reshape(-1, 2),
    )


def _gap(roads: Pieces) -> float:
    """The widest space between roads that is filled: the length of a few streets, or up to twice
    that for a large area, which needs less detail."""
    roads = _distinct(roads[roads[:, 0] != roads[:, 1]])[0]
    if not len(roads):
        return 0.0
    length = np.abs(roads[:, 1] - roads[:, 0]).sum()
    degrees = np.unique(roads, return_counts=True)[1]
    streets = degrees[degrees != 2].sum() / 2
    width = np.hypot(np.ptp(roads.real), np.ptp(roads.imag))
    # Few streets say nothing of the size of blocks: one road may go all round a bay.
    gap = 3 * length / max(streets, 30)
    return float(np.clip(width / 40, gap, 2 * gap))


def _distinct(roads: Pieces) -> tuple[Pieces, NDArray[np.intp]]:
    """The distinct roads, and for each road given its position among them."""
    order = np.lexsort((roads[:, 1], roads[:, 0]))
    is_first = np.ones(len(roads), np.bool_)
    is_first[1:] = (roads[order[1:]] != roads[order[:-1]]).any(axis=1)
    places = np.empty(len(roads), np.intp)
    places[order] = np.cumsum(is_first) - 1
    return roads[order[is_first]], places


def _are_near(roads: Pieces, others: Pieces, reach: float) -> NDArray[np.bool_]:
    is_near = np.ones(len(roads), np.bool_)
    for own, other in ((roads.real, others.real), (roads.imag, others.imag)):
        is_near &= np.maximum(*own.T) >= other.min() - reach
        is_near &= np.minimum(*own.T) <= other.max() + reach
    return is_near


def _divided(roads: Pieces, costs: NDArray[np.float64], level: float) -> tuple[Pieces, Pieces]:
    """The pieces of road within the level, and those beyond it."""
    is_within = (costs <= level) & np.isfinite(costs)
    with np.errstate(all="ignore"):
        shares = (level - costs) / (costs[:, ::-1] - costs)
    shares = np.where(is_within, np.where(is_within[:, ::-1], 1, np.nan_to_num(shares)), -1)
    roads, places = _distinct(roads)
    reach = np.full(roads.shape, -1.0)  # the share that is reached from each end, if that end is
    np.maximum.at(reach, places, shares)
    is_whole = reach.clip(0).sum(axis=1) >= 1
    parts, reach = roads[~is_whole], reach[~is_whole]
    stops = parts + reach.clip(0) * (parts[:, ::-1] - parts)
    stubs = np.stack([parts[reach >= 0], stops[reach >= 0]], 1)
    return np.concatenate([roads[is_whole], stubs]), stops[stops[:, 0] != stops[:, 1]]


def _area(shapely: Any, reached: Pieces, beyond: Pieces, gap: float) -> Any:
    margin = gap * _MARGIN
    lines = shapely.linestrings(_xy(reached))
    beyond = _on_the_level(shapely, _clipped(beyond, reached, gap), lines)
    others = shapely.linestrings(_xy(beyond))
    blocks = _blocks(shapely, reached, beyond, gap)
    core = blocks.buffer(-margin, quad_segs=1)
    shapely.prepare(core)
    is_dot = reached[:, 0] == reached[:, 1]
    dots = shapely.points(_xy(reached[is_dot, 0]))
    lines = lines[~is_dot]
    outside = _joined(shapely, lines[~shapely.covers(core, lines)])
    roads = shapely.buffer([*shapely.simplify(outside, margin / 4), *dots], margin, quad_segs=3)
    area = shapely.union_all([*shapely.get_parts(blocks), *roads])
    street = np.median(np.abs(reached[:, 1] - reached[:, 0]))
    area = _without_holes(shapely, area, max(2 * gap, min(1.5 * street, 3 * gap)) ** 2, others)

    shapely.prepare(area)
    strays = _joined(shapely, others[shapely.intersects(area, others)])
    if not len(strays):
        return area
    # Flat ends stop the area just where the budget runs out.
    cuts = shapely.union_all(shapely.buffer(strays, margin, quad_segs=2, cap_style="flat"))
    shapely.prepare(cuts)
    least = gap * _LEAST_MARGIN
    spared = [*_joined(shapely, lines[shapely.dwithin(cuts, lines, least)]), *dots]
    area = shapely.union_all([area.difference(cuts), *shapely.buffer(spared, least, quad_segs=2)])
    parts = shapely.get_parts(area)
    with_road = shapely.STRtree(shapely.points(_xy(reached[:, 0]))).query(parts, "intersects")[0]
    parts = parts[np.unique(with_road)]
    return parts[0] if len(parts) == 1 else shapely.multipolygons(parts)


def _on_the_level(shapely: Any, beyond: Pieces, reached: NDArray[Any]) -> Pieces:
    """`beyond`, without the streets that pass over or under reached road. Cutting those out would
    leave a slit in the area above each tunnel."""
    streets = _joined(shapely, shapely.linestrings(_xy(beyond)))
    streets = np.delete(streets, shapely.STRtree(reached).query(streets, "crosses")[0])
    points, street = shapely.get_coordinates(streets, return_index=True)
    points = points.view(np.complex128)
    pieces: Pieces = np.hstack([points[:-1], points[1:]])[street[:-1] == street[1:]]
    return pieces


def _clipped(pieces: Pieces, reached: Pieces, reach: float) -> Pieces:
    """Without what lies far from the reached road, so that a long ferry is not sampled whole."""
    middle = complex(reached.real.mean(), reached.imag.mean())
    radius = np.abs(reached - middle).max() + reach
    step = pieces[:, 1] - pieces[:, 0]
    nearest = ((middle - pieces[:, 0]) / step).real
    shares = (nearest[:, None] + np.outer(radius / np.abs(step), (-1, 1))).clip(0, 1)
    cut = np.where(shares == 1, pieces[:, 1:], pieces[:, :1] + shares * step[:, None])
    return cut[cut[:, 0] != cut[:, 1]]


def _blocks(shapely: Any, reached: Pieces, beyond: Pieces, gap: float) -> Any:
    """The triangles of the roads' points that are small and have only reached corners."""
    spacing = gap * _SPACING
    inside = _thinned(np.append(reached, _samples(reached, spacing)), spacing)
    outside = _thinned(_samples(beyond, spacing), spacing)
    if len(inside) < 3:
        return shapely.Polygon()
    # Between far-flung sources lies much road that bears on no small triangle.
    around = (
        np.unique(np.round(inside / gap))[:, None] + np.add.outer((-1, 0, 1), (-1j, 0, 1j)).flat
    )
    outside = outside[np.isin(np.round(outside / gap), around)]
    # GEOS makes overlapping triangles of points that are nearly in line. Small integers are exact.
    unit = 2.0 ** np.floor(np.log2(gap * _GRAIN))
    origin = np.round(inside[0] / unit)
    inside, outside = np.round(inside / unit) - origin, np.round(outside / unit) - origin
    points = shapely.linestrings(_xy(np.append(inside, outside)))  # quicker to make than points
    triangles = shapely.get_parts(shapely.delaunay_triangles(points))
    rings = shapely.get_coordinates(triangles).view(np.complex128).reshape(-1, 4)
    is_small = np.abs(np.diff(rings)).max(axis=1, initial=0) <= gap / unit
    is_filled = is_small & np.isin(rings[:, :3], inside).all(axis=1)
    if not is_filled.any():
        return shapely.Polygon()
    blocks = shapely.coverage_union_all(triangles[is_filled])
    blocks = shapely.transform(blocks, lambda points: (points + _xy(origin)) * unit)
    return shapely.make_valid(blocks, method="structure", keep_collapsed=False)


def _samples(pieces: Pieces, spacing: float) -> Pieces:
    """The middles of equal parts of each piece."""
    step = pieces[:, 1] - pieces[:, 0]
    counts = np.ceil(np.abs(step) / spacing).astype(np.int64)
    of = np.repeat(np.arange(len(pieces)), counts)
    return pieces[of, 0] + step[of] * (spans(np.zeros_like(counts), counts) + 0.5) / counts[of]


def _thinned(points: Pieces, spacing: float) -> Pieces:
    """One point to a square, which bounds the triangles however dense the roads are."""
    return points[np.unique(np.round(points / spacing), return_index=True)[1]]


def _without_holes(shapely: Any, area: Any, largest: float, beyond: NDArray[Any]) -> Any:
    """Fill the holes up to that size in which no road lies."""
    rings, part = shapely.get_rings(shapely.get_parts(area), return_index=True)
    holes = shapely.polygons(rings[1:][part[1:] == part[:-1]])
    holes = holes[shapely.area(holes) <= largest]
    if len(holes):
        holes = np.delete(holes, shapely.STRtree(beyond).query(holes, "intersects")[0])
    return area.union(shapely.union_all(holes)) if len(holes) else area


def _joined(shapely: Any, lines: NDArray[Any]) -> NDArray[Any]:
    """Long lines take less time to buffer than their pieces do."""
    return shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines)))


def _wrapped(shapely: Any, area: Any, west: float) -> Any:
    """Cut where the longitudes start again, and each part moved back among the graph's own."""
    parts = []
    for turn in (-360, 0, 360):
        moved = shapely.transform(area, lambda points, turn=turn: np.add(points, (turn, 0)))
        parts += list(shapely.get_parts(moved.intersection(shapely.box(west, -91, west + 360, 91))))
    parts = [part for part in parts if part.area]
    return shapely.union_all(parts) if parts else shapely.Polygon()


def _xy(points: Pieces) -> NDArray[np.float64]:
    return np.stack([points.real, points.imag], -1)
