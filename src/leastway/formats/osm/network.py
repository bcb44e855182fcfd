"""Cuts the open ways into stretches from junction to junction, and those into directed edges."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.ground import Ground
from leastway._geometry.shapes import Shapes, firsts_of, spans
from leastway.formats.osm.extract import Extract

if TYPE_CHECKING:
    from numpy.typing import NDArray

CRS = "EPSG:4326"


class Network:
    """Edges are in the order of their ways' ids, then along the way, with forward before backward.

    Attributes:
        node_ids, points: Of the junctions, which include ends, barriers and via nodes.
        tails, heads: Node ids, by edge.
        stretches, is_backward: By edge. The two directions of a stretch have the same number.
        cut_ways: The ids of the ways that lack some of their nodes.
    """

    def __init__(self, extract: Extract) -> None:
        ways = np.repeat(np.arange(len(extract.open_ways)), np.diff(extract.first))
        is_known = ~np.isnan(extract.points[extract.members, 0])
        is_cut = np.bincount(ways[~is_known], minlength=len(extract.open_ways)) > 0
        way_ids = np.array(extract.open_ways, np.int64)
        self.cut_ways = set(way_ids[is_cut].tolist())

        nodes, ways, continues = _runs(extract.members, ways, is_known)
        is_junction = np.bincount(nodes, minlength=len(extract.node_ids)) > 1
        is_junction[nodes[~continues | ~np.roll(continues, 1)]] = True
        vias = [node for each in extract.restrictions for node in each.via_nodes]
        stops = np.concatenate([extract.barriers, np.array(vias, np.int64)])
        is_junction[nodes[np.isin(extract.node_ids, stops)[nodes]]] = True
        self.node_ids, self.points = extract.node_ids[is_junction], extract.points[is_junction]

        # A stretch is the nodes from one position in `nodes` to another.
        junctions = np.flatnonzero(is_junction[nodes])
        goes_on = continues[junctions[:-1]]
        begins, ends = junctions[:-1][goes_on], junctions[1:][goes_on]
        points = extract.points[nodes]
        lengths = _lengths(points, continues, begins)

        found = [extract.ways[number] for number in extract.open_ways]
        speeds = np.array([way.passage[1:3] for way in found], float).reshape(-1, 2) / 3.6
        durations = np.array([way.passage.duration for way in found], float)
        whole = np.bincount(ways[begins], lengths, len(found))
        is_timed = (durations > 0) & (whole > 0) & ~is_cut
        speeds[is_timed] = (speeds[is_timed] > 0) * (whole[is_timed] / durations[is_timed])[:, None]

        self.stretches, sides = np.nonzero(speeds[ways[begins]])
        self.is_backward = sides == 1
        begins, ends = begins[self.stretches], ends[self.stretches]
        lengths = lengths[self.stretches]
        ways = ways[begins]
        tails = np.where(self.is_backward, ends, begins)
        self.tails = extract.node_ids[nodes[tails]]
        self.heads = extract.node_ids[nodes[begins + ends - tails]]

        counts = ends - begins - 1
        steps = spans(np.ones_like(counts), counts) * np.repeat(1 - 2 * sides, counts)
        self.shapes = Shapes(firsts_of(counts), points[np.repeat(tails, counts) + steps])
        self.edge_data: dict[str, NDArray[Any]] = {
            "length": lengths,
            "time": lengths / speeds[ways, sides],
            "way": way_ids[ways],
            "highway": np.array([way.passage.highway for way in found], object)[ways],
            "name": np.array([way.name for way in found], object)[ways],
            "bridge": np.array([way.is_bridge for way in found], bool)[ways],
            "tunnel": np.array([way.is_tunnel for way in found], bool)[ways],
        }


def _runs(
    nodes: NDArray[Any], ways: NDArray[Any], is_known: NDArray[np.bool_]
) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.bool_]]:
    """The runs of two or more known nodes, their ways, and whether each is joined to the next."""
    is_new = np.ones(len(nodes), bool)
    is_new[1:] = (nodes[1:] != nodes[:-1]) | (ways[1:] != ways[:-1])
    nodes, ways, is_known = nodes[is_new], ways[is_new], is_known[is_new]
    continues = np.zeros(len(nodes), bool)
    continues[:-1] = is_known[:-1] & is_known[1:] & (ways[:-1] == ways[1:])
    is_joined = continues | np.roll(continues, 1)
    return nodes[is_joined], ways[is_joined], continues[is_joined]


def _lengths(
    points: NDArray[np.float64], continues: NDArray[np.bool_], begins: NDArray[Any]
) -> NDArray[np.float64]:
    if not len(begins):
        return np.zeros(0)
    legs = np.zeros(len(points))
    joined = np.flatnonzero(continues)
    legs[joined] = Ground(CRS, True, points).distances(points[joined], points[joined + 1])
    return np.add.reduceat(legs, begins)
