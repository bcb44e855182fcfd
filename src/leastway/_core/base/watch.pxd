cimport cython

from leastway._core.base.machine cimport INF, check_signals, seconds

cdef double SECONDS_BETWEEN_VISITS

cdef enum:
    EFFORT_PER_LOOK = 16  # at the clock


@cython.final
cdef class Watch:
    cdef public object listener
    cdef public Py_ssize_t done
    cdef public bint is_sliced
    cdef double deadline, next_visit, pause_at
    cdef readonly long long spent
    cdef long long most_spent, unclocked
    cdef bint has_worked

    cdef inline bint must_pause(self, long long expansions, long long effort) noexcept nogil:
        """Ask before a piece of work of up to so many expansions. `effort` is about how long it
        takes, in nodes of A*. The first piece of a slice is always allowed."""
        if not self.is_sliced:
            return False
        if not self.has_worked:
            self.has_worked = True
            return False
        if self.spent + expansions > self.most_spent:
            return True
        self.unclocked += effort
        if self.unclocked < EFFORT_PER_LOOK:
            return False
        self.unclocked = 0
        return seconds() >= self.pause_at

    cpdef void set_timeout(self, double timeout) noexcept nogil
    cdef void begin_slice(self, double timeout, long long max_expansions) noexcept nogil
    cpdef int poll(self) except -1 nogil
    cdef int _visit_python(self) except -1 with gil


@cython.final
cdef class Callbacks:
    cdef readonly Watch watch
    cdef object heuristic, tracer

    cdef void clear(self) noexcept
