"""A search or a plan as one HTML file, which needs no server and fetches nothing."""

from __future__ import annotations

import zlib
from base64 import b64encode
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._checks import printable
from leastway._describe import missed_goals, names_of
from leastway._drawing.avoided import avoided_in
from leastway.errors import TooLargeError, warn
from leastway.play._outcomes import outcome_of, steps_of
from leastway.play._pages import import_map, page
from leastway.play._parcel import pack
from leastway.play._sheets import Sheet, sheet_of
from leastway.play._timeline import MOST_STEPS

if TYPE_CHECKING:
    from collections.abc import Sequence

    from leastway._describe import AnyMap, Plan
    from leastway.path import Path

MOST_POSITIONS = 20_000_000


def search_page(
    map: AnyMap,
    path: Path,
    fps: float | None = None,
    *,
    stops: Sequence[Any] = (),
    goals: Sequence[Any] = (),
    avoid: Any = None,
    heuristic_weight: float = 1.0,
    title: str = "",
) -> bytes:
    """The path must have a trace. `stops` and `goals` are marked even if it reaches none."""
    sheet, trace = sheet_of(map), path.trace
    assert trace is not None
    if is_cut := len(trace.expanded) > MOST_STEPS:
        warn(f"the replay shows the first {MOST_STEPS:,} of {len(trace.expanded):,} steps")
    search = outcome_of(sheet, path, heuristic_weight) | steps_of(sheet, map, trace, is_cut)
    legs = [visit.node for visit in trace.expanded if visit.parent is None and not visit.backward]
    places = {
        "starts": legs[:1] or path[:1],
        "stops": stops or legs[1:],
        "goals": goals or (path[-1:] if path else missed_goals(path)),
    }
    spots = {role: sheet.spots(nodes) for role, nodes in places.items()}
    return _page(map, sheet, fps, avoid, title, {"search": search, **spots})


def plan_page(
    map: AnyMap,
    plan: Plan,
    fps: float | None = None,
    *,
    avoid: Any = None,
    names: Sequence[str] | None = None,
    title: str = "",
) -> bytes:
    sheet, paths = sheet_of(map), plan.paths
    if (plan.makespan + 1) * len(paths) > MOST_POSITIONS:
        raise TooLargeError(
            f"a page holds {MOST_POSITIONS:,} positions, and this plan has {len(paths):,} agents "
            f"for {plan.makespan + 1:,} ticks; write a .gif"
        )
    content = {
        "positions": np.array([sheet.numbers(nodes) for nodes in plan.positions]),
        "arrivals": np.array([len(path) - 1 for path in paths], np.intc),
        "names": names and [printable(name) for name in names],
        "cost": plan.cost,
    }
    return _page(map, sheet, fps, avoid, title, {"plan": content})


def _page(
    map: AnyMap, sheet: Sheet, fps: float | None, avoid: Any, title: str, more: dict[str, Any]
) -> bytes:
    content = {
        "picture": sheet.picture(),
        "avoided": sheet.spots(avoided_in(names_of(map), avoid)),
        "speed": fps,
        "title": printable(title),
        **more,
    }
    # In base64, no label can be taken for markup.
    parcel = b64encode(zlib.compress(pack(content))).decode()
    html = page("replay.html").replace('"MODULES"', import_map("replay.js"))
    return html.replace("PARCEL", parcel, 1).encode()
