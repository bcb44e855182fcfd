"""Streams a GraphML file into arrays: node numbers, directions, and data.

NetworkX's reader is not used: it refuses files whose <key> lines were stripped, names no line in
its errors, and builds a whole graph of its own on the way.
"""

from __future__ import annotations

import re
from array import array
from dataclasses import dataclass

from leastway.formats.graphs.graphml.data import Attributes
from leastway.formats.source import Source
from leastway.formats.tables import flags
from leastway.formats.tables.table import plain
from leastway.formats.xmltree import XmlReader

# Which way an edge is drawn or described, apart from the direction that GraphML gives it.
UNSAID, FORWARD, BACKWARD, BOTH_WAYS = range(4)

_IS_DIRECTED = {"directed": True, "true": True, "1": True}
_IS_DIRECTED |= {"undirected": False, "false": False, "0": False}
_DRAWN = {flags.ALONG: FORWARD, flags.AGAINST: BACKWARD, flags.BOTH: BOTH_WAYS}
_CLOSING = flags.CLOSING | flags.MAYBE_CLOSING
_FLAGS = {*flags.DIRECTIONS, *_CLOSING}
_EDGE_SYNTAX = {"id", "source", "target", "directed", "sourceport", "targetport"}
_NUMBER_IN_LABEL = re.compile(r"(?<!\w)\d")


@dataclass(slots=True)
class Tally:
    """How often something occurs, and its first place and text."""

    count: int = 0
    line: int = 0
    text: str = ""

    def add(self, line: int, text: str) -> None:
        if not self.count:
            self.line, self.text = line, text
        self.count += 1


class GraphmlFile(XmlReader):
    """The nodes and edges of a file's one graph and of those nested in it.

    Attributes:
        numbers: A number for each id that a node or an edge mentions.
        declared: That number for each <node>.
        tails, heads, is_directed, drawn: An entry for each <edge>.
        of_graph, of_nodes, of_edges: The data of each kind of element.
        stray_numbers: Numbers that an edge has outside its own data, as in yEd's labels.
        misplaced: Nodes, edges and graphs where GraphML has none, or in another file.
        unclear: Directions that are none of GraphML's words.
        closed: Edges whose data may close them, with the name of that data.
    """

    def __init__(self, source: Source) -> None:
        super().__init__(source, "graphml")
        self.numbers: dict[str, int] = {}
        self.declared, self.tails, self.heads = array("i"), array("i"), array("i")
        self.is_directed, self.drawn = bytearray(), bytearray()
        self.directed_by_default = True
        self.of_graph, self.of_nodes, self.of_edges = self._domains = [
            Attributes(source, domain) for domain in ("graph", "node", "edge")
        ]
        self.stray_numbers, self.misplaced = Tally(), Tally()
        self.unclear, self.closed = Tally(), Tally()

        self._defaults: list[bool] = []  # the edgedefault of each open graph
        self._owners: list[tuple[Attributes, int]] = []  # each open graph, node and edge
        self._key: dict[str, str] = {}  # the XML attributes of the last <key> or <data>
        self._flags: dict[str, str] = {}  # the name of each key that may direct or close an edge
        self._incomplete = Tally()
        self.parse()
        if self._incomplete.count:
            raise source.error(self._incomplete.text, self._incomplete.line)
        if (count := len(self.of_graph.lines)) != 1:
            raise source.error(f"expected one graph, but the file has {count}")

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        tags = self.tags
        if len(tags) == len(self._owners) + 1:  # a child of the root, a graph, a node or an edge
            parent = tags[-1]
            if tag == "data":
                self._key = attributes
            elif tag == "edge" and parent == "graph":
                self._start_edge(attributes, line)
            elif tag == "node" and parent == "graph":
                self.declared.append(self._number(tag, attributes, "id", line))
                self._open(self.of_nodes, line)
            elif tag == "graph" and parent != "graph":
                self._start_graph(attributes, line)
            elif tag == "key" and parent == "graphml":
                self._start_key(attributes, line)
            else:
                self._pass_over(tag, line)
        elif "data" in tags:
            self._start_drawing(tag, attributes)
        elif tags and "key" not in tags:
            self._pass_over(tag, line)

    def end(self, tag: str, text: str) -> None:
        owners, depth = self._owners, len(self.tags)
        if depth == len(owners) + 1:
            if tag == "data" and owners:
                domain, index = owners[-1]
                key = self._key.get("key", "")
                if index >= 0:
                    domain.add(key, index, text)
                if key in self._flags and text and domain is self.of_edges:
                    self._note_flag(self._flags[key], flags.word(text), index)
            elif text:
                self._note_label(text)
        elif depth == len(owners):
            if owners:
                owners.pop()
            if tag == "graph":
                self._defaults.pop()
        elif tag == "default" and self.tags[1:] == ["key"]:
            for domain in self._domains:
                domain.set_default(self._key, text)
        elif text:
            self._note_label(text)

    def _open(self, domain: Attributes, line: int) -> None:
        self._owners.append((domain, len(domain.lines)))
        domain.lines.append(line)

    def _number(self, tag: str, attributes: dict[str, str], name: str, line: int) -> int:
        if name not in attributes:  # reported at the end, since the cause may be broken XML
            self._incomplete.add(line, f"the {tag} has no {name}")
            return -1
        return self.numbers.setdefault(attributes[name], len(self.numbers))

    def _direction(self, word: str | None, line: int) -> bool:
        """Whether edges are directed, if an element says this or leaves it to those around it."""
        if not word:
            return self._defaults[-1] if self._defaults else True
        if (is_directed := _IS_DIRECTED.get(word.strip().lower())) is None:
            self.unclear.add(line, word)
        return is_directed is not False

    def _start_key(self, attributes: dict[str, str], line: int) -> None:
        self._key = attributes
        for domain in self._domains:
            domain.declare(attributes, line)
        if (name := plain(attributes.get("attr.name", ""))) in _FLAGS:
            self._flags[attributes.get("id", "")] = name

    def _start_graph(self, attributes: dict[str, str], line: int) -> None:
        self._defaults.append(self._direction(attributes.get("edgedefault"), line))
        if self._owners:
            self._owners.append((self.of_graph, -1))  # a nested graph's own data is not kept
        else:
            self.directed_by_default = self._defaults[-1]
            self._open(self.of_graph, line)

    def _start_edge(self, attributes: dict[str, str], line: int) -> None:
        self.tails.append(self._number("edge", attributes, "source", line))
        self.heads.append(self._number("edge", attributes, "target", line))
        self.is_directed.append(self._direction(attributes.get("directed"), line))
        self.drawn.append(UNSAID)
        self._open(self.of_edges, line)
        if not _EDGE_SYNTAX.issuperset(attributes):
            for name, text in attributes.items():
                if name not in _EDGE_SYNTAX and not name.startswith("xmlns"):
                    self._note_label(text)

    def _start_drawing(self, tag: str, attributes: dict[str, str]) -> None:
        """An element within <data>, where yEd keeps an edge's arrows and labels."""
        if tag == "Arrows" and self._owners and self._owners[-1][0] is self.of_edges:
            back, ahead = (attributes.get(end, "none") != "none" for end in ("source", "target"))
            way = BOTH_WAYS if back == ahead else FORWARD if ahead else BACKWARD
            self.drawn[self._owners[-1][1]] = way
        elif tag == "Label":
            self._note_label(attributes.get("Text", ""))

    def _note_flag(self, name: str, word: str, edge: int) -> None:
        if word in _CLOSING.get(name, ()):
            self.closed.add(self.of_edges.lines[edge], name)
        way = flags.DIRECTIONS.get(name, {}).get(word)
        if way and (way == flags.BOTH or name not in flags.VAGUE):
            self.drawn[edge] = _DRAWN[way]

    def _note_label(self, text: str) -> None:
        if self._owners and self._owners[-1][0] is self.of_edges and _NUMBER_IN_LABEL.search(text):
            self.stray_numbers.add(self.of_edges.lines[self._owners[-1][1]], text)

    def _pass_over(self, tag: str, line: int) -> None:
        if tag == "hyperedge":
            raise self.source.error("hyperedges are not read", line)
        if tag.lower() in ("node", "edge", "graph", "hyperedge", "data", "locator") and (
            "port" not in self.tags
        ):
            self.misplaced.add(line, tag)
