cimport cython

from leastway._core.base.machine cimport INF, sqrt
from leastway._core.base.watch cimport Watch

cdef enum:
    LEAF = 8

cdef struct Probe:
    double point[3]
    double least, along
    Py_ssize_t segment


@cython.final
cdef class SegmentTree:
    cdef double[:, ::1] segments, boxes, fractions
    cdef int[::1] courses
    cdef double slack

    @cython.locals(at=Py_ssize_t, axis=Py_ssize_t, widest=Py_ssize_t, middle=Py_ssize_t)
    cdef int _split(
        self, Py_ssize_t box, Py_ssize_t low, Py_ssize_t high, const double[:, ::1] segments,
        Py_ssize_t[::1] order, double[::1] keys, Watch watch,
    ) except -1 nogil
    @cython.locals(left=Py_ssize_t, right=Py_ssize_t)
    cdef void _select(
        self, Py_ssize_t low, Py_ssize_t high, Py_ssize_t middle, Py_ssize_t[::1] order, double[::1] keys
    ) noexcept nogil
    @cython.locals(keys="double[::1]", watch=Watch)
    cdef _plant(self, const double[:, ::1] segments, Py_ssize_t[::1] order)
    @cython.locals(found="int[::1]", fractions="double[::1]", watch=Watch, at=Py_ssize_t, probe=Probe)
    cpdef tuple nearest(self, const double[:, ::1] points, const int[::1] chosen)
    @cython.locals(probe=Probe)
    cpdef tuple nearest_to(self, double x, double y, double z, const int[::1] chosen)
    @cython.locals(probe=Probe)
    cdef Probe _probe(self, double x, double y, double z, const int[::1] chosen) noexcept nogil
    @cython.locals(at=Py_ssize_t, middle=Py_ssize_t)
    cdef void _visit(
        self, Probe *probe, Py_ssize_t box, Py_ssize_t low, Py_ssize_t high, const int[::1] chosen
    ) noexcept nogil
    @cython.locals(axis=Py_ssize_t)
    cdef inline double _gap(self, Probe *probe, Py_ssize_t box) noexcept nogil
    @cython.locals(axis=Py_ssize_t)
    cdef inline void _measure(self, Probe *probe, Py_ssize_t segment) noexcept nogil
    @cython.locals(axis=Py_ssize_t)
    cdef double _fraction(self, Probe probe) noexcept nogil
