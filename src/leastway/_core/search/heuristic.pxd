cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.watch cimport Callbacks


cdef class PointSet:
    cdef readonly long long work

    cdef int clear(self, Py_ssize_t room) except -1 nogil
    cdef int add(self, (double, double, double) point) except -1 nogil
    cdef double gap(self, (double, double, double) low, (double, double, double) high, double bound) except -1 nogil


cdef class Heuristic:
    cdef int aim(self, int start, IntList goals) except -1 nogil
    cdef double estimate(self, int node) except -1 nogil
    cdef double remoteness(self, int node, double bound) except -1 nogil
    cdef double drift(self, int node) noexcept nogil


@cython.final
cdef class CallbackHeuristic(Heuristic):
    cdef Callbacks callbacks
    cdef Heuristic geometry
    cdef bint has_distances


cdef double remoteness_to_match(double least, bint is_cheaper) noexcept nogil
