"""Gives small maps the indexes that `prepare` keeps for large ones."""

from unittest import mock

import numpy as np
from hypothesis import strategies as st

from leastway._indexes import face_landmarks, graphs, hierarchy, landmarks, subgoals

# None leaves the choice to `prepare`; 0 leaves no core; a negative number, a core with no table.
table_sides = st.sampled_from([None, 0, 3, -6])


def indexed(built, table_side=None):
    """Prepare the map even if that does not pay, with a core of this size."""

    def build(first_out, heads, weights, watch, usual=None, *rest):
        side = usual if table_side is None else abs(table_side)
        arrays = hierarchy.build_hierarchy(first_out, heads, weights, watch, side, *rest)
        is_searched = table_side is not None and table_side < 0
        return {name: arrays[name] for name in arrays if not (is_searched and "table" in name)}

    with (
        mock.patch.object(graphs, "build_hierarchy", build),
        mock.patch.object(subgoals, "build_hierarchy", build),
        mock.patch.object(hierarchy.Hierarchy, "search_effort", lambda self: 0),
        mock.patch.object(face_landmarks, "_helps", lambda index, terrain, region: True),
        mock.patch.object(landmarks, "_helps", lambda index, terrain: True),
    ):
        return built.prepare()


def maze(side=41):
    """Walls across every fourth row, each with a gap at one end, by turns."""
    walls = np.zeros((side, side), bool)
    walls[2::8, :-2] = walls[6::8, 2:] = True
    return walls
