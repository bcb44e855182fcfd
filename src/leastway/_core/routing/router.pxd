cimport cython

from leastway._core.base.codes cimport (
    ASTAR, AUTO, BLOCKED, DIJKSTRA, FEW_GOALS, FOUND, JPS, LEAST_BUDGET, LIMIT, NO_LIMIT, PAUSED,
    RUNNING, UNREACHABLE,
)
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, seconds
from leastway._core.routing.method cimport Method, chained, chained_for_defaults
from leastway._core.routing.workspace cimport Outcome, Workspace
from leastway._core.search.request cimport (
    Request, calls_python, copy_of, is_plain, is_too_dear,
)
from leastway._core.search.topology cimport Topology

cdef enum:
    TO_GOAL, BESIDE_WALL, EXHAUSTIVE, WITHIN_BUDGET


@cython.final
cdef class Options:
    cdef Request request
    cdef object heuristic, tracer


cdef long long _as_count(double expansions) noexcept


@cython.final
cdef class Router:
    cdef readonly Workspace workspace
    cdef Method methods
    cdef object makers
    cdef bint has_all_methods
    cdef Outcome outcome
    cdef IntList goals, nearest_free
    cdef long long spent_on_pockets
    cdef int stage, refusal, status
    cdef bint is_flooded
    cdef readonly bint is_paused
    cdef Request sliced
    cdef double paused_at

    cpdef admit(self, int node)
    cpdef show(self, const int[::1] nodes, Py_ssize_t version, double cheapest, int start)
    cpdef Outcome route(self, Options options, int start, int goal)
    @cython.locals(spent=cython.longlong, may_try_twice=bint)
    cpdef Outcome route_to_nearest(self, Options options, int start, const int[::1] goals)
    cdef Outcome _answer_among(self, Request request, const int[::1] goals)
    cpdef Outcome explore(self, Options options, int start)
    cpdef begin_slices(self, Options options, int start, int goal, double max_expansions)
    cpdef Outcome run_slice(self, double timeout, double max_expansions)
    cdef Request request_for(self, Options options, int start) except *
    cdef inline int _need_all_methods(self) except -1
    cdef Outcome _answer_released(self, Request request)
    cdef int answer(self, Request request) except -1 nogil
    @cython.locals(is_news=bint)
    cdef inline int _go_on(self, Request request) except -1 nogil
    @cython.locals(may_end_early=bint)
    cdef inline int _begin(self, Request request) except -1 nogil
    cdef inline int _search(self, Request request) except -1 nogil
    @cython.locals(status=int)
    cdef int _refusal(self, int start) noexcept nogil
    cdef int _label_region(self, int start, bint is_flooded) except -1 with gil
    cdef int _approach(self, Request request) except -1 nogil
    cdef int _search_everywhere(self, Request request) except -1 nogil
    cdef bint _has_trail_in_budget(self, Request request) noexcept nogil
    cdef bint _lists_nearest_free(self, Request request) except -1 nogil
    cdef int _stop_beside_wall(self, Request request) except -1 nogil


@cython.final
cdef class Pool:
    cdef Topology topology
    cdef readonly object make_router
    cdef list idle

    @cython.locals(router=Router)
    cpdef Router borrow(self)
    cpdef give_back(self, Router router)
