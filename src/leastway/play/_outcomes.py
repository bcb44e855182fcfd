"""A path as the page shows it, live or in a replay."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from leastway._describe import view_grid
from leastway.grid import Grid

if TYPE_CHECKING:
    from leastway.path import Path
    from leastway.play._sheets import Sheet


def has_diagonals(map: Any) -> bool:
    return isinstance(map, Grid) and view_grid(map).rules.diagonal


def outcome_of(sheet: Sheet, path: Path, heuristic_weight: float) -> dict[str, Any]:
    return {
        "route": sheet.route(path),
        "cost": path.cost if path else None,
        "reason": path.reason and re.sub(r"<Place \(.*?>", "pin", path.reason),
        "expanded": path.expanded,
        "algorithm": path.algorithm,
        "weight": heuristic_weight,
    }
