cimport cython

from leastway._core.base.codes cimport CUT, EAST, SOUTH, SQUEEZE
from leastway._core.grid.lattice cimport Lattice
from leastway._core.base.machine cimport INF, sqrt
from leastway._core.grid.terrain cimport Terrain

cdef extern from "<math.h>":
    double pow(double base, double exponent) noexcept nogil

ctypedef long long Index

cdef Index NEVER_CROSSED


@cython.final
cdef class Sight:
    cdef Terrain terrain
    cdef Lattice lattice
    cdef double power
    cdef Index walked

    cpdef bint sees(self, int a, int b) noexcept nogil
    cdef double length(self, (int, int, int) a, (int, int, int) b) noexcept nogil
    @cython.locals(length=double, share=double, row=int)
    cdef double _length_by_rows(self, int first, int rows, int cols) noexcept nogil
    @cython.locals(price=double)
    cdef double leg_price(self, (int, int, int) a, (int, int, int) b, double limit) noexcept nogil
    @cython.locals(price=double)
    cdef double price(self, (int, int, int) a, (int, int, int) b, double limit) noexcept nogil
    @cython.locals(
        node=Index, layers=Index, rows=Index, cols=Index, whole=Index, now=Index, then=Index,
        up=Index, down=Index, across=Index, total=double, half_step=Index, is_diagonal=bint,
    )
    cdef double _mean_cost(self, (int, int, int) a, (int, int, int) b, double limit, bint is_sight) noexcept nogil
    @cython.locals(
        node=Index, rows=Index, cols=Index, down=Index, across=Index, lead=Index, end=Index,
        is_down=Index,
    )
    cdef bint _is_clear_2d(self, (int, int, int) a, (int, int, int) b) noexcept nogil
    @cython.locals(ways=int)
    cdef bint _turns_corner(self, Index node, Index u, Index v, Index w) noexcept nogil
    cdef inline Index _node(self, (int, int, int) cell) noexcept nogil
