cimport cython

from leastway._core.codes cimport NEVER, SQUEEZE, STAY
from leastway._core.lattice cimport Lattice
from leastway._core.machine cimport load_word, lowest_bit, prefetch
from leastway._core.search cimport Guide, Space, Tally
from leastway._core.terrain cimport Links, Terrain

cdef enum:  # where the cost of a step's head is read from, if at all
    UNREAD, NARROW, WIDE

cdef enum:
    LOOK_AHEAD = 2


@cython.final
cdef class GridSteps(Space):
    cdef Terrain terrain
    cdef Lattice lattice
    cdef Links links
    cdef double head_share, tail_share
    cdef unsigned int listed
    cdef bint ties, is_regular
    cdef double[27] weights

    @cython.locals(count=Py_ssize_t, node=Py_ssize_t, tails_in_base=int, rules_matter=bint, gains=cython.uint, base=double)
    cdef inline Py_ssize_t _list_regular_gains(self, Tally tally, int heads) noexcept nogil
    cdef inline unsigned int _try_block(self, Tally tally, Py_ssize_t node, double here, double base, int heads) noexcept nogil
    cdef inline void _foresee(self, Tally tally, Py_ssize_t node, int heads) noexcept nogil
    cdef inline void _foresee_plane(self, Tally tally, Py_ssize_t node, int heads) noexcept nogil
    cdef inline unsigned int _try_plane(self, Tally tally, Py_ssize_t middle, Py_ssize_t move, double here, double base, int heads) noexcept nogil
    cdef inline unsigned int _try_row(self, Tally tally, Py_ssize_t middle, Py_ssize_t move, double here, double base, int heads) noexcept nogil
    cdef inline unsigned int _try(self, Tally tally, Py_ssize_t head, Py_ssize_t move, double here, double base, int heads) noexcept nogil
    cdef inline double _price(self, Py_ssize_t head, Py_ssize_t move, double base, int heads) noexcept nogil
    @cython.locals(count=Py_ssize_t)
    cdef inline Py_ssize_t _list_moves(self, int node, unsigned int moves, Py_ssize_t line) noexcept nogil
    @cython.locals(layer=int, row=int, col=int)
    cdef Py_ssize_t _list_by_place(self, int node) noexcept nogil
    @cython.locals(count=Py_ssize_t, block=int, move=int)
    cdef Py_ssize_t _list_across_seam(self, int node, int layer, int row, int col, Py_ssize_t line) noexcept nogil
    cdef Py_ssize_t _list_links(self, int node, Py_ssize_t count) noexcept nogil
    cdef inline double _cost(self, int node) noexcept nogil
    cdef inline int _block_2d(self, int node) noexcept nogil
    cdef inline int _block_3d(self, int node, int own_layer) noexcept nogil
    cdef inline unsigned long long _word(self, Py_ssize_t at) noexcept nogil
