cimport cython

from leastway._core.base.lists cimport IntList


@cython.final
cdef class IntegerLabels:
    cdef const long long[::1] values
    cdef bint counts_up
    cdef object first, last

    @cython.locals(number=cython.longlong)
    cpdef int node_of(self, label) except -2
    @cython.locals(labels=list, first=cython.longlong)
    cpdef list labels_of(self, IntList trail)
