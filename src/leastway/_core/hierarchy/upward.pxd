cimport cython

from leastway._core.queues.heap cimport Heap
from leastway._core.base.machine cimport INF, lowest_bit, prefetch
from leastway._core.base.watch cimport Watch

ctypedef unsigned long long word_t

cdef struct Arc:
    double weight
    int head
    int piece

cdef struct Label:
    double cost
    int before
    int piece


@cython.final
cdef class UpwardSearch:
    cdef const int[::1] first_out, first_in
    cdef const Arc[::1] arcs, arcs_in
    cdef const double[:, ::1] table
    cdef Py_ssize_t core_start, first_entry, portal_count
    cdef bint by_column, swept
    cdef Label[::1] labels
    cdef word_t[::1] waiting, waiting_words
    cdef int[::1] reached, portals
    cdef double[::1] portal_costs, across
    cdef Py_ssize_t reached_count
    cdef Heap heap

    cdef inline void prefetch_arcs(self, Py_ssize_t node) noexcept nogil:
        if self.first_out[node] < self.arcs.shape[0]:
            prefetch(&self.arcs[self.first_out[node]])

    cdef void clear(self) noexcept nogil
    cdef void add_start(self, int node, double cost, int origin) noexcept nogil
    @cython.locals(group=Py_ssize_t, word=Py_ssize_t, node=Py_ssize_t, count=Py_ssize_t)
    cdef void sweep(self) noexcept nogil
    @cython.locals(at=Py_ssize_t)
    cdef inline bint _is_stalled(self, int node) noexcept nogil
    @cython.locals(arc=Py_ssize_t, better=int)
    cdef inline void _relax_upward(self, int node) noexcept nogil
    @cython.locals(head=word_t, one=word_t)
    cdef inline void _queue(self, int node) noexcept nogil
    @cython.locals(kept=Py_ssize_t, end=Py_ssize_t, left=Py_ssize_t, cheapest=Py_ssize_t,
                   at=Py_ssize_t, useful=Py_ssize_t)
    cdef void choose_portals(self) noexcept nogil
    cdef int enter_core(self) except -1 nogil
    cdef double frontier(self) noexcept nogil
    @cython.locals(arc=Py_ssize_t)
    cdef int settle(self) except -1 nogil
    @cython.locals(source=int, node=int, has_way=bint)
    cpdef tabulate(self, double[:, ::1] costs, unsigned short[:, ::1] before, Watch watch)
