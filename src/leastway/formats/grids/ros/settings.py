"""The YAML file of a ROS map."""

from __future__ import annotations

import math
import os
import re
from difflib import get_close_matches
from typing import Any

import yaml

from leastway.errors import MissingFileError, TooLargeError
from leastway.formats.references import is_local
from leastway.formats.source import Source, listed, shown

MAX_YAML_BYTES = 64 << 10
_KEYS = ("image", "resolution", "origin", "negate", "mode", "free_thresh", "occupied_thresh")
_BEARS_ON_ROUTES = re.compile(r"thresh|negat|invert|unknown|origin|yaw|theta|rotat|_mode$|^<<$")


class Settings:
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
        self.nodes: dict[str, list[yaml.Node]] = {}
        for key, value in root.value:
            if isinstance(key, yaml.ScalarNode):
                self.nodes.setdefault(key.value.strip().lower(), []).append(value)

    def check_other_keys(self) -> None:
        """Warn of keys that look like settings. Others, such as a map's name, do no harm."""
        absent = [key for key in _KEYS if key not in self.nodes]
        if others := [
            key
            for key in self.nodes
            if key not in _KEYS
            and (_BEARS_ON_ROUTES.search(key) or get_close_matches(key, absent, cutoff=0.75))
        ]:
            self.source.warn(
                f"ROS has no key {listed(others)}, so it is left out; "
                f"the keys are {', '.join(_KEYS)}",
                self.nodes[others[0]][0].start_mark.line + 1,
            )

    def node(self, key: str) -> yaml.Node:
        if key not in self.nodes:
            there = listed(list(self.nodes))
            raise self.source.error(f"a ROS map needs the key {key!r}; this file has {there}")
        first, *others = self.nodes[key]
        for other in others:
            if _meaning(other) != _meaning(first):
                problem = f"{key} already has another value, on line {first.start_mark.line + 1}"
                raise self.source.error(f"{problem}; keep one", other.start_mark.line + 1)
        return first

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
        if not name or not is_local(name):
            raise self.error("image", "the path of a local file")
        if not os.path.exists(path := self.source.plain_path.parent / name):
            place = self.source.place(self.node("image").start_mark.line + 1)
            raise MissingFileError(f"{place}: the image {path} does not exist")
        return Source(path)


def _float(node: yaml.Node) -> float:
    try:
        return float(node.value)
    except (TypeError, ValueError):
        return math.nan


def _meaning(node: yaml.Node) -> object:
    """What decides whether two values of one key agree, so that 0.5 and 0.50 do."""
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    scalars = (item for item in items if isinstance(item, yaml.ScalarNode))
    return [item.value if math.isnan(_float(item)) else _float(item) for item in scalars]
