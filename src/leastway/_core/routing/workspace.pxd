cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Callbacks, Watch
from leastway._core.search.best_first cimport Expander, Search, StepExpander
from leastway._core.search.flood cimport Flood, Reachability
from leastway._core.search.heuristic cimport CallbackHeuristic, Heuristic
from leastway._core.search.neighbors cimport Neighbors
from leastway._core.search.overlay cimport Overlay
from leastway._core.search.regions cimport Regions
from leastway._core.search.request cimport Request
from leastway._core.search.sweep cimport Sweep
from leastway._core.search.topology cimport Caches, Topology


@cython.final
cdef class Outcome:
    cdef readonly int status, algorithm
    cdef readonly double cost
    cdef readonly long long expanded
    cdef readonly IntList trail, edges
    cdef bint ends_closest, fails_quickly

    cdef inline void restart(self, int algorithm) noexcept nogil:
        self.algorithm = algorithm
        self.cost = INF
        self.trail.size = self.edges.size = 0
        self.ends_closest = self.fails_quickly = False


cdef class Workspace:
    cdef readonly Topology topology
    cdef Caches caches
    cdef public Overlay overlay
    cdef Callbacks callbacks
    cdef readonly Watch watch
    cdef readonly Neighbors forward, backward
    cdef readonly Heuristic heuristic
    cdef Heuristic callers_heuristic
    cdef Expander expander
    cdef readonly Search search
    cdef Sweep sweep
    cdef Regions regions
    cdef Reachability reachability
    cdef int known_regions
    cdef bint floods_beside_search, has_places
    cdef Py_ssize_t room

    cdef Expander new_expander(self, bint backward)
    cdef Flood new_flood(self)
    cdef double nodes_within_trip(self, Request request, IntList goals) noexcept nogil
    cdef bint prefers_straight(self, Request request) noexcept nogil
    cdef bint list_nearest_free(self, IntList nodes, IntList found) except -1 nogil
    cdef int attach(self, int start, IntList goals) except -1 nogil
    cdef void detach(self) noexcept nogil
    cdef int finish(self, Request request, Outcome outcome) except -1 nogil

    cpdef int renew_regions(self) except -1
    cdef bint avoids_any(self) noexcept nogil
    @cython.locals(wanted=int)
    cdef int admit(self, int node) except -1 nogil
    cdef bint is_avoided(self, int node) noexcept nogil
    cdef Py_ssize_t list_exits(self, int node) except -1 nogil
    cdef void share_reachability(self, Workspace other) noexcept
    cdef bint rules_out_beforehand(self, Request request, IntList goals) except -1 nogil
    cdef int begin_search(
        self, Search search, Request request, Heuristic heuristic, double weight,
        double bucket_width, long long spent,
    ) except -1 nogil
    cdef int begin_sweep(self, double least) except -1 nogil
    cdef int _make_sweep(self) except -1 with gil
