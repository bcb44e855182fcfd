cimport cython

from leastway._core.grid.lattice cimport Lattice
from leastway._core.base.codes cimport FEW_GOALS
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, sqrt
from leastway._core.search.heuristic cimport Heuristic, PointSet
from leastway._core.grid.links cimport Links
from leastway._core.grid.terrain cimport Terrain

cdef enum:
    MOST_PORTALS = 8
    MANY_PORTALS = 256


@cython.final
cdef class GridHeuristic(Heuristic):
    cdef Terrain terrain
    cdef Lattice lattice
    cdef IntList targets, portals, portal_links
    cdef Links noted_links
    cdef readonly PointSet goal_tree
    cdef Py_ssize_t portal_count, noted
    cdef readonly long long work
    cdef (int, int, int) start
    cdef double[8] price, noted_prices
    cdef double after_portal, portal_ratio, least_ratio
    cdef bint is_blind, rounds, assumes_even, has_goal_tree

    cdef inline double squared_distance(self, (int, int, int) a, (int, int, int) b) noexcept nogil
    cdef double box_remoteness(self, int first, int last, double bound) except -1 nogil
    cdef int _plant_goals(self) except -1 nogil
    @cython.locals(axis=int)
    cdef int _make_goal_tree(self) except -1 with gil
    cdef inline (double, double, double) _point(self, (int, int, int) place) noexcept nogil
    @cython.locals(axes=int, bit=int)
    cdef void _set_prices(self) noexcept nogil
    cdef int _study_links(self) except -1 nogil
    @cython.locals(is_stale=bint, axes=int)
    cdef int _note_portals(self) except -1 nogil
    cdef int _clear_notes(self) except -1 with gil
    @cython.locals(axes=int, reach=int, side=double, cells=double, enough=double, beyond=double)
    cdef bint _look_round_goals(self) noexcept nogil
    @cython.locals(depth=int, z=int, y=int, x=int)
    cdef void _look_in_box(self, (int, int, int) middle, int reach) noexcept nogil
    cdef inline int _wrapped(self, int axis, int index) noexcept nogil
    cdef inline double _ratio_of(self, Py_ssize_t link) noexcept nogil
    cdef inline double _cost_by(self, Py_ssize_t link) noexcept nogil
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
