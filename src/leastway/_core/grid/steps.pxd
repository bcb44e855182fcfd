cimport cython

from leastway._core.base.codes cimport FLOAT32, FLOAT64, UNREAD
from leastway._core.base.machine cimport INF, load_word, lowest_bit
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.links cimport Links
from leastway._core.grid.terrain cimport Terrain
from leastway._core.search.neighbors cimport Neighbors


@cython.final
cdef class GridSteps(Neighbors):
    cdef Terrain terrain
    cdef Lattice lattice
    cdef unsigned int listed
    cdef bint is_backward, rounds

    @cython.locals(moves=cython.uint, step=Py_ssize_t, count=Py_ssize_t, factor=double)
    cdef Py_ssize_t _mind_slopes(self, int node) noexcept nogil
    @cython.locals(count=Py_ssize_t, source=int)
    cdef inline Py_ssize_t _list_moves(self, int node, unsigned int moves, Py_ssize_t line) noexcept nogil
    @cython.locals(count=Py_ssize_t, base=double)
    cdef inline Py_ssize_t _list_priced(self, int node, unsigned int moves, Py_ssize_t line, int source) noexcept nogil
    cdef inline unsigned int _note_unblocked(self, int node, unsigned int moves) noexcept nogil
    cdef inline bint _is_rounded(self) noexcept nogil
    @cython.locals(layer=int, row=int, col=int)
    cdef Py_ssize_t _list_by_place(self, int node) noexcept nogil
    @cython.locals(count=Py_ssize_t, block=int, move=int, source=int, base=double)
    cdef Py_ssize_t _list_across_seam(self, int node, int layer, int row, int col, Py_ssize_t line) noexcept nogil
    cdef Py_ssize_t _list_links(self, Links links, int node, Py_ssize_t count) except -1 nogil
    cdef inline int _block_2d(self, int node) noexcept nogil
    cdef inline int _block_3d(self, int node, int own_layer) noexcept nogil
    cdef inline unsigned long long _word(self, Py_ssize_t at) noexcept nogil
