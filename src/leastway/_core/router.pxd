cimport cython

from leastway._core.codes cimport (
    ASTAR, AUTO, BIDIRECTIONAL, BLOCKED, DIJKSTRA, FOUND, HIERARCHY, LIMIT, NO_LIMIT, RUNNING, SWEEP,
    UNREACHABLE,
)
from leastway._core.lists cimport IntList
from leastway._core.machine cimport INF
from leastway._core.regions cimport Regions
from leastway._core.search cimport Guide, Search, Space
from leastway._core.sweep cimport Sweep
from leastway._core.watch cimport Watch


cdef class Atlas:
    cdef readonly Py_ssize_t size
    cdef Regions regions
    cdef public object names
    cdef public bint is_frozen
    cdef readonly bint two_way, has_distances

    cdef bint is_open(self, int node) noexcept nogil
    cdef double cheapest_step(self) noexcept nogil
    cdef double typical_step(self) noexcept nogil


cdef class Router:
    cdef readonly Atlas atlas
    cdef Space steps, steps_back
    cdef readonly Watch watch
    cdef readonly Search search
    cdef Search search_back
    cdef Sweep sweep
    cdef IntList goals
    cdef bint needs_trail
    cdef int known_regions

    cdef int algorithm
    cdef double weight, max_cost
    cdef long long max_expansions
    cdef bint has_plan, has_callbacks, has_own_guide, closest

    cdef readonly IntList trail
    cdef readonly double cost
    cdef readonly long long expanded
    cdef readonly int status, method

    cpdef plan(
        self, int algorithm, Guide guide, double weight, double max_cost, long long max_expansions,
        double timeout, bint closest, object recorder,
    )
    cpdef clear_plan(self)
    cdef bint has_budget(self) noexcept nogil
    cpdef int route(self, int start, int goal) except -1
    cpdef int route_to_nearest(self, int start, const int[::1] goals) except -1

    cdef int _choose(self, int start) except -1 nogil
    cdef bint sweep_pays(self, int start) noexcept nogil
    cdef void use_exact_prices(self) noexcept nogil
    cdef int _find(self, int start) except -1 nogil
    cdef bint _stop_beside_wall(self, int start) except -1 nogil
    cdef double _finish(self) except -1 nogil

    cdef int _answer_released(self, int start) except -1
    @cython.locals(hopeless=bint)
    cdef int answer(self, int start) except -1 nogil
    @cython.locals(status=int)
    cdef int _refusal(self, int start) noexcept nogil
    cdef int _find_within_budget(self, int start) except -1 nogil
    @cython.locals(saw_all=bint)
    cdef int _approach(self, int start, bint hopeless) except -1 nogil
    cdef bint _is_out_of_work(self) except -1 nogil
    cdef int _best_first(self, Space space, int start, double bucket_width) except -1 nogil
    @cython.locals(status=int)
    cdef int _meet(self, int start) except -1 nogil
    cdef int _sweep_to_goal(self, int start) except -1 nogil
    cdef int begin_search(self, Search search, double bucket_width, double weight) except -1 nogil
    cdef int begin_sweep(self) except -1 nogil
    cdef int _partial_end(self, int start) noexcept nogil
    cdef int _lay_trail(self, int end) except -1 nogil
    cdef int _set_goals(self, const int[::1] goals) except -1
    cdef int _make_search_back(self) except -1 with gil
    cdef int _make_sweep(self) except -1 with gil


@cython.final
cdef class Pool:
    cdef readonly Atlas atlas
    cdef object make_router
    cdef public object index
    cdef list idle
    cdef readonly Py_ssize_t lent

    cpdef pin(self, int change)
    @cython.locals(router=Router)
    cpdef borrow(self)
    cpdef give_back(self, Router router)
