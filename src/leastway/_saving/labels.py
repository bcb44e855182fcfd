"""A graph's labels in a file, which holds no objects: integers as they are, and others as JSON."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway._checks import brief
from leastway._indexes.stored import Arrays, require, take
from leastway.errors import InputTypeError

DEEPEST_TUPLE = 32


def with_labels_as_text(arrays: Arrays) -> Arrays:
    """The arrays, with `label_text` in place of `labels` if those are objects."""
    if "labels" not in arrays or arrays["labels"].dtype != object:
        return arrays
    labels = [_storable(label, label, 0) for label in arrays["labels"].tolist()]
    text = json.dumps(labels, ensure_ascii=False, separators=(",", ":"))
    encoded = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
    return dict(("label_text", encoded) if item[0] == "labels" else item for item in arrays.items())


def take_labels(arrays: Arrays) -> NDArray[Any]:
    if "label_text" in arrays:
        listed = json.loads(take(arrays, "label_text", np.uint8, None).tobytes())
        require(isinstance(listed, list), "labels")
        return np.fromiter((_restored(label, 0) for label in listed), object, len(listed))
    if "labels" in arrays and arrays["labels"].dtype == object:  # from a pickle
        return arrays["labels"]
    return take(arrays, "labels", np.int64, None)


def _storable(part: Any, label: Any, depth: int) -> Any:
    if isinstance(part, np.integer | np.floating | np.str_ | np.bool_):
        part = part.item()
    if type(part) in (str, float, bool) or (type(part) is int and part.bit_length() < 2048):
        return part
    if type(part) is tuple and depth < DEEPEST_TUPLE:
        return [_storable(item, label, depth + 1) for item in part]
    kind = type(part).__name__
    if type(part) in (int, tuple):
        raise InputTypeError(f"a node cannot be saved: its label holds too large a {kind}")
    raise InputTypeError(
        f"the node {brief(label)} cannot be saved: a file holds labels that are ints, floats, "
        f"strings or tuples of them, not {kind}"
    )


def _restored(label: Any, depth: int) -> Any:
    if type(label) is list and depth < DEEPEST_TUPLE:
        return tuple([_restored(item, depth + 1) for item in label])
    require(type(label) in (int, str, float, bool), "labels")
    return label
