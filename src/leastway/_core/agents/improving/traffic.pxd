cimport cython

from leastway._core.agents.distances cimport Distances
from leastway._core.agents.floats cimport farther
from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF


@cython.final
cdef class Traffic:
    cdef Roadmap roadmap
    cdef readonly Distances distances
    cdef const int[::1] starts, goals
    cdef int[::1] flows, loads, firsts
    cdef float[::1] weights
    cdef IntList routes, earlier
    cdef double against, along, late
    cdef Distances alone

    @cython.locals(done=int)
    cpdef bint spread(self, double against, double along, double late) except -1
    cdef void _spare_goals(self, int agent) noexcept nogil
    @cython.locals(node=int, best=int, least=float, distance=float)
    cdef int _route(self, int agent) except -1 nogil
    cdef void _load(self, IntList routes, int at, int change) noexcept nogil
    @cython.locals(base=double, oncoming=int)
    cdef void _weigh_into(self, int node) noexcept nogil
    cdef inline int _arc_in(self, int tail, int head) noexcept nogil
