"""Turns the lines that edges carry, as OSMnx's do, into their bends."""

from __future__ import annotations

import re
from array import array
from typing import TYPE_CHECKING

import numpy as np

from leastway._geometry.shapes import Shapes, firsts_of, spans

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LINESTRING = re.compile(r"(?i)\s*(?:SRID=\d+;)?LINESTRING\s*[ZM]{0,2}\s*(?:\(([^()]*)\)|EMPTY)\s*")


class Polylines:
    """Lines in the plane, ends included, each for an edge that goes by its number."""

    def __init__(self) -> None:
        self.edges, self.counts, self.points = array("q"), array("q"), array("d")
        self.unread = array("q")  # the edges whose geometry is no line

    def add_wkt(self, edge: int, text: str) -> None:
        if not (match := _LINESTRING.fullmatch(text)):
            self.unread.append(edge)
        elif inside := match[1]:
            count, words = inside.count(",") + 1, inside.replace(",", " ").split()
            width = len(inside.partition(",")[0].split())
            try:
                numbers = array("d", map(float, words))
            except ValueError:
                width = 0
            if width < 2 or count < 2 or len(words) != count * width:
                self.unread.append(edge)
                return
            for spare in range(width, 2, -1):
                del numbers[spare - 1 :: spare]
            self.edges.append(edge)
            self.counts.append(count)
            self.points += numbers

    def add(
        self, edges: NDArray[np.int64], counts: NDArray[np.int64], points: NDArray[np.float64]
    ) -> None:
        self.edges.frombytes(edges.astype(np.int64).tobytes())
        self.counts.frombytes(counts.astype(np.int64).tobytes())
        self.points.frombytes(points.tobytes())

    def shapes(
        self, tails: NDArray[np.float64], heads: NDArray[np.float64]
    ) -> tuple[Shapes, str | None]:
        """The bends of edges with these ends, and what was left out, if anything."""
        edges, lines = np.unique(np.asarray(self.edges, np.int64), return_index=True)
        points = np.asarray(self.points, np.float64).reshape(-1, 2)
        first = firsts_of(np.asarray(self.counts, np.int64))
        starts, stops = first[lines], first[lines + 1] - 1
        tail, head = tails[edges], heads[edges]

        with np.errstate(invalid="ignore", over="ignore"):
            ahead = _apart(points[starts], tail), _apart(points[stops], head)
            back = _apart(points[stops], tail), _apart(points[starts], head)
            # An undirected graph lists an edge from either end, whichever way its line runs.
            is_turned = back[0] + back[1] < ahead[0] + ahead[1]
            gaps = np.where(is_turned, back, ahead)
            steps = np.append(_apart(points[:-1], points[1:]), 0)
            steps[first[1:] - 1] = 0
            lengths = np.add.reduceat(steps, first[:-1])[lines]
            span = _apart(tail, head)
            # A line may stop short of its nodes, but one far off is in other coordinates.
            fits = (gaps.sum(axis=0) <= 10 * np.minimum(lengths, span) + span) | (
                gaps.sum(axis=0) <= lengths * (span == 0)
            )
            fits &= np.isfinite(lengths)
            is_at_node = (gaps <= 1e-9 * lengths).astype(np.int64)

        counts = np.where(fits, stops - starts + 1 - is_at_node.sum(axis=0), 0)
        begins = np.where(is_turned, stops - is_at_node[0], starts + is_at_node[0])
        along = spans(np.zeros_like(counts), counts) * np.repeat(1 - 2 * is_turned, counts)
        by_edge = np.zeros(len(tails), np.int64)
        by_edge[edges] = counts
        shapes = Shapes(firsts_of(by_edge), points[np.repeat(begins, counts) + along])
        if not len(bad := np.append(edges[~fits], np.asarray(self.unread, np.int64))):
            return shapes, None
        return shapes, (
            f"the geometry of {len(bad):,} of {len(tails):,} edges is left out, and they count as "
            f"straight; the first is edge {bad.min()}. Each must be a LineString from one of its "
            "nodes to the other, in their coordinates"
        )


def _apart(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.hypot(*(a - b).T)
