"""The memory that one thread searches in, and the outcome that a method writes."""

import cython

if not cython.compiled:
    from collections.abc import Callable

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Callbacks
    from leastway._core.search.best_first import Expander, Search, StepExpander
    from leastway._core.search.flood import Flood, Reachability
    from leastway._core.search.heuristic import CallbackHeuristic, Heuristic
    from leastway._core.search.neighbors import Neighbors
    from leastway._core.search.overlay import Overlay
    from leastway._core.search.regions import Regions
    from leastway._core.search.request import Request
    from leastway._core.search.sweep import Sweep
    from leastway._core.search.topology import Caches


class Outcome:
    """The answer to one request, good until its router's next one.

    `trail` has the path's nodes, and on a graph `edges` has the edge of each arc taken. A hierarchy
    leaves `edges` empty, since finding them would take it as long again. `expanded` adds up over
    all the methods that were tried. `ends_closest` says that a failed search saw every node within
    its reach, so that the trail ends at the closest. `fails_quickly` says that the method needs no
    region labels to refuse such a goal again.
    """

    if not cython.compiled:
        restart: "Callable[[int], None]"  # in the .pxd: empties it for that algorithm's attempt

    def __init__(self) -> None:
        self.status = self.algorithm = self.expanded = 0
        self.cost = INF
        self.trail, self.edges = IntList(), IntList()
        self.ends_closest = self.fails_quickly = False


class Workspace:
    """What the methods of one router share. It holds no options and no answer.

    `forward` and `backward` list steps at their exact prices. Unless it `floods_beside_search`,
    `reachability` rules nothing out, and its flood only labels regions. If the topology is that of
    an `overlay`, whoever makes the workspace says so. While it `has_places`, the request has ends
    whose numbers lie beyond the map's nodes, up to `room`.
    """

    def __init__(
        self,
        caches: Caches,
        callbacks: Callbacks,
        heuristic: Heuristic,
        forward: Neighbors,
        backward: Neighbors,
    ) -> None:
        self.caches, self.callbacks = caches, callbacks
        self.topology, self.watch = self.caches.topology, self.callbacks.watch
        self.forward, self.backward = forward, backward
        self.heuristic = heuristic
        self.callers_heuristic = CallbackHeuristic(
            callbacks, heuristic, self.topology.has_distances
        )
        self.expander = self.new_expander(False)
        self.search = Search(self.topology.size, callbacks)
        self.sweep: Sweep = None  # type: ignore[assignment]
        self.regions: Regions = self.caches.need(Regions)
        self.known_regions = 0
        self.reachability = self.search.reachability = Reachability(self.topology, self.new_flood())
        self.floods_beside_search = self.has_places = False
        self.room = 0
        self.overlay: Overlay = None  # type: ignore[assignment]

    # What each kind of map supplies.

    def new_expander(self, backward: bool) -> Expander:
        return StepExpander(self.backward if backward else self.forward)

    def new_flood(self) -> Flood:
        return Flood(self.topology.size, self.forward, self.backward, self.watch)

    def nodes_within_trip(self, request: Request, goals: IntList) -> float:
        """About how many nodes lie no farther from the start than the goals and `max_cost`."""
        return 0.0

    def prefers_straight(self, request: Request) -> bool:
        """Whether a search should settle ties in favour of the straight line."""
        return False

    def list_nearest_free(self, nodes: IntList, found: IntList) -> bool:
        """Put in `found` the open nodes nearest to any of these. False if it cannot."""
        return False

    def attach(self, start: int, goals: IntList) -> int:
        """Get ready for a request with these ends. It may add goals that mean the same."""
        return 0

    def detach(self) -> None:
        """Undo that, if it `has_places`."""

    def finish(self, request: Request, outcome: Outcome) -> int:
        """Put a trail of single steps in its final form, and price it. It may be empty."""
        raise NotImplementedError

    # The same for all maps.

    def renew_regions(self) -> int:
        """Catch up with edits, and with the floods of other threads. It needs the GIL for both."""
        if self.regions.is_stale:
            self.regions = self.caches.need(Regions)
        self.known_regions = self.regions.finished
        return 0

    def avoids_any(self) -> bool:
        return self.overlay is not None and self.overlay.avoided.size > 0

    def admit(self, node: int) -> int:
        """If the node is avoided, open it for a path that starts there. With -1, or any other
        node, all the avoided ones are walls."""
        if self.overlay is not None:
            wanted = node if 0 <= node < self.topology.size and self.overlay.lists(node) else -1
            if wanted != self.overlay.admitted:
                with cython.gil:
                    self.overlay.admit(wanted)
                    self.renew_regions()
        return 0

    def is_avoided(self, node: int) -> bool:
        """Whether it is a wall for this query alone."""
        if self.overlay is None or self.topology.is_open(node):
            return False
        return self.overlay.original.is_open(node)

    def list_exits(self, node: int) -> int:
        """Have `forward` list the steps off a node that `is_avoided`. Any other has none."""
        if not self.is_avoided(node):
            return 0
        return self.forward.list_exits(node, self.overlay.original.cost_of(node))

    def share_reachability(self, other: "Workspace") -> None:
        """For a workspace that searches on behalf of another, whose map has the same regions."""
        self.reachability = self.search.reachability = other.reachability

    def rules_out_beforehand(self, request: Request, goals: IntList) -> bool:
        """Give `reachability` its whole share of a sweep's work before that begins."""
        if not self.reachability.is_on or self.watch.is_sliced:
            return self.reachability.has_proof
        nodes = cython.cast(cython.longlong, self.nodes_within_trip(request, goals))
        return self.reachability.rules_out_beforehand(min(nodes, request.max_expansions) // 4)

    def begin_search(
        self,
        search: Search,
        request: Request,
        heuristic: Heuristic,
        weight: float,
        bucket_width: float,
        spent: int,
    ) -> int:
        """`Search.begin`, with the caller's heuristic in place of this one if there is any."""
        if self.room > search.records.shape[0]:
            search.make_room(self.room)
        if request.has_heuristic:
            search.begin(request, self.callers_heuristic, weight, bucket_width, spent)
        else:
            search.begin(request, heuristic, weight, bucket_width, spent)
        search.prefers_straight = self.prefers_straight(request)
        return 0

    def begin_sweep(self, least: float) -> int:
        if self.sweep is None:
            self._make_sweep()
        return self.sweep.begin(self.topology.cheapest_step(), self.topology.typical_step(), least)

    def _make_sweep(self) -> int:
        self.sweep = Sweep(self.topology.size, self.watch)
        return 0
