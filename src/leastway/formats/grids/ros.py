"""ROS occupancy maps, a YAML file and its image, read as Nav2's map server reads them.

As in an OccupancyGrid message, row 0 is the bottom row of the image.
"""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING, Any

import numpy as np
import yaml

from leastway import _checks
from leastway.errors import InputError, MissingFileError, TooLargeError
from leastway.formats.grids.image import opened, pixels
from leastway.formats.source import Source, listed, shown
from leastway.frame import Frame
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAX_YAML_BYTES = 64 << 10
MODES = ("trinary", "scale", "raw")
FREE, OCCUPIED, UNKNOWN = 0, 100, 101
_TRUTH = {"0": False, "false": False, "no": False, "off": False}
_TRUTH |= {"1": True, "true": True, "yes": True, "on": True}


class _Settings:
    """The top-level keys, left as parser nodes, which keep their lines and expand no alias."""

    def __init__(self, source: Source) -> None:
        self.source = source
        if source.size > MAX_YAML_BYTES or len(source.data) > MAX_YAML_BYTES:
            limit = MAX_YAML_BYTES >> 10
            raise TooLargeError(f"{source.name}: a map's YAML file may have at most {limit} KiB")
        try:
            root = yaml.compose(source.text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            hint = "; the file has a no-break space" if "\u00a0" in source.text else ""
            raise source.error(f"this is not YAML: {error.problem}{hint}", line) from None
        except (yaml.YAMLError, RecursionError) as error:
            raise source.error(f"this is not YAML: {str(error).splitlines()[0]}") from None
        if not isinstance(root, yaml.MappingNode):
            raise source.error("a ROS map's YAML has keys such as image, resolution and origin")
        self.nodes: dict[str, yaml.Node] = {
            key.value.strip().lower(): value
            for key, value in root.value
            if isinstance(key, yaml.ScalarNode)
        }

    def node(self, key: str) -> yaml.Node:
        if key not in self.nodes:
            there = listed(list(self.nodes))
            raise self.source.error(f"a ROS map needs the key {key!r}; this file has {there}")
        return self.nodes[key]

    def error(self, key: str, expected: str) -> Exception:
        node = self.node(key)
        found = f", not {shown(node.value)}" if isinstance(node, yaml.ScalarNode) else ""
        return self.source.error(f"{key} must be {expected}{found}", node.start_mark.line + 1)

    def text(self, key: str) -> str:
        node = self.node(key)
        return node.value.strip() if isinstance(node, yaml.ScalarNode) else ""

    def word(self, key: str, allowed: Any, default: str, expected: str) -> str:
        word = self.text(key).lower() if key in self.nodes else default
        if word not in allowed:
            raise self.error(key, expected)
        return word

    def number(self, key: str, low: float, high: float, expected: str) -> float:
        if not low <= (value := _float(self.node(key))) <= high:
            raise self.error(key, expected)
        return value

    def origin(self) -> list[float]:
        node = self.node("origin")
        pose = [_float(item) for item in node.value] if isinstance(node, yaml.SequenceNode) else []
        if len(pose) != 3 or not all(map(math.isfinite, pose)):
            raise self.error("origin", "three numbers, [x, y, yaw]")
        return pose

    def image(self) -> Source:
        name = self.text("image")
        # On Windows, merely looking for //host/share/map.pgm connects to that host.
        if not name or "://" in name or name.replace("\\", "/").startswith(("//", "/??/")):
            raise self.error("image", "the path of a local file")
        if not os.path.exists(path := self.source.path.parent / name):
            place = self.source.place(self.node("image").start_mark.line + 1)
            raise MissingFileError(f"{place}: the image {path} does not exist")
        return Source(path)


def _float(node: yaml.Node) -> float:
    try:
        return float(node.value)
    except (TypeError, ValueError):
        return math.nan


def read(
    source: Source,
    *,
    unknown: str | float = "wall",
    occupancy_cost: float = 0.0,
    mode: str | None = None,
    negate: bool | None = None,
    free_thresh: float | None = None,
    occupied_thresh: float | None = None,
    **rules: Any,
) -> Grid:
    costs = _costs_by_occupancy(unknown, occupancy_cost)
    settings = _Settings(source)
    image_file = settings.image()
    resolution = settings.number("resolution", 1e-100, 1e100, "a number of metres above 0")
    x, y, yaw = settings.origin()
    if mode is None:
        mode = settings.word("mode", MODES, "trinary", "trinary, scale or raw")
    mode = _checks.choice(mode, "mode", MODES, any_case=True)
    if mode == "trinary" and occupancy_cost:
        raise InputError("a trinary map has no partly occupied cells to price; give mode='scale'")

    with opened(image_file) as image:
        levels, white, alpha = pixels(image, weigh_colours=False)
    shades = np.arange(white + 1) / white
    if mode == "raw":
        if (negate, free_thresh, occupied_thresh) != (None, None, None):
            raise InputError("negate and the thresholds do not apply in the raw mode")
        by_level = np.rint(shades * 255).clip(max=UNKNOWN)
    else:
        if negate is None:
            negate = _TRUTH[settings.word("negate", _TRUTH, "0", "0 or 1")]
        low, high = (
            settings.number(key, 0, 1, "a number from 0 to 1")
            if given is None
            else _checks.within(given, key, 0, 1)
            for key, given in (("free_thresh", free_thresh), ("occupied_thresh", occupied_thresh))
        )
        if low > high:
            raise source.error(f"free_thresh, {low:g}, is above occupied_thresh, {high:g}")
        darkness = shades if _checks.flag(negate, "negate") else shades[::-1]
        by_level = _occupancy(darkness, low, high, mode == "scale")

    occupancy = by_level.astype(np.uint8)[levels[::-1]]
    if alpha is not None and mode != "raw":
        occupancy[alpha[::-1] < 255] = UNKNOWN

    rules.setdefault("diagonal", True)
    if rules.get("transform") is None:
        cos, sin = resolution * math.cos(yaw), resolution * math.sin(yaw)
        rules["transform"] = Frame((cos, -sin, x, sin, cos, y))
        # The resolution itself, since the turned sides' lengths may be a bit off. An explicit
        # None asks for a grid's default.
        if rules.setdefault("spacing", resolution) is None:
            rules["spacing"] = 1.0
    if set(costs.tolist()) <= {1, math.inf}:
        return Grid(walls=np.isinf(costs)[occupancy], **rules)
    return Grid(costs=costs[occupancy], **rules)


def image_of(file: str) -> str:
    """The name of the image that a map's YAML file refers to."""
    return _Settings(Source(file)).image().name


def _occupancy(
    darkness: NDArray[np.float64], low: float, high: float, scale: bool
) -> NDArray[np.float64]:
    occupancy = np.full(len(darkness), float(UNKNOWN))
    if scale and low < high:
        occupancy = np.rint((darkness - low) / (high - low) * OCCUPIED)
    occupancy[darkness >= high] = OCCUPIED
    occupancy[darkness <= low] = FREE
    return occupancy


def _costs_by_occupancy(unknown: object, occupancy_cost: object) -> NDArray[np.float64]:
    penalty = _checks.within(occupancy_cost, "occupancy_cost", 0, 1e100)
    costs = 1 + penalty * np.arange(UNKNOWN + 1, dtype=np.float64) / OCCUPIED
    costs[OCCUPIED] = math.inf
    if isinstance(unknown, str):
        is_free = _checks.choice(unknown, "unknown", ("wall", "free"), any_case=True) == "free"
        costs[UNKNOWN] = 1 if is_free else math.inf
    else:
        costs[UNKNOWN] = _checks.within(unknown, "unknown", 0, math.inf)
    return costs
