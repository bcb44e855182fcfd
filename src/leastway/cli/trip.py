"""The search that `leastway path` runs, and its failure in the command's words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from leastway._describe import Wording, path_via_to_nearest, reason_in
from leastway.cli import places
from leastway.cli.flags import as_flag
from leastway.errors import InputError

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile


class Trip:
    """Visits `stops` in order, the start first, and then the nearest of `goals`.

    Attributes:
        reason: Why the goal was not reached, or None if it was.
        has_legs: Whether the path holds only its waypoints, with straight lines between them.
    """

    def __init__(
        self,
        opened: MapFile,
        stops: list[Any],
        goals: list[Any],
        options: dict[str, Any],
        smooth: bool,
    ) -> None:
        for name in ("any_angle", "turn_cost"):
            if name in options:
                opened.require_squares(as_flag(name))
        self.has_legs = smooth or "any_angle" in options
        if smooth and not opened.is_grid:
            raise InputError(f"--smooth is for grids, but {opened.name} is a graph")

        self.path = path_via_to_nearest(opened.map, stops, goals, **options)
        self.reason = reason_in(self.path, _InFlags(opened))
        if smooth and len(self.path):
            self.path = opened.map.smooth(self.path, avoid=options.get("avoid"))


class _InFlags(Wording):
    def __init__(self, opened: MapFile) -> None:
        self._opened = opened
        if not opened.is_grid and opened.format != "saved":
            self.one_way_hint = "; try --undirected"
        if opened.body:
            self.regions_hint = f" for {opened.body}"

    def node(self, label: Any) -> str:
        return places.shown(label)

    def budget(self, name: str, value: float) -> str:
        return f"{as_flag(name)} {value:g}"

    def wall(self, label: Any) -> str:
        return str(places.on_wall(self._opened, label))
