cimport cython


@cython.final
cdef class Heap:
    cdef double[::1] keys
    cdef int[::1] nodes
    cdef Py_ssize_t size

    cdef int push(self, double key, int node) except -1 nogil
    @cython.locals(hole=Py_ssize_t, left=Py_ssize_t, right=Py_ssize_t, child=Py_ssize_t)
    cdef int pop(self) noexcept nogil
    cdef int _grow(self) except -1 with gil
