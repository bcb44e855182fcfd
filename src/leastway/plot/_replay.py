"""A search step by step, as a GIF.

Each frame paints only the nodes that changed over the frame before, so a replay costs about as
much as one picture of the whole search.
"""

from __future__ import annotations

import io
import itertools
import os
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from PIL import Image

from leastway._checks import counted, printable, real
from leastway._describe import Plan, QuantileScale, ground_colours
from leastway._drawing.relief import BRIGHTEST, DARKEST
from leastway._files import replacing
from leastway.errors import InputError
from leastway.path import Path
from leastway.play._replay import plan_page, search_page
from leastway.plot._graphs import DOT_DEPTH, GraphScene
from leastway.plot._grids import GridScene
from leastway.plot._motion import film
from leastway.plot._paths import through
from leastway.plot._roads import RoadScene
from leastway.plot._scene import CLOSED, FAINT, GOAL, INK, OPEN, ROUTES, START, Scene, score
from leastway.plot._stage import Stage
from leastway.plot._still import draw_line, draw_visits, focus_on, mark, scene_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from matplotlib.artist import Artist

    from leastway._describe import AnyMap
    from leastway.trace import Trace, Visit

MOST_FRAMES, MOST_SCORED_FRAMES = 60, 200
LAST_FRAME_MS = 3000


def animate(
    map: AnyMap,
    path: Path | Plan,
    file: str | os.PathLike[str],
    *,
    fps: float | None = None,
    avoid: Any = None,
) -> None:
    """Write a GIF that replays the search for `path`, which must be found with `trace=True`; or,
    given a `Plan`, one of its agents on the move.

    A small map gets a frame for each node taken from the open list, with F, G and H written on
    the nodes, at 2 frames a second. A larger one gets 60 frames, at 12 a second. A plan gets
    up to 600, at 20 a second. The nodes of `avoid` are crossed out.

    A file that ends in .html gets a page instead, on which to step, scrub and zoom. It needs no
    server. `fps` is then the steps, or ticks, that it plays in a second.
    """
    name = os.fspath(file).lower() if isinstance(file, str | os.PathLike) else ""
    if not name.endswith((".gif", ".html")):
        raise InputError(f"a replay's file must end in .gif or .html, unlike {file!r}")
    is_gif = name.endswith(".gif")
    if isinstance(path, Plan):
        if not path:
            raise InputError(f"there is no plan to animate: {path.reason}")
        if not len(path.positions[0]):
            raise InputError("the plan has no agents to animate")
        write = partial(film if is_gif else plan_page, map, path)
    elif isinstance(path, Path) and path.trace is not None:
        write = partial(replay if is_gif else search_page, map, path)
    else:
        raise InputError("a replay needs a path that was found with trace=True, or a Plan")
    content = write(None if fps is None else _checked_fps(fps), avoid=avoid)
    with replacing(file) as stream:
        stream.write(content)


def _checked_fps(fps: Any) -> float:
    if not 0.1 <= (rate := real(fps, "fps")) <= 50:
        raise InputError(f"fps must be from 0.1 to 50, not {rate:g}")
    return rate


def replay(
    map: AnyMap,
    path: Path,
    fps: float | None = None,
    goals: Iterable[Any] = (),
    avoid: Any = None,
    zooms: bool = False,
) -> bytes:
    """`goals` are marked even if the path reaches none. `zooms` may crop what was not searched."""
    scene = scene_of(map, avoid)
    assert path.trace is not None
    fps = fps or (2 if scene.is_small else 12)

    ends = [*goals, *path[-1:]]
    scene.include(ends)
    if zooms:
        focus_on(scene, [path], ends)
    frames, palette = _frames(_stage_for(scene), path, path.trace, ends), _palette(scene)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [round(1000 / fps)] * len(rest) + [LAST_FRAME_MS]
    stream = io.BytesIO()
    first.save(stream, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return stream.getvalue()


def _palette(scene: Scene) -> Image.Image:
    """The colours of the ground, and their blends with those of lines and text. With one palette
    for all frames, each frame stores only the pixels that changed."""
    costs = np.arange(12.0)
    ramp = ground_colours(costs, QuantileScale(costs)) / 255
    if isinstance(scene, GridScene) and scene.has_relief:
        light = np.linspace(1, DARKEST / BRIGHTEST, 18)[:, None]
        ramp = np.vstack([ramp[0] * light, ramp[6] * light[::4], ramp[11] * light[::4]])
    tints = np.array([to_rgb(colour) for colour in ("white", OPEN, CLOSED)])
    grounds = (tints[:, None] * ramp).reshape(-1, 3)
    papers = np.vstack([tints, tints * ramp[0]])
    pens = np.array([to_rgb(colour) for colour in (INK, FAINT, START, GOAL, ROUTES[0])])
    shares = np.array([0, 0.15, 0.3, 0.45, 0.65, 0.85, 1])[:, None, None, None]
    blends = (shares * pens[:, None] + (1 - shares) * papers).reshape(-1, 3)
    colours = np.vstack([grounds, blends, tints**DOT_DEPTH])
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.unique(np.rint(colours * 255).astype(np.uint8), axis=0).tobytes())
    return palette


def _frames(stage: Stage, path: Path, trace: Trace, goals: list[Any]) -> Iterator[Image.Image]:
    scene, ax, count = stage.scene, stage.ax, len(trace.expanded)

    def ends() -> list[Artist]:
        starts = [visit.node for visit in trace.expanded[:1]] or path[:1]
        return [
            *(mark(scene, ax, node, START, scene.is_small) for node in starts),
            *(mark(scene, ax, node, GOAL, scene.is_small) for node in goals),
        ]

    parents: dict[tuple[Any, bool], Any] = {}
    most = MOST_SCORED_FRAMES if scene.is_small else MOST_FRAMES
    for first, stop in itertools.pairwise(np.linspace(0, count, min(count, most) + 1, dtype=int)):
        latest: dict[Any, tuple[Visit, str]] = {}
        for visit, opened in zip(trace.expanded[first:stop], trace.opened[first:stop], strict=True):
            parents[visit.node, visit.backward] = visit.parent
            latest[visit.node] = visit, CLOSED
            latest.update((neighbour.node, (neighbour, OPEN)) for neighbour in opened)
        for colour in (CLOSED, OPEN):
            visits = [visit for visit, state in latest.values() if state == colour]
            stage.paint(draw_visits(scene, ax, visits, colour))

        visit = trace.expanded[stop - 1]
        passing, caption = ends(), f"{stop:,} of {count:,} nodes expanded"
        if scene.is_small:
            caption = (
                f"Step {stop}: expand {printable(visit.node)[:30]}, with "
                f"F = G + H = {score(visit.g)} + {score(visit.h)} = {score(visit.f)}"
            )
            passing.append(scene.ring(ax, visit.node, INK))
        # A trace has no edges, and a line from junction to junction would cut across the roads.
        if not isinstance(scene, RoadScene):
            passing += _route(stage, through(_path_to(visit, parents)))
        yield stage.capture(passing, caption)

    outcome = f"Found a path of cost {path.cost:.6g}" if path else f"No path: {path.status}"
    caption = f"{outcome}, after {counted(count, 'expansion')}"
    yield stage.capture([*_route(stage, path), *ends()], caption)


def _path_to(visit: Visit, parents: dict[tuple[Any, bool], Any]) -> list[Any]:
    """The nodes between a visit and its search's root, in the order of travel."""
    # With a turn cost a cell is expanded once for each heading, so its parents can form a loop.
    way: dict[Any, Any] = {}
    node = visit.node
    while node is not None and node not in way:
        way[node] = parents.get((node, visit.backward))
        node = way[node]
    return list(way if visit.backward else reversed(way))


def _stage_for(scene: Scene) -> Stage:
    key = [Patch(color=OPEN, label="open"), Patch(color=CLOSED, label="closed")]
    if scene.is_small:
        places = "G + H below" if isinstance(scene, GraphScene) else "G left, H right"
        key.append(Patch(color="none", label=f"F in bold; {places}"))
    stage = Stage(scene, key, 3, has_scores=True)
    stage.draw_background()
    return stage


def _route(stage: Stage, path: Path) -> list[Artist]:
    if len(path) < 2:
        return []
    scene = stage.scene
    line = draw_line(scene, stage.ax, path, ROUTES[0], scene.is_small)
    if scene.is_small and isinstance(scene, GraphScene):
        line.set_data(*scene.line_between_discs(stage.ax, path.nodes).T)
    return [line]
