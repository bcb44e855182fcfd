cimport cython
from libc.stdint cimport uint64_t

from leastway._core.base.codes cimport LIMIT
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch
from leastway._core.blocks.kernel cimport decoded
from leastway._core.blocks.sweep cimport BlockSweep


@cython.final
cdef class FieldCosts:
    cdef readonly object cost_array
    cdef uint64_t[::1] stored
    cdef double[::1] costs
    cdef readonly unsigned char[::1] is_reached
    cdef readonly Py_ssize_t rows
    cdef readonly bint was_cut_off
    cdef Py_ssize_t stride
    cdef double max_cost

    @cython.locals(start=Py_ssize_t, stop=Py_ssize_t, page=Py_ssize_t)
    cpdef bring_in(self, Py_ssize_t first, Py_ssize_t end, Watch watch)
    @cython.locals(is_cut_off=bint, bits=uint64_t, row=Py_ssize_t, node=Py_ssize_t)
    cpdef decode(self, Py_ssize_t first, Py_ssize_t end, Watch watch)


cpdef begin_field(BlockSweep sweep, bint backward, double max_cost, bint is_continuous)
cpdef add_sources(BlockSweep sweep, const int[::1] sources, const double[::1] initial)
@cython.locals(status=int)
cpdef bint run_field(BlockSweep sweep, long long most_reached) except -1
@cython.locals(nodes=IntList, is_cut_off=bint, layer=int, row=int, first=int, node=int)
cpdef tuple list_reached(BlockSweep sweep)
@cython.locals(totals="double[::1]")
cpdef totals_at(BlockSweep sweep, const int[::1] nodes)
