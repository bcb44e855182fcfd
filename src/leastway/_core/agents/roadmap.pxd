cimport cython

from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch
from leastway._core.grid.lattice cimport Lattice
from leastway._core.search.neighbors cimport Neighbors


@cython.final
cdef class Roadmap:
    cdef readonly int size, resources, first_exit, most_arcs, full_degree, stride
    cdef readonly int[::1] nodes, numbers, first_out, heads, first_in, tails, crossings
    cdef readonly double[::1] prices
    cdef readonly float[::1] weights, weights_in
    cdef readonly double wait_price, unit
    cdef readonly float wait_weight
    cdef readonly bint is_even, two_way, has_crossings

    # The bodies stand here so that the hot loops of other modules can inline them.

    cdef inline int degree(self, int node) noexcept nogil:
        return self.first_out[node + 1] - self.first_out[node]

    cdef inline float weight(self, int arc) noexcept nogil:
        return 1 if self.is_even else self.weights[arc]

    cdef inline int crossing(self, int arc) noexcept nogil:
        """-1 unless the arc is a diagonal."""
        return self.crossings[arc] if self.has_crossings else -1

    cdef inline int arc_between(self, int tail, int head) noexcept nogil:
        """-1 if there is none."""
        cdef int arc
        for arc in range(self.first_out[tail], self.first_out[tail + 1]):
            if self.heads[arc] == head:
                return arc
        return -1

    cdef inline int crossing_between(self, int tail, int head) noexcept nogil:
        """Of a step, or of a wait."""
        return self.crossings[self.arc_between(tail, head)] if self.has_crossings and tail != head else -1

    cdef Py_ssize_t _count_steps(self, Neighbors steps, int[::1] nodes, Watch watch) except -1 nogil
    @cython.locals(count=int, node=int, head=int)
    cdef int _list_arcs(self, Neighbors steps, int[::1] slots, Watch watch) except -1 nogil
    cdef _weigh(self)
    @cython.locals(node=int)
    cdef void _transpose(self) noexcept nogil
    @cython.locals(a="int[3]", b="int[3]", axes=int, slot=Py_ssize_t, gap=int, node=int)
    cdef void _number_crossings(self, Lattice lattice, int[::1] numbers) noexcept nogil
