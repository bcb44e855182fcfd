"""A path as the page shows it, live or in a replay."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from leastway._describe import Wording, reason_in, view_grid
from leastway._roads.place import Place
from leastway.grid import Grid

if TYPE_CHECKING:
    from leastway.path import Path
    from leastway.play._sheets import Sheet


class _OnThePage(Wording):
    def node(self, label: Any) -> str:
        return "pin" if isinstance(label, Place) else super().node(label)


def has_diagonals(map: Any) -> bool:
    return isinstance(map, Grid) and view_grid(map).rules.diagonal


def outcome_of(sheet: Sheet, path: Path, heuristic_weight: float) -> dict[str, Any]:
    return {
        "route": sheet.route(path),
        "cost": path.cost if path else None,
        "reason": reason_in(path, _OnThePage()),
        "expanded": path.expanded,
        "algorithm": path.algorithm,
        "weight": heuristic_weight,
    }
