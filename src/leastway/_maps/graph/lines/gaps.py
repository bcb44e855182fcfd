"""Ends of lines that nearly meet another line: joins them, or warns of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._geometry.shapely_extra import require_shapely
from leastway.errors import TooLargeError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._geometry.ground import Ground
    from leastway._maps.graph.lines.vertices import Vertices

# Ends are taken in batches, which bound the memory and between which Ctrl-C is heard. A pair is an
# end and a straight segment near it.
_BATCH_ENDS, _BATCH_PAIRS = 20_000, 1_000_000
_MOST_PAIRS, _MOST_PAIRS_PER_END = 10_000_000, 1000  # a tolerance that passes both is refused
_SAMPLE = 1000  # loose ends that are tried for the warning
_MANY = 0.01  # gaps for each line, from which on there is a warning


class Gaps(NamedTuple):
    """The vertex `ends` lies `widths` from the point `shares` of the way from `targets` to the
    vertex after it."""

    ends: NDArray[np.intp]
    targets: NDArray[np.intp]
    shares: NDArray[np.float64]
    widths: NDArray[np.float64]


def warn_of_gaps(vertices: Vertices, ground: Ground, in_metres: bool) -> None:
    is_loose = np.bincount(vertices.spots)[vertices.spots] == 1
    loose = np.flatnonzero(is_loose & np.logical_or(*vertices.ends()))
    if len(loose) < _MANY * len(vertices.rows):
        return
    lengths = np.bincount(vertices.parts, vertices.steps(ground))
    reach = min(1.0, np.median(lengths) / 10) if in_metres else np.median(lengths) / 100
    sample = loose
    if len(loose) > _SAMPLE:
        sample = np.sort(np.random.default_rng(0).choice(loose, _SAMPLE, replace=False))
    try:
        gaps = _gaps(vertices, ground, sample, float(reach), lengths, is_limited=True)
    except TooLargeError:  # so many lie close together that a few will show it
        sample = sample[:: _SAMPLE // 20]
        gaps = _gaps(vertices, ground, sample, float(reach), lengths)
    count = len(np.unique(gaps.ends)) * len(loose) / len(sample)
    if count >= _MANY * len(vertices.rows):
        first = gaps.ends.min()
        # Rounded up to a power of ten.
        enough = 10 ** np.ceil(np.log10(max(gaps.widths.max(), reach / 100)))
        warn(
            f"{'about ' * (sample is not loose)}{count:,.0f} of the lines' ends touch or nearly "
            "meet a line but share no vertex with it, so no path passes there; one is in row "
            f"{vertices.rows[vertices.parts[first]]}, at {tuple(vertices.points[first].tolist())}. "
            f"Give tolerance={enough:g} to join them"
        )


def closed(vertices: Vertices, ground: Ground, tolerance: float) -> Vertices:
    """With each end moved to what it nearly meets. A line that is met on its side gets a vertex."""
    points, parts, spots = vertices.points, vertices.parts, vertices.spots
    is_end = np.logical_or(*vertices.ends())
    ends = np.flatnonzero(is_end)[np.unique(spots[is_end], return_index=True)[1]]
    lengths = np.bincount(parts, vertices.steps(ground))
    gaps = _gaps(vertices, ground, np.sort(ends), tolerance, lengths, is_limited=True)

    new = np.flatnonzero(gaps.shares > 0)
    new = new[np.lexsort((gaps.shares[new], gaps.targets[new]))]
    before, size = gaps.targets[new], spots.max() + 1
    feet = points[before] + gaps.shares[new, None] * (points[before + 1] - points[before])
    met = spots[gaps.targets]
    met[new] = size + np.arange(len(new))
    groups = _groups(size + len(new), spots[gaps.ends], met)
    points = np.insert(points, before + 1, feet, 0)
    parts = np.insert(parts, before + 1, parts[before])
    spots, is_end = np.insert(spots, before + 1, met[new]), np.insert(is_end, before + 1, False)

    # Each group moves to a line that runs through it, or else to where the most of its lines end.
    moving = np.flatnonzero(np.bincount(groups)[groups[spots]] > 1)
    moving = moving[np.lexsort((-np.bincount(spots)[spots[moving]], is_end[moving]))]
    _, first, places = np.unique(groups[spots[moving]], return_index=True, return_inverse=True)
    moved = points[moving[first]][places]
    if len(moving) and (drift := ground.distances(points[moving], moved)).max() > 3 * tolerance:
        warn(
            f"tolerance={tolerance:g} joins a chain of ends into one node, which moves an end of "
            f"row {vertices.rows[parts[moving[drift.argmax()]]]} by {drift.max():.3g}; give less"
        )
    points[moving] = moved
    return vertices._replace(points=points, parts=parts, spots=groups[spots]).without_repeats()


def _gaps(
    vertices: Vertices,
    ground: Ground,
    ends: NDArray[np.intp],
    reach: float,
    lengths: NDArray[Any],
    is_limited: bool = False,
) -> Gaps:
    """The gap from each of these ends to each part within reach that it is not joined to."""
    shapely = require_shapely("from_lines needs")
    points, parts, spots = vertices.points, vertices.parts, vertices.spots
    is_first, is_last = vertices.ends()
    firsts, lasts = np.flatnonzero(is_first), np.flatnonzero(is_last)
    scales = _scales(ground, points[ends])
    corners = np.hstack([points[ends] - reach / scales, points[ends] + reach / scales])
    is_near = np.ones(len(firsts), np.bool_)
    if len(ends) < len(firsts) / 10:
        is_near[:] = False
        is_near[shapely.STRtree(shapely.box(*corners.T)).query(vertices.shapes)[0]] = True
    segments = np.flatnonzero(is_near[parts] & ~is_last)
    tree = shapely.STRtree(shapely.linestrings(points[segments[:, None] + (0, 1)]))
    tried = shapely.box(*corners[:: len(ends) // 100 + 1].T)
    per_end = sum(len(tree.query(box)) for box in tried) / len(tried)
    if is_limited and per_end > max(_MOST_PAIRS_PER_END, _MOST_PAIRS / len(ends)):
        raise TooLargeError(
            f"tolerance={reach:g} brings each of {len(ends):,} ends near about {per_end:,.0f} "
            f"segments of the lines, and the limit is {_MOST_PAIRS_PER_END:,}; give less"
        )
    batch = int(np.clip(_BATCH_PAIRS / max(per_end, 1), 1, _BATCH_ENDS))
    # The ends of a line that is shorter than the reach count as joined already. Otherwise a curve
    # made of many short lines would collapse into one node.
    is_short = lengths <= reach
    knots = _groups(spots.max() + 1, spots[firsts[is_short]], spots[lasts[is_short]])[spots]

    batches = []
    for start in range(0, len(ends), batch):
        which, found = tree.query(shapely.box(*corners[start : start + batch].T))
        end, scale, at = ends[start + which], scales[start + which], segments[found]
        offset, step = (points[end] - points[at]) * scale, (points[at + 1] - points[at]) * scale
        square = np.maximum((step * step).sum(axis=1), 1e-300)
        share = (offset * step).sum(axis=1).clip(0, square) / square
        width = np.hypot(*(offset - share[:, None] * step).T)
        order = np.flatnonzero(width <= reach)
        order = order[np.argsort(width[order], kind="stable")]
        pairs = end[order].astype(np.int64) * len(firsts) + parts[at[order]]
        nearest = order[np.unique(pairs, return_index=True)[1]]
        end, scale, at, share, width = (a[nearest] for a in (end, scale, at, share, width))
        at, share = at + (share == 1), share % 1

        # If the part's own end is within reach too, join there and not on its side.
        tips = np.stack([firsts[parts[at]], lasts[parts[at]]])
        to_tips = np.linalg.norm((points[tips] - points[end]) * scale, axis=2)
        to_tips[knots[tips] == knots[end]] = np.inf
        tip, to_tip = np.choose(to_tips.argmin(axis=0), tips), to_tips.min(axis=0)
        is_own = parts[at] == parts[end]
        is_joined = (knots[tips] == knots[end]).any(axis=0) | (
            (share == 0) & (spots[at] == spots[end])
        )
        is_at_tip = (to_tip <= reach) & (is_own | ~is_joined)
        gaps = (
            end,
            np.where(is_at_tip, tip, at),
            np.where(is_at_tip, 0, share),
            np.where(is_at_tip, to_tip, width),
        )
        batches.append([column[is_at_tip | ~is_joined] for column in gaps])
    return Gaps(*map(np.concatenate, zip(*batches, strict=True)))


def _scales(ground: Ground, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The ground that one unit of x, and one of y, covers at each point."""
    scales = np.empty_like(points)
    for axis in (0, 1):
        beside = points.copy()
        # Towards zero, so never over a pole.
        beside[:, axis] -= np.copysign(1e-6 * (1 + np.abs(points[:, axis])), points[:, axis])
        scales[:, axis] = ground.distances(points, beside) / np.abs(points - beside)[:, axis]
    return np.maximum(scales, 1e-9)


def _groups(size: Any, a: NDArray[np.intp], b: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each of so many items, the lowest that these pairs link it to."""
    groups = np.arange(size)
    while len(a):
        np.minimum.at(groups, np.maximum(a, b), np.minimum(a, b))
        while ((higher := groups[groups]) != groups).any():
            groups = higher
        differ = groups[a] != groups[b]
        a, b = groups[a[differ]], groups[b[differ]]
    return groups
