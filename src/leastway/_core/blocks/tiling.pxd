cimport cython

from leastway._core.blocks.kernel cimport CUBE, SQUARE
from leastway._core.grid.lattice cimport Lattice


@cython.final
cdef class Tiling:
    cdef Lattice lattice
    cdef readonly int side, pitch, count, face_size, face_count
    cdef int[3] counts, strides, first_faces

    # The bodies stand here so that other modules can inline them.

    cdef inline int index_of(self, int axis, int cell) noexcept nogil:
        """Along one axis, the last block that holds the cell."""
        return min(cell // self.pitch, self.counts[axis] - 1)

    cdef inline (int, int, int) place_of(self, int block) noexcept nogil:
        """The block's index along each axis."""
        cdef int layer = block // self.strides[0] if self.counts[0] > 1 else 0
        cdef int rest = block - layer * self.strides[0]
        return layer, rest // self.strides[1], rest % self.strides[1]

    cdef inline int extent_of(self, int axis, int index) noexcept nogil:
        return min(self.side, self.lattice.extent[axis] - index * self.pitch)

    cdef inline int first_node(self, (int, int, int) place) noexcept nogil:
        cdef int cell = place[0] * self.lattice.plane + place[1] * self.lattice.stride + place[2]
        return self.lattice.origin + cell * self.pitch

    cdef inline int face_of(self, (int, int, int) place, int side) noexcept nogil:
        cdef int axis = side >> 1, far = side & 1
        cdef int face = (place[0] + far * (axis == 0)) * (self.counts[1] + (axis == 1))
        face = (face + place[1] + far * (axis == 1)) * (self.counts[2] + (axis == 2))
        return self.first_faces[axis] + face + place[2] + far * (axis == 2)

    @cython.locals(within=cython.int[3], axis=int)
    cdef int node_on_face(self, (int, int, int) place, int side, int cell) noexcept nogil
    cdef int home_of(self, int node) noexcept nogil
