"""The pictures of --plot. Importing this loads Matplotlib."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

from leastway._checks import printable
from leastway.plot._areas import draw_areas, outline_of
from leastway.plot._grids import GridScene
from leastway.plot._scene import GOAL, INK, START
from leastway.plot._still import draw_scene, focus_on, mark, scene_of

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from leastway.field import Field
    from leastway.path import Path

SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp")
DPI = 130


def picture(
    map: Any,
    suffix: str,
    title: str,
    *,
    paths: Sequence[Path] = (),
    field: Field | None = None,
    starts: Sequence[Any] = (),
    stops: Sequence[Any] = (),
    goals: Sequence[Any] = (),
    avoid: Sequence[Any] = (),
    key: Sequence[str] = (),
    areas: Mapping[str, Any] | None = None,
) -> bytes:
    """`key` has a name for each path. `areas` are polygons by name, the smallest first."""
    from matplotlib.figure import Figure

    scene = scene_of(map, avoid)
    scene.include([*starts, *stops, *goals])
    outlines = {name: outline_of(scene, area) for name, area in (areas or {}).items()}
    if all(paths):  # with no path, the whole map may show why
        focus_on(scene, paths, [*starts, *stops, *goals, *avoid], field, outlines.values())
    scene.is_backdrop = bool(outlines)
    has_scores = scene.is_small and any(path.trace is not None for path in paths)
    width, height = scene.figure_size(has_scores)
    figure = Figure((max(width + 1.2, 5), height + 0.8), DPI, layout="compressed")
    ax = figure.subplots()
    lines = draw_scene(scene, list(paths), field, ax, True)
    if keyed := draw_areas(ax, outlines, isinstance(scene, GridScene)) or lines[: len(key)]:
        names = list(outlines or key)
        across = 3 if any(len(name) > 16 for name in names) else 4
        place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.05)}
        style: dict[str, Any] = {"frameon": False, "labelcolor": INK, "fontsize": 9}
        ax.legend(
            keyed,
            names,
            ncols=across if outlines else 1,
            **place,
            **style,
        )
    for nodes, colour in ((starts, START), (stops, INK), (goals, GOAL)):
        for node in nodes:
            mark(scene, ax, node, colour, has_scores)
    ax.set_title(printable(title), color=INK, size=10, parse_math=False, usetex=False)
    stream = io.BytesIO()
    figure.savefig(stream, format=suffix[1:], dpi=DPI, bbox_inches="tight")
    return stream.getvalue()
