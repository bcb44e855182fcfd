cimport cython

from leastway._core.base.machine cimport INF, fabs, prefetch
from leastway._core.hierarchy.upward cimport UpwardSearch

cdef struct Entry:
    double cost
    double onward
    Py_ssize_t node

cdef double ROUNDING


@cython.final
cdef class TableCrossing:
    cdef const double[:, ::1] table
    cdef Entry[:, ::1] entries
    cdef Py_ssize_t[2] counts, pivots
    cdef int[2] ends
    cdef double best

    @cython.locals(side=Py_ssize_t)
    cdef double cross(self, UpwardSearch forward, UpwardSearch backward, double best) noexcept nogil
    @cython.locals(count=Py_ssize_t, cheapest=Py_ssize_t, node=Py_ssize_t, is_useful=Py_ssize_t)
    cdef inline void _list_entries(self, Py_ssize_t side, UpwardSearch climb) noexcept nogil
    @cython.locals(pivot=Entry)
    cdef inline void _take_pivot(self, Py_ssize_t side, bint by_column) noexcept nogil
    @cython.locals(kept=Py_ssize_t, at=Py_ssize_t, is_useful=Py_ssize_t)
    cdef inline double _drop_dominated(self, Py_ssize_t side, Entry pivot, bint by_column) noexcept nogil
    @cython.locals(at=Py_ssize_t)
    cdef inline double _price_from(self, Py_ssize_t pivot, Py_ssize_t side, bint by_column) noexcept nogil
    @cython.locals(kept=Py_ssize_t, at=Py_ssize_t, is_useful=Py_ssize_t, cheapest=Py_ssize_t)
    cdef inline void _drop_beyond(self, Py_ssize_t side, double limit) noexcept nogil
    cdef inline double _between(self, Py_ssize_t pivot, Py_ssize_t node, bint by_column) noexcept nogil
