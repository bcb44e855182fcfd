cimport cython

from leastway._core.grid.lattice cimport Lattice, steps_between
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, floor
from leastway._core.movement.sight cimport Index, Sight
from leastway._core.base.watch cimport EFFORT_PER_LOOK, Watch

cdef enum:
    MOST_ROUNDS = 12
    CELLS_BETWEEN_POLLS = 200000

cdef double TIE, WORTH_A_ROUND

cdef struct Waypoint:
    int layer, row, col
    int is_settled
    double price


@cython.final
cdef class Tightener:
    cdef readonly Sight sight
    cdef Lattice lattice
    cdef Watch watch
    cdef Waypoint[::1] points, kept
    cdef Py_ssize_t count, size, at
    cdef int rounds
    cdef double cost
    cdef readonly Py_ssize_t bad_leg
    cdef bint is_late, is_paused
    cdef (int, int, int) before, first, second, after
    cdef double price_in, price_between, price_out

    @cython.locals(cost=double, is_as_long=bint, gains_little=bint, point=Waypoint)
    cdef double tighten(self, IntList trail) except -1 nogil
    @cython.locals(cost=double)
    cpdef double tighten_nodes(self, const int[::1] nodes, IntList trail) except -1
    cdef bint _read(self, IntList trail) except -1 nogil
    @cython.locals(anchor=Py_ssize_t, reach=Py_ssize_t, stride=Py_ssize_t, is_growing=bint)
    cdef bint _pull(self) except -1 nogil
    cdef bint _relax(self) except -1 nogil
    cdef inline bint _pauses(self) noexcept nogil
    @cython.locals(is_cut=bint, is_split=bint)
    cdef int _improve_bend(self, Py_ssize_t at) except -1 nogil
    @cython.locals(distance=Index)
    cdef bint _cut_corner(self, (int, int, int) bend) noexcept nogil
    @cython.locals(moved=bint)
    cdef bint _nudge(self) noexcept nogil
    cdef bint _try_bend(self, (int, int, int) first, (int, int, int) second) noexcept nogil
    cdef (int, int, int) _along(self, (int, int, int) bend, (int, int, int) toward, (int, int, int) away, Index distance) noexcept nogil
    cdef double _price(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef int _keep(self, (int, int, int) cell, double price, bint is_settled) except -1 nogil
    cdef int _commit(self) except -1 nogil
    cdef bint _is_late(self) except -1 nogil
    cdef inline (int, int, int) _cell(self, Py_ssize_t at) noexcept nogil
    cdef inline (int, int, int) _last_kept(self) noexcept nogil
    cdef int _grow(self) except -1 with gil


cpdef double no_dearer(double cost, double old_cost) noexcept nogil
cdef int round_away(double position, double pull) noexcept nogil
