cimport cython

from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch
from leastway._core.search.kdtree cimport KdTree


@cython.final
cdef class PointTree:
    cdef KdTree tree
    cdef readonly long long work

    @cython.locals(found="int[::1]", watch=Watch, x=double, y=double, z=double, work=cython.longlong)
    cpdef nearest(self, const double[:, ::1] queries)
    @cython.locals(x=double, y=double, z=double)
    cdef _plant(self, const double[:, ::1] points)
