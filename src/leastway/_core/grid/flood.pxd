cimport cython

from leastway._core.base.codes cimport SQUEEZE
from leastway._core.base.machine cimport load_word, lowest_bit
from leastway._core.grid.steps cimport GridSteps
from leastway._core.grid.links cimport Links
from leastway._core.grid.terrain cimport Terrain
from leastway._core.search.flood cimport Flood, Word


@cython.final
cdef class GridFlood(Flood):
    cdef Terrain terrain
    cdef Py_ssize_t[13] offsets
    cdef int offset_count
    cdef bint is_regular

    @cython.locals(near=Word)
    cdef Word _runs_among_barriers(self, Py_ssize_t word, Word bits) except? 1 nogil
    cdef inline Word _whole_runs(self, Word bits, Word free) noexcept nogil
    @cython.locals(shift=int, low=Word, high=Word)
    cdef inline int _move(self, Py_ssize_t word, Word bits, Py_ssize_t offset) except -1 nogil
    cdef int _take_links(self, Links links, Py_ssize_t word, Word bits) except -1 nogil
    cdef inline Word _free(self, Py_ssize_t word) noexcept nogil
