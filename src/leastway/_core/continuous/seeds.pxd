cimport cython

from leastway._core.base.codes cimport EAST, SOUTH
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.blocks.sweep cimport BlockSweep
from leastway._core.grid.lattice cimport Lattice
from leastway._core.movement.sight cimport Sight

cdef enum:
    RADIUS = 16
    SEEDS_EACH = 800
    MOST_STRETCH = 16


@cython.final
cdef class Seeds:
    cdef BlockSweep sweep
    cdef Lattice lattice
    cdef Sight sight
    cdef const int[::1] sources
    cdef const double[::1] initial
    cdef unsigned char[::1] blocks
    cdef IntList ring, next_ring

    @cython.locals(at=Py_ssize_t, are_many=bint, number=int)
    cpdef plant(self)
    cdef inline bint _stands(self, Py_ssize_t at) noexcept nogil
    @cython.locals(at=Py_ssize_t)
    cdef _choose_blocks(self)
    @cython.locals(cell=(int, int, int), rows=int, cols=int, row=int, col=int)
    cdef int _spread(self, Py_ssize_t at, int number) except -1 nogil
    @cython.locals(line=int, aspect=double, y=double, x=double)
    cdef bint _is_near(self, (int, int, int) source, int rows, int cols) noexcept nogil
    @cython.locals(total=double, is_gain=bint)
    cdef int _try(self, int position, (int, int, int) source, (int, int, int) before, (int, int, int) cell) except -1 nogil
    cdef inline double _leg(self, (int, int, int) inner, (int, int, int) outer, double limit) noexcept nogil
    cdef inline int _node(self, (int, int, int) cell) noexcept nogil
    cdef inline int _mark_of(self, (int, int, int) cell) noexcept nogil
    cdef int _keep(self, int position, (int, int, int) cell) except -1 nogil


cdef int _drawn_in(int offset, int number) noexcept nogil
