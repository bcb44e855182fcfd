"""Looks for a few agents that would have no plan even if they were alone.

That proves that all have none, long before a search over all of them could end.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from leastway._core.agents.lacam import NO_PLAN

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.agents.roadmap import Roadmap
    from leastway._maps.agents.problem import Problem

SUSPECTS = 4  # agents that are tried in one turn
FARTHEST = 5000  # nodes round a suspect, among which its neighbours are sought
GROUP_SIZES = 2, 3, 4, 6, 9, 14


def find_deadlock(problem: Problem, nodes: NDArray[np.intc], work: int, turn: int) -> list[int]:
    """A few agents that have no plan, or an empty list. It tries agents that are off their goals
    at `nodes`, each with its nearest neighbours, for about `work` moves in all. Each `turn` tries
    other agents."""
    astray = np.flatnonzero(nodes != problem.goals)
    suspects = np.roll(astray, -SUSPECTS * turn)[:SUSPECTS].tolist()
    work //= 2 * len(suspects)
    standing = {node: agent for agent, node in enumerate(nodes.tolist())}
    for suspect in suspects:
        round_it = islice(_outward(problem.roadmap, nodes.item(suspect)), FARTHEST)
        near = list(islice((standing[n] for n in round_it if n in standing), GROUP_SIZES[-1]))
        for size in sorted({min(size, len(near)) for size in GROUP_SIZES}):
            if _has_no_plan(problem, near[:size], work):
                return fewest_in_deadlock(problem, near[:size], work)
    return []


def fewest_in_deadlock(problem: Problem, agents: list[int], work: int) -> list[int]:
    """Of agents that have no plan, those that are needed to show it."""
    for agent in agents[::-1] if len(agents) <= GROUP_SIZES[-1] else ():
        others = [other for other in agents if other != agent]
        if _has_no_plan(problem, others, work):
            agents = others
    return sorted(agents)


def _has_no_plan(problem: Problem, agents: list[int], work: int) -> bool:
    if len(agents) < 2 or problem.distances.watch.poll():
        return False
    return problem.search(0, agents).run(1 + work // len(agents)) == NO_PLAN


def _outward(roadmap: Roadmap, start: int) -> Iterator[int]:
    """The nodes by the number of steps from `start`, whichever way those lead."""
    sides = (roadmap.first_out, roadmap.heads), (roadmap.first_in, roadmap.tails)
    queue, seen = [start], {start}
    for node in queue:
        yield node
        for first, ends in sides:
            for arc in range(first[node], first[node + 1]):
                if ends[arc] not in seen:
                    seen.add(ends[arc])
                    queue.append(ends[arc])
