"""Picks the index that a map gets."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

from leastway._core.network import Network
from leastway._indexes.graphs import GraphIndex, build_graph_index
from leastway._indexes.landmarks import LandmarkIndex, build_landmark_index
from leastway._indexes.stored import require
from leastway._indexes.subgoals import SubgoalIndex, build_subgoal_index, has_subgoals

if TYPE_CHECKING:
    from leastway._indexes.base import Index, Report
    from leastway._indexes.stored import Arrays


def build_index(atlas: Any, report: Report) -> Index | None:
    """None if no index would help."""
    if not isinstance(atlas, Network):
        subgoals = build_subgoal_index(atlas, report) if has_subgoals(atlas) else None
        return subgoals or build_landmark_index(atlas, report)
    index = build_graph_index(atlas, report)
    if index is None:
        warnings.warn(
            "prepare() will not help this graph, which is too densely or randomly connected to "
            "have a hierarchy; its queries run as before",
            stacklevel=3,
        )
    return index


def restore_index(atlas: Any, kind: object, arrays: Arrays) -> Index:
    kinds = [GraphIndex] if isinstance(atlas, Network) else [SubgoalIndex, LandmarkIndex]
    fitting = [index for index in kinds if index.kind == kind]
    require(fitting, "kind of index")
    return fitting[0](atlas, arrays)
