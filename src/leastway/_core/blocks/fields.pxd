cimport cython
from libc.stdint cimport uint64_t

from leastway._core.base.codes cimport AVOID, CUT, NEVER, NO_LIMIT
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, load_word, lowest_bit
from leastway._core.base.watch cimport Watch
from leastway._core.blocks.kernel cimport NO_PARENT, UNDECIDED, Arrivals, decoded
from leastway._core.blocks.sweep cimport BlockSweep
from leastway._core.blocks.visit cimport Visitor
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.steps cimport GridSteps
from leastway._core.grid.terrain cimport Terrain

cdef enum:
    RUN = 48

cdef uint64_t EVERY_CELL


@cython.final
cdef class FieldArrays:
    cdef Terrain terrain
    cdef Lattice lattice
    cdef Visitor visitor
    cdef readonly object cost_array, parent_array
    cdef uint64_t[::1] stored
    cdef double[::1] costs
    cdef int[::1] parents
    cdef unsigned char[::1] is_reached, is_undecided
    cdef readonly Py_ssize_t rows
    cdef readonly bint was_cut_off
    cdef int[26] moves
    cdef int move_count
    cdef bint minds_corners

    @cython.locals(start=Py_ssize_t, stop=Py_ssize_t, page=Py_ssize_t)
    cpdef bring_in(self, Py_ssize_t first, Py_ssize_t end, Watch watch)
    @cython.locals(is_cut_off=bint, bits=uint64_t, row=Py_ssize_t, node=Py_ssize_t)
    cpdef decode(self, Py_ssize_t first, Py_ssize_t end, Watch watch)
    @cython.locals(row=Py_ssize_t)
    cpdef choose_parents(self, Py_ssize_t first, Py_ssize_t end, Watch watch)
    @cython.locals(node=Py_ssize_t, end=Py_ssize_t, line=int, col=int, count=int, at=Py_ssize_t)
    cdef void _choose_in_row(self, Py_ssize_t row, Arrivals *arrivals) noexcept nogil
    @cython.locals(near=uint64_t, has_undone=bint, node=int, tail=int, head=int)
    cdef bint _undo_blocked(self, Py_ssize_t first, int count) noexcept nogil
    @cython.locals(ways=uint64_t, parts=int, move=int)
    cdef void _mind_corners(self, Py_ssize_t node, Arrivals *arrivals) noexcept nogil
    @cython.locals(shift=int, odd=int)
    cdef void _mind_hexes(self, int row, Arrivals *arrivals) noexcept nogil
    @cython.locals(back=GridSteps, onward=GridSteps, chosen=IntList, decided=IntList, parent=int, row=Py_ssize_t, node=Py_ssize_t, at=Py_ssize_t)
    cpdef decide_the_rest(self, const int[::1] sources, const double[::1] initial, Watch watch)
    @cython.locals(parent=int)
    cdef int _parent_of(self, GridSteps back, int node) except -3 nogil


cpdef begin_field(BlockSweep sweep, bint backward, double max_cost)
cpdef add_sources(BlockSweep sweep, const int[::1] sources, const double[::1] initial)
cpdef run_field(BlockSweep sweep)
