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
#define LW_TOBLER_BEST 0.05 /* the quickest slope, downhill */
#define LW_TOBLER_LEVEL 0.7147477299674149  /* 0.6 * exp(0.175) */
#define LW_TOBLER_DOWNHILL 0.5036742124615244 /* 0.6 * exp(-0.175) */

#define LW_PER_LOG_2 1.4426950408889634
#define LW_LOG_2_HIGH 0x1.62e42fep-1 /* short, so that whole multiples of it are exact */
#define LW_LOG_2_LOW 0x1.f473de6af278fp-30
#define LW_ROUNDER (0x1.8p52 + 1023) /* a sum with it ends in the bits of an exponent */

/* Pade's approximant of degree 6: exp(x) is (even + odd) / (even - odd), to 1e-18 while |x| is no
   more than half of log 2. These are the terms of each, in falling powers of x * x. */
static const double lw_even[4] = {1.0 / 665280, 1.0 / 792, 5.0 / 44, 1.0};
static const double lw_odd[3] = {1.0 / 15840, 1.0 / 66, 0.5};

static inline double lw_tobler(double slope) {
    const double power = LW_TOBLER_RATE * fabs(slope);
    double scale = power * LW_PER_LOG_2 + LW_ROUNDER;
    const double doublings = scale - LW_ROUNDER;
    const double x = power - doublings * LW_LOG_2_HIGH - doublings * LW_LOG_2_LOW, xx = x * x;
    const double even = ((lw_even[0] * xx + lw_even[1]) * xx + lw_even[2]) * xx + lw_even[3];
    const double odd = ((lw_odd[0] * xx + lw_odd[1]) * xx + lw_odd[2]) * x;
    const double above = even + odd, below = even - odd, share = 1 / (above * below);
    if (slope < 0 && -slope < LW_TOBLER_BEST) return below * below * share * LW_TOBLER_LEVEL;
    uint64_t bits;
    memcpy(&bits, &scale, 8);
    bits <<= 52;
    memcpy(&scale, &bits, 8);
    return above * above * scale * share * (slope < 0 ? LW_TOBLER_DOWNHILL : LW_TOBLER_LEVEL);
}

#endif
