cimport cython

from leastway._core.base.machine cimport INF, check_signals, seconds

cdef double SECONDS_BETWEEN_VISITS


@cython.final
cdef class Watch:
    cdef public object listener
    cdef public Py_ssize_t done
    cdef double deadline, next_visit

    cdef void set_timeout(self, double timeout) noexcept nogil
    cdef int poll(self) except -1 nogil
    cdef int _visit_python(self) except -1 with gil


@cython.final
cdef class Callbacks:
    cdef readonly Watch watch
    cdef object heuristic, tracer

    cdef void clear(self) noexcept
