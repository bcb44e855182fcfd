cimport cython

from leastway._core.base.machine cimport INF


cdef class Caches


cdef class Topology:
    cdef readonly Py_ssize_t size, readers
    cdef readonly bint two_way, has_distances, has_lone_diagonals
    cdef public Py_ssize_t splits, keepers
    cdef readonly double cheapest

    cpdef pin(self, int change)
    cpdef bint is_wall(self, int node)
    cdef bint is_open(self, int node) noexcept nogil
    cdef double cost_of(self, int node) noexcept nogil
    cdef int write(self, Caches caches, int node, double cost) except -1
    cpdef Topology copy(self)
    cdef void follow(self, Topology original) noexcept
    cdef double cheapest_step(self) noexcept nogil
    cdef double typical_step(self) noexcept nogil
    cdef bint has_weak_heuristic(self) noexcept nogil


cdef class Cache:
    cdef readonly bint is_stale

    cdef bint survives_cell(self, int node, double old, double new) noexcept
    cdef bint survives_step(self, int tail, int head, double old, double new) noexcept


@cython.final
cdef class Caches:
    cdef readonly Topology topology
    cdef list kept

    cpdef need(self, kind)
    @cython.locals(at=Py_ssize_t, cache=Cache)
    cdef int tell_cell(self, int node, double old, double new) except -1
    @cython.locals(at=Py_ssize_t, cache=Cache)
    cdef int tell_step(self, int tail, int head, double old, double new) except -1
    cdef _find(self, kind)
