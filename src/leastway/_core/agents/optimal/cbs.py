"""Conflict-based search (Sharon and others, 2015): best first through a tree of constraints.

It splits first the conflicts that must cost something, and takes a path that avoids one for free
without splitting (Boyarski and others, 2015). Its estimate counts the agents that must be delayed
(Felner and others, 2018).
"""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.agents.distances import Distances
    from leastway._core.agents.optimal.marks import FOREVER
    from leastway._core.agents.optimal.splits import AT_GOAL, MEETING, PASSING, Splitter
    from leastway._core.agents.optimal.tree import Tree
    from leastway._core.agents.records import Struct as Conflict
    from leastway._core.base.codes import FOUND, LIMIT, RUNNING, UNREACHABLE
    from leastway._core.base.lists import IntList
    from leastway._core.queues.heap import Heap


class ConflictSearch:
    """Costs are in ticks. It seeks a plan that costs less than the `best` known, and has proved
    that none costs less than `bound`. `solution` is the branch that has the best, or -1."""

    def __init__(
        self,
        distances: Distances,
        starts: NDArray[np.intc],
        goals: NDArray[np.intc],
        memory: int,
    ) -> None:
        self.tree, self.watch, self.memory = Tree(distances, starts, goals), distances.watch, memory
        self.splitter, self.queue, self.cardinal = Splitter(self.tree), Heap(), IntList()
        self.partners = np.zeros(len(starts), np.intc)
        self.bound, self.best, self.solution = 0, FOREVER, -1
        self.children, self.chosen = [-1, -1], Conflict(0, 0, 0, 0)

    def run(self, best: int, expansions: int) -> bool:
        """Go on for so many expansions, given a plan of that cost. False once the bound has met the
        best, or the time or the memory has run out: it must not then be run again."""
        if best < self.best:
            self.best, self.solution = best, -1
        with cython.nogil:
            status = RUNNING if self.tree.size else self._plant()
            while status == RUNNING and expansions:
                if not self.queue.size or self.queue.keys[0] >= self.best:
                    self.bound, status = self.best, FOUND
                elif self.watch.poll() or self.tree.memory() > self.memory:
                    status = LIMIT
                else:
                    self.bound = max(self.bound, cython.cast(cython.int, self.queue.keys[0]))
                    status, expansions = self._expand(self.queue.pop()), expansions - 1
        return status == RUNNING

    def schedule(self) -> NDArray[np.intc]:
        """That of the solution."""
        self.tree.visit(self.solution)
        arrivals = np.asarray(self.tree.arrivals)
        ticks = np.minimum(np.arange(arrivals.max() + 1)[:, None], arrivals)
        return self.tree.nodes.array[ticks + np.asarray(self.tree.paths)]

    def _plant(self) -> int:
        """The root is a chain, with a branch for each agent's first path."""
        branch = -1
        for agent in range(self.tree.agents):
            start = self.tree.starts[agent]
            self.tree.arrivals[agent] = cython.cast(
                cython.int, self.tree.diagram.distances.exact(agent, start)
            )
            self.tree.gather(-1, agent, 0, 0)
            if self.watch.poll() or self.tree.draw(agent, FOREVER) != FOUND:
                return LIMIT
            branch = self.tree.sprout(branch, agent, 0, 0)
            path = self.tree.branches[branch].path
            self.tree.others.add_path(agent, self.tree.nodes, path, self.tree.arrivals[agent])
        self._push(branch)
        return RUNNING

    def _expand(self, branch: int) -> int:
        """RUNNING, or LIMIT."""
        self.tree.visit(branch)
        cost = self.tree.branches[branch].cost
        self._survey()
        if self.best_rank < 0:
            self.best, self.solution = cost, branch
            return RUNNING
        bound = cost + self._least_cover()
        if bound > self.tree.branches[branch].bound:
            self.tree.branches[branch].bound = bound
            self._push(branch)
            return RUNNING
        start = self.tree.used
        self.splitter.split(branch, self.chosen)
        for side in range(2):
            agent, self.children[side] = self.splitter.pair[side], -1
            first = self.splitter.middle if side else start
            end = self.tree.used if side else self.splitter.middle
            self.tree.gather(branch, agent, first, end)
            status = self.tree.draw(agent, self.tree.arrivals[agent] + self.best - 1 - cost)
            if status == LIMIT:
                return LIMIT
            if status == UNREACHABLE:
                continue
            child = self.children[side] = self.tree.sprout(branch, agent, first, end)
            if (
                self.tree.branches[child].cost == cost
                and self.tree.branches[child].conflicts < self.tree.branches[branch].conflicts
            ):
                self.tree.bypass(child)
                self._push(child)
                return RUNNING
        for side in range(2):
            if self.children[side] >= 0:
                self._push(self.children[side])
        return RUNNING

    def _push(self, branch: int) -> int:
        """Of equal bounds the fewest conflicts come first, and of those the newest branch."""
        conflicts = min(self.tree.branches[branch].conflicts, 998) + 1 / (1 + 1e-4 * branch)
        if self.tree.branches[branch].bound < self.best:
            self.queue.push(self.tree.branches[branch].bound + conflicts / 1000, branch)
        return 0

    def _survey(self) -> int:
        """Choose a conflict among the paths last visited, and list the pairs in `cardinal` ones."""
        self.best_rank, self.cardinal.size = -1, 0
        for at in range(1, self.tree.others.size):
            one = self.tree.others.marks[at]
            onward = one.next
            while onward:
                other = self.tree.others.marks[onward]
                onward, tick = other.next, max(one.first, other.first)
                if tick > min(one.last, other.last):
                    continue
                if one.resource >= self.tree.roadmap.size:
                    self._consider(one.agent, other.agent, tick, PASSING)
                elif tick >= self.tree.arrivals[other.agent]:
                    self._consider(other.agent, one.agent, tick, AT_GOAL)
                else:
                    kind = AT_GOAL if tick >= self.tree.arrivals[one.agent] else MEETING
                    self._consider(one.agent, other.agent, tick, kind)
            if one.source < one.resource < self.tree.roadmap.size:
                onward = self.tree.others.newest[one.source]
                while onward:
                    other = self.tree.others.marks[onward]
                    onward = other.next
                    if other.first == one.first and other.source == one.resource:
                        self._consider(one.agent, other.agent, one.first, PASSING)
        return 0

    def _consider(self, a: int, b: int, tick: int, kind: int) -> int:
        conflict = Conflict(a, b, tick, kind)
        rank = self.splitter.rank(conflict)
        if rank >= 8:
            self.cardinal.append(a)
            self.cardinal.append(b)
        if rank > self.best_rank or (rank == self.best_rank and tick < self.chosen.tick):
            self.best_rank, self.chosen = rank, conflict
        return 0

    def _least_cover(self) -> int:
        """At least so many agents must be delayed, since one of each cardinal pair must. Where an
        agent has one partner it is best to delay the partner; otherwise a pair counts as one."""
        cover = 0
        while self.cardinal.size:
            for at in range(self.cardinal.size):
                self.partners[self.cardinal.items[at]] = -1
            for at in range(self.cardinal.size):
                a, b = self.cardinal.items[at], self.cardinal.items[at ^ 1]
                self.partners[a] = b if self.partners[a] in (-1, b) else -2
            a, b = self.cardinal.items[0], self.cardinal.items[1]
            for at in range(self.cardinal.size):
                if self.partners[self.cardinal.items[at]] >= 0:
                    a, b = self.cardinal.items[at], self.cardinal.items[at ^ 1]
                    break
            kept, cover = 0, cover + 1
            for at in range(0, self.cardinal.size, 2):
                one, other = self.cardinal.items[at], self.cardinal.items[at + 1]
                if one not in (a, b) and other not in (a, b):
                    self.cardinal.items[kept], self.cardinal.items[kept + 1] = one, other
                    kept += 2
            self.cardinal.size = kept
        return cover
