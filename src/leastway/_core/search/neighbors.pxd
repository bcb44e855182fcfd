cimport cython

from leastway._core.base.machine cimport INF

cdef struct Arrival:
    double cost
    int node
    int parent


cdef class SweepState:
    cdef double[::1] costs
    cdef int[::1] parents
    cdef Arrival[::1] batch, improved
    cdef Py_ssize_t batch_size

    cdef int grow_improved(self) except -1 with gil


cdef class Neighbors:
    cdef int[::1] heads
    cdef double[::1] prices

    cdef Py_ssize_t list_steps(self, int node) except -1 nogil
    cdef Py_ssize_t list_exits(self, int node, double cost) except -1 nogil
    @cython.locals(count=Py_ssize_t)
    cdef Py_ssize_t relax_batch(self, SweepState state) except -1 nogil
    @cython.locals(price=double)
    cdef double price_between(self, int tail, int head) except -1 nogil
    cdef int grow(self) except -1 with gil
    @cython.locals(cheapest=dict)
    cpdef dict cheapest_steps(self, int node)


@cython.final
cdef class EitherWay(Neighbors):
    cdef Neighbors forward, backward

    cdef Py_ssize_t _add(self, Neighbors source, int node, Py_ssize_t count) except -1 nogil
