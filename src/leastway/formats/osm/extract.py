"""The ways, barriers and restrictions of a file that bear on one profile."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from leastway._geometry.shapes import firsts_of
from leastway.formats.osm.tags import Passage, Rules
from leastway.formats.source import Source

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ESCAPE = re.compile("%([0-9a-f]+)%")
_NAME = re.compile(",name=([^,]*)")
_BRIDGE = re.compile(",bridge=(?!no(,|$))")
_TUNNEL = re.compile(",tunnel=(?!(no|building_passage)(,|$))")  # such a passage is at street level
_LOCATED = re.compile(r"n(-?\d+)x([^y]+)y([^,]+)")
_LOCATION = re.compile("x[^,]*")
_MEMBER = re.compile(r"([nwr])(-?\d+)@([^,]*)")


class Way(NamedTuple):
    """`nodes` is their ids with commas between, which is far smaller than a list."""

    passage: Passage
    name: str
    nodes: str
    is_bridge: bool
    is_tunnel: bool


class Restriction(NamedTuple):
    value: str
    from_ways: tuple[int, ...]
    via_nodes: tuple[int, ...]
    via_ways: tuple[int, ...]
    to_ways: tuple[int, ...]


class Extract:
    """Reads the file, and applies the profile's rules to each object.

    Attributes:
        ways: Every road and ferry by its id, open to the profile or not.
        open_ways: The ids of those that are open in some direction.
        first, members: The nodes of open way i are `members[first[i] : first[i + 1]]`.
        node_ids, points: By the numbers in `members`. A point is NaN if the file lacks the node.
        barriers: The ids of the nodes that stop the traveller.
        counts: What was left out or simplified.
    """

    def __init__(self, source: Source, rules: Rules) -> None:
        from leastway.formats.osm.scanning import scanning

        self.ways: dict[int, Way] = {}
        self.counts: Counter[str] = Counter()
        self._rules = rules
        self._relevant = re.compile(f",(?:{'|'.join(rules.way_keys)})[^,]*")
        self._passages: dict[str, Passage] = {}
        self._points_on_ways: dict[int, tuple[float, float]] = {}

        # Overpass and merged extracts give some objects twice. The last stands.
        barriers: dict[int, str] = {}
        relations: dict[int, tuple[str, str]] = {}
        with scanning(source, ("barrier", *rules.profile.access_keys)) as scan:
            for line in scan.lines():
                name, tags, rest = line[:-1].split(" ", 2)
                kind, number, tags = name[0], int(name[1:]), "," + tags[1:]
                if (kind, number) in scan.deleted:
                    continue
                if kind == "w":
                    self._add_way(number, tags, rest[1:])
                elif kind == "n":
                    barriers[number] = tags
                elif ",type=restriction" in tags or ",highway=" in tags:
                    relations[number] = tags, rest
            self._number_nodes()
            self.points = scan.locate(self.node_ids)

        self._correct_points([number for kind, number in scan.deleted if kind == "n"])
        self.barriers = self._blocking(barriers)
        self.restrictions = [
            restriction
            for tags, members in relations.values()
            if (restriction := self._relation(_parsed(tags), members))
        ]
        for remarks, count in Counter(way.passage.remarks for way in self.ways.values()).items():
            self.counts.update(dict.fromkeys(remarks, count))

    def _add_way(self, number: int, tags: str, nodes: str) -> None:
        # Without their names and the like, most ways have the same tags as many others.
        relevant = "".join(self._relevant.findall(tags))
        if (passage := self._passages.get(relevant)) is None:
            passage = self._passages[relevant] = self._rules.passage(_parsed(relevant))
        if not passage.highway:
            return
        if "x" in (bare := nodes.replace("xy", "")):  # as Overpass gives them for `out geom`
            for node, lon, lat in _LOCATED.findall(nodes):
                self._points_on_ways[int(node)] = float(lon), float(lat)
            bare = _LOCATION.sub("", nodes)
        name = _NAME.search(tags)
        levels = _BRIDGE.search(tags) is not None, _TUNNEL.search(tags) is not None
        self.ways[number] = Way(
            passage, _plain(name[1]) if name else "", bare.replace("n", ""), *levels
        )

    def _number_nodes(self) -> None:
        # Sorted, so that edges have the same numbers however the file is ordered.
        self.open_ways = sorted(
            number
            for number, (passage, _, nodes, _, _) in self.ways.items()
            if nodes and (passage.forward or passage.backward)
        )
        lists = [self.ways[number].nodes for number in self.open_ways]
        self.first = firsts_of(np.array([nodes.count(",") + 1 for nodes in lists], np.int64))
        ids = np.fromstring(",".join(lists), np.int64, sep=",")
        self.node_ids, self.members = np.unique(ids, return_inverse=True)

    def _correct_points(self, deleted_nodes: list[int]) -> None:
        if self._points_on_ways:
            lacking = np.flatnonzero(np.isnan(self.points[:, 0]))
            for at, node in zip(lacking.tolist(), self.node_ids[lacking].tolist(), strict=True):
                self.points[at] = self._points_on_ways.get(node, np.nan)
        self.points[np.isin(self.node_ids, deleted_nodes)] = np.nan

    def _blocking(self, barriers: dict[int, str]) -> NDArray[np.int64]:
        ids = np.fromiter(barriers, np.int64, len(barriers))
        blocking = []
        for number in ids[np.isin(ids, self.node_ids)].tolist():
            remarks: set[str] = set()
            if self._rules.blocks(_parsed(barriers[number]), remarks):
                blocking.append(number)
            self.counts.update(remarks)
        return np.array(blocking, np.int64)

    def _relation(self, tags: dict[str, str], members: str) -> Restriction | None:
        if tags["type"].partition(":")[0] != "restriction":
            area = self._rules.passage(tags)
            if tags["type"] == "multipolygon" and (area.forward or area.backward):
                self.counts["multipolygon areas left out"] += 1
            return None
        remarks: set[str] = set()
        value = self._rules.restriction(tags, remarks)
        self.counts.update(remarks)
        if value is None:
            return None
        by_role: dict[tuple[str, str], list[int]] = {}
        for kind, number, role in _MEMBER.findall(members):
            by_role.setdefault((kind, role), []).append(int(number))
        roles = ("w", "from"), ("n", "via"), ("w", "via"), ("w", "to")
        return Restriction(value, *(tuple(dict.fromkeys(by_role.get(role, ()))) for role in roles))


def _parsed(tags: str) -> dict[str, str]:
    """A mapping from text such as ",highway=path,name=Old%20%Road"."""
    pairs = (tag.partition("=") for tag in tags.split(",")[1:])
    return {_plain(key): _plain(value) for key, _, value in pairs}


def _plain(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "%" in text else text


def _character(escape: re.Match[str]) -> str:
    code = int(escape[1], 16)
    return chr(code) if code < 0xD800 or 0xE000 <= code < 0x110000 else "\ufffd"
