"""What a graph holds besides its edges' ends and weights, as facts and arrays, and back."""

from __future__ import annotations

import json
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.shapes import Shapes, firsts_of
from leastway._roads.data import frozen
from leastway.errors import FormatError

if TYPE_CHECKING:
    from collections.abc import Mapping

    from numpy.typing import NDArray

    from leastway._roads.roads import Roads

Arrays = dict[str, "NDArray[Any]"]


def pack(roads: Roads) -> tuple[dict[str, Any], Arrays]:
    """Both are empty for a plain graph."""
    facts: dict[str, Any] = {}
    arrays: Arrays = {}
    if roads.shapes is not None:
        arrays["first_bend"], arrays["bends"] = roads.shapes
    if roads.forbidden:
        arrays["first_forbidden"] = firsts_of(np.array([*map(len, roads.forbidden)]))
        arrays["forbidden"] = np.fromiter(chain.from_iterable(roads.forbidden), np.intc)
    if roads.notes:
        facts["notes"] = dict(roads.notes)
    if roads.data:
        facts["edge_data"] = list(roads.data)
    for at, column in enumerate(roads.data.values()):
        if column.dtype == object:
            codes = {text: code for code, text in enumerate(dict.fromkeys(column.tolist()))}
            arrays[f"data.{at}.text"] = np.frombuffer(json.dumps(list(codes)).encode(), np.uint8)
            column = np.fromiter(map(codes.__getitem__, column.tolist()), np.intc, len(column))
        arrays[f"data.{at}"] = column.view(np.uint8) if column.dtype == bool else column
    return facts, arrays


def unpack(plain: Roads, facts: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Roads:
    """`plain` with what `pack` stored. The facts and arrays may come from a file, and so hold
    anything."""
    count, shapes, forbidden = len(plain.tails), None, []
    if "bends" in arrays:
        bends = arrays["bends"]
        _require(plain.points is not None and bends.shape[1:] == plain.points.shape[1:], "shapes")
        _require(bends.dtype == np.float64 and (abs(bends) <= 1e100).all(), "shapes")
        first = _firsts(arrays.get("first_bend"), len(bends), 0, "shapes")
        _require(len(first) == count + 1, "shapes")
        shapes = Shapes(first, np.require(bends, requirements=["C", "A"]))
    if "forbidden" in arrays:
        edges = arrays["forbidden"]
        _require(edges.dtype == np.intc and edges.ndim == 1, "turns")
        _require(((edges >= 0) & (edges < count)).all(), "turns")
        first = _firsts(arrays.get("first_forbidden"), len(edges), 2, "turns")
        listed = edges.tolist()
        forbidden = [tuple(listed[a:b]) for a, b in pairwise(first.tolist())]
    notes, names = facts.get("notes", {}), facts.get("edge_data", [])
    _require(type(notes) is dict and all(type(v) in (str, int) for v in notes.values()), "notes")
    _require(type(names) is list and all(type(name) is str for name in names), "edge data")
    data = {name: _column(arrays, f"data.{at}", count) for at, name in enumerate(names)}
    return plain.replace(shapes=shapes, data=frozen(data), forbidden=tuple(forbidden), notes=notes)


def _firsts(first: Any, total: int, least: int, what: str) -> NDArray[np.int64]:
    """Checks the starts of lists that lie end to end: `total` items, and `least` or more each."""
    _require(first is not None and first.dtype == np.int64 and first.ndim == 1 and len(first), what)
    _require(first[0] == first.min() == 0 and first[-1] == total, what)
    _require((np.diff(first) >= least).all(), what)
    return np.require(first, requirements=["C", "A"])


def _column(arrays: Mapping[str, NDArray[Any]], name: str, count: int) -> NDArray[Any]:
    _require(name in arrays and arrays[name].shape == (count,), "edge data")
    column = arrays[name]
    if column.dtype != np.intc:
        _require(column.dtype in (np.float64, np.int64, np.uint8), "edge data")
        return column != 0 if column.dtype == np.uint8 else column
    _require(f"{name}.text" in arrays, "edge data")
    texts = json.loads(arrays[f"{name}.text"].tobytes())
    _require(type(texts) is list and all(type(text) is str for text in texts), "edge data")
    _require(((column >= 0) & (column < len(texts))).all(), "edge data")
    return np.array(texts, object)[column]


def _require(holds: object, what: str) -> None:
    if not holds:
        raise FormatError(f"its {what} cannot be right")
