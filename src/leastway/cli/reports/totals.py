"""The length and time of a route, on a graph whose edges have them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._describe import view_graph
from leastway.cli import console

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile

NAMES = ("length", "time")


def known(opened: MapFile) -> list[str]:
    """Which of length and time every edge has a number for."""
    data = {} if opened.is_grid else opened.map.edge_data
    return [name for name in NAMES if name in data and _is_complete(data[name])]


def shown(opened: MapFile, name: str, value: float) -> str:
    """Only a profile fixes the units; a user's own columns may be in any."""
    if "profile" not in view_graph(opened.map).notes:
        return console.number(value)
    return console.metres(value) if name == "length" else console.duration(value)


def _is_complete(values: Any) -> bool:
    return values.dtype.kind in "if" and not np.isnan(values).any()
