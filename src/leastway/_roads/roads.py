"""A graph's edges, apart from their weights."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from leastway._roads.data import Columns, frozen

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.roads.lines import Lines
    from leastway._geometry.ground import Ground
    from leastway._geometry.shapes import Shapes
    from leastway._names.labels import LabelNames
    from leastway._roads.components import MainEdges
    from leastway._roads.courses import Courses
    from leastway._roads.place import Place
    from leastway._roads.snapping import Snapper

Sequences = tuple[tuple[int, ...], ...]
NOTHING: Mapping[str, Any] = frozen({})


class Roads:
    """Immutable, so all versions of a graph that differ only in weights share one, as do their
    paths and fields. What is worked out from it is imported and made on first use.

    Attributes:
        points: The position of each node, in `crs`; or None.
        data: The `edge_data`, whose arrays are read-only.
        forbidden: Sequences of edges that no path may take one after another.
        notes: What a reader has to say of the file, by heading.
        cuts: The places that one question avoids, on the copy that its answers hold.
    """

    cuts: Sequence[Place] = ()
    last_main_edges: MainEdges | None = None

    def __init__(
        self,
        names: LabelNames,
        tails: NDArray[np.intc],
        heads: NDArray[np.intc],
        directed: bool,
        points: NDArray[np.float64] | None,
        crs: str | None,
        geographic: bool,
        shapes: Shapes | None = None,
        data: Columns = NOTHING,
        forbidden: Sequences = (),
        notes: Mapping[str, str | int] = NOTHING,
    ) -> None:
        self.names, self.tails, self.heads, self.directed = names, tails, heads, directed
        self.points, self.crs, self.geographic, self.shapes = points, crs, geographic, shapes
        self.data, self.forbidden, self.notes = data, forbidden, notes

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{name: getattr(self, name) for name in _PARTS} | changes)

    def avoiding(self, cuts: Sequence[Place]) -> Self:
        if not cuts:
            return self
        roads = copy(self)
        roads.cuts = cuts
        return roads

    @cached_property
    def of_no_path(self) -> dict[str, Any]:
        """What an empty path holds in place of its `Roads`, so that it keeps no graph alive."""
        line = None if self.points is None else self.points[:0].copy()
        return self.stored(np.empty(0, np.intc), np.empty(0), line)

    def stored(
        self, edges: NDArray[np.intc], shares: NDArray[np.float64], line: Any
    ) -> dict[str, Any]:
        """What a `StoredRoute` needs for a path along these shares of these edges."""
        data = {name: array[edges] for name, array in self.data.items() if array.dtype != object}
        return {"geometry": line, "shares": shares, "edge_count": len(self.tails), "data": data}

    @cached_property
    def bent(self) -> Shapes:
        """The shapes, which are all straight if the graph was given none. It must have points."""
        from leastway._geometry.shapes import Shapes

        assert self.points is not None
        return self.shapes or Shapes(np.zeros(len(self.tails) + 1, np.int64), self.points[:0])

    @cached_property
    def ground(self) -> Ground:
        from leastway._geometry.ground import Ground

        assert self.points is not None
        return Ground(self.crs, self.geographic, self.points)

    @cached_property
    def fractions(self) -> NDArray[np.float64]:
        """The share of its edge's length that lies before each bend."""
        assert self.points is not None
        return self.bent.fractions(self.tails, self.heads, self.points, self.ground)

    @cached_property
    def lines(self) -> Lines:
        from leastway._core.roads.lines import Lines

        return Lines(
            self.tails, self.heads, self.points, self.bent, self.fractions, self.ground.turn
        )

    @cached_property
    def courses(self) -> Courses:
        from leastway._roads.courses import courses_of

        return courses_of(self.tails, self.heads, self.bent)

    @cached_property
    def snapper(self) -> Snapper:
        from leastway._roads.snapping import Snapper

        assert self.points is not None
        segments = self.bent.segments(self.tails, self.heads, self.points, self.fractions)
        return Snapper(segments, self.lines, self.ground, self.courses)


_PARTS = (
    *("names", "tails", "heads", "directed", "points", "crs", "geographic"),
    *("shapes", "data", "forbidden", "notes"),
)
