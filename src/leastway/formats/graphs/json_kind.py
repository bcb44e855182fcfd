"""Tells lists of nodes and edges from adjacency, whose nodes might be called "nodes" or "edges"."""

from typing import Any

from leastway.formats.source import Source, shown

NODE_KEYS = ("nodes", "vertices")
EDGE_KEYS = ("edges", "links", "arcs", "connections", "adjacency")
COLUMN_KEYS = (("source", "target"), ("from", "to"), ("src", "dst"))
_WRAPPERS = ("graph", "elements", "network", "graphs")


def graph_kind(source: Source) -> str:
    """Either "node-link" or "adjacency"."""
    content = source.document
    if not isinstance(content, dict):
        return "adjacency"
    inner = lowered(unwrapped(content))
    named = {*NODE_KEYS, *EDGE_KEYS, *_WRAPPERS, *sum(COLUMN_KEYS, ())}
    # A pair of numbers is a neighbour and a weight only where nodes are numbered.
    is_numbered = any(key.lstrip("-").isdigit() for key in content)
    tables = set() if is_numbered else {key for key in content if _holds_numbers(content[key])}
    keys = {key for key in content if key.lower() in named} | tables
    is_declared = _has_edges(inner) and not inner.keys().isdisjoint(NODE_KEYS)
    is_declared = is_declared and not any(_prices(near, keys) for near in content.values())
    if not keys or (not is_declared and any(_leads_to(near, keys) for near in content.values())):
        return "adjacency"
    if _has_edges(inner) or columns_in(inner):
        return "node-link"

    for key, value in content.items():
        if key.lower() in NODE_KEYS and (
            any(map(_are_records, content.values())) or not inner.keys().isdisjoint(EDGE_KEYS)
        ):
            problem = f"there are {shown(key)}, but no list of pairs called 'edges' or 'links'"
        elif key in tables:
            problem = f"{shown(key)} holds a matrix; save it alone for a grid, or call it 'edges'"
        elif key.lower() in (*_WRAPPERS, *EDGE_KEYS) and _is_adjacency(value, len(content) == 1):
            problem = f"{shown(key)} holds the graph; save that object alone"
        else:
            continue
        raise source.error(f"{problem}, or give format='adjacency' if {shown(key)} is a node")
    return "adjacency"


def unwrapped(content: dict[str, Any]) -> dict[str, Any]:
    """The object that has the edges. Cytoscape and the JSON Graph Format put another round it."""
    for key, inner in content.items():
        if key.lower() in _WRAPPERS and not _has_edges(lowered(content)):
            if key == "graphs" and isinstance(inner, list) and len(inner) == 1:
                inner = inner[0]
            if key == "elements" and _are_records(inner):
                inner = {"edges": [], "nodes": []}
                for item in content[key]:
                    inner["edges" if "source" in flattened(item) else "nodes"].append(item)
            if isinstance(inner, dict) and _has_edges(lowered(inner)):
                return {name: item for name, item in content.items() if name != key} | inner
    return content


def lowered(content: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in content.items()}


def flattened(record: Any) -> Any:
    """A node or edge with the attributes that some programs keep in an object of their own."""
    if isinstance(record, dict):
        for key in ("data", "attributes", "metadata", "properties"):
            if isinstance(record.get(key), dict):
                record = record[key] | {name: item for name, item in record.items() if name != key}
    return record


def columns_in(content: dict[str, Any]) -> bool:
    """Whether the object is a table of edges by column, as pandas saves one."""
    return any(tail in content and head in content for tail, head in COLUMN_KEYS) and all(
        isinstance(column, list | dict)
        and 0 < len(column) == len(next(iter(content.values())))
        and (isinstance(column, list) or all(map(str.isdigit, column)))
        for column in content.values()
    )


def _has_edges(content: dict[str, Any]) -> bool:
    has_nodes = any(isinstance(content.get(key), list | dict) for key in NODE_KEYS)
    for key in EDGE_KEYS:
        edges = content.get(key)
        if _are_records(edges) or (has_nodes and edges == []):
            return True
    return False


def _leads_to(neighbours: Any, keys: set[str]) -> bool:
    """Whether an entry of an adjacency object has one of the keys for a neighbour."""
    if isinstance(neighbours, dict):
        return any(isinstance(neighbours.get(key), int | float | dict) for key in keys)
    items = neighbours if isinstance(neighbours, list) else []
    heads = (item[0] if isinstance(item, list) and len(item) == 2 else item for item in items)
    return any(isinstance(head, str) and head in keys for head in heads)


def _prices(neighbours: Any, keys: set[str]) -> bool:
    """Whether one of the keys stands with a weight, as in [["edges", 1.5]]."""
    items = neighbours if isinstance(neighbours, list) else []
    pairs = [
        item for item in items if isinstance(item, list) and item and type(item[-1]) is not str
    ]
    return _leads_to(pairs, keys)


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | dict)


def _holds_numbers(rows: Any) -> bool:
    return _are_records(rows) and all(
        isinstance(row, list) and str not in map(type, row) for row in rows
    )


def _is_adjacency(value: Any, is_alone: bool) -> bool:
    """Whether what would be the attributes of a node's edges look like other nodes."""
    inner = (
        [near for near in value.values() if isinstance(near, dict)]
        if isinstance(value, dict)
        else []
    )
    return any(is_alone or not value.keys().isdisjoint(near) for near in inner)
