cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch

cdef struct Entry:
    double g
    double h
    int node
    int parent
    int arc

cdef struct Tickets:
    int best
    int closed

cdef struct Slot:
    double key
    int ticket


@cython.final
cdef class TicketQueue:
    cdef Slot[::1] slots
    cdef Py_ssize_t size

    @cython.locals(hole=Py_ssize_t, above=Py_ssize_t)
    cdef inline int push(self, double key, int ticket) except -1 nogil
    @cython.locals(hole=Py_ssize_t, child=Py_ssize_t)
    cdef inline int pop(self) noexcept nogil
    cdef inline bint _precedes(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil
    cdef int _grow(self) except -1 with gil


@cython.final
cdef class OrderedSearch:
    cdef const int[::1] first_out, heads
    cdef const double[::1] weights, aim
    cdef const double[:, ::1] table
    cdef Entry[::1] entries
    cdef Tickets[::1] tickets
    cdef int count, meeting
    cdef readonly IntList closed
    cdef TicketQueue queue
    cdef Watch watch
    cdef object heuristic
    cdef double limit, best_cost
    cdef bint is_guided

    cpdef begin(self, double limit, bint is_guided, heuristic, const double[:, ::1] table, const double[::1] aim)
    cpdef add_start(self, int node)
    @cython.locals(found=int)
    cpdef int run(self, int goal) except -1
    @cython.locals(meeting=int)
    cpdef int meet(self, OrderedSearch other) except -2
    cpdef double cost_of(self, int node) noexcept nogil
    @cython.locals(ticket=int)
    cpdef way_to(self, int node)

    cdef int _run(self, int goal) except -1 nogil
    cdef int _meet(self, OrderedSearch other) except -2 nogil
    cdef int _take_turn(self, OrderedSearch far, OrderedSearch referee) except -1 nogil
    cdef inline int _take(self) except -2 nogil
    cdef inline int _expand(self, int node) except -1 nogil
    cdef inline int _open(self, int node, double g, double h, int parent, int arc) except -1 nogil
    @cython.locals(h=double)
    cdef inline double _estimate(self, int node) except? -1 nogil
    cdef double _ask(self, int node) except? -1 with gil
    cdef int _grow(self) except -1 with gil
