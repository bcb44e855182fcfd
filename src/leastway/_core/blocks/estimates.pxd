cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.blocks.tiling cimport Tiling
from leastway._core.grid.heuristic cimport GridHeuristic, box_price
from leastway._core.search.heuristic cimport Heuristic

cdef enum:
    MOST_COLUMNS = 64
    MOST_GOALS = 8
    FARTHEST = 32767


cdef inline double key_of(double total, double estimate) noexcept nogil:
    """A little less than their sum, so that of blocks that tie the one nearer the source is first.
    In any other order, gains in the last bit ripple through them again and again."""
    return total + 0.999 * estimate


@cython.final
cdef class Estimates:
    cdef Tiling tiling
    cdef GridHeuristic geometry
    cdef Heuristic heuristic
    cdef bint is_simple, is_blind
    cdef int[3] goal
    cdef double[8] price

    cdef const short[:, :, ::1] potentials
    cdef double unit
    cdef Py_ssize_t goal_count
    cdef short[8][64] at_goals
    cdef short[6][64] on_faces

    cdef inline double of_cell(self, Py_ssize_t node, int layer, int row, int col) except -1 nogil:
        """What `heuristic` gives, mostly without the call, and the divisions that locate a node."""
        if not self.is_simple:
            return 0.0 if self.is_blind else self.heuristic.estimate(node)
        cdef int layers = layer - self.goal[0], rows = row - self.goal[1], cols = col - self.goal[2]
        return box_price(self.price, max(layers, -layers), max(rows, -rows), max(cols, -cols))

    cdef int aim(self, int start, IntList goals) except -1 nogil
    cdef void read_face(self, Py_ssize_t face, int side) noexcept nogil
    @cython.locals(bound=cython.short, cell=Py_ssize_t, column=Py_ssize_t, goal=Py_ssize_t, at_goal=cython.short)
    cdef inline void _read_sixteen(self, Py_ssize_t face, int side, Py_ssize_t first) noexcept nogil
