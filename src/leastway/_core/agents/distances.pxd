cimport cython

from leastway._core.agents.floats cimport farther, float_bits
from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch

cdef float AT_GOAL

cdef enum:  # which list a node is on
    NEAR = 1
    FAR = 2
    KEPT = 3

cdef struct Row:
    float radius
    int first, count, room


@cython.final
cdef class Distances:
    cdef readonly Roadmap roadmap
    cdef public Watch watch
    cdef float[::1] values, weights
    cdef unsigned int[::1] bits
    cdef Row[::1] rows
    cdef Py_ssize_t size
    cdef readonly int capacity
    cdef bint is_even
    cdef IntList frontiers, near, far
    cdef unsigned char[::1] marks
    cdef float width

    # The bodies stand here so that the hot loops of other modules can inline them.

    cdef inline float exact(self, int row, int node) except -1 nogil:
        """Inf if the goal is out of reach."""
        cdef float value = self.values[row * self.size + node]
        return value if 0 < value <= self.rows[row].radius else self._reach(row, node)

    cdef inline float bound(self, int row, int node) noexcept nogil:
        """No more than the distance. It fills in nothing, so threads may share the table."""
        cdef float value = self.values[row * self.size + node]
        return min(value, self.rows[row].radius) if value else self.rows[row].radius

    cpdef int aim(self, int row, int goal) except -1 nogil
    cpdef int widen(self, int row, double radius) except -1 nogil
    @cython.locals(agent=int)
    cpdef Py_ssize_t measure(self, const int[::1] starts, const int[::1] goals, float[::1] distances) except -1
    cdef float _reach(self, int row, int node) except -1 nogil
    @cython.locals(value=float)
    cdef int _fill(self, int row, int node, double radius) except -1 nogil
    @cython.locals(level=cython.uint, old=cython.uint, count=Py_ssize_t)
    cdef Py_ssize_t _next_level(self, int row) except -1 nogil
    @cython.locals(limit=float, kept=Py_ssize_t, at=Py_ssize_t, mark=cython.uchar)
    cdef Py_ssize_t _next_band(self, int row) except -1 nogil
    cdef double _put_off(self, int row, Py_ssize_t first) except -1 nogil
    cdef int _keep_frontier(self, int row) except -1 nogil
