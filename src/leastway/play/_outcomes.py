"""A path as the page shows it, live or in a replay."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from leastway._describe import view_grid
from leastway.grid import Grid
from leastway.play._timeline import timeline_of

if TYPE_CHECKING:
    from leastway.path import Path
    from leastway.play._sheets import Sheet
    from leastway.trace import Trace


def outcome_of(sheet: Sheet, path: Path, heuristic_weight: float) -> dict[str, Any]:
    return {
        "route": sheet.route(path),
        "cost": path.cost if path else None,
        "reason": path.reason and re.sub(r"<Place \(.*?>", "pin", path.reason),
        "expanded": path.expanded,
        "algorithm": path.algorithm,
        "weight": heuristic_weight,
    }


def steps_of(
    sheet: Sheet, map: Any, trace: Trace, is_cut: bool, any_angle: bool = False
) -> dict[str, Any]:
    """What an outcome also needs, to be stepped through."""
    has_diagonals = any_angle or (isinstance(map, Grid) and view_grid(map).rules.diagonal)
    return {"timeline": timeline_of(sheet, trace), "isCut": is_cut, "hasDiagonals": has_diagonals}
