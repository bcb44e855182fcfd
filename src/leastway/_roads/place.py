"""A point part-way along an edge."""

from __future__ import annotations

from typing import Any

import numpy as np

from leastway import _pickles

__all__ = ["Place"]


class Place:
    """What `graph.snap` returns. It stands wherever a node does, on that graph and on those that
    `with_weights` makes of it.

    >>> import leastway as lw
    >>> road = lw.Graph([("a", "b", 8)], directed=False, positions={"a": (0, 0), "b": (4, 0)})
    >>> place = road.snap((1, 2))
    >>> place.edge, place.fraction, place.point, place.distance
    (0, 0.25, (1.0, 0.0), 2.0)
    >>> road.path(place, "b").cost
    6.0

    Places are equal if they are the same spot, whatever their distances.

    Attributes:
        edge: Its number. The place also lies on any edge with the same line, such as the way back.
        fraction: The share of the edge's length that lies between its tail and the place.
        point: In the graph's coordinates.
        distance: From the point that was snapped, in metres if the graph has a CRS or degrees.
    """

    __slots__ = ("distance", "edge", "fraction", "point")

    def __init__(
        self, edge: int, fraction: float, point: tuple[float, ...], distance: float
    ) -> None:
        self.edge = edge
        self.fraction = fraction
        self.point = point
        self.distance = distance

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Place):
            return NotImplemented
        return self._facts()[:3] == other._facts()[:3]

    def __hash__(self) -> int:
        return hash((self.edge, self.fraction))

    def __repr__(self) -> str:
        point = ", ".join(f"{at:.9g}" for at in self.point)
        return f"<Place ({point}), {self.fraction:.0%} along edge {self.edge}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickles.reduced(self)

    def __getstate__(self) -> dict[str, Any]:
        return {"version": _pickles.VERSION, "facts": self._facts()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _pickles.is_from_0_1(state)  # which refuses a later version
        self.edge, self.fraction, self.point, self.distance = state["facts"]

    def _facts(self) -> tuple[Any, ...]:
        return self.edge, self.fraction, self.point, self.distance


def listed(values: Any) -> Any:
    """An iterator as a list, since places are looked for before the nodes are read."""
    return list(values) if hasattr(values, "__next__") else values


def places_among(values: Any) -> list[Place]:
    """Those in a collection that is `listed`."""
    may_hold = hasattr(values, "__len__") and getattr(values, "ndim", 1) == 1
    if (
        may_hold
        and getattr(getattr(values, "dtype", None), "kind", "O") == "O"
        and np.iterable(values)
    ):
        return [value for value in values if type(value) is Place]
    return []
