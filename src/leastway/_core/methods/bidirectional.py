"""Dijkstra from both ends, until the two radii together pass the best meeting."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import AUTO, BIDIRECTIONAL, FOUND, LIMIT, PAUSED, RUNNING
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.routing.method import Method
    from leastway._core.routing.workspace import Outcome, Workspace
    from leastway._core.search.best_first import Expander, Search
    from leastway._core.search.request import Request, is_plain


class Bidirectional(Method):
    """`best` is the cost of the cheapest path so far, by the node `meeting`."""

    forward: Search
    backward: Search
    expander_back: Expander
    best: float
    meeting: int

    def __init__(self, workspace: Workspace, rest: Method) -> None:
        Method.__init__(self, workspace, rest, "bidirectional")
        self.forward = self.workspace.search
        self.backward = None  # type: ignore[assignment]

    def fits(self, request: Request, goals: IntList) -> bool:
        if request.algorithm != AUTO:
            return request.algorithm == BIDIRECTIONAL
        return (
            is_plain(request)
            and not request.closest
            and self.workspace.topology.has_weak_heuristic()
        )

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if not self.is_paused:
            self._begin_both(request, goals, outcome)
        status = self._meet(request, outcome)
        self.workspace.finish(request, outcome)
        return status

    def _begin_both(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if self.backward is None:
            self._make_backward()
        self._begin(self.forward, request, outcome)
        self._begin(self.backward, request, outcome)
        self.backward.tracks_closest = False
        self.workspace.heuristic.aim(request.start, goals)
        self.forward.add_start(request.start)
        for at in range(goals.size):
            if self.workspace.topology.is_open(goals.items[at]):
                self.backward.add_start(goals.items[at])
        self.best, self.meeting = self.backward.cost_of(request.start), request.start
        return 0

    def _meet(self, request: Request, outcome: Outcome) -> int:
        best, meeting = self.best, self.meeting
        status = cython.declare(cython.int, RUNNING)
        while status == RUNNING:
            radii = self.forward.frontier.key + self.backward.frontier.key
            if radii >= best:
                break
            if outcome.expanded >= request.max_expansions or radii > self.forward.max_g:
                status, best = LIMIT, INF
                break
            if self.forward.expanded <= self.backward.expanded:
                status, node = (
                    self.forward.step_or_pause(self.workspace.expander),
                    self.forward.last,
                )
            else:
                status, node = self.backward.step_or_pause(self.expander_back), self.backward.last
            if status == RUNNING:
                outcome.expanded += 1
                through = self.forward.cost_of(node) + self.backward.cost_of(node)
                if through < best:
                    best, meeting = through, node
            elif status == LIMIT and self.workspace.watch.poll():
                best = INF  # time ran out before the meeting was proved the best

        self.best, self.meeting = best, meeting
        if best == INF or status == PAUSED:
            self.forward.lay_trail(self.forward.end_of_trail(status, request.start), outcome.trail)
            return status
        self.forward.lay_trail(meeting, outcome.trail)
        self.backward.trace_back(self.backward.records[meeting].parent, outcome.trail)
        return FOUND

    def _begin(self, search: Search, request: Request, outcome: Outcome) -> int:
        bucket_width = self.workspace.topology.typical_step() / 256
        return self.workspace.begin_search(
            search, request, self.workspace.heuristic, 0.0, bucket_width, outcome.expanded
        )

    def _make_backward(self) -> int:
        self.expander_back = self.workspace.new_expander(True)
        self.backward = Search(self.workspace.topology.size, self.workspace.callbacks)
        self.backward.is_backward = True
        return 0
