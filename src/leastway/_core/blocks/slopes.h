/* Prices the steps of a block by their slopes, to the same bits as GridSteps does. */

#include "../grid/tobler.h"

/* The factors of the steps from the cells at `node` by a move, and of the steps back. */
typedef struct {
    vec there, back;
} Factors;

INLINE vec polynomial(const double *terms, int count, vec x) {
    vec sum = splat(terms[0]);
    UNROLLED for (int term = 1; term < count; term++) sum = plus(times(sum, x), splat(terms[term]));
    return sum;
}

/* NaN for a closed step. */
INLINE Factors tobler_factors(vec slope, double too_steep) {
    const vec zero = splat(0), steepness = greater(slope, minus(zero, slope));
    const vec power = times(splat(LW_TOBLER_RATE), steepness);
    const vec rounded = plus(times(power, splat(LW_PER_LOG_2)), splat(LW_ROUNDER));
    const vec doublings = minus(rounded, splat(LW_ROUNDER));
    const vec x = minus(minus(power, times(doublings, splat(LW_LOG_2_HIGH))),
                        times(doublings, splat(LW_LOG_2_LOW)));
    const vec even = polynomial(lw_even, 4, times(x, x));
    const vec odd = times(polynomial(lw_odd, 3, times(x, x)), x);
    const vec above = plus(even, odd), under = minus(even, odd);
    const vec share = if_below(steepness, splat(too_steep), over(splat(1), times(above, under)),
                               splat(NAN));
    const vec growth = times(times(times(above, above), as_exponent(rounded)), share);
    const vec up = times(growth, splat(LW_TOBLER_LEVEL));
    const vec down = if_below(steepness, splat(LW_TOBLER_BEST),
                              times(times(times(under, under), share), splat(LW_TOBLER_LEVEL)),
                              times(growth, splat(LW_TOBLER_DOWNHILL)));
    return (Factors){if_below(slope, zero, down, up), if_below(zero, slope, down, up)};
}

/* As the sweep meets the steps: a backward one goes against each. */
INLINE Factors factors_of(const lw_ground *ground, ptrdiff_t node, int move, double weight) {
    const lw_slopes *slopes = &ground->slopes;
    const ptrdiff_t other = node + (move / 3 - 1) * ground->stride + move % 3 - 1;
    Factors real;
    if (slopes->table) {
        const int row = move - (move > 4);
        real.there = load(slopes->table + row * slopes->table_row + node);
        real.back = load(slopes->table + (7 - row) * slopes->table_row + other);
    } else {
        const vec rise = minus(load(slopes->heights + other), load(slopes->heights + node));
        real = tobler_factors(over(rise, splat(weight * slopes->length_of_weight)),
                              slopes->too_steep);
    }
    return ground->is_backward ? (Factors){real.back, real.there} : real;
}

/* Price the steps between each cell and the one at `move`, which is 0 to 3: above it, or to its
   left. `into` and `out_of` are by the cell that the step enters. What falls on a wrong cell, at
   the end of a row, is for a step from outside the block, which is never taken. */
INLINE void price_move(const lw_ground *ground, const lw_block *block, const Scratch *scratch,
                       int move, double *into, double *out_of) {
    enum { SIDE = LW_SQUARE };
    const int up = move < 3, apart = move % 3 - 1 - up * SIDE;
    const double *weights = move == 3 ? block->across : move == 1 ? block->down : block->slanting;
    const double *costs = scratch->costs[0] + MARGIN;
    const int payer = ground->payer;
    /* Cells that no such step enters. */
    for (int at = up ? 0 : SIDE; at < SIDE; at += LANES) store(into + at, splat(INFINITY));
    for (int at = (block->extent[ROWS] - 1) * SIDE - LANES; at < SIDE * SIDE; at += LANES) {
        if (at >= 0) store(out_of + at, splat(INFINITY));
        if (at >= block->extent[ROWS] * SIDE) store(into + at, splat(INFINITY));
    }
    out_of[0] = INFINITY;
    for (int row = up; row < block->extent[ROWS]; row++) {
        const vec weight = splat(weights[row - up]);
        UNROLLED for (int col = 0; col < SIDE; col += LANES) {
            const int at = row * SIDE + col;
            const Factors factors = factors_of(ground, block->first + row * ground->stride + col,
                                               move, weights[row - up]);
            const vec here = load(costs + at), there = load(costs + at + apart);
            store(into + at, times(step_price(weight, there, here, payer), factors.back));
            store(out_of + at + apart, times(step_price(weight, here, there, payer), factors.there));
        }
    }
}

INLINE void turn_prices(double *to, const double *from) {
    for (int row = 0; row < LW_SQUARE; row += LANES) {
        UNROLLED for (int col = 0; col < LW_SQUARE; col += LANES)
            transpose(to + col * LW_SQUARE + row, from + row * LW_SQUARE + col, LW_SQUARE);
    }
}

/* Fill in `scratch->prices`. */
static void price_slopes(const lw_ground *ground, const lw_block *block, Scratch *scratch,
                         int diagonal) {
#define PRICES(axis, is_back, side) (scratch->prices[axis == COLS][is_back][side] + MARGIN)
    /* The steps within rows are wanted only transposed, so they borrow the room of the next. */
    price_move(ground, block, scratch, 3, PRICES(ROWS, 0, 1), PRICES(ROWS, 1, 1));
    turn_prices(PRICES(COLS, 0, 1), PRICES(ROWS, 0, 1));
    turn_prices(PRICES(COLS, 1, 1), PRICES(ROWS, 1, 1));
    for (int side = !diagonal; side <= 1 + diagonal; side++) {
        price_move(ground, block, scratch, side, PRICES(ROWS, 0, side), PRICES(ROWS, 1, 2 - side));
        if (side == 1) continue;
        turn_prices(PRICES(COLS, side / 2, 0), PRICES(ROWS, 0, side));
        turn_prices(PRICES(COLS, 1 - side / 2, 2), PRICES(ROWS, 1, 2 - side));
    }
#undef PRICES
}
