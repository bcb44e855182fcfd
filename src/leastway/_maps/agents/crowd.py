"""Agents that move one tick at a time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from leastway import _arrays, _checks
from leastway._maps.agents import reasons
from leastway._maps.agents.marching import March
from leastway._maps.agents.roadmaps import check_paired, checked_seed, nodes_of
from leastway.errors import InputError, InputTypeError, OutsideError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.snapshot import Snapshot

__all__ = ["Crowd"]


class Crowd:
    """What `crowd` returns. Agents are known by their places in `positions`.

    >>> import leastway as lw
    >>> crowd = lw.Grid(walls=[[0, 0, 0], [1, 0, 1]]).crowd([(0, 0), (0, 2)], [(0, 2), (0, 0)])
    >>> while not crowd.arrived.all():
    ...     positions = crowd.step()
    >>> positions.tolist()
    [[0, 2], [0, 0]]

    Each tick sees the map as it then is. An agent with no way to its goal waits until there is one.
    Of agents that share a goal, one arrives and the others queue round it.
    """

    def __init__(self, map: Any, starts: Any, goals: Any, seed: int) -> None:
        self._map, self._lock = map, RLock()
        self._march = March(checked_seed(seed))
        self.add(starts, goals)

    @property
    def positions(self) -> Any:
        """A copy: on a grid an array of shape `(agents, ndim)`, and on a graph a list of nodes."""
        with self._lock:
            return self._map._snapshot.names.labels(self._march.nodes)

    @property
    def arrived(self) -> NDArray[np.bool_]:
        """For each agent, whether it stands on its goal. Others may yet need it to step aside."""
        with self._lock:
            return self._march.nodes == self._march.goals

    def step(self) -> Any:
        """Move each agent by a step or not at all, and return the new `positions`."""
        with self._turn() as snapshot:
            return self._march.tick(snapshot)

    def set_goals(self, agents: Any, goals: Any) -> None:
        """Give `agents` (a number, numbers or a mask) a goal each, or one for all of them."""
        with self._turn() as snapshot:
            numbers = self._numbers(agents)
            if not snapshot.names.is_one(goals):
                _checks.in_order(agents, "agents", "goals")
            nodes = _goal_nodes(snapshot, goals, len(numbers))
            if len(nodes) != len(numbers):
                raise InputError(
                    f"each agent takes one goal, but there are "
                    f"{_checks.counted(len(numbers), 'agent')} and "
                    f"{_checks.counted(len(nodes), 'goal')}"
                )
            _check_one_goal_each(numbers, nodes)
            _warn_of_walls(snapshot, nodes, numbers)
            self._march.set_goals(numbers, nodes)

    def add(self, starts: Any, goals: Any) -> None:
        """Add agents after the last, with a goal each or one for all. Each start must be free of
        walls and of other agents."""
        with self._turn() as snapshot:
            sources = nodes_of(snapshot, starts, "starts")
            targets = _goal_nodes(snapshot, goals, len(sources))
            check_paired(sources, targets)
            label, nodes = snapshot.names.label, self._march.nodes
            numbers = len(nodes) + np.arange(len(sources))
            if reason := reasons.on_walls(
                sources, snapshot.are_open(sources), "start", label, numbers
            ) or reasons.sharing(np.concatenate([nodes, sources]), "node", label):
                raise InputError(str(reason))
            _warn_of_walls(snapshot, targets, numbers)
            self._march.add(snapshot, sources, targets)

    def remove(self, agents: Any) -> None:
        """Take out `agents` (a number, numbers or a mask). Those after them move up, in order."""
        with self._lock:
            self._march.remove(self._numbers(agents))

    def __len__(self) -> int:
        return len(self._march.nodes)

    def __repr__(self) -> str:
        return f"<Crowd of {_checks.counted(len(self), 'agent')}, {self.arrived.sum():,} arrived>"

    def __reduce__(self) -> NoReturn:
        raise InputTypeError(
            "a Crowd cannot be pickled or copied; make another from its positions and the goals "
            "that you gave it"
        )

    @contextmanager
    def _turn(self) -> Iterator[Snapshot]:
        with self._lock, self._map._snapshot.pinned("this crowd") as snapshot:
            yield snapshot

    def _numbers(self, agents: Any) -> NDArray[np.intp]:
        is_listed = _arrays.is_collection(agents) and not _arrays.is_array(agents)
        try:
            given = np.asarray(list(agents) if is_listed else agents)
        except ValueError:  # ragged
            given = np.asarray(None)
        if given.dtype == bool and given.shape == (len(self),):
            return np.flatnonzero(given)
        if given.ndim > 1 or (given.size and given.dtype.kind not in "iu"):
            raise InputTypeError(
                f"agents must be agents' numbers, or a mask of {len(self):,} flags, not "
                f"{_checks.brief(agents)}"
            )
        numbers = given.reshape(-1)
        if len(absent := numbers[(numbers < 0) | (numbers >= len(self))]):
            raise OutsideError(
                f"there is no agent {absent[0]}: the crowd has {len(self):,}, numbered from 0"
            )
        return numbers.astype(np.intp)


def _goal_nodes(snapshot: Snapshot, goals: Any, agents: int) -> NDArray[np.intc]:
    """A single goal stands for each of so many agents."""
    if snapshot.names.is_one(goals):
        return nodes_of(snapshot, [goals], "goals").repeat(agents)
    return nodes_of(snapshot, goals, "goals")


def _check_one_goal_each(agents: NDArray[np.intp], goals: NDArray[np.intc]) -> None:
    if len(agents) > 1 and not (agents[1:] > agents[:-1]).all():
        pairs = np.unique(np.column_stack([agents, goals]), axis=0)
        if len(twice := pairs[1:, 0][pairs[1:, 0] == pairs[:-1, 0]]):
            raise InputError(f"agent {twice[0]} is listed twice, with different goals")


def _warn_of_walls(snapshot: Snapshot, goals: NDArray[np.intc], agents: NDArray[np.intp]) -> None:
    are_open, label = snapshot.are_open(goals), snapshot.names.label
    if reason := reasons.on_walls(goals, are_open, "goal", label, agents):
        warn(f"{reason}; an agent waits until its goal is opened or changed")
