cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport load_word, lowest_bit
from leastway._core.grid.lattice cimport Lattice

cdef enum:  # as the blocks of a sweep have them in 2-D
    SIDE = 16
    PITCH = 15
    TILE = 288  # 2 axes, 9 moves and 16 lines


@cython.final
cdef class Barriers:
    cdef Lattice lattice
    cdef unsigned int[::1] masks
    cdef unsigned char[::1] tails, near
    cdef unsigned short[::1] tiles, tile_counts
    cdef Py_ssize_t tile_rows, tile_cols
    cdef unsigned int[27] inner
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t unpaired

    # These bodies stand here so that the hot loops of other modules can inline them.

    cdef inline bint is_near(self, Py_ssize_t node) noexcept nogil:
        return self.count != 0 and (self.near[node >> 3] >> (node & 7)) & 1

    cdef inline unsigned long long near_from(self, Py_ssize_t node) noexcept nogil:
        """The bits of `near` from this node on: 64 from a whole byte, and never fewer than 57."""
        return load_word(&self.near[node >> 3], &self.near[(node >> 3) + 7]) >> (node & 7)

    cdef inline bint blocks(self, Py_ssize_t tail, int move) noexcept nogil:
        return (self.masks[tail] >> move) & 1

    cpdef bint separates(self, int tail, int head) noexcept nogil
    cpdef Py_ssize_t count_among(self, const int[::1] tails, const int[::1] heads)
    @cython.locals(tails=IntList, heads=IntList, bits=cython.uint, moves=cython.uint, tail=int)
    cpdef tuple arrays(self)
    @cython.locals(moves=cython.uint)
    cdef void set(self, int tail, int head, bint is_blocked) noexcept
    @cython.locals(last=int, change=int, place=int)
    cdef void _flip(self, int tail, int move) noexcept
    @cython.locals(down=Py_ssize_t, across=Py_ssize_t)
    cdef void _flip_in_tiles(self, int tail, int move, int change) noexcept
    @cython.locals(place=int)
    cdef bint _has_one_round(self, int node) noexcept


cdef void _set_bit(unsigned char *byte, int node, bint value) noexcept
