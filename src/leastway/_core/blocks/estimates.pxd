cimport cython
from libc.stdint cimport uint64_t

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport lowest_bit
from leastway._core.blocks.kernel cimport Bounds
from leastway._core.blocks.tiling cimport Tiling
from leastway._core.grid.heuristic cimport GridHeuristic
from leastway._core.search.heuristic cimport Heuristic

cdef enum:
    MOST_GOALS = 8
    FARTHEST = 32767


@cython.final
cdef class Estimates:
    cdef Tiling tiling
    cdef GridHeuristic geometry
    cdef Heuristic heuristic
    cdef bint is_simple, is_blind
    cdef int[3] goal
    cdef double[8] terms
    cdef double[64] given

    cdef const short[:, :, ::1] potentials
    cdef double unit
    cdef Py_ssize_t goal_count
    cdef short[8][64] at_goals

    @cython.locals(axes=int, axis=int)
    cdef int aim(self, int start, IntList goals) except -1 nogil
    @cython.locals(cell=int)
    cdef int bound(self, Bounds *bounds, (int, int, int) place, int side, uint64_t cells) except -1 nogil
    @cython.locals(bound=cython.short, cell=Py_ssize_t, column=Py_ssize_t, goal=Py_ssize_t, at_goal=cython.short)
    cdef inline void _read_sixteen(self, Py_ssize_t face, Py_ssize_t first) noexcept nogil
