cimport cython
from libc.stdint cimport uint64_t

from leastway._core.base.codes cimport AVOID, CUT, NEVER
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, load_word, lowest_bit
from leastway._core.base.watch cimport Watch
from leastway._core.blocks.kernel cimport NO_PARENT, UNDECIDED, Arrivals, decoded, encoded
from leastway._core.blocks.visit cimport Visitor
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.steps cimport GridSteps
from leastway._core.grid.terrain cimport Terrain

cdef enum:
    RUN = 48

cdef uint64_t EVERY_CELL


@cython.final
cdef class Parents:
    cdef Terrain terrain
    cdef Lattice lattice
    cdef Visitor visitor
    cdef uint64_t[::1] totals
    cdef uint64_t coding
    cdef int[::1] parents
    cdef unsigned char[::1] is_undecided
    cdef IntList undecided
    cdef int[26] moves
    cdef int move_count
    cdef bint minds_corners

    @cython.locals(row=Py_ssize_t, node=Py_ssize_t, at=Py_ssize_t, cols=int, run=int)
    cpdef choose_in_rows(self, const unsigned char[::1] is_reached, Py_ssize_t first, Py_ssize_t end, Watch watch)
    @cython.locals(first=int, end=int, col=int)
    cpdef choose_among(self, const int[::1] nodes, Watch watch)
    cdef inline double _total_at(self, Py_ssize_t node) noexcept nogil
    @cython.locals(line=int)
    cdef void _aim(self, int node, Arrivals *arrivals) noexcept nogil
    @cython.locals(at=Py_ssize_t, is_undecided=bint)
    cdef inline bint _choose_in_run(self, Py_ssize_t node, int count, Arrivals *arrivals) noexcept nogil
    @cython.locals(near=uint64_t, has_undone=bint, node=int, tail=int, head=int)
    cdef bint _undo_blocked(self, Py_ssize_t first, int count) noexcept nogil
    @cython.locals(ways=uint64_t, parts=int, move=int)
    cdef void _mind_corners(self, Py_ssize_t node, Arrivals *arrivals) noexcept nogil
    @cython.locals(shift=int, odd=int)
    cdef void _mind_hexes(self, int row, Arrivals *arrivals) noexcept nogil
    @cython.locals(back=GridSteps, onward=GridSteps, chosen=IntList, decided=IntList, parent=int, node=int, at=Py_ssize_t)
    cpdef decide_the_rest(self, const int[::1] sources, const double[::1] initial, Watch watch)
    @cython.locals(row=Py_ssize_t, node=Py_ssize_t)
    cdef int _list_undecided(self, Watch watch) except -1 nogil
    @cython.locals(parent=int)
    cdef int _parent_of(self, GridSteps back, int node) except -3 nogil
