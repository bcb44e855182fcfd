"""The pictures of --plot. Importing this loads Matplotlib."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any, cast

from leastway._checks import printable
from leastway.plot._agents import Agents, draw_plan, key_of
from leastway.plot._areas import draw_areas, outline_of
from leastway.plot._grids import GridScene
from leastway.plot._scene import GOAL, INK, START, Scene, show_as_written
from leastway.plot._still import draw_scene, focus_on, mark, scene_of

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from leastway._describe import Plan
    from leastway.field import Field
    from leastway.path import Path

SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp")
DPI = 130
_KEY_STYLE: dict[str, Any] = {
    "loc": "upper center",
    "bbox_to_anchor": (0.5, -0.05),
    "frameon": False,
    "labelcolor": INK,
    "fontsize": 9,
}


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
    scene = scene_of(map, avoid)
    scene.include([*starts, *stops, *goals])
    outlines = {name: outline_of(scene, area) for name, area in (areas or {}).items()}
    if all(paths):  # with no path, the whole map may show why
        focus_on(scene, paths, [*starts, *stops, *goals, *avoid], field, outlines.values())
    scene.is_backdrop = bool(outlines)
    has_scores = scene.is_small and any(path.trace is not None for path in paths)
    ax = _axes_for(scene, has_scores)
    lines = draw_scene(scene, list(paths), field, ax, True)
    if keyed := draw_areas(ax, outlines, isinstance(scene, GridScene)) or lines[: len(key)]:
        names = list(outlines or key)
        across = 3 if any(len(name) > 16 for name in names) else 4
        ax.legend(keyed, names, ncols=across if outlines else 1, **_KEY_STYLE)
    for nodes, colour in ((starts, START), (stops, INK), (goals, GOAL)):
        for node in nodes:
            mark(scene, ax, node, colour, has_scores)
    return _finished(ax, title, suffix)


def of_plan(
    map: Any,
    suffix: str,
    title: str,
    plan: Plan,
    ends: Mapping[int, tuple[Any, Any]],
    names: Sequence[str] | None,
) -> bytes:
    """`ends` are the start and goal of the agents to show, by number: all, if there is a plan."""
    scene = scene_of(map)
    scene.is_backdrop = True
    if nodes := [node for pair in ends.values() for node in pair]:
        scene.include(nodes)
    if plan:
        focus_on(scene, plan.paths, nodes)
    ax = _axes_for(scene, False)
    draw_scene(scene, [], None, ax, True)
    if plan:
        draw_plan(scene, ax, plan)
    elif ends:
        agents = Agents(scene, ax, list(ends))
        agents.mark_goals(scene.points(nodes[1::2]))
        agents.mark(scene.points(nodes[::2]))
    if key := key_of(list(ends), names):
        show_as_written(ax.legend(handles=key, ncols=4, **_KEY_STYLE))
    return _finished(ax, title, suffix)


def _axes_for(scene: Scene, has_scores: bool) -> Axes:
    from matplotlib.figure import Figure

    width, height = scene.figure_size(has_scores)
    return Figure((max(width + 1.2, 5), height + 0.8), DPI, layout="compressed").subplots()


def _finished(ax: Axes, title: str, suffix: str) -> bytes:
    ax.set_title(printable(title), color=INK, size=10, parse_math=False, usetex=False)
    stream = io.BytesIO()
    cast("Figure", ax.figure).savefig(stream, format=suffix[1:], dpi=DPI, bbox_inches="tight")
    return stream.getvalue()
