cimport cython

from leastway._core.base.watch cimport Watch

cdef Py_ssize_t LONGEST_RUN, TOP_SHARE, TOP_DEPTH


@cython.final
cdef class Completion:
    cdef const int[::1] graph_first, graph_heads
    cdef int[::1] first_lower, lower, parents, degrees, marks
    cdef int[::1] slots, first_up, first_in, depths, heads, head_depths
    cdef int[:, ::1] pieces, bypasses, inward
    cdef readonly int[::1] ranks, nodes_by_rank, runs
    cdef readonly int size, fringe, top, height
    cdef readonly long long arc_count, triangle_count
    cdef Watch watch

    @cython.locals(node=int, at=int)
    cpdef bint count(self, long long most_arcs, long long most_triangles) except -1
    @cython.locals(node=int, arc=int)
    cdef void _list_lower(self) noexcept nogil
    @cython.locals(sizes="int[::1]", places="int[::1]", depths="int[::1]", by_place="int[::1]",
                   tiers="unsigned char[::1]", node=int, end=int)
    cdef _rank_depth_first(self)
    @cython.locals(node=int, at=int)
    cdef _list_arcs(self)
    @cython.locals(node=int, arc=int)
    cdef _list_inward(self)
    @cython.locals(node=int, arc=int)
    cdef _find_slots(self)
    @cython.locals(low=int, high=int, middle=int)
    cdef inline int _arc_between(self, int tail, int head) noexcept nogil
    @cython.locals(steps="int[::1]", has_rivals="unsigned char[::1]", bypasses="int[:, ::1]",
                   count=Py_ssize_t, arc=Py_ssize_t, node=int, across=int, length=int)
    cdef _list_bypasses(self)
    @cython.locals(runs="int[::1]", end=int, bypass=Py_ssize_t, node=int, arc=int, sign=int,
                   start=int, across=int)
    cdef _lay_runs(self, const int[::1] steps)
    cdef inline void _place(self, int arc, int start, int steps) noexcept nogil
