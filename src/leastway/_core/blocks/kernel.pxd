# kernel.h says what each of these means. Only `visit` is linked with the kernels' code.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

cdef extern from "leastway/_core/blocks/kernel.h" nogil:
    enum:
        SQUARE "LW_SQUARE"
        CUBE "LW_CUBE"
        PAY_TO "LW_TO"
        PAY_FROM "LW_FROM"
        PAY_BOTH "LW_BOTH"
        NO_PARENT "LW_NO_PARENT"
        UNDECIDED "LW_UNDECIDED"
    const double ESTIMATE_WEIGHT "LW_ESTIMATE_WEIGHT"

    ctypedef struct SlopeArrays "lw_slopes":
        const double *heights
        const double *table
        Py_ssize_t table_row
        double too_steep, length_of_weight

    ctypedef struct Ground "lw_ground":
        uint64_t *totals
        const uint8_t *free
        const void *costs
        double even_cost
        const uint32_t *barriers
        const uint8_t *barrier_tails
        bint is_backward, is_continuous
        SlopeArrays slopes
        Py_ssize_t stride, plane
        int ndim, corners, source, payer
        double weights[8]

    ctypedef struct Block "lw_block":
        Py_ssize_t first
        int extent[3]
        unsigned int dirty[3]
        const double *across
        const double *down
        const double *slanting
        const uint16_t *slants
        const uint16_t *barred
        uint16_t lowered[64]
        int reached
        uint64_t on_faces[6]
        double faces[6][64]
        bint was_cut_off

    ctypedef struct Bounds "lw_bounds":
        double max_cost
        double goal[3]
        double terms[8]
        const double *given

    ctypedef struct Arrivals "lw_arrivals":
        int count
        bint is_coded
        int moves[26]
        Py_ssize_t offsets[26]
        double weights[26]
        uint64_t legal[26]

    ctypedef struct Kernel "lw_kernel":
        void (*settle)(const Ground *ground, Block *block) noexcept nogil
        double (*face_keys)(
            const Ground *ground, Block *block, int face, const Bounds *bounds
        ) noexcept nogil
        void (*prefetch)(const Ground *ground, const Block *block) noexcept nogil
        void (*clear)(const Ground *ground, const Block *block) noexcept nogil
        bint (*choose_parents)(
            const Ground *ground, const Arrivals *arrivals, Py_ssize_t first, int count, int *parents
        ) noexcept nogil

    int kernel_count "lw_kernel_count"() noexcept
    const Kernel *numbered_kernel "lw_numbered_kernel"(int number) noexcept
    double decoded "lw_decoded"(uint64_t stored) noexcept
    uint64_t encoded "lw_encoded"(double total) noexcept
