"""JSON with a list of edges and perhaps one of nodes, as NetworkX, D3 and Cytoscape save it."""

from collections.abc import Hashable, Iterator
from typing import Any

from leastway.formats.graphs.attributes import AttributedEdges
from leastway.formats.graphs.json_kind import (
    EDGE_KEYS,
    NODE_KEYS,
    columns_in,
    flattened,
    lowered,
    unwrapped,
)
from leastway.formats.source import Source, counted, listed, shown
from leastway.formats.tables import flags
from leastway.formats.tables.columns import OBVIOUS, named_ends
from leastway.formats.tables.table import plain
from leastway.graph import Graph

_Edge = tuple[Any, Any, dict[str, Any]]


def read(
    file: Source,
    /,
    *,
    source: str | None = None,
    target: str | None = None,
    weight: object = OBVIOUS,
    **rules: Any,
) -> Graph:
    if (source is None) != (target is None):
        raise file.error("give both source= and target=, or neither")
    content = _content(file)
    node_key, edge_key = (_only_key(file, content, keys) for keys in (NODE_KEYS, EDGE_KEYS))
    if edge_key is None or not isinstance(content[edge_key], list):
        raise file.error("expected a list of edges called 'edges' or 'links'")
    for key, value in content.items():
        may_bear = isinstance(value, list) or key in ("weights", "costs", "undirected")
        if may_bear and value and key not in (node_key, edge_key, "graph"):
            file.warn(f"{shown(key)} is left out; give each edge its own attributes")

    nodes = _nodes(file, content[node_key]) if node_key else None
    if edge_key == "adjacency":
        given = list(_by_node(file, content, nodes or []))
    else:
        given = list(_edges(file, content[edge_key], None if source is None else (source, target)))
    nodes, edges = _matched(file, nodes, given)
    attributed = AttributedEdges(file, edges)
    name = attributed.weight_name(weight)
    return attributed.graph_of(nodes, name, rules, _is_directed(file, content))


def _content(source: Source) -> dict[str, Any]:
    content = source.document
    if isinstance(content, list):
        return {"edges": content}
    if not isinstance(content, dict):
        raise source.error("expected an object with a list of edges")
    if not columns_in(lowered(content)):
        return lowered(unwrapped(content))
    first = next(iter(content.values()))
    try:
        rows = first if isinstance(first, dict) else range(len(first))
        return {"edges": [{name: content[name][row] for name in content} for row in rows]}
    except (KeyError, TypeError):
        raise source.error("the columns do not all have the same rows") from None


def _only_key(source: Source, content: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    there = [key for key in keys if isinstance(content.get(key), list | dict)]
    if len(filled := [key for key in there if content[key]]) > 1:
        raise source.error(f"there are both {listed(filled)}; join them into one list")
    return next(iter(filled or there), None)


def _is_directed(source: Source, content: dict[str, Any]) -> bool:
    options = content.get("options")  # graphology's
    usual = not (isinstance(options, dict) and options.get("type") == "undirected")
    if not isinstance(directed := content.get("directed", usual), int):
        raise source.error(f"'directed' is {shown(directed)}, where true or false belongs")
    return bool(directed)


def _label(source: Source, value: Any, depth: int = 0) -> Hashable:
    """JSON has lists in place of tuples, such as the nodes of a grid graph."""
    if isinstance(value, list) and depth < 10:
        return tuple(_label(source, part, depth + 1) for part in value)
    if not isinstance(value, str | int | float) or value != value:
        raise source.error(f"a node is named by text or a number, not by {shown(value)}")
    return value


def _nodes(source: Source, given: Any) -> list[Hashable]:
    records = list(map(flattened, given.values() if isinstance(given, dict) else given))
    described = [record for record in records if isinstance(record, dict)]
    closed = sum(
        any(str(value).lower() in flags.CLOSING.get(plain(key), ()) for key, value in node.items())
        for node in described
    )
    if closed:
        source.warn(
            f"left open: {counted(closed, 'node')} marked as closed; close the edges instead"
        )
    if isinstance(given, dict):
        return list(given)

    keys = (key for key in ("id", "key", "name", "label") if any(key in r for r in described))
    key = next(keys, None)
    places: dict[Hashable, int] = {}
    for index, record in enumerate(records):
        if isinstance(record, dict):
            record = index if key is None else record.get(key)
        if places.setdefault(label := _label(source, record), index) != index:
            raise source.error(f"nodes {places[label]} and {index} are both {shown(label)}")
    return list(places)


def _edges(source: Source, records: list[Any], ends: Any) -> Iterator[_Edge]:
    for index, record in enumerate(map(flattened, records)):
        if isinstance(record, list) and len(record) in (2, 3):
            tail, head, third = record[0], record[1], record[2] if len(record) > 2 else {}
            attributes = third if isinstance(third, dict) else {"weight": third}
        elif isinstance(record, dict):
            if ends is None and (found := named_ends(names := list(record))):
                ends = names[found[0]], names[found[1]]
            if ends is None or not record.keys() >= set(ends):
                raise source.error(
                    f"name the keys of each edge's ends with source= and target=; edge {index} "
                    f"has {listed(list(record)) or 'none'}"
                )
            attributes = dict(record)
            tail, head = (attributes.pop(end, record[end]) for end in ends)
        else:
            raise source.error(
                f'edge {index} is {shown(record)}; expected {{"source": "A", "target": "B"}}, '
                '["A", "B"] or ["A", "B", 1.5]'
            )
        yield _label(source, tail), _label(source, head), attributes


def _by_node(source: Source, content: dict[str, Any], nodes: list[Any]) -> Iterator[_Edge]:
    """NetworkX's adjacency_data, which lists an undirected edge at both its ends."""
    rows, is_directed = content["adjacency"], _is_directed(source, content)
    places = {node: place for place, node in enumerate(nodes)}
    if len(rows) != len(nodes) or not all(
        isinstance(row, list) and all(isinstance(edge, dict) for edge in row) for row in rows
    ):
        raise source.error("expected 'adjacency' to have a list of objects for each of the nodes")
    for place, (tail, row) in enumerate(zip(nodes, rows, strict=True)):
        for edge in row:
            head = _label(source, edge.get("id"))
            if is_directed or places.get(head, place) >= place:
                yield tail, head, edge


def _matched(
    source: Source, nodes: list[Any] | None, edges: list[_Edge]
) -> tuple[list[Any], list[_Edge]]:
    """All the nodes, and the edges with their ends spelt as the list of nodes has them."""
    ends = dict.fromkeys(end for tail, head, _ in edges for end in (tail, head))
    if not nodes:
        if not ends:
            raise source.error("the graph has no nodes")
        return list(ends), edges
    known = set(nodes)
    if unknown := [end for end in ends if end not in known]:
        by_text = {str(node): node for node in nodes}
        meant = {end: by_text[str(end)] for end in unknown if str(end) in by_text}
        are_places = all(type(end) is int and 0 <= end < len(nodes) for end in ends)
        if not meant and are_places and len(unknown) == len(ends):  # as in D3
            meant = {end: nodes[end] for end in ends}
        edges = [(meant.get(tail, tail), meant.get(head, head), rest) for tail, head, rest in edges]
        if added := [end for end in unknown if end not in meant]:
            source.warn(
                f"the edges name {counted(len(added), 'node')} that the list of nodes lacks, such "
                f"as {shown(added[0])}; add them to it, or correct the edges"
            )
            nodes = nodes + added
    return nodes, edges
