cimport cython

from leastway._core.base.codes cimport EAST, MOVE_BITS, NEVER, NORTH, SOUTH, STAY, WEST
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, highest_bit, load_word, lowest_bit
from leastway._core.search.best_first cimport Expander, Search
from leastway._core.grid.heuristic cimport GridHeuristic
from leastway._core.grid.stops cimport Stops
from leastway._core.grid.terrain cimport Terrain

cdef enum:
    SCAN_BITS = 56
    LONGEST_JUMP = 2048

cdef double LEAST_ROUNDED, SPLITTER, EXACT_MARGINS

ctypedef long long Index


@cython.final
cdef class Jumps(Expander):
    cdef Terrain terrain
    cdef Stops stops
    cdef GridHeuristic if_even
    cdef unsigned char[::1] bits
    cdef const unsigned short[::1] canonical
    cdef Index column_stride, free, east, west, south, north, uneven
    cdef Index goal, goal_row, goal_col, reach
    cdef int stride, parent
    cdef bint has_diagonals, leaps, asks_heuristic, is_mixed, has_portals
    cdef double ground, across_price, down_price, slant_price, steps_per_price, exact_below
    cdef double per_column, per_row, diagonal_saving, most_saved, least_share

    cdef int aim(self, int start, IntList goals, bint leaps, bint asks_heuristic) except -1 nogil
    cdef int _expand_mixed(self, Search search, int node) except -1 nogil
    cdef inline int _step_from(self, Search search, int node) except -1 nogil
    cdef inline int _jump_from(self, Search search, int node, bint is_mixed) except -1 nogil
    cdef int _aim_past_shortcuts(self, int start, IntList goals) except -1 nogil
    @cython.locals(margin=double)
    cdef void _price_ground(self, double cost) noexcept nogil
    @cython.locals(moves=int, move=int, source=int, came_by=int, head=Index)
    cdef int _step_out(self, Search search, int node) except -1 nogil
    @cython.locals(alike=int, move=int, within=int, legal=int)
    cdef inline int _moves_on_mixed_ground(self, Index node, int came_by) noexcept nogil
    @cython.locals(head=Index)
    cdef int _take_links(self, Search search, Index node, double g) except -1 nogil
    cdef inline double _rounded(self, double price) noexcept nogil
    @cython.locals(move=int, sideways=int)
    cdef inline int _slant(self, Search search, Index node, Index row, Index col, double g, Index d_row, Index d_col, bint is_mixed) except -1 nogil
    cdef inline int _jump_across(self, Search search, Index node, Index row, Index col, double g, Index d_col, bint is_mixed) except -1 nogil
    cdef inline int _jump_down(self, Search search, Index node, Index row, Index col, double g, Index d_row, bint is_mixed) except -1 nogil
    @cython.locals(rows=Index, cols=Index, h=double)
    cdef inline int _offer(self, Search search, Index node, Index row, Index col, double g, int move, bint is_mixed) except -1 nogil
    @cython.locals(run=Index)
    cdef inline Index _scan_up(self, Index bit) noexcept nogil
    @cython.locals(run=Index)
    cdef inline Index _scan_down(self, Index bit) noexcept nogil
    cdef inline int _moves(self, Index node, Index came_by) noexcept nogil
    cdef inline Index _block(self, Index node) noexcept nogil
    cdef inline bint _is_uneven(self, Index node) noexcept nogil
    cdef inline bint _is_free(self, Index node) noexcept nogil
    cdef inline unsigned long long _word(self, Index at) noexcept nogil
