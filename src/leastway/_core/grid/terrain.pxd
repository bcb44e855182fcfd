cimport cython

from leastway._core.base.codes cimport (
    AVOID, CUT, EAST, FLOAT32, FLOAT64, MOST_SWITCHED, NEVER, SOUTH, SOUTH_EAST, SQUEEZE, UNREAD,
)
from leastway._core.base.machine cimport INF, bits_of, floor, lowest_bit
from leastway._core.grid.barriers cimport Barriers
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.links cimport Links
from leastway._core.grid.slopes cimport Slopes
from leastway._core.search.topology cimport Cache, Caches, Topology

cdef extern from "<math.h>":
    double ldexp(double value, int exponent) noexcept nogil

cdef Py_ssize_t CELLS_PER_CHANGE, CELLS_PER_CHANGE_IF_CHEAP, UNCOUNTED
cdef int[8] RING


@cython.final
cdef class Terrain(Topology):
    cdef readonly Lattice lattice
    cdef readonly object free_array, cost_array
    cdef unsigned char[::1] free
    cdef float[::1] costs32
    cdef double[::1] costs64
    cdef const double[:, ::1] weights
    cdef bint is_float32, has_fair_steps, has_price, has_level_rows
    cdef readonly bint takes_mean
    cdef readonly double even_cost, typical
    cdef double shortest_step
    cdef Py_ssize_t even_cells, odd_cells, cost_changes
    cdef double[8] rounded_by_axes
    cdef double[27] rounded_prices
    cdef readonly Links links
    cdef readonly Barriers barriers
    cdef readonly Slopes slopes
    cdef double least_factor

    # The bodies below stand here so that the hot loops of other modules can inline them.

    cdef inline int is_free(self, Py_ssize_t node) noexcept nogil:
        return (self.free[node >> 3] >> (node & 7)) & 1

    cdef inline double cost_at(self, Py_ssize_t node) noexcept nogil:
        """The cost of a free cell."""
        if self.odd_cells == 0:
            return self.even_cost
        return self.costs32[node] if self.is_float32 else self.costs64[node]

    cdef inline double stored_cost(self, Py_ssize_t node) noexcept nogil:
        """Inf for a wall. There must be a `cost_array`."""
        return self.costs32[node] if self.is_float32 else self.costs64[node]

    cdef inline bint is_even(self) noexcept nogil:
        """Whether a move has one price everywhere, and that is above 0."""
        return self.odd_cells == 0 and self.has_price and self.has_level_rows

    # The price of a step. Ask for `head_source` once, for `step_base` once for each tail, and for
    # `step_price` once for each step. A loop that passes a constant source has no branch on it.

    cdef inline int head_source(self, bint backward) noexcept nogil:
        """A backward search meets first the cell that is entered. On even ground that will do."""
        if self.odd_cells == 0 or (backward and not self.takes_mean):
            return UNREAD
        return FLOAT32 if self.is_float32 else FLOAT64

    cdef inline double step_base(self, Py_ssize_t tail, int source) noexcept nogil:
        """The tail's cost counts once under the mean rule, and once more for an unread head."""
        cdef int times = (source == UNREAD) + self.takes_mean
        return times * self.cost_at(tail) if times else 0.0

    cdef inline double step_price(
        self, Py_ssize_t line, Py_ssize_t move, double base, Py_ssize_t head, int source
    ) noexcept nogil:
        if source != UNREAD:
            base += self.costs32[head] if source == FLOAT32 else self.costs64[head]
        return self.weights[line, move] * base

    cdef inline bint lets_pass(self, int tail, int head, bint is_sight) noexcept nogil:
        """Whether the barriers allow a step that the walls do, and that crosses no seam. Only
        those that block both ways stop sight."""
        return not self.barriers.is_near(tail) or self.passes(
            tail, self.lattice.move_count // 2, self.lattice.move_by(head - tail), is_sight
        )

    @cython.locals(rest=cython.uint, move=int, middle=int, is_open=bint)
    cdef unsigned int unblocked(self, int node, unsigned int moves, bint backward) noexcept nogil
    @cython.locals(axes=int)
    cdef inline bint passes(self, int node, int tail, int head, bint is_sight) noexcept nogil
    @cython.locals(axes=int, unit=int, onward=int, is_open=bint)
    cdef bint _goes_round(self, int node, int tail, int head, bint is_sight) noexcept nogil
    @cython.locals(move=int)
    cdef inline bint _is_barred(self, int node, int tail, int head, bint is_sight) noexcept nogil

    cpdef double even_price(self, int move) noexcept nogil
    cpdef double read(self, int node) noexcept nogil
    cpdef bint has_canonical_paths(self) noexcept nogil
    cpdef bint allows_jumps(self) noexcept nogil
    cpdef bint jumps_pay(self) noexcept nogil
    cdef Py_ssize_t next_odd_cell(self, Py_ssize_t node) noexcept nogil
    cdef (double, double, double) round_steps(self, double cost) noexcept nogil

    cpdef bint differs(self, const int[::1] nodes, const double[::1] costs) noexcept
    cpdef bint edit_cell(self, Caches caches, int node, double cost) except -1
    @cython.locals(leaving_even=Py_ssize_t)
    cpdef bint edit_cells(self, Caches caches, const int[::1] nodes, const double[::1] costs) except -1
    @cython.locals(links=Links)
    cpdef bint edit_links(self, Caches caches, const int[::1] tails, const int[::1] heads, const double[::1] costs) except -1
    @cython.locals(barriers=Barriers)
    cpdef bint edit_barriers(self, Caches caches, const int[::1] tails, const int[::1] heads, bint blocks) except -1
    cdef bint _is_two_way(self) noexcept
    cdef int _tell_step(self, Caches caches, int tail, int head, double old, double new) except -1
    cdef inline void _store(self, int node, double cost) noexcept
    @cython.locals(runs=int)
    cdef bint _has_way_round(self, Py_ssize_t node) noexcept
    cdef void _count(self, double cost, int change) noexcept
    cdef int _is_even_cell(self, int node) noexcept
    cdef bint _can_hold(self, double cost) noexcept
    cdef _survey(self)
    cdef void _take_survey(self, Terrain model) noexcept
    cdef inline Py_ssize_t _most_changes(self) noexcept nogil
    @cython.locals(node=Py_ssize_t, most=Py_ssize_t)
    cdef void _count_changes(self) noexcept nogil
    @cython.locals(count=int, side=int)
    cdef int _changes_round(self, Py_ssize_t node, int per_odd_side) noexcept nogil
    @cython.locals(exponent=int)
    cdef inline double _grain(self, double cost) noexcept nogil
    cdef inline double _round_step(self, int axes, double cost, double grain) noexcept nogil
    cdef _hold(self, costs)
    @cython.locals(lattice=Lattice, axes=int, move=int)
    cdef _round_prices(self)


@cython.final
cdef class WithDiagonals(Cache):
    cdef Terrain terrain
    cdef Caches caches


cpdef write_walls(unsigned char[::1] free, const int[::1] nodes, const double[::1] costs)
