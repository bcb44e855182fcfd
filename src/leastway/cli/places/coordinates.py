"""Puts points in world coordinates on a map."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.errors import InputError, OutsideError, warn

if TYPE_CHECKING:
    from leastway._geometry.points import Points
    from leastway.cli.maps import MapFile


def require_globe(opened: MapFile, are_degrees: bool) -> None:
    opened.require_coordinates()
    if are_degrees and not opened.extent.is_on_a_globe:
        remedy = "if it is in degrees too, give --geographic"
        raise InputError(
            "the points are longitude and latitude, but the map has no CRS to place them by; "
            + ("save the layer with its CRS" if opened.format == "lines" else remedy)
        )


def snapped(opened: MapFile, points: Points, onto_edges: bool, unnamed: str | None) -> list[Any]:
    """The cell that holds each point, or on a graph its nearest node or place on an edge.

    Bare numbers that lie on a projected map only as longitude and latitude are taken as those.

    Args:
        unnamed: Where the numbers came from, for a warning; or None if their axes have names.
    """
    map, extent = opened.map, opened.extent
    rows, _ = extent.coordinates(points, "the point")
    if points.are_bare and (moved := extent.as_degrees(rows)) is not None:
        if not extent.holds(rows).any():
            rows = moved
        elif unnamed is not None:
            warn(
                f"{unnamed}: the numbers are taken as the map's own x and y, though as degrees "
                "they lie on it too; name them, as in lon=8.7,lat=50.1 or x=10,y=20, or in a header"
            )
    is_outside = points.are_bare and not extent.holds(rows).any()
    if is_outside and extent.as_degrees(rows[:, ::-1]) is not None:
        raise OutsideError(
            "the point is outside the map, but would be on it with its numbers swapped; "
            "longitude comes first"
        )
    if opened.is_grid:
        cells = map.cell_at(rows[0] if len(rows) == 1 else rows)  # an error then names no position
        return [tuple(cell) for cell in np.atleast_2d(cells).tolist()]
    # Any point has a nearest node, so swapped or foreign coordinates would pass unnoticed.
    if not extent.holds(rows).all():
        x, y = ("longitude", "latitude") if extent.geographic else ("x", "y")
        low, high = extent.low, extent.high
        raise OutsideError(
            f"the point is far from the graph, which lies within {x} {low[0]:.8g} to "
            f"{high[0]:.8g} and {y} {low[1]:.8g} to {high[1]:.8g}; {x} comes first"
        )
    return list(map.snap(rows) if onto_edges else map.nearest_node(rows))
