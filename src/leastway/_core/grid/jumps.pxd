cimport cython

from leastway._core.base.codes cimport EAST, MOVE_BITS, NEVER, NORTH, SOUTH, STAY, WEST
from leastway._core.base.machine cimport highest_bit, load_word, lowest_bit
from leastway._core.search.best_first cimport Expander, Search
from leastway._core.grid.stops cimport Stops
from leastway._core.grid.terrain cimport Terrain

cdef enum:
    SCAN_BITS = 56
    LONGEST_JUMP = 2048

ctypedef long long Index


@cython.final
cdef class Jumps(Expander):
    cdef Terrain terrain
    cdef Stops stops
    cdef unsigned char[::1] bits
    cdef const unsigned short[::1] canonical
    cdef Index column_stride, free, east, west, south, north
    cdef Index goal, goal_row, goal_col, reach
    cdef int stride, parent
    cdef bint has_diagonals, leaps, asks_heuristic
    cdef double across_price, down_price, slant_price, diagonal_saving, steps_per_price

    cdef void aim(self, int goal, bint leaps, bint asks_heuristic) noexcept nogil
    @cython.locals(move=int, sideways=int)
    cdef inline int _slant(self, Search search, Index node, Index row, Index col, double g, Index d_row, Index d_col) except -1 nogil
    cdef inline int _jump_across(self, Search search, Index node, Index row, Index col, double g, Index d_col) except -1 nogil
    cdef inline int _jump_down(self, Search search, Index node, Index row, Index col, double g, Index d_row) except -1 nogil
    @cython.locals(rows=Index, cols=Index, h=double)
    cdef inline int _offer(self, Search search, Index node, Index row, Index col, double g, int move) except -1 nogil
    @cython.locals(run=Index)
    cdef inline Index _scan_up(self, Index bit) noexcept nogil
    @cython.locals(run=Index)
    cdef inline Index _scan_down(self, Index bit) noexcept nogil
    @cython.locals(block=Index)
    cdef inline int _moves(self, Index node, Index came_by) noexcept nogil
    cdef inline bint _is_free(self, Index node) noexcept nogil
    cdef inline unsigned long long _word(self, Index at) noexcept nogil
