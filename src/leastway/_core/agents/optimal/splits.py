"""Turns a conflict into two sets of constraints, one of which every plan obeys.

Banning one node at a time would try each of the many like ways in which two agents can meet. So
conflicts at goals, in corridors and in open rectangles are settled at once (Li and others,
"Pairwise Symmetry Reasoning for Multi-Agent Path Finding Search", 2021).
"""

import cython
import numpy as np

from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from leastway._core.agents.optimal.marks import ANYWHERE
    from leastway._core.agents.optimal.tree import ARRIVES_AFTER, ARRIVES_BY, Tree
    from leastway._core.agents.records import Struct as Conflict
    from leastway._core.agents.records import Struct as Corner
    from leastway._core.base.codes import FOUND
    from leastway._core.base.lists import IntList
    from leastway._core.queues.heap import Heap

    PASSING, MEETING, AT_GOAL = 0, 1, 2


class Splitter:
    """Agents `a` and `b` of a conflict swap or cross (PASSING), or share a node (MEETING) that may
    be the goal at which `a` has arrived (AT_GOAL).

    A split adds the constraints for `pair[0]` to the tree, and from `middle` on those for
    `pair[1]`. Each agent's present path breaks its own. The other arrays too have an item for each
    of those sides.
    """

    if not cython.compiled:
        pair = mouths = lasts = soonest = otherwise = until = list[int]()
        entries = exits = list[Corner]()

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.stride = self.tree.roadmap.stride
        self.roadmap, self.queue, self.reached = self.tree.roadmap, Heap(), IntList()
        self.ticks = lazy_zeros(self.roadmap.size, np.intc, True)

    def delays(self, conflict: Conflict) -> int:
        """How many of the two would arrive later for avoiding it. With 2 it is called cardinal."""
        a, b, tick = conflict.a, conflict.b, conflict.tick
        before = tick - (conflict.kind == PASSING)
        return (self.tree.is_forced(a, tick) and self.tree.is_forced(a, before)) + (
            self.tree.is_forced(b, tick) and self.tree.is_forced(b, before)
        )

    def rank(self, conflict: Conflict) -> int:
        """Four times the delays that its split makes certain, and more for the stronger kinds."""
        delays = self.delays(conflict)
        if conflict.kind == AT_GOAL:
            return 4 * delays + 3
        if self._is_in_corridor(conflict):
            return 4 * delays + 2
        return max(4 * delays, 4 * self._find_rectangle(conflict) + 1 if delays < 2 else 0)

    def split(self, branch: int, conflict: Conflict) -> int:
        self.pair[0], self.pair[1], tick = conflict.a, conflict.b, conflict.tick
        if conflict.kind == AT_GOAL:
            self.tree.constrain(conflict.a, ARRIVES_AFTER, ANYWHERE, tick, tick)
            self.middle = self.tree.used
            return self.tree.constrain(conflict.a, ARRIVES_BY, ANYWHERE, tick, tick)
        kind = self.rank(conflict) % 4
        if kind == 2 and self._split_corridor(branch, conflict):
            return 0
        if kind == 1 and self._split_rectangle(branch):
            return 0
        for side in range(2):
            agent, self.middle = self.pair[side], self.tree.used
            source = self.tree.node_at(agent, tick - 1) if conflict.kind == PASSING else ANYWHERE
            self.tree.constrain(agent, self.tree.node_at(agent, tick), source, tick, tick)
        return 0

    # Corridors

    def _is_in_corridor(self, conflict: Conflict) -> bool:
        """Whether they meet head on, at or beside a node with just two neighbours."""
        node = self.tree.node_at(conflict.a, conflict.tick)
        behind_a = self.tree.node_at(conflict.a, conflict.tick - 1)
        behind_b = self.tree.node_at(conflict.b, conflict.tick - 1)
        if not self.roadmap.two_way:
            return False
        if conflict.kind == PASSING:
            is_narrow = self.roadmap.degree(node) == 2 or self.roadmap.degree(behind_a) == 2
            return (
                is_narrow
                and behind_b == node
                and self.tree.node_at(conflict.b, conflict.tick) == behind_a
            )
        return self.roadmap.degree(node) == 2 and node != behind_a != behind_b != node

    def _split_corridor(self, branch: int, conflict: Conflict) -> int:
        """One of them reaches its exit only after the other has come out and it has gone through,
        unless it goes round. 0 if that would not rule out both present paths."""
        node = self.tree.node_at(conflict.a, conflict.tick)
        if conflict.kind == MEETING and not self._is_inside(node):
            return 0
        length = 1 + (conflict.kind == MEETING)
        for side in range(2):
            ahead = self.tree.node_at(self.pair[1 - side], conflict.tick - 1)
            behind = node
            if conflict.kind == PASSING:
                behind = self.tree.node_at(self.pair[side], conflict.tick - 1)
            while self._is_inside(ahead):
                arc = self.roadmap.first_out[ahead]
                arc += self.roadmap.heads[arc] == behind
                behind, ahead, length = ahead, self.roadmap.heads[arc], length + 1
            self.mouths[side], self.lasts[side] = ahead, behind
        if self.mouths[0] == self.mouths[1]:
            return 0
        limit = self.tree.arrivals[conflict.a] + self.tree.arrivals[conflict.b] + length + 1
        for side in range(2):
            self.tree.gather(branch, self.pair[side], 0, 0)
            self.soonest[side] = self._soonest(self.pair[side], self.mouths[side], -1, limit)
            self.otherwise[side] = self._soonest(
                self.pair[side], self.mouths[side], self.lasts[side], limit
            )
        for side in range(2):
            self.until[side] = min(self.otherwise[side] - 1, self.soonest[1 - side] + length)
            if not self._visits(self.pair[side], self.mouths[side], self.until[side]):
                return 0
        for side in range(2):
            self.middle = self.tree.used
            self.tree.constrain(self.pair[side], self.mouths[side], ANYWHERE, 0, self.until[side])
        return 1

    def _is_inside(self, node: int) -> bool:
        """The corridor ends where either agent starts or stops."""
        for side in range(2):
            if (
                node == self.tree.starts[self.pair[side]]
                or node == self.tree.goals[self.pair[side]]
            ):
                return False
        return self.roadmap.degree(node) == 2

    def _soonest(self, agent: int, exit: int, closed: int, limit: int) -> int:
        """It cannot reach the exit before this tick, except from the `closed` node. This lets it
        wait anywhere, and looks no further than the limit. `ticks` holds each node's, plus 1."""
        self.queue.size, self.reached.size, found = 0, 0, limit
        self.queue.push(0, self.tree.starts[agent])
        self.reached.append(self.tree.starts[agent])
        self.ticks[self.tree.starts[agent]] = 1
        while self.queue.size:
            node = self.queue.pop()
            if node == exit:
                found = self.ticks[node] - 1
                break
            for arc in range(self.roadmap.first_out[node], self.roadmap.first_out[node + 1]):
                head, tick = self.roadmap.heads[arc], self.ticks[node]
                if self.ticks[head] or (node == closed and head == exit):
                    continue
                while tick < limit and self.tree.bans.bans(ANYWHERE, head, tick):
                    tick += 1
                if tick < limit:
                    self.ticks[head] = tick + 1
                    self.reached.append(head)
                    self.queue.push(tick, head)
        for at in range(self.reached.size):
            self.ticks[self.reached.items[at]] = 0
        return found

    def _visits(self, agent: int, node: int, until: int) -> bool:
        for tick in range(min(until, self.tree.arrivals[agent]) + 1):
            if self.tree.node_at(agent, tick) == node:
                return True
        return False

    # Rectangles. Axes are flipped so that both agents go towards greater x and y.

    def _find_rectangle(self, conflict: Conflict) -> int:
        """Each agent's entry and exit are forced nodes before and after the conflict, between which
        it loses no time. If side 0 enters at the left and side 1 at the top, they cannot both go
        right across without meeting. Returns the delays that this makes certain, or -1."""
        if not self.stride or conflict.kind != MEETING:
            return -1
        self.flip_x = self.flip_y = 1
        here = self._corner(conflict.a, conflict.tick)
        a, b = (
            self._corner(conflict.a, conflict.tick - 1),
            self._corner(conflict.b, conflict.tick - 1),
        )
        if (a.x != here.x) == (b.x != here.x) or (a.y != here.y) == (b.y != here.y):
            return -1
        if (a.x != here.x) == (a.y != here.y):
            return -1
        self.flip_x, self.flip_y = 2 * here.x - a.x - b.x, 2 * here.y - a.y - b.y
        for side in range(2):
            agent = conflict.b if side else conflict.a
            self.entries[side] = self._last_forced(agent, conflict.tick, -1)
            self.exits[side] = self._last_forced(agent, conflict.tick, 1)
        self.pair[0], self.pair[1] = conflict.a, conflict.b
        if self.entries[0].x > self.entries[1].x or self.entries[0].y < self.entries[1].y:
            self.pair[0], self.pair[1] = conflict.b, conflict.a
            self.entries[0], self.entries[1] = self.entries[1], self.entries[0]
            self.exits[0], self.exits[1] = self.exits[1], self.exits[0]
        if self.entries[0].x > self.entries[1].x or self.entries[0].y < self.entries[1].y:
            return -1
        delays = 0
        for side in range(2):
            if not self.tree.is_forced(self.pair[side], self.entries[side].tick):
                return -1
            if self.tree.is_forced(self.pair[side], self.exits[side].tick):
                if side == 0:
                    delays += self.exits[0].y <= self.exits[1].y
                else:
                    delays += self.exits[1].x <= self.exits[0].x
        return delays

    def _split_rectangle(self, branch: int) -> int:
        """Ban side 0 from the right edge, or side 1 from the bottom, at the ticks at which it would
        come there without delay. Only nodes of its diagram are banned, since all paths to those
        pass its entry. 0 if that would not rule out both present paths."""
        right, bottom = min(self.exits[0].x, self.exits[1].x), min(self.exits[0].y, self.exits[1].y)
        first = self.tree.used
        for side in range(2):
            agent, entry, self.middle = self.pair[side], self.entries[side], self.tree.used
            self.tree.gather(branch, agent, 0, 0)
            is_drawn = self.tree.draw(agent, self.tree.arrivals[agent]) == FOUND
            is_broken = False
            for step in range(
                (right - entry.x if side else bottom - entry.y) + 1 if is_drawn else 0
            ):
                x, y = entry.x + step if side else right, bottom if side else entry.y + step
                tick = entry.tick + x - entry.x + y - entry.y
                node = self.roadmap.numbers[y * self.flip_y * self.stride + x * self.flip_x]
                if self.tree.earliest and tick == self.tree.arrivals[agent]:
                    continue  # a path could have waited there, and never passed the entry
                if node >= 0 and self.tree.diagram.holds(node, tick):
                    self.tree.constrain(agent, node, ANYWHERE, tick, tick)
                    is_broken = is_broken or self.tree.node_at(agent, tick) == node
            if not is_broken:
                self.tree.used = first
                return 0
        return 1

    def _corner(self, agent: int, tick: int) -> Corner:
        node = self.roadmap.nodes[self.tree.node_at(agent, tick)]
        return Corner(node % self.stride * self.flip_x, node // self.stride * self.flip_y, tick)

    def _last_forced(self, agent: int, tick: int, way: int) -> Corner:
        """Forward or back in time, for as long as each step gains x or y. If none is forced, the
        conflict's own node."""
        found = last = self._corner(agent, tick)
        while 0 <= last.tick + way <= self.tree.arrivals[agent]:
            corner = self._corner(agent, last.tick + way)
            if corner.x + corner.y != last.x + last.y + way:
                break
            last = corner
            if self.tree.is_forced(agent, last.tick):
                found = last
        return found
