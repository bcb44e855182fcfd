cimport cython

from leastway._core.base.watch cimport Watch

ctypedef Py_ssize_t Index

cdef enum:
    POLES = 4
    MIDDLE = 0
    SOURCE = 1
    SINK = 2
    NONE = -1
    OUTSIDE = -2


@cython.final
cdef class Cutter:
    cdef int[::1] first, heads, nearest, before, along, starts, counts, separator
    cdef int[::1] queue, came_from, keys
    cdef int[:, ::1] hops
    cdef unsigned char[::1] roles
    cdef Index size, start_count, separator_size, queued
    cdef readonly long long work
    cdef double best_score
    cdef Watch watch

    @cython.locals(gap=Index, pole=Index)
    cdef Index separate(self, Index size, Index most_nodes) except -1 nogil
    @cython.locals(pole=Index, at=Index, farthest=int, node=Index, hops=int)
    cdef int _find_poles(self) except -1 nogil
    @cython.locals(node=Index, end=Index, at=Index, arc=Index)
    cdef int _count_hops(self, Index start, Index pole) except -1 nogil
    @cython.locals(reach=Index, node=Index, key=Index)
    cdef void _sort_along(self, Index one, Index other) noexcept nogil
    @cython.locals(at=Index, role=int, node=Index, arc=Index, flow=Index, gain=Index, near=Index,
                   is_near=Index, is_entered=bint, score=double)
    cdef int _cut(self, Index ends, Index most_nodes) except -1 nogil
    @cython.locals(state=Index, gain=Index, at=Index)
    cdef Index _add_flow(self) except -1 nogil
    @cython.locals(work=Index, state=Index, siblings=Index, node=Index, arc=Index, at=Index)
    cdef int _seek_path(self, Index start) except -1 nogil
    @cython.locals(before=Index, way_out=Index)
    cdef inline void _reach(self, Index way_in, Index came_from) noexcept nogil
    @cython.locals(way_in=Index)
    cdef void _augment(self, Index way_out) noexcept nogil
    cdef inline int _spend(self, long long work) except -1 nogil
