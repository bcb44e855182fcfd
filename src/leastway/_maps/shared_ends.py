"""Finds the pairs of a batch that have an end in common, and would be quicker in one sweep.

Two pairs of each group go alone first, and show what the others would take.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from leastway._indexes.base import EFFORTS, effort_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.snapshot import Snapshot

SMALLEST_GROUP = 6
TRIALS = 2
LEAST_EFFORT, SETTING_UP = 500.0, 50_000.0  # nanoseconds, for a query and for a sweep
MARGIN = 1.5  # by which a sweep must look quicker; it has one thread, and the pairs would have all
MOST_QUERIES = 12  # to a sweep, unless jumps or an index answer them


class Groups(NamedTuple):
    """`pairs` has their positions in the batch, group after group, and `ends` and `others` their
    nodes. `firsts` says where each group begins, and `backward` whether it shares its goal."""

    pairs: NDArray[np.intp]
    ends: NDArray[np.intc]
    others: NDArray[np.intc]
    firsts: NDArray[np.intp]
    sizes: NDArray[np.intp]
    backward: NDArray[np.bool_]

    def trials(self) -> NDArray[np.intp]:
        return self.pairs[(self.firsts[:, None] + np.arange(TRIALS)).ravel()]

    def worth_sweeping(
        self, snapshot: Snapshot, work_done: NDArray[np.int64]
    ) -> list[tuple[NDArray[np.intp], bool, int]]:
        """For each such group its other pairs, whether it shares its goal, and how many nodes the
        sweep may expand before it has saved nothing. `work_done` has a row for each pair of the
        batch; a trial's holds its status, its algorithm and the nodes that it expanded."""
        failed, algorithms, expanded = work_done[self.trials()].T
        # What a failure takes depends on earlier queries, and the choice must not.
        efforts = np.where(failed, 0, effort_of(algorithms, expanded, snapshot.index))
        found = np.maximum((failed == 0).reshape(-1, TRIALS).sum(axis=1), 1)
        each = efforts.reshape(-1, TRIALS).sum(axis=1) / found + LEAST_EFFORT
        singly = each * (self.sizes - TRIALS)
        reach = np.maximum.reduceat(snapshot.nodes_as_near(self.ends, self.others), self.firsts)
        per_node = EFFORTS[snapshot.sweep_name]
        together = reach * per_node
        if not snapshot.skips_nodes():
            together = np.minimum(together, MOST_QUERIES * each)
        pays = singly > MARGIN * together + SETTING_UP
        return [
            (self.pairs[first + TRIALS : first + size], bool(backward), int(budget))
            for first, size, backward, budget in zip(
                self.firsts[pays],
                self.sizes[pays],
                self.backward[pays],
                singly[pays] / per_node,
                strict=True,
            )
            if not snapshot.topology.is_wall(self.ends[first])
        ]


def groups_of(sources: NDArray[np.intc], targets: NDArray[np.intc]) -> Groups | None:
    """Each pair goes with whichever of its ends more pairs have. None if no group is large."""
    if len(sources) < SMALLEST_GROUP or not (_repeats(sources) or _repeats(targets)):
        return None
    backward = _times_given(targets) >= _times_given(sources)
    ends, others = np.where(backward, targets, sources), np.where(backward, sources, targets)
    keys = 2 * ends.astype(np.int64) + backward
    pairs = np.flatnonzero(_times_given(keys) >= SMALLEST_GROUP)
    if not len(pairs):
        return None
    pairs = pairs[np.argsort(keys[pairs], kind="stable")]
    _, firsts, sizes = np.unique(keys[pairs], return_index=True, return_counts=True)
    return Groups(pairs, ends[pairs], others[pairs], firsts, sizes, backward[pairs[firsts]])


def _repeats(nodes: NDArray[np.intc]) -> bool:
    """Whether any comes often enough for a group."""
    in_order, gap = np.sort(nodes), SMALLEST_GROUP - 1
    return bool((in_order[gap:] == in_order[:-gap]).any())


def _times_given(values: NDArray[np.integer]) -> NDArray[np.intp]:
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[which]
