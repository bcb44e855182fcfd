cimport cython

from leastway._core.base.codes cimport BLOCKED, DIJKSTRA, FOUND, NO_LIMIT, UNREACHABLE
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.routing.router cimport Options, Router
from leastway._core.routing.workspace cimport Outcome, Workspace
from leastway._core.search.neighbors cimport Neighbors
from leastway._core.search.request cimport Request
from leastway._core.search.sweep cimport Sweep, Sweeper


@cython.final
cdef class Outcomes:
    cdef readonly object costs, facts
    cdef readonly IntList trail, edges


@cython.locals(
    outcomes=Outcomes, outcome=Outcome, request=Request, costs="double[::1]",
    facts="long long[:, ::1]",
)
cpdef Outcomes route_pairs(
    Router router, Options options, const int[::1] starts, const int[::1] goals, bint keeps_trails
)


@cython.final
cdef class NodeSweeper(Sweeper):
    cdef Workspace workspace


@cython.locals(
    outcomes=Outcomes, outcome=Outcome, workspace=Workspace, request=Request, costs="double[::1]",
    facts="long long[:, ::1]", is_done=bint, last=int,
)
cpdef Outcomes route_to_shared_end(
    Router router, Sweeper sweeper, int end, const int[::1] others, bint backward,
    long long most_expanded, bint keeps_trails,
)

@cython.locals(workspace=Workspace, is_swept=bint, last=int, cost=double)
cpdef fill_rows(
    Router router, Sweeper sweeper, const int[::1] sources, const int[::1] targets, bint backward,
    double max_cost, double[:, :] rows,
)

cdef bint settle_for(
    Router router, Sweeper sweeper, int end, const int[::1] others, bint backward, double max_cost,
    long long most_expanded,
) except -1 nogil

cdef double _cost_of(Workspace workspace, Sweeper sweeper, int node, bint backward, int *last) except -1 nogil

@cython.locals(workspace=Workspace, steps=Neighbors, sweep=Sweep, least=double)
cpdef tuple sweep_field(
    Router router, const int[::1] sources, const double[::1] initial, bint backward, double max_cost
)

@cython.locals(positions=IntList, heads=IntList, prices=list, count=Py_ssize_t)
cpdef tuple exits_of(Workspace workspace, Neighbors steps, const int[::1] nodes)

@cython.locals(nearest=IntList, found=IntList, first=int)
cpdef nearest_free(Router router, const int[::1] nodes)
