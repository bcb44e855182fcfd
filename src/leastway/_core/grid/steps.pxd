cimport cython

from leastway._core.base.codes cimport FLOAT32, FLOAT64, NEVER, SQUEEZE, STAY, UNREAD
from leastway._core.base.machine cimport load_word, lowest_bit, prefetch
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.terrain cimport Links, Terrain
from leastway._core.search.neighbors cimport Neighbors, SweepState

cdef enum:
    LOOK_AHEAD = 2


@cython.final
cdef class GridSteps(Neighbors):
    cdef Terrain terrain
    cdef Lattice lattice
    cdef unsigned int listed
    cdef bint is_backward, rounds

    cdef inline Py_ssize_t _relax_by_source(self, SweepState state, int ndim) noexcept nogil
    @cython.locals(count=Py_ssize_t, node=Py_ssize_t, rules_matter=bint, better=cython.uint, base=double)
    cdef inline Py_ssize_t _relax_regular(self, SweepState state, int ndim, int source) noexcept nogil
    @cython.locals(better=cython.uint, middle=Py_ssize_t, move=Py_ssize_t)
    cdef inline unsigned int _try_cube(self, SweepState state, Py_ssize_t node, double here, double base, int source) noexcept nogil
    cdef inline void _prefetch(self, SweepState state, Py_ssize_t node, int ndim, int source) noexcept nogil
    cdef inline void _prefetch_plane(self, SweepState state, Py_ssize_t node, int source) noexcept nogil
    cdef inline unsigned int _try_plane(self, SweepState state, Py_ssize_t middle, Py_ssize_t move, double here, double base, int source) noexcept nogil
    cdef inline unsigned int _try_row(self, SweepState state, Py_ssize_t middle, Py_ssize_t move, double here, double base, int source) noexcept nogil
    cdef inline unsigned int _try(self, SweepState state, Py_ssize_t head, Py_ssize_t move, double here, double base, int source) noexcept nogil
    @cython.locals(count=Py_ssize_t, source=int)
    cdef inline Py_ssize_t _list_moves(self, int node, unsigned int moves, Py_ssize_t line) noexcept nogil
    @cython.locals(count=Py_ssize_t, base=double)
    cdef inline Py_ssize_t _list_priced(self, int node, unsigned int moves, Py_ssize_t line, int source) noexcept nogil
    cdef inline bint _is_rounded(self) noexcept nogil
    @cython.locals(layer=int, row=int, col=int)
    cdef Py_ssize_t _list_by_place(self, int node) noexcept nogil
    @cython.locals(count=Py_ssize_t, block=int, move=int, source=int, base=double)
    cdef Py_ssize_t _list_across_seam(self, int node, int layer, int row, int col, Py_ssize_t line) noexcept nogil
    cdef Py_ssize_t _list_links(self, Links links, int node, Py_ssize_t count) except -1 nogil
    cdef inline int _block_2d(self, int node) noexcept nogil
    cdef inline int _block_3d(self, int node, int own_layer) noexcept nogil
    cdef inline unsigned long long _word(self, Py_ssize_t at) noexcept nogil
