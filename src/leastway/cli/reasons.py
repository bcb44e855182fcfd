"""Why there is no path or plan, in the command's words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from leastway._describe import Wording
from leastway.cli import places
from leastway.cli.flags import as_flag

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile


class InFlags(Wording):
    def __init__(self, opened: MapFile) -> None:
        self._opened = opened
        if not opened.is_grid and opened.format not in ("saved", "osm", "lines"):
            self.one_way_hint = "; try --undirected"
        if opened.body:
            self.regions_hint = f" for {opened.body}"
        if limits := opened.slope_limits():
            self.regions_hint += f" within {limits}"
            self.one_way_hint = f" within {limits}"

    def node(self, label: Any) -> str:
        return places.shown(label)

    def budget(self, name: str, value: float) -> str:
        return f"{as_flag(name)} {value:g}"

    def wall(self, label: Any) -> str:
        return str(places.on_wall(self._opened, label))
