cimport cython

from leastway._core.base.machine cimport INF, fabs
from leastway._core.grid.lattice cimport Lattice

cdef extern from "leastway/_core/grid/tobler.h" nogil:
    const double TOBLER_LEAST "LW_TOBLER_LEAST"
    const double TOBLER_STEEPEST "LW_TOBLER_STEEPEST"
    double tobler "lw_tobler"(double slope) noexcept


@cython.final
cdef class Slopes:
    cdef readonly object height_array, table_array
    cdef const double[::1] heights
    cdef const double[:, ::1] table
    cdef readonly double max_slope, least, usual
    cdef double too_steep
    cdef readonly bint has_table, closes_steps, two_way

    cdef inline double factor(self, int tail, int head, int move, double length) noexcept nogil:
        """What the slope of a step multiplies its price by; inf if it closes the step."""
        if self.has_table:
            return self.table[move - (move > 4), tail]
        cdef double slope = (self.heights[head] - self.heights[tail]) / length
        return tobler(slope) if fabs(slope) < self.too_steep else INF
