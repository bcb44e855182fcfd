# The two sides of an arc, worked on at once: with SSE2, which every x86-64 has, or else in plain C.
# A Pair is their two weights, and Halves their two rows of pieces.

cdef extern from *:
    """
    #include <math.h>
    #if defined(__SSE2__) || defined(_M_X64)
    #include <emmintrin.h>
    typedef __m128d lw_pair;
    typedef __m128i lw_halves;
    #define lw_pair_of _mm_setr_pd
    #define lw_load_pair _mm_loadu_pd
    #define lw_store_pair _mm_storeu_pd
    #define lw_plus _mm_add_pd
    #define lw_lesser _mm_min_pd
    #define lw_halves_of _mm_setr_epi32
    #define lw_plus_halves _mm_add_epi32
    static CYTHON_INLINE lw_pair lw_swapped(lw_pair a) { return _mm_shuffle_pd(a, a, 1); }
    static CYTHON_INLINE lw_pair lw_if_below(lw_pair a, lw_pair b, lw_pair x, lw_pair y) {
        lw_pair is_below = _mm_cmplt_pd(a, b);
        return _mm_or_pd(_mm_and_pd(is_below, x), _mm_andnot_pd(is_below, y));
    }
    static CYTHON_INLINE void lw_store_if_below(lw_pair a, lw_pair b, int *rows, lw_halves halves) {
        lw_pair old = _mm_castsi128_pd(_mm_loadu_si128((const __m128i *)rows));
        lw_pair chosen = lw_if_below(a, b, _mm_castsi128_pd(halves), old);
        _mm_storeu_si128((__m128i *)rows, _mm_castpd_si128(chosen));
    }
    #else
    typedef struct { double up, down; } lw_pair;
    typedef struct { int at[4]; } lw_halves;
    static CYTHON_INLINE lw_pair lw_pair_of(double up, double down) {
        lw_pair pair = {up, down};
        return pair;
    }
    static CYTHON_INLINE lw_pair lw_load_pair(const double *at) { return lw_pair_of(at[0], at[1]); }
    static CYTHON_INLINE void lw_store_pair(double *at, lw_pair a) { at[0] = a.up; at[1] = a.down; }
    static CYTHON_INLINE lw_pair lw_swapped(lw_pair a) { return lw_pair_of(a.down, a.up); }
    static CYTHON_INLINE lw_pair lw_plus(lw_pair a, lw_pair b) {
        return lw_pair_of(a.up + b.up, a.down + b.down);
    }
    static CYTHON_INLINE lw_pair lw_if_below(lw_pair a, lw_pair b, lw_pair x, lw_pair y) {
        return lw_pair_of(a.up < b.up ? x.up : y.up, a.down < b.down ? x.down : y.down);
    }
    static CYTHON_INLINE lw_pair lw_lesser(lw_pair a, lw_pair b) { return lw_if_below(a, b, a, b); }
    static CYTHON_INLINE lw_halves lw_halves_of(int a, int b, int c, int d) {
        lw_halves halves = {{a, b, c, d}};
        return halves;
    }
    static CYTHON_INLINE lw_halves lw_plus_halves(lw_halves a, lw_halves b) {
        for (int i = 0; i < 4; i++) a.at[i] += b.at[i];
        return a;
    }
    static CYTHON_INLINE void lw_store_if_below(lw_pair a, lw_pair b, int *rows, lw_halves halves) {
        int up = -(a.up < b.up), down = -(a.down < b.down);
        for (int i = 0; i < 4; i++) rows[i] ^= (rows[i] ^ halves.at[i]) & (i < 2 ? up : down);
    }
    #endif
    """
    ctypedef struct Pair "lw_pair":
        pass
    ctypedef struct Halves "lw_halves":
        pass

    Pair pair_of "lw_pair_of"(double up, double down) noexcept nogil
    Pair load_pair "lw_load_pair"(const double* at) noexcept nogil
    void store_pair "lw_store_pair"(double* at, Pair a) noexcept nogil
    Pair swapped "lw_swapped"(Pair a) noexcept nogil
    Pair plus "lw_plus"(Pair a, Pair b) noexcept nogil
    Pair lesser "lw_lesser"(Pair a, Pair b) noexcept nogil
    # x on each side where a is less than b, else y.
    Pair if_below "lw_if_below"(Pair a, Pair b, Pair x, Pair y) noexcept nogil
    Halves halves_of "lw_halves_of"(int a, int b, int c, int d) noexcept nogil
    Halves plus_halves "lw_plus_halves"(Halves a, Halves b) noexcept nogil
    # Overwrites the row of each side where a is less than b.
    void store_if_below "lw_store_if_below"(Pair a, Pair b, int* rows, Halves halves) noexcept nogil
