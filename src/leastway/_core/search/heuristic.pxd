cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.watch cimport Callbacks


cdef class Heuristic:
    cdef int aim(self, int start, IntList goals) except -1 nogil
    cdef double estimate(self, int node) except -1 nogil
    cdef double remoteness(self, int node) except -1 nogil
    cdef double drift(self, int node) noexcept nogil


@cython.final
cdef class CallbackHeuristic(Heuristic):
    cdef Callbacks callbacks
    cdef Heuristic geometry
    cdef bint has_distances
