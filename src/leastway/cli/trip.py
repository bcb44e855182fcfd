"""The search that `leastway path` runs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from leastway._describe import path_via_to_nearest, reason_in
from leastway.cli.flags import as_flag
from leastway.cli.reasons import InFlags
from leastway.errors import InputError

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile
    from leastway.cli.places import Places
    from leastway.path import Path


class Trip:
    """Goes from `start`, by the `waypoints` in order, to the nearest of `goals`.

    Args:
        choice: The keywords of `alternatives`, if those are wanted.

    Attributes:
        paths: The alternatives, cheapest first; or else the one `path`.
        reason: Why the goal was not reached, or None if it was.
        has_legs: Whether the path holds only its waypoints, with straight lines between them.
        is_timed: Whether its cost is seconds of walking.
    """

    def __init__(
        self,
        opened: MapFile,
        start: Any,
        waypoints: Places,
        goals: list[Any],
        options: dict[str, Any],
        smooth: bool,
        choice: dict[str, Any],
    ) -> None:
        for name in ("any_angle", "turn_cost"):
            if name in options:
                opened.require_squares(as_flag(name))
        self.has_legs = smooth or "any_angle" in options
        self.is_timed = opened.is_timed and not options.get("turn_cost")
        if self.has_legs:
            opened.require_no_slopes("--smooth" if smooth else "--any-angle")
        if smooth and not opened.is_grid:
            raise InputError(f"--smooth is for grids, but {opened.name} is a graph")
        self.start, self.waypoints, self.goals = start, waypoints, goals
        self.avoided = options.get("avoid", [])
        self.has_alternatives = bool(choice)

        paths = self._alternatives(opened, choice) if choice else []
        # With no alternatives there is no path, and one more search tells why.
        self.paths = paths or [
            path_via_to_nearest(opened.map, [start, *waypoints.nodes], goals, **options)
        ]
        self.reason = reason_in(self.path, InFlags(opened))
        if smooth and len(self.path):
            self.paths = [opened.map.smooth(self.path, avoid=options.get("avoid"))]

    @property
    def path(self) -> Path:
        return self.paths[0]

    def _alternatives(self, opened: MapFile, choice: dict[str, Any]) -> list[Path]:
        if opened.is_grid:
            raise InputError(f"--alternatives is for graphs, but {opened.name} is a grid")
        if self.waypoints.nodes or len(self.goals) > 1:
            raise InputError(
                "--alternatives lie between two places, with no waypoint or other goal"
            )
        paths: list[Path] = opened.map.alternatives(self.start, self.goals[0], **choice)
        return paths
