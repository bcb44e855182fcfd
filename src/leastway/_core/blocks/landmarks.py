"""Landmarks (Goldberg and Harrelson 2005) for the block sweep, kept only on the faces of blocks."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.codes import NO_LIMIT
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.blocks.estimates import FARTHEST, MOST_GOALS, Estimates
    from leastway._core.blocks.sweep import BlockSweep


def face_nodes(sweep: BlockSweep) -> NDArray[np.intc]:
    """A row for each face. Past the edge of the grid it has node 0, which is a wall."""
    array = np.empty((sweep.tiling.face_count, sweep.tiling.face_size), np.intc)
    nodes = array
    with cython.nogil:
        for block in range(sweep.tiling.count):
            place = sweep.tiling.place_of(block)
            for side in range(6 - 2 * sweep.lattice.ndim, 6):
                face = sweep.tiling.face_of(place, side)
                for cell in range(sweep.tiling.face_size):
                    nodes[face, cell] = sweep.tiling.node_on_face(place, side, cell)
            if block % 4096 == 0:
                sweep.watch.poll()
    return array


def costs_on_faces(
    sweep: BlockSweep, nodes: NDArray[np.intc], landmark: int, backward: bool
) -> NDArray[np.float64]:
    """The cost from a free node to each of these, or back."""
    array = np.empty((nodes.shape[0], nodes.shape[1]))
    costs = array
    with cython.nogil:
        sweep.begin(backward, INF)
        sweep.arrive(landmark, 0.0)
        sweep.run(0, NO_LIMIT)
        for face in range(nodes.shape[0]):
            for cell in range(nodes.shape[1]):
                costs[face, cell] = sweep.total_at(nodes[face, cell])
    return array


def place_goals(sweep: BlockSweep, estimates: Estimates, goals: IntList) -> int:
    """Bound the potentials of the goals, which must be free. It spoils the sweep's totals."""
    if goals.size <= MOST_GOALS:
        for at in range(goals.size):
            _place_goal(sweep, estimates, goals.items[at], at)
        estimates.goal_count = goals.size
    return 0


def _place_goal(sweep: BlockSweep, estimates: Estimates, goal: int, number: int) -> int:
    """Every way to the goal has a last cell on its block's faces, so a potential there plus the
    cost from there within the block, at its least, will do. If a link leads into the block, that is
    not so. A potential on a face, less the cost out to there, is then a bound, if a looser one."""
    costs = cython.declare(cython.int[64])
    home = sweep.tiling.home_of(goal)
    place = sweep.tiling.place_of(home)
    sweep.begin(True, INF)  # which brings `link_ends` up to date
    backward = not (sweep.terrain.links.count and sweep.visitor.link_ends[home] & 2)
    if not backward:
        sweep.begin(False, INF)
    sweep.arrive(goal, 0.0)
    sweep.visitor.visit(home, sweep.blocks[home].dirty, None)
    for column in range(estimates.potentials.shape[1]):
        estimates.at_goals[number][column] = FARTHEST
    # The looser bound is the same sum, with each potential counted down from the farthest.
    flip = 0 if backward else FARTHEST
    for side in range(6 - 2 * sweep.lattice.ndim, 6):
        for cell in range(sweep.tiling.face_size):
            node = sweep.tiling.node_on_face(place, side, cell)
            cost = min(sweep.total_at(node) / estimates.unit, 32767.0)
            costs[cell] = cython.cast(cython.int, cost) + (not backward)
        face = sweep.tiling.face_of(place, side)
        for column in range(estimates.potentials.shape[1]):
            least = _least_sum(estimates, face, column, costs, flip)
            estimates.at_goals[number][column] = min(least, estimates.at_goals[number][column])
    for column in range(estimates.potentials.shape[1]):
        estimates.at_goals[number][column] ^= flip
    return 0


def _least_sum(estimates: Estimates, face: int, column: int, costs: Any, flip: int) -> int:
    least = FARTHEST
    for first in range(0, estimates.potentials.shape[2], 16):
        for cell in range(16):
            potential = estimates.potentials[face, column, first + cell] ^ flip
            least = min(least, potential + costs[first + cell])
    return least
