cimport cython

from leastway._core.base.codes cimport DIJKSTRA, NO_LIMIT
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.graph.ends cimport Access, Ends
from leastway._core.graph.workspace cimport GraphWorkspace
from leastway._core.routing.batches cimport settle_for
from leastway._core.routing.router cimport Router
from leastway._core.search.sweep cimport Sweeper


@cython.final
cdef class EndSweeper(Sweeper):
    cdef GraphWorkspace workspace
    cdef Ends ends
    cdef IntList wanted, walked, unsummed
    cdef int source
    cdef bint backward
    cdef Access best
    cdef const double[::1] values
    cdef double[::1] totals
    cdef unsigned char[::1] is_summed

    @cython.locals(row=Py_ssize_t, column=Py_ssize_t, at=Py_ssize_t, is_swept=bint, cost=double)
    cpdef fill_totals(
        self, Router router, const int[::1] sources, const int[::1] targets, bint backward,
        double max_cost, const double[::1] values, double[:, :] rows,
    )
    cdef inline double _part(self, Access access) noexcept nogil
    @cython.locals(here=int, parent=int, edge=int)
    cdef int _sum_to(self, int node) except -1 nogil
