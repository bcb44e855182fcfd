cimport cython
from libc.stdint cimport uint64_t

from leastway._core.base.codes cimport LIMIT
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, fabs
from leastway._core.base.watch cimport Watch
from leastway._core.blocks.kernel cimport ESTIMATE_WEIGHT
from leastway._core.blocks.sweep cimport BlockSweep
from leastway._core.grid.heuristic cimport GridHeuristic
from leastway._core.grid.steps cimport GridSteps
from leastway._core.grid.terrain cimport Terrain
from leastway._core.search.heuristic cimport remoteness_to_match
from leastway._core.search.sweep cimport Sweeper

cdef uint64_t SIGN


@cython.final
cdef class Trails(Sweeper):
    cdef readonly BlockSweep sweep
    cdef GridHeuristic geometry
    cdef readonly GridSteps forward, backward
    cdef IntList flat
    cdef int source, nearest
    cdef double gap

    cdef int closest(self) except -2 nogil
    @cython.locals(last=int, node=int)
    cdef int _compare_block(self, int block, double least_key) except -1 nogil
    @cython.locals(dearest=double, least=double)
    cdef inline int _compare_row(self, int node, int end, double least_key) except -1 nogil
    cdef int _compare_cell(self, int node, double least_key) except -1 nogil
    @cython.locals(is_cheaper=bint)
    cdef inline double _gap_of(self, int first, int last, double total) except -1 nogil
    cdef int lay(self, int node, IntList trail, bint keeps_to_line) except -1 nogil
    cdef inline int _lay(self, GridSteps back, int node, IntList trail, bint keeps_to_line) except -1 nogil
    @cython.locals(lower=int)
    cdef inline int _lower_neighbor(self, GridSteps back, int node, bint keeps_to_line) except -2 nogil
    @cython.locals(at=Py_ssize_t, first=Py_ssize_t, is_level=bint)
    cdef int _cross_flat(self, GridSteps back, int node, IntList trail) except -1 nogil
