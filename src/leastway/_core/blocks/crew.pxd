cimport cython
from libc.stdint cimport uint16_t

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, Lock, acquire, free_lock, new_lock, release
from leastway._core.base.watch cimport Watch
from leastway._core.blocks.sweep cimport BlockSweep
from leastway._core.blocks.visit cimport Visitor

cdef enum:
    BATCH = 16


@cython.final
cdef class Worker:
    cdef Visitor visitor
    cdef int number, count
    cdef int[16] blocks
    cdef uint16_t[16][3] dirty


@cython.final
cdef class Crew:
    cdef BlockSweep sweep
    cdef Lock lock, never_free
    cdef int[::1] claims
    cdef int margin, hired, busy, least_share
    cdef IntList passed_over
    cdef readonly long long reached

    @cython.locals(worker=Worker, is_done=bint)
    cpdef serve(self, Watch watch)
    cdef void _take_lock(self) noexcept nogil
    @cython.locals(kept=Py_ssize_t)
    cdef int _hand_in(self, Worker worker) except -1 nogil
    cdef int _deal(self, Worker worker) except -1 nogil
    @cython.locals(layer=int, row=int, col=int, layers=int)
    cdef bint _is_beside_another(self, int block, int number) noexcept nogil
