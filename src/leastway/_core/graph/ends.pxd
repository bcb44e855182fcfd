cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.graph.network cimport Network

cdef struct Spot:
    double fraction, x, y, z
    int edge

cdef struct Access:
    double cost, share
    int node, edge

cdef struct Link:
    double price
    int ends[2]
    int next[2]


@cython.final
cdef class Places:
    cdef const int[::1] tails, heads, courses
    cdef const unsigned char[::1] flipped
    cdef const double[::1] weights
    cdef bint directed
    cdef Spot[::1] spots
    cdef readonly Py_ssize_t count
    cdef public Py_ssize_t cut_count

    cpdef Py_ssize_t add(self, int edge, double fraction, double x, double y, double z) except -1
    cdef inline double along(self, Py_ssize_t place) noexcept nogil
    @cython.locals(cut=Py_ssize_t)
    cdef bint is_cut(self, int course, double here, double there) noexcept nogil


@cython.final
cdef class Ends:
    cdef Network network
    cdef Py_ssize_t size
    cdef public Places places
    cdef Access[::1] accesses
    cdef Access step
    cdef Link[::1] links
    cdef int[:, ::1] first_link
    cdef Py_ssize_t link_count

    @cython.locals(count=Py_ssize_t, copy=Py_ssize_t)
    cdef Py_ssize_t list_accesses(self, int end, bint arrives) noexcept nogil
    @cython.locals(count=Py_ssize_t, edge=int, junction=int, copy=Py_ssize_t, side=Py_ssize_t)
    cdef Py_ssize_t _list_round(self, Py_ssize_t place, bint arrives) noexcept nogil
    @cython.locals(arc=Py_ssize_t, edge=int, is_loop=bint, goes_along=bint, is_behind=bint, here=double, end=double, way=Py_ssize_t)
    cdef Py_ssize_t _list_arcs(self, Py_ssize_t place, int node, bint arrives, Py_ssize_t count) noexcept nogil
    @cython.locals(
        here=double, there=double, share=double, edge=int, ahead=bint, flips=bint, leads_there=bint,
        arc=Py_ssize_t,
    )
    cdef double direct_cost(self, int start, int goal) noexcept nogil
    @cython.locals(at=Py_ssize_t, arrives=bint)
    cdef double price(self, int tail, int head) noexcept nogil
    cdef inline void _offer(self, double cost, double share, int edge) noexcept nogil
    @cython.locals(at=Py_ssize_t, way=Py_ssize_t, goal=int)
    cdef int link(self, int start, IntList goals) except -1 nogil
    @cython.locals(at=Py_ssize_t, side=Py_ssize_t)
    cdef void unlink(self) noexcept nogil
    @cython.locals(side=Py_ssize_t, end=int)
    cdef int _add_link(self, int tail, int head, double price) except -1 nogil
    cdef int _make_room(self) except -1 with gil
    @cython.locals(path=Py_ssize_t, at=Py_ssize_t)
    cpdef add_loads(self, IntList trail, const long long[:] stops, const double[::1] trips, double[::1] loads)
    @cython.locals(at=Py_ssize_t)
    cpdef list accesses_of(self, int end, bint arrives)
    cpdef tuple direct_way(self, int start, int goal)
