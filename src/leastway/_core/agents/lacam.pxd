cimport cython

from leastway._core.agents.dice cimport roll
from leastway._core.agents.pibt cimport Pibt
from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.codes cimport FOUND, LIMIT, RUNNING, UNREACHABLE
from leastway._core.base.lists cimport scrambled
from leastway._core.base.watch cimport Watch

cdef enum:
    RESTART_ODDS = 1000

cdef struct Configuration:
    long long tries
    int depth, parent, hash, chain, above, below


@cython.final
cdef class JointSearch:
    cdef Pibt pibt
    cdef Roadmap roadmap
    cdef Watch watch
    cdef Configuration[::1] seen
    cdef int[:, ::1] records
    cdef int[::1] buckets, ranking
    cdef int agents, spare, top, most
    cdef readonly int size, closest, fewest_astray

    @cython.locals(status=int)
    cpdef int run(self, long long attempts) except -1
    @cython.locals(work=cython.longlong)
    cdef int _run(self, long long attempts) except -1 nogil
    @cython.locals(rest=cython.longlong, choices=int, is_free=bint, is_last=bint, turn=cython.ulonglong, at=int)
    cdef int _try_next(self, int parent) except -1 nogil
    @cython.locals(hash=cython.ulonglong)
    cdef int _hash(self) noexcept nogil
    @cython.locals(agent=int)
    cdef int _find(self, int hash) noexcept nogil
    @cython.locals(count=int, astray=int)
    cdef int _add(self, int parent, int hash) except -1 nogil
    cdef inline bint _yields(self, int agent) noexcept nogil
    cdef void _drop(self, int at) noexcept nogil
    cdef void _raise(self, int at) noexcept nogil
    cdef inline void _file(self, int at) noexcept nogil
    @cython.locals(at=int)
    cdef int _grow(self) except -1 with gil
