/* Prices the steps of a block by their slopes, to the same bits as GridSteps does. */

#include "../grid/tobler.h"

/* A price is one long chain of operations, so several vectors go through each stage together. */
enum { ABREAST = LANES == 8 ? 2 : 4 };
#define EACH UNROLLED for (int v = 0; v < ABREAST; v++)

/* The factors of the steps from the cells at `node` by a move, and of the steps back. */
typedef struct {
    vec there[ABREAST], back[ABREAST];
} Factors;

INLINE void polynomial(const double *terms, int count, const vec *x, vec *sum) {
    EACH sum[v] = splat(terms[0]);
    UNROLLED for (int term = 1; term < count; term++) {
        EACH sum[v] = plus(times(sum[v], x[v]), splat(terms[term]));
    }
}

/* NaN for a closed step. */
INLINE void tobler_factors(const vec *slope, double too_steep, Factors *factors) {
    const vec zero = splat(0);
    vec steepness[ABREAST], rounded[ABREAST], x[ABREAST], square[ABREAST], even[ABREAST],
        odd[ABREAST], above[ABREAST], under[ABREAST], share[ABREAST];
    EACH steepness[v] = greater(slope[v], minus(zero, slope[v]));
    EACH x[v] = times(splat(LW_TOBLER_RATE), steepness[v]);
    EACH rounded[v] = plus(times(x[v], splat(LW_PER_LOG_2)), splat(LW_ROUNDER));
    EACH {
        const vec doublings = minus(rounded[v], splat(LW_ROUNDER));
        x[v] = minus(minus(x[v], times(doublings, splat(LW_LOG_2_HIGH))),
                     times(doublings, splat(LW_LOG_2_LOW)));
    }
    EACH square[v] = times(x[v], x[v]);
    polynomial(lw_even, 4, square, even);
    polynomial(lw_odd, 3, square, odd);
    EACH odd[v] = times(odd[v], x[v]);
    EACH above[v] = plus(even[v], odd[v]), under[v] = minus(even[v], odd[v]);
    EACH share[v] = over(splat(1), times(above[v], under[v]));
    EACH above[v] = times(times(above[v], above[v]), as_exponent(rounded[v]));
    EACH share[v] = if_below(steepness[v], splat(too_steep), share[v], splat(NAN));
    EACH {
        const vec growth = times(above[v], share[v]), up = times(growth, splat(LW_TOBLER_LEVEL));
        const vec gentle = times(times(times(under[v], under[v]), share[v]), splat(LW_TOBLER_LEVEL));
        const vec down = if_below(steepness[v], splat(LW_TOBLER_BEST), gentle,
                                  times(growth, splat(LW_TOBLER_DOWNHILL)));
        factors->there[v] = if_below(slope[v], zero, down, up);
        factors->back[v] = if_below(zero, slope[v], down, up);
    }
}

/* As the sweep meets the steps: a backward one goes against each. */
INLINE void factors_of(const lw_ground *ground, ptrdiff_t node, int move, double weight,
                       Factors *factors) {
    const lw_slopes *slopes = &ground->slopes;
    const ptrdiff_t other = node + (move / 3 - 1) * ground->stride + move % 3 - 1;
    if (slopes->table) {
        const int row = move - (move > 4);
        const double *there = slopes->table + row * slopes->table_row + node;
        const double *back = slopes->table + (7 - row) * slopes->table_row + other;
        EACH factors->there[v] = load((ground->is_backward ? back : there) + v * LANES);
        EACH factors->back[v] = load((ground->is_backward ? there : back) + v * LANES);
    } else {
        const double *from = slopes->heights + (ground->is_backward ? other : node);
        const double *to = slopes->heights + (ground->is_backward ? node : other);
        const vec run = splat(weight * slopes->length_of_weight);
        vec slope[ABREAST];
        EACH slope[v] = over(minus(load(to + v * LANES), load(from + v * LANES)), run);
        tobler_factors(slope, slopes->too_steep, factors);
    }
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
        for (int col = 0; col < SIDE; col += ABREAST * LANES) {
            Factors factors;
            factors_of(ground, block->first + row * ground->stride + col, move, weights[row - up],
                       &factors);
            EACH {
                const int at = row * SIDE + col + v * LANES;
                const vec here = load(costs + at), there = load(costs + at + apart);
                store(into + at, times(step_price(weight, there, here, payer), factors.back[v]));
                store(out_of + at + apart,
                      times(step_price(weight, here, there, payer), factors.there[v]));
            }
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
