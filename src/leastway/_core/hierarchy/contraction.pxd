cimport cython

from leastway._core.hierarchy.upward cimport Arc
from leastway._core.queues.heap cimport Heap
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, prefetch
from leastway._core.base.watch cimport Watch

cdef struct Span:
    Py_ssize_t start
    int count
    int room

cdef struct Mark:
    double cost
    double to_beat

cdef Py_ssize_t LONG_LIST, MOST_PAIRS, WITNESS_ARCS, ESTIMATE_ARCS, MOST_PIECES, SAMPLING
cdef double BARRED, CROWDED, SLACK


@cython.final
cdef class Contraction:
    cdef Arc[::1] pool
    cdef Span[::1] spans
    cdef Mark[::1] marks
    cdef int[::1] levels, slots, touched
    cdef unsigned char[::1] contracted
    cdef float[::1] hops
    cdef Py_ssize_t node_count, inward, pool_size, live_arcs, next_poll
    cdef readonly Py_ssize_t work
    cdef IntList halves, needed
    cdef Heap queue, heap
    cdef Watch watch

    @cython.locals(sample=Py_ssize_t, work=Py_ssize_t)
    cpdef Py_ssize_t work_to_begin(self) except -1
    cpdef run(self, Py_ssize_t core_size, Py_ssize_t most_work, Py_ssize_t earned)
    @cython.locals(node=int, remaining=Py_ssize_t, fewest_arcs=Py_ssize_t, was_crowded=bint)
    cdef int _run(self, Py_ssize_t core_size, Py_ssize_t most_work, Py_ssize_t earned) except -1 nogil
    @cython.locals(pairs=Py_ssize_t, removed=Py_ssize_t, added_hops=double, removed_hops=double,
                   into=Py_ssize_t, out=Py_ssize_t, first=Py_ssize_t)
    cdef double _priority(self, int node, Py_ssize_t most_arcs) except -1 nogil
    @cython.locals(arc=Py_ssize_t, out=Py_ssize_t, touched=Py_ssize_t, scanned=Py_ssize_t,
                   next_look_back=Py_ssize_t)
    cdef int _seek_witnesses(self, Py_ssize_t into, Py_ssize_t first, Py_ssize_t end,
                             Py_ssize_t most_arcs) except -1 nogil
    cdef void _look_back(self, Py_ssize_t first, Py_ssize_t end) noexcept nogil
    @cython.locals(out=Py_ssize_t)
    cdef double _dearest_unbeaten(self, Py_ssize_t first, Py_ssize_t end) noexcept nogil
    @cython.locals(at=Py_ssize_t, piece=int)
    cdef int _contract(self, int node) except -1 nogil
    @cython.locals(arc=Py_ssize_t)
    cdef void _leave_neighbours(self, int node, Py_ssize_t own, Py_ssize_t theirs) noexcept nogil
    @cython.locals(arc=Py_ssize_t, at=Py_ssize_t)
    cdef int _link(self, Py_ssize_t owner, int head, double weight, int piece) except -1 nogil
    @cython.locals(arc=Py_ssize_t, kept=int)
    cdef void _tidy(self, Py_ssize_t owner) noexcept nogil
    cdef int _grow_pool(self) except -1 with gil
    cdef int _grow_hops(self) except -1 with gil
