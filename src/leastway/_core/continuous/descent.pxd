cimport cython
from libc.stdint cimport uint64_t

from leastway._core.base.codes cimport EAST, SOUTH
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, fabs, lowest_bit, sqrt
from leastway._core.base.watch cimport Watch
from leastway._core.blocks.kernel cimport decoded, encoded
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.steps cimport GridSteps
from leastway._core.grid.terrain cimport Terrain

cdef enum:
    UNKNOWN = 0
    LEVEL = 1

cdef struct Origin:
    int other, root
    float share


@cython.final
cdef class Descent:
    cdef GridSteps back, onward
    cdef Lattice lattice
    cdef Watch watch
    cdef const uint64_t[::1] totals
    cdef uint64_t coding
    cdef const int[::1] nodes
    cdef Py_ssize_t count
    cdef readonly object parent_array
    cdef int[::1] parents
    cdef Origin[::1] origins
    cdef bint is_sparse, is_whole, has_rivals
    cdef int first, second, aside
    cdef double share, excess

    @cython.locals(level=IntList, stack=IntList, at=Py_ssize_t)
    cpdef complete(self)
    @cython.locals(trail=IntList)
    cpdef way_down(self, int node)
    @cython.locals(rows=double, cols=double, parent=int, is_lower=bint)
    cdef bint _follow(self, int node, IntList trail) except -1
    cdef inline bint _has_choice(self, int node) noexcept nogil
    cdef inline double _total_at(self, int node) noexcept nogil
    @cython.locals(best=int, least=double, is_level=bint, step=int)
    cdef bint _look_at(self, int node) except -1 nogil
    @cython.locals(moves=cython.uint, count=int, move=int, line=int, side=int, straight=int, slanting=int)
    cdef inline void _try_wedges(self, int node, int best, double least) noexcept nogil
    cdef inline double _try_wedge(self, int node, int line, int straight, int slanting, const int *steps, double least) noexcept nogil
    @cython.locals(node=int, is_second=bint)
    cdef int _choose_parents(self, IntList level) except -1 nogil
    @cython.locals(excess="double[::1]", nodes="int[::1]", at=Py_ssize_t)
    cdef _cross_levels(self, const int[::1] level, IntList queue)
    @cython.locals(is_level=bint)
    cdef int _join_level(self, int node, IntList queue) except -1 nogil
    @cython.locals(at=Py_ssize_t, is_level=bint)
    cdef int _flood(self, int node, IntList queue) except -1 nogil
    cdef inline int _hold_votes(self, int node, IntList stack) except -1 nogil
    @cython.locals(share=double, margin=double, rival=double)
    cdef inline void _vote(self, int node, int parent, int other) noexcept nogil


cdef bint _is_lost(double price, double total) noexcept nogil
