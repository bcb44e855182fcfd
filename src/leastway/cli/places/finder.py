"""Finds the places of one question, and keeps account of those that were snapped onto edges."""

from __future__ import annotations

import statistics
from typing import TYPE_CHECKING, Any

from leastway._checks import FAR_METRES
from leastway._roads.place import Place
from leastway.cli import console
from leastway.cli.flags import as_flag
from leastway.cli.places import MOST_NAMED_FAULTS, Places, tables
from leastway.cli.places.typed import typed_nodes
from leastway.errors import InputError, warn

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile

FAR_SHARE = 0.1  # of the map's width, where its unit is unknown
MOST_LISTED_SNAPS = 12


class Finder:
    """`table_flags` say how to read tables; one that was not given is None.

    Attributes:
        initial: The starting costs in the last table, if `initial_column` is among those flags.
    """

    def __init__(
        self, opened: MapFile, world: bool, max_distance: float | None, **table_flags: str | None
    ) -> None:
        self._opened, self._world, self._max_distance = opened, world, max_distance
        self._table_flags = table_flags
        self._has_read_a_table = False
        self.initial: list[float] = []
        self._snaps: list[tuple[str, Any, Place]] = []
        if max_distance is not None:
            if not opened.has_shapes:
                kind = "is a grid" if opened.is_grid else "has none, so points go to its nodes"
                raise InputError(
                    f"--max-distance is for graphs with shapes, but {opened.name} {kind}"
                )
            if not max_distance >= 0:
                raise InputError(f"--max-distance must be 0 or more, not {max_distance:g}")

    def typed(self, flag: str, texts: list[str] | None) -> Places:
        found = Places(typed_nodes(self._opened, flag, texts, self._world), texts or [])
        for text, node in zip(found.names, found.nodes, strict=True):
            if isinstance(node, Place):
                self._snaps.append((flag[2:], text, node))
                if node.distance > self._limit():
                    self._warn_or_refuse(f"{flag} {text} lies {self._how_far(node)}")
        return found

    def listed(self, role: str, file: str | None) -> Places:
        if file is None:
            return Places([], [])
        self._has_read_a_table = True
        chosen = self._table_flags["place_columns"]
        found, lines, self.initial = tables.listed(
            self._opened,
            file,
            self._world,
            self._table_flags.get("initial_column"),
            encoding=self._table_flags["points_encoding"],
            id_column=self._table_flags["id_column"],
            place_columns=[] if chosen is None else chosen.split(","),
        )
        if not (found.nodes and isinstance(found.nodes[0], Place)):
            return found
        self._snaps += [(role, name, node) for node, name in zip(*found, strict=True)]
        limit = self._limit()
        if far := [row for row, node in enumerate(found.nodes) if node.distance > limit]:
            row = max(far, key=lambda row: found.nodes[row].distance)
            problem = f"{found.names[row]} lies {self._how_far(found.nodes[row])}"
            if len(far) > 1:
                listed = ", ".join(str(lines[row]) for row in far[:MOST_NAMED_FAULTS])
                problem += (
                    f"; {len(far):,} of {len(lines):,} points lie beyond {self._shown(limit)}, "
                    f"on lines {listed}{' and more' * (len(far) > MOST_NAMED_FAULTS)}"
                )
            self._warn_or_refuse(f"{file}, line {lines[row]}: {problem}")
        return found

    def avoided(self, texts: list[str] | None) -> list[Any]:
        return self.typed("--avoid", texts).nodes

    def refuse_unused_flags(self) -> None:
        """Call this once all places have been found."""
        for name, value in self._table_flags.items():
            if value is not None and not self._has_read_a_table:
                raise InputError(f"{as_flag(name)} is for a table of places, and none was given")
        if self._max_distance is not None and not self._snaps:
            raise InputError("--max-distance is for coordinates, but these places are nodes")

    def snaps_as_json(self) -> dict[str, Any]:
        snaps = [
            {
                "role": role,
                "name": name,
                "point": [round(at, 9) for at in place.point],
                "distance": place.distance,
                "edge": place.edge,
                "fraction": place.fraction,
            }
            for role, name, place in self._snaps
        ]
        return {"snaps": snaps} if snaps else {}

    def snaps_as_text(self, is_for_screen: bool) -> list[str]:
        if is_for_screen and len(self._snaps) > MOST_LISTED_SNAPS:
            median = statistics.median(place.distance for *_, place in self._snaps)
            _, name, farthest = max(self._snaps, key=lambda snap: snap[2].distance)
            return [
                f"snapped {len(self._snaps):,} points, by a median of {self._shown(median)} and "
                f"at most {self._shown(farthest.distance)} ({name})"
            ]
        return [f"snapped {name} by {self._shown(p.distance)}" for _, name, p in self._snaps]

    def _limit(self) -> float:
        if self._max_distance is not None:
            return self._max_distance
        extent = self._opened.extent
        return FAR_METRES if extent.is_on_a_globe else FAR_SHARE * extent.reach

    def _warn_or_refuse(self, problem: str) -> None:
        if self._max_distance is not None:
            raise InputError(f"{problem}; --max-distance is {self._max_distance:g}")
        warn(f"{problem}; --max-distance sets a limit")

    def _how_far(self, place: Place) -> str:
        return f"{self._shown(place.distance)} from the network"

    def _shown(self, distance: float) -> str:
        is_in_metres = self._opened.extent.is_on_a_globe
        return console.metres(distance) if is_in_metres else console.number(distance)
