cimport cython

from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch

cdef enum:
    LEAF = 256


@cython.final
cdef class PointTree:
    cdef const double[:, ::1] points
    cdef int[::1] order
    cdef unsigned char[::1] axes

    @cython.locals(found="int[::1]", watch=Watch, x=double, y=double, z=double)
    cpdef nearest(self, const double[:, ::1] queries)
    cdef (double, int) _search(self, (double, double, double) query, Py_ssize_t first, Py_ssize_t end, (double, int) best) noexcept nogil
    cdef inline (double, int) _better(self, (double, double, double) query, int point, (double, int) best) noexcept nogil
