"""A plan's agents on the move, as a GIF.

Each frame is packed as soon as it is drawn, so the memory is that of the file and of one picture.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import GifImagePlugin, Image

from leastway.plot._agents import COLOURS, MOST_KEYED, Agents, key_of
from leastway.plot._stage import Stage
from leastway.plot._still import focus_on, scene_of

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from numpy.typing import NDArray

    from leastway._describe import AnyMap, Plan

MOST_FRAMES, MOST_FRAMES_A_TICK = 600, 16
FPS = 20
FIRST_FRAME_MS, LAST_FRAME_MS = 800, 2000
COMMON_COLOURS = 70
_UNCHANGED = 255  # the transparent colour, which leaves a pixel as the frame before had it


def film(
    map: AnyMap,
    plan: Plan,
    fps: float | None = None,
    *,
    avoid: Any = None,
    names: Sequence[str] | None = None,
    zooms: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> bytes:
    """`names` make a key. `zooms` may crop what no agent visits."""
    scene, frame_ms = scene_of(map, avoid), round(1000 / (fps or FPS))
    paths = plan.paths
    if zooms:
        scene.include(plan.positions[0])
        focus_on(scene, paths, plan.positions[0])

    stage = Stage(scene, key_of(range(len(paths)), names), 3, has_scores=False)
    agents = Agents(scene, stage.ax, range(len(paths)))
    if len(paths) <= MOST_KEYED:
        agents.draw_routes(paths, strength=0.35)
    agents.mark_goals(scene.points(plan.positions[-1]))
    stage.draw_background()

    times = _times(stage, plan)
    tracks = np.empty((len(times), len(paths), 2))
    for agent, path in enumerate(paths):
        tracks[:, agent] = scene.follow(path, times)
    arrivals = np.array([len(path) - 1 for path in paths])

    def frames() -> Iterator[Image.Image]:
        for number, (time, points) in enumerate(zip(times, tracks, strict=True)):
            arrived = f"{np.count_nonzero(arrivals <= time):,} of {len(paths):,} arrived"
            caption = f"Tick {int(time):,} of {plan.makespan:,}: {arrived}"
            yield stage.capture([agents.mark(points)], caption)
            if progress is not None:
                progress(number + 1, len(times))

    durations = [frame_ms] * len(times)
    durations[0], durations[-1] = max(frame_ms, FIRST_FRAME_MS), max(frame_ms, LAST_FRAME_MS)
    return b"".join(_packed(frames(), durations))


def _times(stage: Stage, plan: Plan) -> NDArray[np.float64]:
    """The time of each frame, in ticks. A tick has more frames if a step is many pixels long."""
    if not 0 < plan.makespan < MOST_FRAMES:
        return np.linspace(0, plan.makespan, min(plan.makespan + 1, MOST_FRAMES))
    longest = max(plan.paths, key=len)
    pixels = stage.ax.transData.transform(stage.scene.points(longest.nodes))
    strides = np.hypot(*np.diff(pixels, axis=0).T)
    usual = np.median(strides[strides > 0]) if strides.any() else 0
    most = min(MOST_FRAMES_A_TICK, (MOST_FRAMES - 1) // plan.makespan)
    each = int(np.clip(round(usual**0.5), 1, most))
    return np.arange(plan.makespan * each + 1) / each


def _packed(frames: Iterator[Image.Image], durations: list[int]) -> Iterator[bytes]:
    """The pieces of a GIF. Pillow's `save` would hold every frame until it had the last."""
    before = palette = None
    for frame, duration in zip(frames, durations, strict=True):
        palette = palette or _palette(frame)
        image = frame.quantize(palette=palette, dither=Image.Dither.NONE)
        now = np.asarray(image)
        if before is None:
            whole = image.copy()
            whole.putpalette(bytes(palette.getpalette() or ()).ljust(3 * 256, b"\xff"))
            yield from GifImagePlugin.getheader(whole, info={"loop": 0, "optimize": False})[0]
        else:
            image = Image.fromarray(np.where(now == before, np.uint8(_UNCHANGED), now))
        clear: dict[str, Any] = {} if before is None else {"transparency": _UNCHANGED}
        pieces = GifImagePlugin.getdata(image, duration=duration, disposal=1, **clear)
        yield b"".join(pieces)
        pieces.clear()  # Pillow may keep the list until its next collection of garbage
        before = now
    yield b";"


def _palette(frame: Image.Image) -> Image.Image:
    """The agents' colours and their tints, and the frame's commonest colours and some others."""
    shares = np.array([1, 0.75, 0.5, 0.25])[:, None, None]
    blends = np.rint(255 * (shares * COLOURS[:, :3] + 1 - shares)).reshape(-1, 3)
    counted = sorted(frame.getcolors(frame.width * frame.height) or (), reverse=True)
    spread = frame.quantize(_UNCHANGED - len(blends) - COMMON_COLOURS, Image.Quantize.MAXCOVERAGE)
    common = np.array([colour for _, colour in counted[:COMMON_COLOURS]])
    kept = np.array([(255, 255, 255)])
    for colour in np.vstack([common, blends, np.reshape(spread.getpalette() or (), (-1, 3))]):
        # Pillow matches a colour by its top six bits, and so might take a near one for it.
        gaps = abs(kept - colour).max(axis=1)
        if gaps.min() > 4 and gaps[0] > 8:
            kept = np.vstack([kept, colour])
    palette = Image.new("P", (1, 1))
    palette.putpalette(kept[:_UNCHANGED].astype(np.uint8).tobytes())
    return palette
