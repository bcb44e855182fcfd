cimport cython

from leastway._core.hierarchy.upward cimport Arc, UpwardSearch
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, prefetch
from leastway._core.hierarchy.crossing cimport TableCrossing
from leastway._core.hierarchy.unpacking cimport Unpacker
from leastway._core.base.watch cimport Watch


@cython.locals(node=Py_ssize_t, arc=Py_ssize_t, lowest=Py_ssize_t, node_count=Py_ssize_t)
cpdef bint leads_upward(const int[::1] first_out, const Arc[::1] arcs, Py_ssize_t core_start,
                        Py_ssize_t piece_count) noexcept


cdef class HierarchyQuery:
    cdef const int[::1] ranks, nodes_by_rank
    cdef const unsigned short[:, ::1] table_before
    cdef Unpacker unpacker
    cdef UpwardSearch forward, backward
    cdef TableCrossing crossing
    cdef Watch watch
    cdef IntList route
    cdef int forward_end, backward_end, direct_goal, goal
    cdef bint trusts_direct_ways
    cdef Py_ssize_t expanded

    @cython.locals(best=double)
    cdef double find(self, int start, IntList goals) except -1 nogil
    cdef int unpack(self, int start, double cost, IntList trail) except -1 nogil
    cdef int enter(self, UpwardSearch climb, int node) except -1 nogil
    cdef bint has_direct_ways(self, int start) noexcept nogil
    cdef double direct_cost(self, int start, int goal, double to_beat) noexcept nogil
    cdef int _lay_trail(self, int start, int goal, IntList trail) except -1 nogil
    cdef double _meet(self, double best) except -1 nogil
    cdef double _cross_by_table(self, double best) noexcept nogil
    cdef double _cross_by_search(self, double best) except -1 nogil
    @cython.locals(first=Py_ssize_t, node=Py_ssize_t)
    cdef int _list_route(self) except -2 nogil
    cdef inline int _add_piece(self, int piece) except -1 nogil
    @cython.locals(arc=Py_ssize_t, end=Py_ssize_t, node=Py_ssize_t, before=Py_ssize_t)
    cdef bint _list_crossing(self) except -1 nogil
