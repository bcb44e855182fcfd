"""GraphML, as OSMnx, NetworkX, igraph, Gephi and yEd save it."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._describe import furnished
from leastway._geometry.crs import WGS84, stated_crs
from leastway._geometry.points import Points
from leastway._geometry.shapes import Shapes, firsts_of, spans
from leastway.formats.graphs.common import check_weights, chosen_weight, with_positions
from leastway.formats.graphs.directions import names_of_ways_back
from leastway.formats.graphs.graphml.file import BACKWARD, BOTH_WAYS, FORWARD, GraphmlFile
from leastway.formats.source import Source, listed, shown
from leastway.formats.tables.columns import OBVIOUS, obvious_weight
from leastway.formats.tables.labels import labels_of
from leastway.formats.tables.table import plain
from leastway.graph import Graph

if TYPE_CHECKING:
    from numpy.typing import NDArray

_AXES = (("x", "y"), ("lon", "lat"), ("longitude", "latitude"), ("Longitude", "Latitude"))


def read(source: Source, *, weight: object = OBVIOUS, **rules: Any) -> Graph:
    file = GraphmlFile(source)
    if (misplaced := file.misplaced).count:
        source.warn(
            f"the element {shown(misplaced.text)} is left out, "
            f"with any like it ({misplaced.count:,} in all); write each node and edge in this "
            "file, directly in a <graph> and in lower case",
            misplaced.line,
        )
    if not file.numbers:
        raise source.error("the graph has no nodes", file.of_graph.lines[0])
    tails, heads = np.asarray(file.tails), np.asarray(file.heads)
    mentions = np.concatenate([file.declared, tails, heads])
    order = mentions[np.sort(np.unique(mentions, return_index=True)[1])]
    labels = np.array(_labels(list(file.numbers)), object)
    _check_declarations(file)
    name = _weight_name(file, weight)
    weights = _weights(file, name)
    backs = names_of_ways_back(file.of_edges.samples(), name)
    _check_ways(file, backs)
    # Gephi writes 1 on each edge of a graph that has no weights.
    if weight is OBVIOUS and len(weights) and (weights == 1).all():
        _check_unweighted(file, {name, *backs})

    edges = np.arange(len(tails))  # the file's edge for each of the graph's
    if "directed" not in rules:
        _check_directions(file)
        both_ways = np.flatnonzero(np.asarray(file.is_directed) == 0)
        rules["directed"] = len(both_ways) < len(tails) if len(tails) else file.directed_by_default
        if rules["directed"]:
            tails, heads = np.append(tails, heads[both_ways]), np.append(heads, tails[both_ways])
            edges = np.append(edges, both_ways)

    shapes, edge_data = None, file.of_edges.columns()
    if "positions" not in rules and (axes := _axes(file)):
        x, graph_data = axes[0], file.of_graph.samples()
        points = np.empty((len(labels), 2))
        points[np.asarray(file.declared)] = np.stack([*map(file.of_nodes.numbers, axes)], 1)
        stated = graph_data.get("crs", [""])[0] if x == "x" else WGS84
        rules["positions"] = Points(points[order], *stated_crs(stated, f"{source.name}: its crs"))
        if file.of_edges.polylines.edges or "osmid" in edge_data:
            shapes = _shapes(file, points, edges)
    nodes = labels[order].tolist()
    graph = Graph.from_arrays(
        labels[tails], labels[heads], weights[edges], nodes=nodes, **with_positions(rules, nodes)
    )
    edge_data = {name: column[edges] for name, column in edge_data.items()}
    return furnished(graph, shapes=shapes, edge_data=edge_data)


def _shapes(file: GraphmlFile, points: NDArray[np.float64], edges: NDArray[Any]) -> Shapes:
    """The shapes of `edges`: the file's own, and then the reverses of its undirected ones."""
    tails, heads = points[np.asarray(file.tails)], points[np.asarray(file.heads)]
    shapes, problem = file.of_edges.polylines.shapes(tails, heads)
    if problem:
        file.source.warn(problem)
    backs, counts = edges[len(tails) :], np.diff(shapes.first)
    turned = shapes.bends[spans(shapes.first[backs[::-1]], counts[backs[::-1]])[::-1]]
    return Shapes(firsts_of(counts[edges]), np.concatenate([shapes.bends, turned]))


def _labels(ids: list[str]) -> list[Hashable]:
    """Ids are strings, so they stay as written if two, such as 1 and 1.0, would become one."""
    labels = list(labels_of(ids).values())
    return labels if len(set(labels)) == len(ids) else [*ids]


def _check_declarations(file: GraphmlFile) -> None:
    if not file.declared:  # a bare list of edges
        return
    ids, declared = list(file.numbers), np.asarray(file.declared)
    counts = np.bincount(declared, minlength=len(ids))
    if len(repeated := np.flatnonzero(counts > 1)):
        line = file.of_nodes.lines[np.flatnonzero(declared == repeated[0])[1]]
        file.source.warn(
            f"nodes that share an id are read as one, as for {shown(ids[repeated[0]])} "
            f"({len(repeated):,} in all); give each node its own id",
            line,
        )
    if len(missing := np.flatnonzero(counts == 0)):
        edge = ((file.tails == missing[0]) | (file.heads == missing[0])).argmax()
        file.source.warn(
            f"an edge ends at {shown(ids[missing[0]])}, which no node declares, so it is added "
            f"with any like it ({len(missing):,} in all); correct the id, or add its <node>",
            file.of_edges.lines[edge],
        )


def _check_ways(file: GraphmlFile, backs: list[str]) -> None:
    """Warn of data that an edge table would follow, but that GraphML gives no meaning."""
    if backs:
        file.source.warn(
            f"the edges' {listed(backs)} is left out; write each way back as an edge of its own"
        )
    if (closed := file.closed).count:
        file.source.warn(
            f"{shown(closed.text)} may close some edges ({closed.count:,}), but they are left "
            "open; remove them, or give them the weight inf",
            closed.line,
        )


def _check_directions(file: GraphmlFile) -> None:
    if (unclear := file.unclear).count:
        file.source.warn(
            f"{shown(unclear.text)} is not one of GraphML's directions, and counts as directed "
            f"({unclear.count:,} in all); give directed=True or directed=False",
            unclear.line,
        )
    drawn, is_directed = np.asarray(file.drawn), np.asarray(file.is_directed, np.bool_)
    differs = (drawn == BACKWARD) | ((drawn == FORWARD) & ~is_directed)
    if (one_way := (drawn == BOTH_WAYS) & is_directed).any():
        # OSMnx writes a two-way street as two edges, neither of them marked oneway.
        tails, heads = np.asarray(file.tails, np.int64), np.asarray(file.heads, np.int64)
        differs |= one_way & ~np.isin(heads << 32 | tails, tails << 32 | heads)
    if differs.any():
        file.source.warn(
            f"the arrows or oneway data of {differs.sum():,} of {len(differs):,} edges disagree "
            "with their direction in GraphML, which is the one used; give directed=False for both "
            "ways, or directed=True for source to target",
            file.of_edges.lines[differs.argmax()],
        )


def _weight_name(file: GraphmlFile, weight: object) -> str | None:
    samples = file.of_edges.samples()
    if weight is OBVIOUS:
        from_osmnx = {"length", "osmid"} <= samples.keys()  # these may have a travel_time too
        return "length" if from_osmnx else obvious_weight(file.source, samples)
    return chosen_weight(file.source, weight, list(samples))


def _weights(file: GraphmlFile, weight: str | None) -> NDArray[np.float64]:
    source, edges = file.source, file.of_edges
    if weight is None:
        return np.ones(len(edges.lines))
    weights = edges.numbers(weight)
    if not (given := edges.given(weight)).all():
        raise source.error(
            f"the edge has no {weight!r}, which is missing from {(~given).sum():,} of "
            f"{len(given):,}; give its <key> a <default>, or give weight=None to count each as 1",
            edges.lines[given.argmin()],
        )
    check_weights(source, weights, edges.lines.__getitem__)
    return weights


def _check_unweighted(file: GraphmlFile, known: set[str | None]) -> None:
    """Warn of any numbers that may have been meant as weights."""
    source, strays = file.source, file.stray_numbers
    places = [
        f"the edges' {shown(name)} ({count:,})"
        for name, count in file.of_edges.quantities().items()
        if count and name not in known and obvious_weight(source, {name: ["1"]})  # so not an id
    ]
    places += [
        f"the nodes' {shown(name)} ({count:,})"
        for name, count in file.of_nodes.quantities().items()
        if count and plain(name) in ("weight", "cost")
    ]
    if strays.count:
        example = f"{shown(strays.text)} on line {strays.line}"
        places.insert(0, f"the edges' labels ({strays.count:,}, such as {example})")
    if places:
        source.warn(
            "each edge costs 1, though there are numbers in "
            f"{' and '.join(places[:5])}; give each edge its cost as data and name that with "
            "weight=, or give weight=None if 1 is right"
        )


def _axes(file: GraphmlFile) -> tuple[str, str] | None:
    """The attributes that hold the positions, if every node has them."""
    size, most, partial = len(file.numbers), 0, _AXES[0]
    for axes in _AXES:
        given = file.of_nodes.given(axes[0]) & file.of_nodes.given(axes[1])
        count = len(np.unique(np.asarray(file.declared)[given]))
        if count == size and given.all():
            return axes
        if count > most:
            most, partial = count, axes
    if most:
        file.source.warn(
            f"the graph has no positions, because only {most:,} of its "
            f"{size:,} nodes have {' and '.join(partial)}; add the others', or give positions=None"
        )
    return None
