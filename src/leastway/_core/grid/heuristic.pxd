cimport cython

from leastway._core.grid.lattice cimport Lattice
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, sqrt
from leastway._core.search.heuristic cimport Heuristic
from leastway._core.grid.terrain cimport Terrain

cdef enum:
    MOST_GOALS = 16
    MOST_PORTALS = 8


@cython.final
cdef class GridHeuristic(Heuristic):
    cdef Terrain terrain
    cdef Lattice lattice
    cdef IntList targets, portals
    cdef (int, int, int) start
    cdef double[8] price
    cdef double after_portal, portal_ratio
    cdef bint is_blind, rounds, assumes_even

    @cython.locals(axes=int, bit=int)
    cdef void _set_prices(self) noexcept nogil
    cdef int _study_links(self) except -1 nogil
    cdef inline double _to_nearest(self, (int, int, int) place, IntList places) noexcept nogil
    @cython.locals(lines=cython.longlong, halves=cython.longlong)
    cdef inline double _walk(self, (int, int, int) a, (int, int, int) b) noexcept nogil
    cdef (double, double, double) _vector(self, (int, int, int) a, (int, int, int) b) noexcept nogil
    cdef inline long long _offset(self, int axis, int a, int b) noexcept nogil
    @cython.locals(along=int, lines=cython.longlong, cells=cython.longlong)
    cdef (long long, long long) _hex_offset(self, (int, int, int) a, (int, int, int) b) noexcept nogil
    cdef inline long long _shorter_way(self, int axis, long long offset, long long period) noexcept nogil
    cdef int _remember(self, IntList places, int node) except -1 nogil
    cdef inline (int, int, int) _place(self, IntList places, Py_ssize_t at) noexcept nogil
