/* Tobler's hiking function (1993) as seconds a metre: 0.6 * exp(3.5 * |slope + 0.05|).

   One exponential serves for both ways along a step. It is ours and not the C library's, so that
   blocks/slopes.h can give the same bits in vectors, on every machine. */

#ifndef LW_TOBLER_H
#define LW_TOBLER_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#define LW_TOBLER_LEAST 0.5999999999999 /* with room for rounding */
#define LW_TOBLER_STEEPEST 190.0        /* beyond it, a sum of a few steps would overflow */
#define LW_TOBLER_RATE 3.5
#define LW_TOBLER_LEVEL 0.7147477299674149  /* 0.6 * exp(0.175) */
#define LW_TOBLER_DOWNHILL 0.5036742124615244 /* 0.6 * exp(-0.175) */

#define LW_PER_LOG_2 1.4426950408889634
#define LW_LOG_2_HIGH 0x1.62e42fep-1 /* short, so that whole multiples of it are exact */
#define LW_LOG_2_LOW 0x1.f473de6af278fp-30
#define LW_ROUNDER (0x1.8p52 + 1023) /* a sum with it ends in the bits of an exponent */

enum { LW_SERIES_TERMS = 13 };
static const double lw_series[LW_SERIES_TERMS] = {
    1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040,
    1.0 / 720,       1.0 / 120,      1.0 / 24,      1.0 / 6,      1.0 / 2,     1.0,        1.0};

static inline double lw_tobler(double slope) {
    const double power = LW_TOBLER_RATE * fabs(slope);
    double scale = power * LW_PER_LOG_2 + LW_ROUNDER, sum = lw_series[0];
    const double doublings = scale - LW_ROUNDER;
    const double rest = power - doublings * LW_LOG_2_HIGH - doublings * LW_LOG_2_LOW;
    for (int term = 1; term < LW_SERIES_TERMS; term++) sum = sum * rest + lw_series[term];
    uint64_t bits;
    memcpy(&bits, &scale, 8);
    bits <<= 52;
    memcpy(&scale, &bits, 8);
    const double growth = sum * scale;
    if (!(slope < 0)) return growth * LW_TOBLER_LEVEL;
    const double steep = growth * LW_TOBLER_DOWNHILL, gentle = LW_TOBLER_LEVEL / growth;
    return steep < gentle ? gentle : steep;
}

#endif
