cimport cython

from leastway._core.base.codes cimport MOST_SWITCHED
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.search.topology cimport Cache, Caches, Topology

cdef enum:  # so many nodes are compared in the time that it takes to change one
    READS_PER_CHANGE = 16


@cython.final
cdef class History(Cache):
    cdef Topology topology
    cdef readonly list edits
    cdef Py_ssize_t kept

    cpdef Py_ssize_t keep(self)


@cython.final
cdef class Overlay:
    cdef Topology original
    cdef readonly Topology topology
    cdef readonly Caches caches
    cdef readonly History history
    cdef IntList avoided
    cdef unsigned char[::1] marks
    cdef dict earlier
    cdef Py_ssize_t version, latest
    cdef int admitted
    cdef bint is_new
    cdef double cheapest

    cdef inline bint lists(self, int node) noexcept nogil:
        """Whether it is among the nodes to avoid, admitted or not."""
        return (self.marks[node >> 3] >> (node & 7)) & 1

    @cython.locals(kept=Py_ssize_t)
    cpdef bint is_quick_to_show(self, const int[::1] nodes, bint takes_turns)
    cpdef show(self, const int[::1] nodes, Py_ssize_t version, double cheapest)
    cdef int admit(self, int node) except -1
    cdef bint _avoids_just(self, const int[::1] nodes) noexcept
    cdef int _go_to(self, Py_ssize_t version) except -1
    cdef int _avoid(self, const int[::1] nodes) except -1
    @cython.locals(cost=double)
    cdef inline int _refresh(self, int node) except -1


cdef Py_ssize_t _many_of(Topology topology) noexcept
