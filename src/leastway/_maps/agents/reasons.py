"""Why agents have no plan, in sentences that name them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._failure import Wording

if TYPE_CHECKING:
    from numpy.typing import NDArray

MOST_NAMED = 8


class Reason:
    """A `template` with fields for `{agents}`, for `{timeout}` and for each of the `nodes`."""

    def __init__(
        self, template: str, agents: Sequence[int], timeout: float = 0.0, **nodes: Any
    ) -> None:
        self.template, self.agents, self.timeout, self.nodes = template, agents, timeout, nodes

    def __str__(self) -> str:
        return self.worded(Wording())

    def worded(self, wording: Wording) -> str:
        named = [wording.agent(agent) for agent in self.agents[:MOST_NAMED]]
        if len(self.agents) > MOST_NAMED:
            named.append(f"{len(self.agents) - MOST_NAMED:,} more")
        listed = " and ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))
        return self.template.format(
            agents=f"agent{'s' * (len(named) != 1)} {listed}",
            timeout=wording.budget("timeout", self.timeout),
            **{name: wording.node(label) for name, label in self.nodes.items()},
        )


def sharing(nodes: NDArray[np.intc], role: str, label: Callable[[int], Any]) -> Reason | None:
    """Of the first node that several agents have as their start, or their goal."""
    if len(set(nodes.tolist())) == len(nodes):
        return None
    _, first, counts = np.unique(nodes, return_index=True, return_counts=True)
    node = nodes.item(first[counts > 1].min())
    agents = np.flatnonzero(nodes == node).tolist()
    return Reason(f"{{agents}} share the {role} {{node}}", agents, node=label(node))


def on_walls(
    nodes: NDArray[np.intc],
    are_open: NDArray[np.bool_],
    role: str,
    label: Callable[[int], Any],
    numbers: NDArray[Any] | None = None,
) -> Reason | None:
    """`numbers` are those of the agents, if they do not count from 0."""
    if are_open.all():
        return None
    walled = np.flatnonzero(~are_open)
    agents = (walled if numbers is None else numbers[walled]).tolist()
    template = f"the {role} of {{agents}}, {{node}}, is on a wall"
    if len(agents) > 1:
        template = f"the {role}s of {{agents}} are on walls; the first is {{node}}"
    return Reason(template, agents, node=label(nodes.item(walled[0])))


def out_of_reach(agents: list[int], start: Any, goal: Any) -> Reason:
    template = "{agents} cannot arrive: no steps lead from {start} to {goal}"
    return Reason(template + ", for the first" * (len(agents) > 1), agents, start=start, goal=goal)


def in_deadlock(agents: list[int]) -> Reason:
    return Reason("{agents} cannot get past each other: no order of moves lets all arrive", agents)


def unmeasured(agents: Sequence[int], timeout: float) -> Reason:
    template = (
        "the search stopped at its limit, {timeout}, before it had measured the way for {agents}"
    )
    return Reason(template, agents, timeout)


def cut_short(agents: list[int], timeout: float | None) -> Reason:
    """With no timeout it was the memory that ran out."""
    limit = "its limit of memory" if timeout is None else "its limit, {timeout}"
    astray = ", and at best {agents} had yet to arrive" * bool(agents)
    return Reason(f"the search stopped at {limit}{astray}", agents, timeout or 0.0)
