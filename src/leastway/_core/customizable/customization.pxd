cimport cython

from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch
from leastway._core.customizable.completion cimport Completion
from leastway._core.customizable.pairs cimport (
    Halves, Pair, halves_of, if_below, lesser, load_pair, pair_of, plus, plus_halves,
    store_if_below, store_pair, swapped,
)

ctypedef Py_ssize_t Index

# As the searches of a hierarchy read it. Cython checks that against the array's type.
cdef struct Arc:
    double weight
    int head
    int piece


@cython.final
cdef class Customization:
    cdef Completion completion
    cdef double[::1] weights, detours, between
    cdef int[::1] arc_to
    cdef int[:, ::1] kept
    cdef readonly bint is_symmetric

    @cython.locals(pieces="int[::1]")
    cpdef weigh(self, const double[::1] weights, Watch watch)
    @cython.locals(node=Index)
    cpdef prune(self, Watch watch)
    cpdef tuple write(self, Index side, arc_type)
    @cython.locals(arc=Index)
    cdef _take(self, const double[::1] given, int[::1] pieces)
    @cython.locals(at=Index, arc=Index, across=Index)
    cdef _weigh_fringe(self, int[::1] pieces)
    @cython.locals(node=Index, arc=Index, at=Index, into=Index)
    cdef _weigh_rest(self, int[::1] pieces, Watch watch)
    @cython.locals(first=Index, end=Index, arc=Index, other=Index, ups=int, downs=int, goes_up=int,
                   goes_down=int)
    cdef void _prune_arcs_of(self, Index node) noexcept nogil
    @cython.locals(arc=Index, count=Index, below_top=Index)
    cdef _copy_kept(self, Index side, Arc[::1] arcs)


cdef Pair _get(double[::1] pairs, Index at) noexcept nogil
cdef void _set(double[::1] pairs, Index at, Pair pair) noexcept nogil
cdef void _offer(double[::1] weights, int[::1] pieces, Index arc, Pair weight,
                 Halves halves) noexcept nogil
cdef Index _row(Index depth) noexcept nogil
cdef Halves _halves(int into, int onward) noexcept nogil
