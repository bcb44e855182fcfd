cimport cython

from leastway._core.codes cimport EAST, NEVER, SOUTH, SOUTH_EAST
from leastway._core.lattice cimport Lattice
from leastway._core.machine cimport INF, floor
from leastway._core.router cimport Atlas, Pool
from leastway._core.stops cimport Stops


@cython.final
cdef class Links:
    cdef int[::1] tails, heads
    cdef double[::1] costs
    cdef Py_ssize_t count, most_from_one
    cdef double cheapest

    @cython.locals(low=Py_ssize_t)
    cdef Py_ssize_t first_from(self, int node) noexcept nogil


@cython.final
cdef class Terrain(Atlas):
    cdef readonly Lattice lattice
    cdef readonly object free_array, cost_array
    cdef unsigned char[::1] free
    cdef float[::1] narrow
    cdef double[::1] wide
    cdef bint is_narrow, has_fair_steps
    cdef readonly bint takes_mean
    cdef readonly double ground, cheapest, typical
    cdef double shortest_step
    cdef Py_ssize_t at_ground, off_ground
    cdef double[8] tied_by_axes
    cdef double[27] tied_prices, exact_prices
    cdef readonly Links links, links_back
    cdef Stops stops
    cdef public object twin

    cpdef survey(self)
    cdef inline double cost_at(self, int node) noexcept nogil
    cpdef double read(self, int node) noexcept nogil
    cdef bint has_walls(self) noexcept nogil
    cpdef bint is_even(self) noexcept nogil
    cpdef bint has_canonical_paths(self) noexcept nogil
    @cython.locals(stops=Stops)
    cdef Stops need_stops(self)

    cpdef bint edit_cell(self, Pool pool, int node, double cost) noexcept
    @cython.locals(leaving_ground=Py_ssize_t)
    cpdef bint edit_cells(self, Pool pool, const int[::1] nodes, const double[::1] costs) noexcept
    cpdef bint edit_links(self, Pool pool, Links links, Links links_back, bint two_way) except -1
    cpdef void write_cells(self, const int[::1] nodes, const double[::1] costs) noexcept
    @cython.locals(old=double)
    cdef void _write(self, int node, double cost) noexcept
    cdef void _count(self, double cost, int change) noexcept
    cdef int _is_ground(self, int node) noexcept
    cdef bint _can_hold(self, double cost) noexcept
    cdef _hold(self, costs)
    @cython.locals(lattice=Lattice, grain=double, axes=int, move=int)
    cdef _price_even_ground(self)
