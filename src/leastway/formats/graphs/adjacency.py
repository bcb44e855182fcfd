"""JSON adjacency: {"A": {"B": 1.5}} with weights, or {"A": ["B"]} without."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from leastway.formats.graphs.common import with_positions
from leastway.formats.source import Source, listed, shown
from leastway.formats.tables.columns import OBVIOUS, obvious_weight
from leastway.formats.tables.labels import labels_of
from leastway.graph import Graph


def read(source: Source, *, weight: object = OBVIOUS, **rules: Any) -> Graph:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(content := dict(pairs)) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise source.error(f"the key {shown(key)} is given twice in one object")
        return content

    adjacency = source.json(object_pairs_hook=without_repeats)
    if not isinstance(adjacency, dict) or not adjacency:
        raise source.error("expected an object that maps each node to its neighbours")
    edges = [edge for node, near in adjacency.items() for edge in _edges(source, node, near)]

    attributes: dict[str, list[str]] = {}
    for _, _, value in edges:
        for name, item in value.items() if isinstance(value, dict) else ():
            attributes.setdefault(name, []).append(str(item))
    if weight is OBVIOUS:
        name = obvious_weight(source, attributes)
    elif weight is None or (isinstance(weight, str) and weight in attributes):
        name = weight
    else:
        there = listed(list(attributes)) or "none"
        raise source.error(f"no edge has the attribute {weight!r}; the attributes are {there}")

    weights = [1.0 if weight is None else _weight(source, *edge, name) for edge in edges]
    labels = labels_of([*adjacency, *(head for _, head, _ in edges)])
    nodes = list(dict.fromkeys(labels.values()))
    return Graph.from_arrays(
        [labels[tail] for tail, _, _ in edges],
        [labels[head] for _, head, _ in edges],
        np.array(weights, np.float64),
        nodes=nodes,
        **with_positions(rules, nodes),
    )


def _edges(source: Source, node: str, neighbours: object) -> Iterator[tuple[str, str, Any]]:
    if isinstance(neighbours, dict):
        for head, value in neighbours.items():
            yield node, head, value
        return
    for item in neighbours if isinstance(neighbours, list) else [None]:
        head, value = item if isinstance(item, list) and len(item) == 2 else (item, 1)
        if type(head) not in (str, int):
            raise source.error(
                f"the neighbours of {shown(node)} are {shown(neighbours)}; expected "
                '{"B": 1.5}, ["B"] or [["B", 1.5]]'
            )
        yield node, str(head), value


def _weight(source: Source, tail: str, head: str, value: Any, attribute: str | None) -> float:
    if isinstance(value, dict):
        value = 1 if attribute is None else value.get(attribute)
    if type(value) not in (int, float) or not (0 <= value < 1e308 or value == np.inf):
        written = "text" if isinstance(value, str) else "not a number of 0 or more"
        raise source.error(
            f"the weight from {shown(tail)} to {shown(head)}, {json.dumps(value)[:40]}, "
            f"is {written}"
        )
    return float(value)
