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


cdef extern from *:
    """
    #define lw_scrambled(key) ((unsigned long long)(key) * 0x9E3779B97F4A7C15ULL)
    """
    # Fibonacci hashing: its high bits are the good ones.
    unsigned long long scrambled "lw_scrambled"(long long key) noexcept nogil


@cython.final
cdef class Table:
    cdef long long[::1] keys, values
    cdef int shift

    cdef inline Py_ssize_t _slot(self, long long key) noexcept nogil:
        cdef Py_ssize_t slot = scrambled(key) >> self.shift
        while self.keys[slot] != key and self.keys[slot] >= 0:
            slot = (slot + 1) & (self.keys.shape[0] - 1)
        return slot

    cdef inline long long get(self, long long key) noexcept nogil:
        return self.values[self._slot(key)]

    cdef inline void put(self, long long key, long long value) noexcept nogil:
        cdef Py_ssize_t slot = self._slot(key)
        self.keys[slot], self.values[slot] = key, value
