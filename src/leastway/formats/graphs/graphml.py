"""GraphML, as OSMnx, NetworkX, igraph and Gephi save it.

NetworkX's reader is not used: it refuses files whose <key> lines were stripped, names no line in
its errors, and builds a whole graph of its own on the way.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.points import Points
from leastway.formats.graphs.common import check_weights, with_positions
from leastway.formats.source import Source, listed, shown
from leastway.formats.tables.columns import OBVIOUS, obvious_weight
from leastway.formats.tables.labels import labels_of
from leastway.formats.xmltree import Element, read_xml
from leastway.graph import Graph

if TYPE_CHECKING:
    from numpy.typing import NDArray

_AXES = (("x", "y"), ("lon", "lat"), ("longitude", "latitude"), ("Longitude", "Latitude"))
_GEOGRAPHIC = re.compile(r"EPSG:(4326|4269|4258|4283)$|GEOGCR?S\[|.*\+proj=(longlat|latlong)")


class _Keys:
    """The declared attributes. One that is not declared goes by its key."""

    def __init__(self, root: Element) -> None:
        self.names: dict[str, str] = {}
        self.defaults: dict[str, dict[str, str]] = {"graph": {}, "node": {}, "edge": {}}
        for key in root.all("key"):
            identifier = key.attributes.get("id", "")
            name = self.names[identifier] = key.attributes.get("attr.name", identifier)
            for default in key.all("default"):
                for tag, defaults in self.defaults.items():
                    if key.attributes.get("for", "all") in (tag, "all"):
                        defaults[name] = default.text

    def values(self, element: Element) -> dict[str, str]:
        values = dict(self.defaults[element.tag])
        for data in element.all("data"):
            key = data.attributes.get("key", "")
            values[self.names.get(key, key)] = data.text
        return values


def read(source: Source, *, weight: object = OBVIOUS, **rules: Any) -> Graph:
    root = read_xml(source, "graphml")
    graphs = list(root.all("graph"))
    if len(graphs) != 1:
        raise source.error(f"expected one graph, but the file has {len(graphs)}", root.line)
    keys = _Keys(root)
    parts = list(_parts(source, graphs[0]))
    nodes = [part for part in parts if part.tag == "node"]
    edges = [part for part in parts if part.tag == "edge"]
    ids, tails, heads = (
        [_required(source, element, name) for element in elements]
        for elements, name in ((nodes, "id"), (edges, "source"), (edges, "target"))
    )
    labels = labels_of(ids + tails + heads)
    if not labels:
        raise source.error("the graph has no nodes", graphs[0].line)
    weights = _weights(source, edges, [keys.values(edge) for edge in edges], weight)

    if "directed" not in rules:
        default = graphs[0].attributes.get("edgedefault", "").lower() != "undirected"
        marked = (edge.attributes.get("directed", str(default)).lower() for edge in edges)
        both_ways = [index for index, mark in enumerate(marked) if mark in ("false", "0")]
        rules["directed"] = len(both_ways) < len(edges) if edges else default
        if rules["directed"]:
            tails, heads = (
                tails + [heads[index] for index in both_ways],
                heads + [tails[index] for index in both_ways],
            )
            weights = np.concatenate([weights, weights[both_ways]])

    order = list(dict.fromkeys(labels.values()))
    if "positions" not in rules:
        values = [keys.values(node) for node in nodes]
        for x, y in _AXES:
            if len(set(ids)) == len(labels) and all(x in v and y in v for v in values):
                points = np.stack([_numbers(source, nodes, values, axis) for axis in (x, y)], 1)
                positions = dict(zip(map(labels.get, ids), points.tolist(), strict=True))
                crs = _crs(keys.values(graphs[0]).get("crs", "")) if x == "x" else "EPSG:4326"
                rules["positions"] = Points(positions, crs)
                rules.setdefault("geographic", bool(crs and _GEOGRAPHIC.match(crs)))
                break
    return Graph.from_arrays(
        [labels[text] for text in tails],
        [labels[text] for text in heads],
        weights,
        nodes=order,
        **with_positions(rules, order),
    )


def _parts(source: Source, graph: Element) -> Iterator[Element]:
    """The nodes and edges, with those of graphs nested in them."""
    for child in graph.children:
        if child.tag == "hyperedge":
            raise source.error("hyperedges are not read", child.line)
        if child.tag in ("node", "edge"):
            yield child
            for inner in child.all("graph"):
                yield from _parts(source, inner)


def _required(source: Source, element: Element, name: str) -> str:
    if name not in element.attributes:
        raise source.error(f"the {element.tag} has no {name}", element.line)
    return element.attributes[name]


def _weights(
    source: Source, edges: list[Element], values: list[dict[str, str]], weight: object
) -> NDArray[np.float64]:
    samples: dict[str, list[str]] = {}
    for attributes in values:
        for name, text in attributes.items():
            if len(sample := samples.setdefault(name, [])) < 200:
                sample.append(text)
    if weight is OBVIOUS:
        from_osmnx = {"length", "osmid"} <= samples.keys()  # these may have a travel_time too
        weight = "length" if from_osmnx else obvious_weight(source, samples)
    if weight is None:
        return np.ones(len(edges))
    if not isinstance(weight, str) or weight not in samples:
        there = listed(list(samples)) or "none"
        raise source.error(f"no edge has the attribute {weight!r}; the attributes are {there}")
    weights = _numbers(source, edges, values, weight)
    check_weights(source, weights, lambda index: edges[index].line)
    return weights


def _numbers(
    source: Source, elements: list[Element], values: list[dict[str, str]], name: str
) -> NDArray[np.float64]:
    numbers = []
    for element, attributes in zip(elements, values, strict=True):
        try:
            numbers.append(float(attributes[name]))
        except KeyError:
            raise source.error(f"the {element.tag} has no {name!r}", element.line) from None
        except ValueError:
            problem = f"the {element.tag}'s {name!r} is {shown(attributes[name])}, not a number"
            raise source.error(problem, element.line) from None
    return np.array(numbers, np.float64)


def _crs(text: str) -> str | None:
    """An EPSG code, PROJ string or WKT. Other text is dropped: GDAL would fetch it if a URL."""
    if re.match(r"(PROJ|GEOG)CR?S\[|\+proj=", text) and "://" not in text:
        return text
    if match := re.search(r"epsg:+(\d+)", text, re.IGNORECASE):  # once {'init': 'epsg:4326'}
        return f"EPSG:{match[1]}"
    if text.startswith("{") and "'proj'" in text:  # early OSMnx, once projected
        pairs = re.findall(r"'(\w+)': '?([\w.-]+)", text)
        return " ".join(f"+{k}" if v == "True" else f"+{k}={v}" for k, v in pairs if v != "False")
    return None
