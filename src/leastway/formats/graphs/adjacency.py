"""JSON adjacency: {"A": {"B": 1.5}} with weights, or {"A": ["B"]} without."""

from collections.abc import Iterator
from typing import Any

from leastway.formats.graphs.attributes import AttributedEdges
from leastway.formats.source import Source, shown
from leastway.formats.tables.columns import OBVIOUS
from leastway.formats.tables.labels import distinct_labels_of
from leastway.graph import Graph


def read(source: Source, *, weight: object = OBVIOUS, **rules: Any) -> Graph:
    adjacency = source.document
    if not isinstance(adjacency, dict) or not adjacency:
        raise source.error("expected an object that maps each node to its neighbours")
    given = [edge for node, near in adjacency.items() for edge in _edges(source, node, near)]
    labels = distinct_labels_of([*adjacency, *(head for _, head, _ in given)])

    described = [edge for edge in given if isinstance(edge[2], dict)]
    name = AttributedEdges(source, described).weight_name(weight)
    # Where no attribute is a weight, an object counts as 1, as a bare neighbour does.
    key, usual = (name, {}) if name is not None else ("weight", {"weight": 1})
    edges = [
        (labels[tail], labels[head], usual | value if isinstance(value, dict) else {key: value})
        for tail, head, value in given
    ]
    nodes = list(dict.fromkeys(labels.values()))
    return AttributedEdges(source, edges).graph_of(nodes, None if weight is None else key, rules)


def _edges(source: Source, node: str, neighbours: object) -> Iterator[tuple[str, str, Any]]:
    if isinstance(neighbours, dict):
        for head, value in neighbours.items():
            # NetworkX gives the parallel edges of a multigraph by their keys.
            parts = list(value.values()) if isinstance(value, dict) else []
            are_parallel = parts and all(isinstance(part, dict) for part in parts)
            yield from ((node, head, part) for part in (parts if are_parallel else [value]))
        return
    for item in neighbours if isinstance(neighbours, list) else [None]:
        head, value = item if isinstance(item, list) and len(item) == 2 else (item, 1)
        if type(head) not in (str, int):
            raise source.error(
                f"the neighbours of {shown(node)} are {shown(neighbours)}; expected "
                '{"B": 1.5}, ["B"] or [["B", 1.5]]'
            )
        yield node, str(head), value
