cimport cython

from leastway._core.base.codes cimport EAST, SOUTH
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.blocks.sweep cimport BlockSweep
from leastway._core.grid.lattice cimport Lattice
from leastway._core.movement.sight cimport Sight

cdef enum:
    RADIUS = 16
    MOST_STRETCH = 16


@cython.final
cdef class Seeds:
    cdef BlockSweep sweep
    cdef Lattice lattice
    cdef Sight sight
    cdef const int[::1] sources
    cdef const double[::1] initial
    cdef IntList ring, next_ring

    @cython.locals(at=Py_ssize_t, room=Py_ssize_t, number=int)
    cpdef plant(self)
    @cython.locals(cell=(int, int, int), rows=int, cols=int, row=int, col=int)
    cdef int _spread(self, Py_ssize_t at, int number) except -1 nogil
    @cython.locals(line=int, aspect=double, y=double, x=double)
    cdef bint _is_near(self, (int, int, int) source, int rows, int cols) noexcept nogil
    @cython.locals(total=double)
    cdef int _try(self, int position, (int, int, int) source, (int, int, int) before, (int, int, int) cell) except -1 nogil
    cdef inline double _leg(self, (int, int, int) inner, (int, int, int) outer) noexcept nogil
    cdef inline int _node(self, (int, int, int) cell) noexcept nogil
    cdef int _keep(self, int position, (int, int, int) cell) except -1 nogil


cdef int _drawn_in(int offset, int number) noexcept nogil
