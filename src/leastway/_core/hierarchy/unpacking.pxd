cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport prefetch
from leastway._core.base.watch cimport Watch

cdef int LONGEST_RUN, MOST_RUN_NODES


@cython.final
cdef class RunWriter:
    cdef const int[:, ::1] halves
    cdef int[:, ::1] pieces
    cdef int[::1] lengths
    cdef IntList runs

    @cython.locals(pair=Py_ssize_t, has_room=bint, first=int, second=int, length=int)
    cpdef tuple write(self, Watch watch)
    @cython.locals(start=int)
    cdef int _spell(self, int piece) except -1 nogil


@cython.locals(pair=Py_ssize_t, start=cython.longlong, end=cython.longlong, first=int, second=int)
cpdef bint can_unpack(const int[:, ::1] pieces, Py_ssize_t run_nodes) noexcept


@cython.final
cdef class Unpacker:
    cdef const int[:, ::1] pieces
    cdef const int[::1] runs
    cdef unsigned char[::1] on_path
    cdef IntList spelled
    cdef Py_ssize_t longest
    cdef double lightest

    cdef inline void prefetch_piece(self, int piece) noexcept nogil:
        prefetch(&self.pieces[piece >> 1, 0])

    @cython.locals(length=Py_ssize_t, start=int, steps=int, step=Py_ssize_t, at=Py_ssize_t,
                   direction=Py_ssize_t)
    cdef int unpack(self, int first_node, IntList route, double cost, IntList trail) except -1 nogil
    @cython.locals(kept=Py_ssize_t, bit=int)
    cdef void _erase_loops(self, IntList trail) noexcept nogil
