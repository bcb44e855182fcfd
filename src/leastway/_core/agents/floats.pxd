# Distances as floats, which take half the memory of doubles.

cdef extern from *:
    """
    #include <math.h>
    #include <string.h>
    static CYTHON_INLINE unsigned int lw_float_bits(float value) {
        unsigned int bits;
        memcpy(&bits, &value, 4);
        return bits;
    }
    static CYTHON_INLINE float lw_farther(float distance, float weight) {
        float sum = distance + weight;
        if (sum == distance && sum < HUGE_VALF) {
            unsigned int bits = lw_float_bits(sum) + 1;
            memcpy(&sum, &bits, 4);
        }
        return sum;
    }
    """
    # They rise with the value, if that is not negative.
    unsigned int float_bits "lw_float_bits"(float value) noexcept nogil
    # The sum, rounded up if the weight would be lost in it: so every node has a nearer neighbour.
    float farther "lw_farther"(float distance, float weight) noexcept nogil
