/* Vectors of doubles: eight lanes with AVX-512, four with AVX2, two with the vector types of GCC
   and Clang (SSE2 or NEON), and else one. A NaN loses every comparison.

   lesser(a, b)           a where it is less than b, else b
   greater(a, b)          b where a is less than b, else a
   bits_below(a, b)       a bit for each lane in which a is less than b
   lanes_of(bits)         the lanes of the lowest bits, in 16 bits and the form quickest to apply
   only(a, lanes)         a in those lanes, and NaN in the others
   lesser_in(lanes, a, b) the lesser in those lanes, and b in the others
   if_below(a, b, x, y)   x where a is less than b, else y
   if_rises(lanes, a, sum, b, x, y)   x in those lanes where a < b and sum == b, else y
   coded(a)               the bits of a XOR those of infinity
   as_exponent(a)         the power of two whose exponent is the lowest bits of a
   before(a, b)           the lanes one place before those of b, where a comes before b
   after(a, b)            the lanes one place after those of a
   transpose(...)         a square of LANES x LANES, from rows `step` apart to rows as far apart */

#include <math.h>

#if defined(__GNUC__)
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#define ALIGNED __attribute__((aligned(64)))
#define lowest_bit(word) __builtin_ctz(word)
#define highest_bit(word) (31 ^ __builtin_clz(word))
#define prefetch_line(address) __builtin_prefetch(address)
#else
#include <intrin.h>
#define INLINE static __forceinline
#define UNROLLED
#define ALIGNED __declspec(align(64))
INLINE int lowest_bit(unsigned word) { unsigned long at; _BitScanForward(&at, word); return at; }
INLINE int highest_bit(unsigned word) { unsigned long at; _BitScanReverse(&at, word); return at; }
#define prefetch_line(address) ((void)0)
#endif

#if defined(LW_AVX512)

#define LANES 8
typedef __m512d vec;

INLINE vec splat(double value) { return _mm512_set1_pd(value); }
INLINE vec load(const void *from) { return _mm512_loadu_pd(from); }
INLINE vec load_floats(const float *from) { return _mm512_cvtps_pd(_mm256_loadu_ps(from)); }
INLINE void store(void *to, vec a) { _mm512_storeu_pd(to, a); }
INLINE vec plus(vec a, vec b) { return _mm512_add_pd(a, b); }
INLINE vec times(vec a, vec b) { return _mm512_mul_pd(a, b); }
INLINE vec minus(vec a, vec b) { return _mm512_sub_pd(a, b); }
INLINE vec over(vec a, vec b) { return _mm512_div_pd(a, b); }
INLINE vec root(vec a) { return _mm512_sqrt_pd(a); }
INLINE vec lesser(vec a, vec b) { return _mm512_min_pd(a, b); }
INLINE vec greater(vec a, vec b) { return _mm512_max_pd(b, a); }
INLINE unsigned lanes_of(unsigned bits) { return bits & 255; }
INLINE vec lesser_in(unsigned lanes, vec a, vec b) {
    return _mm512_mask_min_pd(b, (__mmask8)lanes, a, b);
}
INLINE unsigned bits_below(vec a, vec b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
INLINE vec if_below(vec a, vec b, vec x, vec y) {
    return _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, b, _CMP_LT_OQ), y, x);
}
INLINE vec if_rises(unsigned lanes, vec a, vec sum, vec b, vec x, vec y) {
    __mmask8 lower = _mm512_mask_cmp_pd_mask((__mmask8)lanes, a, b, _CMP_LT_OQ);
    return _mm512_mask_blend_pd(_mm512_mask_cmp_pd_mask(lower, sum, b, _CMP_EQ_OQ), y, x);
}
#define AS_BITS _mm512_castpd_si512
#define AS_VEC _mm512_castsi512_pd
INLINE vec coded(vec a) { return AS_VEC(_mm512_xor_si512(AS_BITS(a), AS_BITS(splat(INFINITY)))); }
INLINE vec as_exponent(vec a) { return AS_VEC(_mm512_slli_epi64(AS_BITS(a), 52)); }
INLINE vec before(vec a, vec b) { return AS_VEC(_mm512_alignr_epi64(AS_BITS(b), AS_BITS(a), 7)); }
INLINE vec after(vec a, vec b) { return AS_VEC(_mm512_alignr_epi64(AS_BITS(b), AS_BITS(a), 1)); }
INLINE int count_bits(unsigned bits) { return _mm_popcnt_u32(bits); }

INLINE void transpose(double *to, const double *from, int step) {
    const __m512i low = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
    const __m512i high = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
    UNROLLED for (int half = 0; half < 8; half += 4) {
        vec rows[4]; /* half of each of the first four rows, and of the one four further on */
        UNROLLED for (int row = 0; row < 4; row++)
            rows[row] = _mm512_insertf64x4(
                _mm512_castpd256_pd512(_mm256_loadu_pd(from + row * step + half)),
                _mm256_loadu_pd(from + (row + 4) * step + half), 1);
        vec even[2] = {_mm512_unpacklo_pd(rows[0], rows[1]), _mm512_unpacklo_pd(rows[2], rows[3])};
        vec odd[2] = {_mm512_unpackhi_pd(rows[0], rows[1]), _mm512_unpackhi_pd(rows[2], rows[3])};
        store(to + half * step, _mm512_permutex2var_pd(even[0], low, even[1]));
        store(to + (half + 1) * step, _mm512_permutex2var_pd(odd[0], low, odd[1]));
        store(to + (half + 2) * step, _mm512_permutex2var_pd(even[0], high, even[1]));
        store(to + (half + 3) * step, _mm512_permutex2var_pd(odd[0], high, odd[1]));
    }
}

#elif defined(LW_AVX2)

#define LANES 4
typedef __m256d vec;

#define GAPS(n) {(n & 1) - 1, (n >> 1 & 1) - 1, (n >> 2 & 1) - 1, (n >> 3) - 1}
static const ALIGNED int64_t gaps[16][4] = {
    GAPS(0), GAPS(1), GAPS(2),  GAPS(3),  GAPS(4),  GAPS(5),  GAPS(6),  GAPS(7),
    GAPS(8), GAPS(9), GAPS(10), GAPS(11), GAPS(12), GAPS(13), GAPS(14), GAPS(15)};

INLINE vec splat(double value) { return _mm256_set1_pd(value); }
INLINE vec load(const void *from) { return _mm256_loadu_pd((const double *)from); }
INLINE vec load_floats(const float *from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }
INLINE void store(void *to, vec a) { _mm256_storeu_pd((double *)to, a); }
INLINE vec plus(vec a, vec b) { return _mm256_add_pd(a, b); }
INLINE vec times(vec a, vec b) { return _mm256_mul_pd(a, b); }
INLINE vec minus(vec a, vec b) { return _mm256_sub_pd(a, b); }
INLINE vec over(vec a, vec b) { return _mm256_div_pd(a, b); }
INLINE vec root(vec a) { return _mm256_sqrt_pd(a); }
INLINE vec lesser(vec a, vec b) { return _mm256_min_pd(a, b); }
INLINE vec greater(vec a, vec b) { return _mm256_max_pd(b, a); }
INLINE vec below(vec a, vec b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
INLINE unsigned bits_below(vec a, vec b) { return _mm256_movemask_pd(below(a, b)); }
INLINE unsigned lanes_of(unsigned bits) { return bits << 5 & 15 << 5; } /* a place in `gaps` */
INLINE vec only(vec a, unsigned lanes) { return _mm256_or_pd(a, load((const char *)gaps + lanes)); }
INLINE vec if_below(vec a, vec b, vec x, vec y) { return _mm256_blendv_pd(y, x, below(a, b)); }
INLINE vec if_rises(unsigned lanes, vec a, vec sum, vec b, vec x, vec y) {
    vec adds_up = _mm256_cmp_pd(only(sum, lanes), b, _CMP_EQ_OQ);
    return _mm256_blendv_pd(y, x, _mm256_and_pd(adds_up, below(a, b)));
}
INLINE vec coded(vec a) { return _mm256_xor_pd(a, splat(INFINITY)); }
INLINE vec as_exponent(vec a) {
    return _mm256_castsi256_pd(_mm256_slli_epi64(_mm256_castpd_si256(a), 52));
}
INLINE vec halfway(vec a, vec b) { return _mm256_permute2f128_pd(a, b, 0x21); }
INLINE vec before(vec a, vec b) { return _mm256_shuffle_pd(halfway(a, b), b, 5); }
INLINE vec after(vec a, vec b) { return _mm256_shuffle_pd(a, halfway(a, b), 5); }
INLINE int count_bits(unsigned bits) { return _mm_popcnt_u32(bits); }

INLINE void transpose(double *to, const double *from, int step) {
    UNROLLED for (int half = 0; half < 4; half += 2) {
        vec even = _mm256_loadu2_m128d(from + 2 * step + half, from + half);
        vec odd = _mm256_loadu2_m128d(from + 3 * step + half, from + step + half);
        store(to + half * step, _mm256_unpacklo_pd(even, odd));
        store(to + (half + 1) * step, _mm256_unpackhi_pd(even, odd));
    }
}

#else

INLINE int count_bits(unsigned bits) { /* of 16 */
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0F0F;
    return (bits + (bits >> 8)) & 31;
}

#if defined(__GNUC__) && !defined(LW_ONE_LANE)

#define LANES 2
typedef double vec __attribute__((vector_size(16)));
typedef int64_t bits_vec __attribute__((vector_size(16)));
typedef uint64_t words_vec __attribute__((vector_size(16)));

static const bits_vec gaps[4] = {{-1, -1}, {0, -1}, {-1, 0}, {0, 0}};

INLINE vec splat(double value) { return (vec){value, value}; }
INLINE vec load(const void *from) { vec a; memcpy(&a, from, 16); return a; }
INLINE vec load_floats(const float *from) { return (vec){from[0], from[1]}; }
INLINE unsigned lanes_of(unsigned bits) { return bits << 4 & 3 << 4; } /* a place in `gaps` */
INLINE vec only(vec a, unsigned lanes) {
    return (vec)((bits_vec)a | *(const bits_vec *)((const char *)gaps + lanes));
}
INLINE vec blend(bits_vec mask, vec x, vec y) {
    return (vec)((mask & (bits_vec)x) | (~mask & (bits_vec)y));
}
INLINE vec if_below(vec a, vec b, vec x, vec y) { return blend((bits_vec)(a < b), x, y); }
INLINE vec if_rises(unsigned lanes, vec a, vec sum, vec b, vec x, vec y) {
    return blend((bits_vec)(only(sum, lanes) == b), if_below(a, b, x, y), y);
}
INLINE vec coded(vec a) { return (vec)((bits_vec)a ^ (bits_vec)splat(INFINITY)); }
INLINE vec as_exponent(vec a) { return (vec)((words_vec)a << 52); }
INLINE vec before(vec a, vec b) { return (vec){a[1], b[0]}; }
INLINE vec after(vec a, vec b) { return (vec){a[1], b[0]}; }
#if defined(__SSE2__)
#include <emmintrin.h>
INLINE vec root(vec a) { return _mm_sqrt_pd(a); }
INLINE vec lesser(vec a, vec b) { return _mm_min_pd(a, b); }
INLINE vec greater(vec a, vec b) { return _mm_max_pd(b, a); }
INLINE unsigned bits_below(vec a, vec b) { return _mm_movemask_pd(_mm_cmplt_pd(a, b)); }
#else
INLINE vec root(vec a) { return (vec){sqrt(a[0]), sqrt(a[1])}; }
INLINE vec lesser(vec a, vec b) { return if_below(a, b, a, b); }
INLINE vec greater(vec a, vec b) { return if_below(a, b, b, a); }
INLINE unsigned bits_below(vec a, vec b) {
    bits_vec bits = (bits_vec)(a < b) & (bits_vec){1, 2};
    return (unsigned)(bits[0] + bits[1]);
}
#endif

INLINE void transpose(double *to, const double *from, int step) {
    vec a = load(from), b = load(from + step), firsts = {a[0], b[0]}, seconds = {a[1], b[1]};
    memcpy(to, &firsts, 16);
    memcpy(to + step, &seconds, 16);
}

#else

#define LANES 1
typedef double vec;

INLINE vec splat(double value) { return value; }
INLINE vec load(const void *from) { vec a; memcpy(&a, from, 8); return a; }
INLINE vec load_floats(const float *from) { return *from; }
INLINE unsigned lanes_of(unsigned bits) { return bits & 1; }
INLINE vec only(vec a, unsigned lanes) { return lanes ? a : NAN; }
INLINE vec if_below(vec a, vec b, vec x, vec y) { return a < b ? x : y; }
INLINE vec if_rises(unsigned lanes, vec a, vec sum, vec b, vec x, vec y) {
    return lanes && a < b && sum == b ? x : y;
}
INLINE vec coded(vec a) { uint64_t n; memcpy(&n, &a, 8); n ^= LW_UNREACHED; return load(&n); }
INLINE vec as_exponent(vec a) { uint64_t n; memcpy(&n, &a, 8); n <<= 52; return load(&n); }
INLINE vec before(vec a, vec b) { (void)b; return a; }
INLINE vec after(vec a, vec b) { (void)a; return b; }
INLINE vec root(vec a) { return sqrt(a); }
INLINE vec lesser(vec a, vec b) { return a < b ? a : b; }
INLINE vec greater(vec a, vec b) { return a < b ? b : a; }
INLINE unsigned bits_below(vec a, vec b) { return a < b; }
INLINE void transpose(double *to, const double *from, int step) { (void)step; *to = *from; }

#endif

INLINE void store(void *to, vec a) { memcpy(to, &a, sizeof a); }
INLINE vec plus(vec a, vec b) { return a + b; }
INLINE vec times(vec a, vec b) { return a * b; }
INLINE vec minus(vec a, vec b) { return a - b; }
INLINE vec over(vec a, vec b) { return a / b; }

#endif

#if !defined(LW_AVX512)
INLINE vec lesser_in(unsigned lanes, vec a, vec b) { return lesser(only(a, lanes), b); }
#endif

static const double places[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* The costs of the cells from `node` on. */
INLINE vec load_costs(const lw_ground *ground, ptrdiff_t node, int source) {
    if (source == LW_FLOAT32) return load_floats((const float *)ground->costs + node);
    if (source == LW_FLOAT64) return load((const double *)ground->costs + node);
    return splat(ground->even_cost);
}

INLINE vec step_rate(vec from, vec to, int payer) {
    return payer == LW_TO ? to : payer == LW_FROM ? from : plus(from, to);
}

/* The same roundings as Terrain.step_price, so that totals agree to the last bit. */
INLINE vec step_price(vec weight, vec from, vec to, int payer) {
    return times(weight, step_rate(from, to, payer));
}
