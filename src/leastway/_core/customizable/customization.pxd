cimport cython

from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch
from leastway._core.customizable.completion cimport Completion

ctypedef Py_ssize_t Index

# As the searches of a hierarchy read it. Cython checks that against the array's type.
cdef struct Arc:
    double weight
    int head
    int piece


@cython.final
cdef class Customization:
    cdef Completion completion
    cdef double[:, ::1] weights, best
    cdef long long[:, ::1] halves
    cdef double[::1] detours
    cdef double[:, :, ::1] between
    cdef int[:, ::1] kept, pieces
    cdef readonly Index sides

    cpdef weigh(self, const double[::1] weights, Watch watch)
    @cython.locals(node=Index, side=Index)
    cpdef prune(self, Watch watch)
    @cython.locals(plan=Completion, first_out="int[::1]", node=Index)
    cpdef tuple write(self, Index side, arc_type)
    @cython.locals(arc=Index, count=Index, fringe_arcs=Index, stays=Index)
    cdef _copy_kept(self, Index side, Arc[::1] arcs)
    @cython.locals(arc=Index)
    cdef void _take(self, const double[::1] weights) noexcept nogil
    @cython.locals(arc=Index, side=Index, at=Index, across=Index, node=Index)
    cdef inline int _weigh(self, Index sides, Watch watch) except -1 nogil
    @cython.locals(back=Index)
    cdef inline void _bypass(self, Index arc, Index across, Index side, Index sides) noexcept nogil
    @cython.locals(first=Index, end=Index, arc=Index, depth=Index, side=Index, at=Index, into=Index,
                   halves=cython.longlong, row=Index, back=Index)
    cdef inline void _weigh_arcs_of(self, Index node, Index sides) noexcept nogil
    @cython.locals(better=cython.longlong)
    cdef inline void _offer(self, Index depth, Index side, double weight, long long halves) noexcept nogil
    @cython.locals(first=Index, end=Index, own=Index, back=Index, kept=int, arc=Index, by=Index,
                   depth=Index, stays=int)
    cdef inline int _prune(self, Index node, Index side) noexcept nogil
