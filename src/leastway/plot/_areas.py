"""Draws isochrones: nested polygons, each with its level in a key."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline

from leastway.plot._scene import ROAD_FIELD

if TYPE_CHECKING:
    from collections.abc import Mapping

    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

    from leastway.plot._scene import Scene

OPACITY = 0.35


def outline_of(scene: Scene, area: Any) -> Outline:
    import shapely

    # Matplotlib leaves a hole only if it runs against its shell.
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    outlines = [Outline(scene.placed(shapely.get_coordinates(r)), closed=True) for r in rings]
    return Outline.make_compound_path(*outlines)


def draw_areas(ax: Axes, areas: Mapping[str, Outline], are_translucent: bool) -> list[Artist]:
    """`areas` has each outline by its name, the smallest first. They are drawn under the roads.
    Translucent ones let the ground show through, so each is filled only outside the one before."""
    patches: list[Artist] = []
    inner = None
    for at, (name, outline) in enumerate(areas.items()):
        colour = np.array(ROAD_FIELD(at / max(len(areas) - 1, 1))[:3])
        style: dict[str, Any] = {"facecolor": 0.6 + 0.4 * colour, "edgecolor": colour}
        style["linewidth"] = 1.6
        if are_translucent:
            band = outline if inner is None else _without(outline, inner)
            ax.add_artist(PathPatch(band, facecolor=(*colour, OPACITY), linewidth=0, zorder=1))
            style |= {"facecolor": "none", "linewidth": 1.1}
            inner = outline
        patch = PathPatch(
            outline,
            joinstyle="round",
            zorder=2 - at / len(areas),
            label=name,
            **style,
        )
        patches.append(ax.add_artist(patch))
    return patches


def _without(outer: Outline, inner: Outline) -> Outline:
    holes = (Outline(np.flipud(ring), closed=True) for ring in inner.to_polygons())
    return Outline.make_compound_path(outer, *holes)
