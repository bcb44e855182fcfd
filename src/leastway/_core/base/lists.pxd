cimport cython


@cython.final
cdef class IntList:
    cdef int[::1] items
    cdef object array
    cdef public Py_ssize_t size

    cdef int append(self, int item) except -1 nogil
    cdef int extend(self, IntList more) except -1 nogil
    cdef int reserve(self, Py_ssize_t more) except -1 nogil
    cdef void reverse(self, Py_ssize_t first) noexcept nogil
    cpdef to_array(self)
    cdef int _grow(self) except -1 with gil
