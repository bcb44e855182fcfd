cimport cython

from leastway._core.codes cimport ASTAR, DIJKSTRA, STAY
from leastway._core.machine cimport INF
from leastway._core.router cimport Atlas, Router
from leastway._core.search cimport Guide, Search, Space


@cython.final
cdef class CallbackGuide(Guide):
    cdef object function


@cython.final
cdef class CallbackSteps(Space):
    cdef object successors
    cdef dict price_from_parent

    @cython.locals(head=int, price=double)
    cdef int _expand(self, Search search, int node) except -1


@cython.final
cdef class CallbackRouter(Router):
    cdef CallbackSteps forward

    cpdef int explore(self) except -1
