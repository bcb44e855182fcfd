/* One pass over a block: each line is relaxed from the line before it. No cell of a line depends
   on another, so a line is a few vectors. A pass along columns runs on a transposed copy.

   Every function is inlined with constant rules, so that each kind of ground gets its own loop. */

#include "scratch.h"

#include "legal.h"
#include "slopes.h"
#include "wedges.h"

enum { STEPS, SLOPES, WEDGES };

typedef struct {
    int scheme; /* one of those */
    int payer;
    int diagonal;
    int masked; /* whether steps must be checked; if not, the costs alone keep them off walls */
} Rules;

/* What a pass has lowered: lines along its own axis, and the cells' places within the lines. */
typedef struct {
    unsigned lines;
    uint64_t places;
} Lowered;

INLINE vec offered(vec best, vec total, unsigned legal, Rules rules) {
    return rules.masked ? lesser_in(legal, total, best) : lesser(total, best);
}

INLINE vec relaxed(vec best, vec from, vec weight, const double *from_cost, vec cost,
                   unsigned legal, Rules rules) {
    vec total = plus(from, step_price(weight, load(from_cost), cost, rules.payer));
    return offered(best, total, legal, rules);
}

/* For vector `v` of a row of `n`, the cells before those (side 0), those (1), or those after. */
INLINE vec beside(const vec *row, int v, int n, int side) {
    if (side == 0) return before(v > 0 ? row[v - 1] : splat(INFINITY), row[v]);
    return side == 1 ? row[v] : after(row[v], v < n - 1 ? row[v + 1] : splat(INFINITY));
}

/* Vector `v` of a row of `n`, relaxed from the three nearest cells of another row. Each of
   `weights` and `legal` is for the cell before, the one opposite, and the one after. */
INLINE vec relaxed_from_row(vec best, const vec *row, int v, int n, const vec *weights,
                            int weights_match, const double *row_costs, vec cost,
                            const unsigned *legal, Rules rules) {
    const int at = v * LANES;
    best = relaxed(best, row[v], weights[1], row_costs + at, cost, legal[1], rules);
    if (!rules.diagonal) return best;
    vec left = beside(row, v, n, 0), right = beside(row, v, n, 2);
    if (weights_match && !rules.masked && rules.payer == LW_TO) /* so do the two prices */
        return relaxed(best, lesser(left, right), weights[0], row_costs, cost, 0, rules);
    best = relaxed(best, left, weights[0], row_costs + at - 1, cost, legal[0], rules);
    return relaxed(best, right, weights[2], row_costs + at + 1, cost, legal[2], rules);
}

/* The same in a square with slopes, for its line `to`. */
INLINE vec relaxed_by_slopes(vec best, const vec *row, int v, const Scratch *scratch, int axis,
                             int way, int to, const unsigned *legal, Rules rules) {
    UNROLLED for (int side = !rules.diagonal; side <= 1 + rules.diagonal; side++) {
        const double *prices = scratch->prices[axis == COLS][way < 0][side] + MARGIN;
        const vec from = beside(row, v, LW_SQUARE / LANES, side);
        best = offered(best, plus(from, load(prices + to * LW_SQUARE + v * LANES)), legal[side],
                       rules);
    }
    return best;
}

/* The same by the wedges between those steps. */
INLINE vec relaxed_by_wedges(vec best, const vec *row, int v, const Scratch *scratch, int axis,
                             int gap, const vec *weights, const double *row_costs, vec cost,
                             const unsigned *legal, Rules rules) {
    const int at = v * LANES;
    const Spoke straight = {row[v], weights[1], step_rate(load(row_costs + at), cost, rules.payer)};
    vec total = splat(INFINITY);
    UNROLLED for (int side = 0; side <= 2; side += 2) {
        const Spoke slanting = {beside(row, v, LW_SQUARE / LANES, side), weights[side],
                                step_rate(load(row_costs + at + side - 1), cost, rules.payer)};
        const double(*shape)[LW_SQUARE] = scratch->wedges[axis == ROWS ? 1 : side];
        const vec per_width = axis == ROWS ? splat(shape[0][gap]) : load(shape[0] + at);
        const vec sine = axis == ROWS ? splat(shape[1][gap]) : load(shape[1] + at);
        total = offered(total, through_wedge(straight, slanting, per_width, sine), legal[side],
                        rules);
    }
    total = offered(splat(INFINITY), total, legal[1], rules);
    const vec worth = times(times(straight.rate, straight.weight), splat(WORTH_A_WEDGE));
    return if_below(total, minus(best, worth), total, best);
}

/* `way` is 1 or -1. The pass starts at the first dirty line, and ends once it is past the last
   and lowers nothing. */
INLINE Lowered pass_square(const lw_ground *ground, const lw_block *block, Scratch *scratch,
                           int axis, int way, unsigned dirty, Rules rules) {
    enum { SIDE = LW_SQUARE, N = SIDE / LANES };
    double *totals = scratch->totals[axis == COLS];
    const double *costs = scratch->costs[axis == COLS] + MARGIN;
    const int end = way > 0 ? block->extent[axis] - 1 : 0;
    const int last_dirty = way > 0 ? highest_bit(dirty) : lowest_bit(dirty);
    const double *straight = axis == ROWS ? block->down : block->across, *slant = block->slanting;
    int from = way > 0 ? lowest_bit(dirty) : highest_bit(dirty);
    Lowered lowered = {0, 0};
    /* Picking each vector's lanes out of its line's mask in the loop would take a third of it. */
    ALIGNED uint16_t masks[3][SIDE], lanes[3][N][SIDE];
    if (rules.masked) {
        legal_in_square(masks, ground, block, scratch, axis, way, rules.diagonal);
        UNROLLED for (int side = !rules.diagonal; side <= 1 + rules.diagonal; side++) {
            UNROLLED for (int v = 0; v < N; v++) {
                for (int line = 0; line < SIDE; line++)
                    lanes[side][v][line] = (uint16_t)lanes_of(masks[side][line] >> v * LANES);
            }
        }
    }
    vec row[N], next[N];
    UNROLLED for (int v = 0; v < N; v++) row[v] = load(totals + from * SIDE + v * LANES);

    while (from != end) {
        const int to = from + way, gap = from - (way < 0);
        unsigned changed = 0;
        UNROLLED for (int v = 0; v < N; v++) {
            const int at = v * LANES, slants = rules.masked && rules.diagonal;
            const unsigned legal[3] = {slants ? lanes[0][v][to] : 0,
                                       rules.masked ? lanes[1][v][to] : 0,
                                       slants ? lanes[2][v][to] : 0};
            const vec weights[3] = {axis == ROWS ? splat(slant[gap]) : load(slant + at - 1),
                                    axis == ROWS ? splat(straight[gap]) : load(straight + at),
                                    axis == ROWS ? splat(slant[gap]) : load(slant + at)};
            const vec old = load(totals + to * SIDE + at), cost = load(costs + to * SIDE + at);
            if (rules.scheme == SLOPES)
                next[v] = relaxed_by_slopes(old, row, v, scratch, axis, way, to, legal, rules);
            else
                next[v] = relaxed_from_row(old, row, v, N, weights, axis == ROWS,
                                           costs + from * SIDE, cost, legal, rules);
            if (rules.scheme == WEDGES)
                next[v] = relaxed_by_wedges(next[v], row, v, scratch, axis, gap, weights,
                                            costs + from * SIDE, cost, legal, rules);
            changed |= bits_below(next[v], old) << at;
        }
        UNROLLED for (int v = 0; v < N; v++)
            store(totals + to * SIDE + v * LANES, row[v] = next[v]);
        lowered.lines |= (unsigned)(changed != 0) << to;
        lowered.places |= changed;
        from = to;
        if (!changed && (from - last_dirty) * way > 0) break;
    }
    return lowered;
}

/* A pass in 3-D, where a line is a plane. Its rows are the block's rows in a pass along layers,
   and else the block's layers. */
INLINE Lowered pass_cube(const lw_ground *ground, const lw_block *block, Scratch *scratch,
                         int axis, int way, unsigned dirty, Rules rules) {
    enum { SIDE = LW_CUBE, N = SIDE / LANES };
    double *totals = scratch->totals[axis == COLS];
    const double *costs = scratch->costs[axis == COLS] + MARGIN;
    const int line_step = axis == LAYERS ? SIDE * SIDE : SIDE, row_step = SIDE * 9 - line_step;
    const int rows = block->extent[axis == LAYERS ? ROWS : LAYERS];
    const int along = 4 >> axis, by_row = axis == LAYERS ? 2 : 4, by_col = 7 - along - by_row;
    const vec near_side = splat(ground->weights[along + by_col]);
    const vec far_side = splat(ground->weights[7]);
    const vec weights[2][3] = {{near_side, splat(ground->weights[along]), near_side},
                               {far_side, splat(ground->weights[along + by_row]), far_side}};
    const int end = way > 0 ? block->extent[axis] - 1 : 0;
    const int last_dirty = way > 0 ? highest_bit(dirty) : lowest_bit(dirty);
    int from = way > 0 ? lowest_bit(dirty) : highest_bit(dirty);
    Lowered lowered = {0, 0};

    while (from != end) {
        const int to = from + way;
        uint64_t planes[3][3] = {{0}}, changed = 0;
        if (rules.masked) {
            const uint64_t a = scratch->free[axis][from], b = scratch->free[axis][to];
            UNROLLED for (int move = 0; move < 9; move++)
                planes[move / 3][move % 3] =
                    legal_between(a, b, move / 3 - 1, move % 3 - 1, ground->corners);
            if (scratch->has_barriers)
                bar_in_plane(planes, scratch, axis, from, way, ground->corners);
        }
        for (int y = 0; y < rows; y++) {
            const int here = to * line_step + y * row_step;
            vec old[N], next[N], cost[N], row[N];
            UNROLLED for (int v = 0; v < N; v++) {
                next[v] = old[v] = load(totals + here + v * LANES);
                cost[v] = load(costs + here + v * LANES);
            }
            UNROLLED for (int by = -1; by <= 1; by++) {
                if (by && (!rules.diagonal || y == (by < 0 ? 0 : rows - 1))) continue;
                const int there = from * line_step + (y + by) * row_step;
                UNROLLED for (int v = 0; v < N; v++) row[v] = load(totals + there + v * LANES);
                UNROLLED for (int v = 0; v < N; v++) {
                    unsigned legal[3];
                    UNROLLED for (int side = 0; side < 3; side++)
                        legal[side] =
                            lanes_of((unsigned)(planes[by + 1][side] >> SIDE * y) >> v * LANES);
                    next[v] = relaxed_from_row(next[v], row, v, N, weights[by != 0], 1,
                                               costs + there, cost[v], legal, rules);
                }
            }
            UNROLLED for (int v = 0; v < N; v++) {
                changed |= (uint64_t)bits_below(next[v], old[v]) << (SIDE * y + v * LANES);
                store(totals + here + v * LANES, next[v]);
            }
        }
        lowered.lines |= (unsigned)(changed != 0) << to;
        lowered.places |= changed;
        from = to;
        if (!changed && (from - last_dirty) * way > 0) break;
    }
    return lowered;
}

INLINE Lowered pass_by_shape(const lw_ground *ground, const lw_block *block, Scratch *scratch,
                             int axis, int way, unsigned dirty, Rules rules) {
    if (rules.scheme == STEPS && ground->ndim == 3)
        return pass_cube(ground, block, scratch, axis, way, dirty, rules);
    if (axis == ROWS) return pass_square(ground, block, scratch, ROWS, way, dirty, rules);
    return pass_square(ground, block, scratch, COLS, way, dirty, rules);
}

#define CASE(scheme, payer, diagonal, masked) \
    case 4 * payer + 2 * diagonal + masked: \
        return pass_by_shape(ground, block, scratch, axis, way, dirty, \
                             (Rules){scheme, payer, diagonal, masked});
#define CASES(scheme, payer, diagonal) \
    CASE(scheme, payer, diagonal, 0) CASE(scheme, payer, diagonal, 1)

static Lowered pass_by_steps(const lw_ground *ground, const lw_block *block, Scratch *scratch,
                             int axis, int way, unsigned dirty, int diagonal, int masked) {
    switch (4 * ground->payer + 2 * diagonal + masked) {
    default:
        CASES(STEPS, LW_TO, 0) CASES(STEPS, LW_FROM, 0) CASES(STEPS, LW_BOTH, 0)
        CASES(STEPS, LW_TO, 1) CASES(STEPS, LW_FROM, 1) CASES(STEPS, LW_BOTH, 1)
    }
}

static Lowered pass_by_slopes(const lw_ground *ground, const lw_block *block, Scratch *scratch,
                              int axis, int way, unsigned dirty, int diagonal, int masked) {
    switch (2 * diagonal + masked) {
    default:
        CASES(SLOPES, LW_TO, 0) CASES(SLOPES, LW_TO, 1) /* the payer is in the prices */
    }
}

static Lowered pass_by_wedges(const lw_ground *ground, const lw_block *block, Scratch *scratch,
                              int axis, int way, unsigned dirty, int masked) {
    switch (4 * ground->payer + 2 + masked) {
    default:
        CASES(WEDGES, LW_TO, 1) CASES(WEDGES, LW_FROM, 1) CASES(WEDGES, LW_BOTH, 1)
    }
}

#undef CASES
#undef CASE

INLINE Lowered pass(const lw_ground *ground, const lw_block *block, Scratch *scratch, int axis,
                    int way, unsigned dirty, int diagonal, int masked) {
    if (ground->slopes.heights)
        return pass_by_slopes(ground, block, scratch, axis, way, dirty, diagonal, masked);
    if (ground->is_continuous && diagonal)
        return pass_by_wedges(ground, block, scratch, axis, way, dirty, masked);
    return pass_by_steps(ground, block, scratch, axis, way, dirty, diagonal, masked);
}
