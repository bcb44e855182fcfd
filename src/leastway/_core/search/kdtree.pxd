cimport cython

from leastway._core.base.lists cimport scrambled
from leastway._core.base.machine cimport INF, fabs
from leastway._core.search.heuristic cimport PointSet

cdef enum:
    LEAF = 8
    NONE = 2147483647

cdef struct Item:
    double at[3]
    int number

cdef struct Box:
    double low[3]
    double high[3]
    int lowest
    int is_split

cdef struct Probe:
    double low[3]
    double high[3]
    double gap
    int number
    long long work


@cython.final
cdef class KdTree(PointSet):
    cdef Item[::1] items
    cdef Box[::1] boxes
    cdef Py_ssize_t size
    cdef double[3] scales, periods
    cdef bint wraps, has_root

    cdef void split_all(self) noexcept nogil
    cdef Probe nearest(self, (double, double, double) low, (double, double, double) high, double bound) noexcept nogil
    @cython.locals(middle=Py_ssize_t, left=Py_ssize_t, is_left_first=bint)
    cdef void _search(self, Probe *probe, Py_ssize_t box, Py_ssize_t first, Py_ssize_t end) noexcept nogil
    cdef inline bint _beats(self, Probe *probe, double gap, int number) noexcept nogil
    cdef inline double _gap(self, Probe *probe, const double *low, const double *high) noexcept nogil
    @cython.locals(gap=double)
    cdef inline double _along(self, int axis, Probe *probe, double low, double high) noexcept nogil
    cdef void _split_below(self, Py_ssize_t box, Py_ssize_t first, Py_ssize_t end) noexcept nogil
    @cython.locals(axis=int, widest=int, middle=Py_ssize_t)
    cdef void _split(self, Py_ssize_t box, Py_ssize_t first, Py_ssize_t end) noexcept nogil
    @cython.locals(axis=int)
    cdef Box _box_round(self, Py_ssize_t first, Py_ssize_t end) noexcept nogil
    @cython.locals(left=Py_ssize_t, right=Py_ssize_t, chosen=Py_ssize_t)
    cdef void _select(self, int axis, Py_ssize_t first, Py_ssize_t last, Py_ssize_t middle) noexcept nogil
    cdef int _make_room(self, Py_ssize_t room) except -1 with gil
