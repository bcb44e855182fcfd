cimport cython

from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch


@cython.locals(
    watch=Watch, roots="long long[::1]", heights="double[::1]", begins="double[::1]",
    size=Py_ssize_t, overhang=Py_ssize_t, count=Py_ssize_t, lowest=Py_ssize_t, work=Py_ssize_t,
    root=Py_ssize_t, at=Py_ssize_t, begin=double, height=double, gap=double,
)
cpdef spread(double[:, :, :] squares, double spacing, bint wraps, double limit)
