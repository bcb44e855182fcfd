cimport cython

from leastway._core.base.machine cimport fabs


@cython.final
cdef class Lines:
    cdef const int[::1] tails, heads
    cdef const double[:, ::1] points, bends
    cdef const long long[::1] first
    cdef const double[::1] fractions
    cdef double turn
    cdef Py_ssize_t size

    cdef inline double _coordinate(self, int edge, Py_ssize_t vertex, Py_ssize_t axis) noexcept nogil
    cdef inline double _fraction(self, int edge, Py_ssize_t vertex) noexcept nogil
    @cython.locals(low=Py_ssize_t, high=Py_ssize_t, middle=Py_ssize_t)
    cdef Py_ssize_t _vertex_before(self, int edge, double fraction) noexcept nogil
    @cython.locals(vertex=Py_ssize_t, axis=Py_ssize_t)
    cdef void _locate(self, int edge, double fraction, double *point) noexcept nogil
    @cython.locals(point="double[3]")
    cpdef tuple point_at(self, int edge, double fraction)
    @cython.locals(
        room=Py_ssize_t, count=Py_ssize_t, at=Py_ssize_t, line="double[:, ::1]", vertex=Py_ssize_t,
        axis=Py_ssize_t, direction=Py_ssize_t, last=Py_ssize_t, edge=int,
    )
    cpdef draw(self, const int[::1] edges, const double[::1] froms, const double[::1] tos)
    @cython.locals(axis=Py_ssize_t)
    cdef inline bint _is_new(self, double[:, ::1] line, Py_ssize_t row) noexcept nogil
