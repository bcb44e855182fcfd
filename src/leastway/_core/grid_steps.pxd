cimport cython

from leastway._core.lattice cimport Lattice
from leastway._core.machine cimport load_word, lowest_bit, prefetch
from leastway._core.search cimport Guide, Space
from leastway._core.terrain cimport Links, Terrain


@cython.final
cdef class GridSteps(Space):
    cdef Terrain terrain
    cdef Lattice lattice
    cdef Links links
    cdef double head_share, tail_share
    cdef bint ties
    cdef unsigned int listed

    @cython.locals(count=Py_ssize_t)
    cdef inline Py_ssize_t _list_moves(self, int node, unsigned int moves, Py_ssize_t line) noexcept nogil
    @cython.locals(layer=int, row=int, col=int)
    cdef Py_ssize_t _list_by_place(self, int node) noexcept nogil
    @cython.locals(count=Py_ssize_t, block=int, move=int)
    cdef Py_ssize_t _list_across_seam(self, int node, int layer, int row, int col, Py_ssize_t line) noexcept nogil
    cdef Py_ssize_t _list_links(self, int node, Py_ssize_t count) noexcept nogil
    cdef inline double _cost(self, int node) noexcept nogil
    cdef inline int _block_2d(self, int node) noexcept nogil
    cdef inline unsigned long long _word(self, Py_ssize_t at) noexcept nogil
