"""What every method offers, and how a map's list of them is tried in order."""

from importlib import import_module
from typing import Any

import cython

if not cython.compiled:
    from collections.abc import Callable, Sequence

    from leastway._core.base.codes import FOUND, LIMIT, PAUSED, UNREACHABLE
    from leastway._core.base.lists import IntList
    from leastway._core.routing.workspace import Outcome, Workspace
    from leastway._core.search.request import Request, is_too_dear

# What `algorithm=` takes, in the order of codes.pxd.
ALGORITHMS = ("auto", "astar", "dijkstra", "bidirectional", "jps")
# What `path.algorithm` may say, by number. A method with a name of its own adds it here.
ALGORITHM_NAMES = list(ALGORITHMS)


class Method:
    """One way to answer a request, in one thread. A subclass supplies `fits` and `run`.

    `rest` is the next method of the list, and stands for all that follow. A method may hand it the
    request, or a changed copy. The last one has no `rest`, and must fit every request.

    One that `checks_reachability` calls `workspace.reachability.rules_out` as it goes. For any
    other without an index, `solve` calls it beforehand, with the effort that a sweep would take.

    If `run` returns PAUSED, it is later called again with the same arguments, and `is_paused` tells
    it to go on where it stopped. Meanwhile the trail may lead to the closest node so far.
    """

    def __init__(self, workspace: Workspace, rest: "Method", name: str) -> None:
        self.workspace, self.rest = workspace, rest
        if name not in ALGORITHM_NAMES:
            ALGORITHM_NAMES.append(name)
        self.algorithm = ALGORITHM_NAMES.index(name)
        self.needs_index = self.checks_reachability = self.is_paused = False

    def fits(self, request: Request, goals: IntList) -> bool:
        """Whether it honours every option, and is the one to run unless an earlier one fits."""
        raise NotImplementedError

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        """Write the trail and its cost to the empty outcome, add to `expanded`, and return the
        status. The start is open. There may be no goals, and with `closest` they may be walls."""
        raise NotImplementedError

    def algorithm_for(self, request: Request, goals: IntList) -> int:
        """The number of the name that it runs under."""
        return self.algorithm

    def choose(self, request: Request, goals: IntList) -> int:
        """The algorithm that `solve` would run."""
        if self.fits(request, goals):
            return self.algorithm_for(request, goals)
        return self.rest.choose(request, goals)

    def solve(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        """Run the first method that fits, from this one on, and hold it to `max_cost`."""
        if not self.is_paused:
            self.is_chosen = self.fits(request, goals)
        if self.is_chosen:
            outcome.status = self._attempt(request, goals, outcome)
        else:
            self.rest.solve(request, goals, outcome)
        self.is_paused = outcome.status == PAUSED
        return outcome.status

    def _attempt(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if not self.is_paused:
            outcome.restart(self.algorithm_for(request, goals))
            needs_check = not (self.checks_reachability or self.needs_index)
            if needs_check and self.workspace.rules_out_beforehand(request, goals):
                return UNREACHABLE
        status = self.run(request, goals, outcome)
        if status == FOUND and is_too_dear(request, outcome.cost):
            outcome.restart(outcome.algorithm)
            return LIMIT
        return status


class Deferred:
    """Stands on a list for the method of that `name` in a `module` of methods/, which is imported
    only when it is needed: kernels are most of the time that a small script takes. One that
    `needs_option` fits no request with the default options."""

    def __init__(self, module: str, name: str, needs_option: bool = False) -> None:
        self.module, self.name, self.needs_option = module, name, needs_option
        self._kind = None

    def load(self) -> Any:
        if self._kind is None:
            self._kind = getattr(import_module(f"leastway._core.methods.{self.module}"), self.name)
        return self._kind

    def __call__(self, workspace: Workspace, rest: Method) -> Method:
        return self.load()(workspace, rest)


class Placeholder(Method):
    """It fits nothing, but puts its method next in line when a request first gets this far."""

    def __init__(self, workspace: Workspace, rest: Method, maker: "Deferred | None") -> None:
        Method.__init__(self, workspace, rest, "auto")
        self.maker = maker

    def fits(self, request: Request, goals: IntList) -> bool:
        if self.maker is not None:
            with cython.gil:
                self.rest, self.maker = self.maker(self.workspace, self.rest), None
        return False


def chained(workspace: Workspace, makers: "Sequence[Callable[..., Method]]") -> Method:
    """The first of the methods. Each is made by `maker(workspace, rest)`."""
    first: Method = None  # type: ignore[assignment]
    for maker in reversed(makers):
        first = maker(workspace, first)
    return first


def chained_for_defaults(workspace: Workspace, makers: "Sequence[Callable[..., Method]]") -> Method:
    """`chained` for requests with the default options only. It imports nothing yet."""
    first: Method = None  # type: ignore[assignment]
    for maker in reversed(makers):
        if not isinstance(maker, Deferred):
            first = maker(workspace, first)
        elif not maker.needs_option:
            first = Placeholder(workspace, first, maker)
    return first
