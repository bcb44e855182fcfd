"""The answer for many agents."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _pickles
from leastway._checks import counted
from leastway._names.cells import CellNames
from leastway.path import Path, Status

if TYPE_CHECKING:
    import os

    from numpy.typing import NDArray

    from leastway._maps.agents.reasons import Reason
    from leastway._names import Names
    from leastway._roads.roads import Roads

__all__ = ["Plan"]


class Moves(NamedTuple):
    """`nodes` has a row for each tick, and none if there is no plan. `costs` are by agent, and on a
    graph so are the `edges`, of which a wait has none."""

    names: Names
    nodes: NDArray[np.intc]
    costs: NDArray[np.float64]
    edges: list[NDArray[np.intc]] | None
    roads: Roads | None


class Plan:
    """What `plan` returns: where each agent is at each tick, or the reason that there is no plan.
    It is true if all agents arrive.

    >>> import leastway as lw
    >>> plan = lw.Grid(walls=[[0, 0, 0]]).plan([(0, 0), (0, 1)], [(0, 1), (0, 2)])
    >>> plan
    <Plan found, 2 agents, 1 tick, cost 2, optimal>
    >>> plan.positions.tolist()
    [[[0, 0], [0, 1]], [[0, 1], [0, 2]]]

    Attributes:
        status: `"found"`; `"blocked"` if an end is on a wall or is shared; `"unreachable"` if it is
            proved that there is no plan; or `"limit"`.
        cost: What the agents pay for their steps and waits, each until it last arrives. `inf` if
            there is no plan.
        lower_bound: No plan costs less.
        makespan: The tick at which the last agent arrives.
    """

    _moves: Moves  # unless it was unpickled
    _positions: Any = None
    _paths: list[Path] | None = None

    def __init__(
        self,
        status: Status,
        reason: Reason | str | None,
        lower_bound: float,
        moves: Moves,
        cost: float = inf,
    ) -> None:
        self.status, self.cost, self.lower_bound = status, cost, lower_bound
        self.makespan = max(len(moves.nodes) - 1, 0)
        self._reason, self._moves, self._agents = reason, moves, len(moves.costs)

    @property
    def reason(self) -> str | None:
        """Why there is no plan, in a sentence that names the agents; None if there is one."""
        return None if self._reason is None else str(self._reason)

    @property
    def is_optimal(self) -> bool:
        """Whether it is proved that no plan costs less."""
        return bool(self) and self.cost <= self.lower_bound

    @property
    def positions(self) -> Any:
        """On a grid an array of shape `(makespan + 1, agents, ndim)`; on a graph a list of the
        agents' nodes for each tick. It has no ticks if there is no plan."""
        if self._positions is None:
            names, nodes = self._moves.names, self._moves.nodes
            is_grid = isinstance(names, CellNames)
            self._positions = names.labels(nodes) if is_grid else list(map(names.labels, nodes))
        return self._positions

    @property
    def paths(self) -> list[Path]:
        """A path for each agent, with a node for each tick until it last arrives."""
        if self._paths is None:
            self._paths = [self._path(agent) for agent in range(self._agents)]
        return self._paths

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the plan, whole or not at all, in the form that the file's suffix names.

        `.json` has the figures and each agent's path, or the status and reason if there is no plan.
        `.csv` has a row for each agent and tick. `.txt` is what mapf-visualizer reads, for 2-D
        grids of squares. Those two are refused if there is no plan.
        """
        from leastway._maps.agents.files import save

        save(self, file)

    def __bool__(self) -> bool:
        return self.status is Status.FOUND

    def __repr__(self) -> str:
        if not self:
            return f"<Plan {self.status}: {self.reason}>"
        size = f"{counted(self._agents, 'agent')}, {counted(self.makespan, 'tick')}"
        bound = "optimal" if self.is_optimal else f"at best {self.lower_bound:.7g}"
        return f"<Plan {self.status}, {size}, cost {self.cost:.7g}, {bound}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickles.reduced(self)

    def __getstate__(self) -> dict[str, Any]:
        own = {"_moves", "_positions", "_paths", "_reason", "_agents", "status"}
        return {
            "version": _pickles.VERSION,
            "status": str(self.status),
            "reason": self.reason,
            "positions": self.positions,
            "paths": self.paths,
            "agents": self._agents,
            "attributes": {name: value for name, value in vars(self).items() if name not in own},
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        _pickles.is_from_0_1(state)  # which refuses a later version
        self.status, self._reason = Status(state["status"]), state["reason"]
        self._positions, self._paths = state["positions"], state["paths"]
        self._agents = state["agents"]
        vars(self).update(state["attributes"])

    def _path(self, agent: int) -> Path:
        names, nodes, costs, edges, roads = self._moves
        way = nodes[:, agent]
        arrivals = np.flatnonzero(np.diff(way, prepend=-1))
        labels = names.labels(way[: arrivals.max(initial=-1) + 1])
        own_edges = None if edges is None else edges[agent]
        path = Path(
            labels, costs.item(agent), self.status, 0, "plan", own_edges, names.layout, roads
        )
        path._failure = self.reason
        if edges is not None:
            path._passed = tuple(names.labels(way[arrivals]))
        return path
