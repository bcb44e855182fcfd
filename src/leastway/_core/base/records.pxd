cimport cython
from libc.stdint cimport int64_t


@cython.locals(
    at=Py_ssize_t, gap=Py_ssize_t, first=Py_ssize_t, column=Py_ssize_t, sign=int64_t, value=int64_t
)
cpdef Py_ssize_t scan_records(
    const unsigned char[::1] text, int letter, int64_t[:, ::1] columns, Py_ssize_t count
) except -2
