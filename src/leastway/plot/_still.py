"""One picture of a map, with paths, a field and what a search explored."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.patheffects import withStroke

from leastway._checks import brief, flag
from leastway._describe import AnyMap, CellMap, Plan, roots_of, view_graph
from leastway._drawing.avoided import avoided_in
from leastway.errors import InputTypeError
from leastway.field import Field
from leastway.graph import Graph
from leastway.path import Path
from leastway.plot._agents import draw_plan
from leastway.plot._graphs import GraphScene
from leastway.plot._grids import GridScene
from leastway.plot._paths import listed_paths
from leastway.plot._roads import RoadScene
from leastway.plot._scales import draw_scale
from leastway.plot._scene import (
    CLOSED,
    FAINT,
    GOAL,
    INK,
    OPEN,
    PALE_ROUTES,
    ROUTES,
    START,
    Scene,
    ends_of_gaps,
)

if TYPE_CHECKING:
    from collections.abc import Iterable

    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D
    from numpy.typing import NDArray

    from leastway.trace import Visit


def draw(
    map: AnyMap,
    paths: Path | Plan | Iterable[Any] = (),
    *,
    field: Field | NDArray[Any] | None = None,
    avoid: Any = None,
    ax: Axes | None = None,
    colorbar: bool = True,
) -> Axes:
    """Draw a grid, hex grid or graph, and return the axes.

    Args:
        paths: One path or several. Each is a `Path`, or a list or array of cells or node labels.
            One that was found with `trace=True` also shows its closed nodes in blue and its open
            nodes in yellow, with F, G and H on a small map. On a graph with shapes a `Path`
            follows them. Or a `Plan`: each agent's route has a colour, and runs from a disc to a
            diamond.
        field: Colours each node that it reaches by its cost. An array like a field's `costs`,
            such as the sum of two, is drawn the same way.
        avoid: Nodes or places to mark with a cross, given as for a query.
        ax: The axes to draw on. By default they are those of a new pyplot figure.
        colorbar: Whether to show the scale of the field, or else of the cells' costs.
    """
    scene = scene_of(map, avoid)
    routes = [] if isinstance(paths, Plan) else listed_paths(scene.names, paths)
    colorbar = flag(colorbar, "colorbar")
    if field is not None and not isinstance(field, Field):
        field = _as_costs(field)
    if ax is None:
        from matplotlib import pyplot

        width, height = scene.figure_size(any(path.trace is not None for path in routes))
        _, ax = pyplot.subplots(figsize=(width + 1, height + 0.6), layout="compressed")
    scene.is_backdrop = isinstance(paths, Plan)
    draw_scene(scene, routes, field, ax, colorbar)
    if isinstance(paths, Plan):
        draw_plan(scene, ax, paths)
    return ax


def scene_of(map: AnyMap, avoid: Any = None) -> Scene:
    if not isinstance(map, CellMap | Graph):
        raise InputTypeError(f"a picture needs a Grid, HexGrid or Graph first, not {brief(map)}")
    scene: Scene
    if isinstance(map, CellMap):
        scene = GridScene(map)
    else:
        shapes = view_graph(map).shapes
        scene = GraphScene(map) if shapes is None else RoadScene(map, shapes)
    scene.avoided = avoided_in(scene.names, avoid)
    return scene


def draw_scene(
    scene: Scene, paths: list[Path], field: Field | NDArray[Any] | None, ax: Axes, colorbar: bool
) -> list[Line2D]:
    """Returns the line of each path that has nodes."""
    traces = [path.trace for path in paths if path.trace is not None]
    scene.is_backdrop |= field is not None or bool(traces)
    scene.frame(ax)
    scale = scene.draw_ground(ax)
    if field is not None:
        scale = scene.draw_field_of(ax, field)
        if colorbar:
            draw_scale(ax, scale, scene.field_colours, "cost of the cheapest path")
    elif colorbar and scale is not None:
        draw_scale(ax, scale, *scene.ground_key)
    if isinstance(field, Field) and not any(paths):
        roots, are_goals = roots_of(field, 1000)
        for node in roots:
            mark(scene, ax, node, GOAL if are_goals else START, False)

    cross_avoided(scene, ax)
    closed = {visit.node: visit for trace in traces for visit in trace.expanded}
    still_open = {v.node: v for trace in traces for v in trace.open if v.node not in closed}
    draw_visits(scene, ax, list(closed.values()), CLOSED)
    draw_visits(scene, ax, list(still_open.values()), OPEN)
    has_scores = scene.is_small and bool(traces)
    lines = []
    for number, path in enumerate(paths):
        if len(path):
            lines.append(draw_line(scene, ax, path, ROUTES[number % len(ROUTES)], has_scores))
            mark(scene, ax, path[0], START, has_scores)
            mark(scene, ax, path[-1], GOAL if path else FAINT, has_scores)
    ends = {(path[0], path[-1]) for path in paths if len(path)}
    if isinstance(scene, GraphScene) and len(lines) > 1 and len(ends) == 1 and not has_scores:
        _nest(lines)
    return lines


def _nest(lines: list[Line2D]) -> None:
    """Alternatives share roads, so each lies under the one before and is wider, to show as a rim.
    They are paler than the first, and dashes tell apart those that have the same colour."""
    growth = min(2.2, 7 / len(lines))
    lines[0].set_path_effects([])
    for number, line in enumerate(lines[1:], 1):
        line.set(linewidth=2.4 + number * growth, zorder=4 - number / len(lines), path_effects=[])
        line.set_color(PALE_ROUTES[(number - 1) % len(PALE_ROUTES)])
        if repeats := (number - 1) // len(PALE_ROUTES):
            line.set_linestyle((0, (repeats, 0.5)))


def focus_on(
    scene: Scene,
    paths: Iterable[Path],
    nodes: Iterable[Any],
    field: Field | None = None,
    outlines: Iterable[Any] = (),
) -> None:
    """Show only the part of the map that these cover, with the paths' searches. A large grid is
    shown whole for a path, unless it has elevation, since walls far away may explain it."""
    outlines = list(outlines)
    if isinstance(scene, RoadScene) or (
        isinstance(scene, GridScene)
        and scene.is_large
        and (scene.has_relief or field is not None or outlines)
    ):
        parts = [scene.points(nodes), *(outline.vertices for outline in outlines)]
        if field is not None:
            parts.append(scene.reached_by(field))
        for path in paths:
            parts.append(scene.route(path))
            if path.trace is not None:
                parts.append(scene.points(visit.node for visit in path.trace.expanded))
        scene.focus(np.vstack(parts))


def cross_avoided(scene: Scene, ax: Axes) -> None:
    if len(scene.avoided):
        x, y = scene.points(scene.avoided).T
        size = 130 if scene.is_small else 16
        ax.scatter(x, y, size, INK, marker="X", edgecolors="white", linewidths=0.5, zorder=6.5)


def draw_visits(scene: Scene, ax: Axes, visits: list[Visit], colour: str) -> list[Artist]:
    if not visits:
        return []
    artists = scene.tint(ax, [visit.node for visit in visits], colour)
    if scene.is_small:
        for visit in visits:
            artists += scene.write_scores(ax, visit)
    return artists


def draw_line(scene: Scene, ax: Axes, path: Path, colour: str, has_scores: bool) -> Line2D:
    """The line breaks at each portal, and has a small ring on either side of the break."""
    style: dict[str, Any] = {"solid_capstyle": "round", "solid_joinstyle": "round", "zorder": 4}
    if has_scores:
        style |= {"linewidth": 5, "alpha": 0.45}
    else:
        width = 2.2 if len(path) < 5000 else 1.0
        halo = withStroke(linewidth=1.7 * width, foreground="white")
        style |= {"linewidth": width, "path_effects": [halo]}
    points = scene.route(path)
    if len(rings := ends_of_gaps(points)):
        style |= {
            "marker": "o",
            "markevery": rings.tolist(),
            "markersize": 12 if has_scores else 7,
            "markeredgewidth": 2,
            "markerfacecolor": "white",
        }
    return ax.plot(*points.T, color=colour, **style)[0]


def mark(scene: Scene, ax: Axes, node: Any, colour: str, has_scores: bool) -> Artist:
    """A dot on an end of a path, or a ring where a dot would hide what is written there."""
    if has_scores or (scene.is_small and isinstance(scene, GraphScene)):
        return scene.ring(ax, node, colour)
    x, y = scene.points([node])[0]
    shape = "o" if colour == START else "D"  # told apart without colour, too
    size = 80 if colour == START else 55
    return ax.scatter(x, y, size, colour, marker=shape, edgecolors="white", zorder=7, clip_on=False)


def _as_costs(values: Any) -> NDArray[np.float64]:
    if not isinstance(values, np.ndarray) or values.dtype.kind not in "iuf":
        raise InputTypeError(
            f"field must come from field_from or field_to, or be an array of costs, "
            f"not {brief(values)}"
        )
    costs = values.astype(np.float64)
    return np.where(np.ma.getmaskarray(costs) | ~np.isfinite(costs), np.inf, costs)
