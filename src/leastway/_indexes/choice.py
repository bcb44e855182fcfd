"""Picks the index that a map gets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leastway._core.graph.network import Network
from leastway._core.grid.terrain import Terrain
from leastway._indexes.face_landmarks import FaceLandmarkIndex, build_face_landmark_index
from leastway._indexes.graphs import GraphIndex, build_graph_index
from leastway._indexes.landmarks import LandmarkIndex, build_landmark_index
from leastway._indexes.stored import require
from leastway._indexes.subgoals import SubgoalIndex, build_subgoal_index, has_subgoals
from leastway.errors import warn

if TYPE_CHECKING:
    from leastway._core.search.topology import Topology
    from leastway._indexes.base import Index, Report
    from leastway._indexes.stored import Arrays


def build_index(topology: Topology, report: Report) -> Index | None:
    """None if no index would help."""
    if isinstance(topology, Terrain):
        return _build_grid_index(topology, report)
    assert isinstance(topology, Network)
    index = build_graph_index(topology, report)
    if index is None:
        warn(
            "prepare() will not help this graph, which is too densely or randomly connected to "
            "have a hierarchy; its queries run as before"
        )
    return index


def _build_grid_index(terrain: Terrain, report: Report) -> Index | None:
    if not terrain.jumps_pay():
        return build_face_landmark_index(terrain, report)
    if terrain.cost_array is not None:
        by_faces = build_face_landmark_index(terrain, lambda share: report(share / 2))
        return by_faces or build_landmark_index(terrain, lambda share: report((1 + share) / 2))
    subgoals = build_subgoal_index(terrain, report) if has_subgoals(terrain) else None
    return subgoals or build_landmark_index(terrain, report)


def restore_index(topology: Topology, kind: object, arrays: Arrays) -> Index:
    kinds: list[type[Index]] = [SubgoalIndex, LandmarkIndex, FaceLandmarkIndex]
    if isinstance(topology, Network):
        kinds = [GraphIndex]
    fitting = [index for index in kinds if index.kind == kind]
    require(fitting, "kind of index")
    return fitting[0](topology, arrays)
