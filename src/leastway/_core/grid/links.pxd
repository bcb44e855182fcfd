cimport cython

from leastway._core.base.lists cimport Table
from leastway._core.base.machine cimport INF


@cython.final
cdef class Links:
    cdef int[::1] tails, heads, after, before
    cdef double[::1] costs
    cdef Table firsts, words, numbers
    cdef readonly Py_ssize_t count, size
    cdef Py_ssize_t unpaired
    cdef double cheapest
    cdef Links back

    # These bodies stand here so that the hot loops of other modules can inline them.

    cdef inline Py_ssize_t first_from(self, int node) noexcept nogil:
        return self.firsts.get(node)

    cdef inline unsigned long long tails_in(self, Py_ssize_t word) noexcept nogil:
        """A bit for each of the nodes from `64 * word` on, set if a link leaves it."""
        return self.words.get(word)

    cdef inline bint is_removed(self, Py_ssize_t link) noexcept nogil:
        return self.before[link] < 0

    cpdef double price(self, int tail, int head) noexcept nogil
    cpdef bint differs(self, const int[::1] tails, const int[::1] heads, const double[::1] costs) noexcept
    cpdef bint is_undercut(self, const int[::1] tails, const int[::1] heads, const double[::1] costs) noexcept
    cdef void set(self, int tail, int head, double cost) noexcept
    cdef _set_all(self, const int[::1] tails, const int[::1] heads, const double[::1] costs)
    cdef void _append(self, int tail, int head, double cost) noexcept
    cdef void _remove(self, int link) noexcept
    @cython.locals(bit=cython.ulonglong)
    cdef void _set_first(self, int tail, int link) noexcept


cdef long long _pair(long long tail, long long head) noexcept nogil
