"""A graph from a layer of lines, which join where they share a vertex."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._geometry.ground import Ground
from leastway._geometry.shapes import Shapes, firsts_of, spans
from leastway._maps.graph.lines.gaps import closed, warn_of_gaps
from leastway._maps.graph.lines.oneway import AGAINST, BOTH, NEITHER, ways_of
from leastway._maps.graph.lines.table import Table, adds_up
from leastway._maps.graph.lines.vertices import Vertices, vertices_of
from leastway._maps.graph.positions import Positions
from leastway._maps.graph.snapshot import GraphSnapshot
from leastway._names.labels import LabelNames

if TYPE_CHECKING:
    from numpy.typing import NDArray


def from_lines(lines: Any, weight: Any, oneway: Any, tolerance: Any) -> GraphSnapshot:
    """Edges are numbered line by line. With `oneway`, the reverse edges of two-way lines follow."""
    tolerance = _checks.within(tolerance, "tolerance", 0, 1e100)
    table = Table(lines)
    vertices = vertices_of(table)
    is_used = np.zeros(len(table.shapes), np.bool_)
    is_used[vertices.rows] = True
    costs, ways = table.weights(weight, is_used), ways_of(table, oneway, is_used)
    ground = Ground(table.crs, table.geographic, vertices.points)
    if tolerance:
        vertices = closed(vertices, ground, tolerance)
    else:
        warn_of_gaps(vertices, ground, table.crs is not None)

    starts, stops = _edges(vertices)
    rows = vertices.rows[vertices.parts[starts]]
    lengths = np.add.reduceat(vertices.steps(ground), starts)
    shares = _shares(lengths, rows)
    weights = lengths.copy() if costs is None else _shared(costs[rows], shares)
    edge_data = {}
    for name, column in table.edge_columns().items():
        is_shared = adds_up(name) or (
            isinstance(weight, str) and name == table.name_in_graph(weight)
        )
        edge_data[name] = _by_edge(column[rows], shares if is_shared else None)
    edge_data |= {"length": lengths, "line": rows.astype(np.int64)}

    # Nodes are numbered in the order in which the lines come to them.
    ends = np.stack([starts, stops], 1).ravel()
    _, first, nodes = np.unique(vertices.spots[ends], return_index=True, return_inverse=True)
    order = np.argsort(first)
    numbers = np.empty(len(order), np.intc)
    numbers[order] = np.arange(len(order))
    tails, heads = numbers[nodes[0::2]], numbers[nodes[1::2]]
    points = vertices.points[ends[first[order]]]

    edges, is_turned = np.arange(len(rows)), np.zeros(len(rows), np.bool_)
    if ways is not None:
        weights[ways[rows] == NEITHER] = np.inf
        backs = np.flatnonzero(np.isin(ways[rows], (BOTH, NEITHER)))
        edges = np.append(edges, backs)
        is_turned = np.append(ways[rows] == AGAINST, np.ones(len(backs), np.bool_))
        edge_data = {name: column[edges] for name, column in edge_data.items()}
    snapshot = GraphSnapshot.of(
        LabelNames(np.arange(len(points), dtype=np.int64)),
        np.where(is_turned, heads[edges], tails[edges]),
        np.where(is_turned, tails[edges], heads[edges]),
        weights[edges],
        ways is not None,
        Positions(points, table.geographic, table.crs, "the position of the node {}".format),
    )
    shapes = _shapes(vertices.points, starts[edges], stops[edges], is_turned)
    return snapshot.furnished(shapes=shapes, edge_data=edge_data)


def _edges(vertices: Vertices) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first and last vertex of each edge."""
    spots, (is_first, is_last) = vertices.spots, vertices.ends()
    is_node = np.zeros(spots.max() + 1, np.bool_)
    is_node[spots[is_first | is_last]] = True
    # Lines that share a stretch, as a street's two directions may, need nodes only at its ends.
    sides = np.roll(spots, 1), np.roll(spots, -1)
    for neighbors in (np.minimum(*sides), np.maximum(*sides)):
        any_one = np.empty(len(is_node), np.intp)
        any_one[spots] = neighbors
        is_node[spots[any_one[spots] != neighbors]] = True
    return np.flatnonzero(is_node[spots] & ~is_last), np.flatnonzero(is_node[spots] & ~is_first)


def _shares(lengths: NDArray[np.float64], rows: NDArray[np.intp]) -> NDArray[np.float64]:
    """How much of its line each edge is."""
    wholes = np.bincount(rows, lengths)[rows]
    return np.divide(lengths, wholes, out=1 / np.bincount(rows)[rows], where=wholes > 0)


def _shared(values: NDArray[Any], shares: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.multiply(values, shares, out=values.astype(np.float64), where=np.isfinite(values))


def _by_edge(values: NDArray[Any], shares: NDArray[np.float64] | None) -> NDArray[Any]:
    if shares is None or values.dtype.kind not in "if" or (shares == 1).all():
        return values
    return _shared(values, shares)


def _shapes(
    points: NDArray[np.float64],
    starts: NDArray[np.intp],
    stops: NDArray[np.intp],
    is_turned: NDArray[np.bool_],
) -> Shapes:
    counts = stops - starts - 1
    # Counting up through negative numbers goes down through the vertices.
    bends = np.abs(spans(np.where(is_turned, 1 - stops, starts + 1), counts))
    return Shapes(firsts_of(counts), points[bends])
