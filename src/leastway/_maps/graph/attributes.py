"""The shapes and the data that a NetworkX graph's edges carry."""

from __future__ import annotations

import sys
from collections import Counter
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.polylines import Polylines
from leastway._names.values import column_of, commonest
from leastway.errors import warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._geometry.shapes import Shapes
    from leastway._roads.roads import Roads

_MOST_ITEMS = 20  # in an attribute's lists, for each edge; more is a series, not a road's tags


def furnishings(
    records: list[Any], roads: Roads, has_own_positions: bool
) -> tuple[Shapes | None, dict[str, NDArray[Any]]]:
    """The shapes and `edge_data` in each edge's attributes. An edge's geometry is used only if the
    positions are the nodes' own x and y, since it would fit no others."""
    counts = Counter(chain.from_iterable(records))
    names, problem = commonest(
        {n: c for n, c in counts.items() if isinstance(n, str)}, len(records)
    )
    if problem:
        warn(problem)
    shapes = None
    if has_own_positions and (points := roads.points) is not None:
        polylines = _polylines([r.get("geometry") for r in records] if "geometry" in names else [])
        if polylines.edges or "osmid" in names:
            shapes, problem = polylines.shapes(points[roads.tails], points[roads.heads])
            if problem:
                warn(problem)
            names = [name for name in names if name != "geometry"]

    edge_data = {}
    for name in names:
        values = [record.get(name) for record in records]
        if not _is_series(values) and (column := column_of(values, parse=True)) is not None:
            edge_data[name] = column
    return shapes, edge_data


def _polylines(geometries: list[Any]) -> Polylines:
    polylines, edges = Polylines(), []
    shapely = sys.modules.get("shapely")  # which is loaded if any value is of its making
    for edge, geometry in enumerate(geometries):
        if geometry is None:
            continue
        if shapely and isinstance(geometry, shapely.Geometry):
            edges.append(edge)
        elif isinstance(geometry, str):
            if geometry:
                polylines.add_wkt(edge, geometry)
        elif not isinstance(geometry, float):  # a dataframe's NaN
            polylines.unread.append(edge)
    if shapely and edges:
        numbers, lines = np.array(edges), np.fromiter((geometries[e] for e in edges), object)
        is_multiple = shapely.get_type_id(lines) == shapely.GeometryType.MULTILINESTRING
        lines[is_multiple] = shapely.line_merge(lines[is_multiple])
        counts = shapely.get_num_points(lines)  # 0 for all but lines
        polylines.unread.extend(numbers[(counts == 0) & ~shapely.is_empty(lines)].tolist())
        is_line = counts > 0
        polylines.add(numbers[is_line], counts[is_line], shapely.get_coordinates(lines[is_line]))
    return polylines


def _is_series(values: list[Any]) -> bool:
    sample = values[:: len(values) // 200 + 1]
    items = sum(len(value) for value in sample if isinstance(value, list | tuple))
    items += sum(value.size for value in sample if isinstance(value, np.ndarray))
    return items > _MOST_ITEMS * len(sample)
