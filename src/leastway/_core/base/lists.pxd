cimport cython


@cython.final
cdef class IntList:
    cdef int[::1] items
    cdef object array
    cdef public Py_ssize_t size

    # The bodies stand here so that the hot loops of other modules can inline them.

    cdef inline int append(self, int item) except -1 nogil:
        if self.size == self.items.shape[0]:
            self._grow()
        self.items[self.size] = item
        self.size += 1
        return 0

    cdef inline int reserve(self, Py_ssize_t more) except -1 nogil:
        """Make room for `more` items after the last, so that a loop can write them itself."""
        while self.size + more > self.items.shape[0]:
            self._grow()
        return 0

    cdef int extend(self, IntList more) except -1 nogil
    cdef void reverse(self, Py_ssize_t first) noexcept nogil
    cpdef to_array(self)
    cpdef bytes to_bytes(self)
    cdef int _grow(self) except -1 with gil
