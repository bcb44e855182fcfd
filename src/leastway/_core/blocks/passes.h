/* One pass over a block: each line is relaxed from the line before it. No cell of a line depends
   on another, so a line is a few vectors. A pass along columns runs on a transposed copy.

   Every function is inlined with constant rules, so that each kind of ground gets its own loop. */

enum { LAYERS, ROWS, COLS };
enum { MARGIN = 8, CELLS = LW_CUBE * LW_CUBE * LW_CUBE };

/* A block as it is worked on. [1] of each array is [0] with rows and columns swapped. */
typedef struct {
    double totals[2][CELLS];
    double costs[2][MARGIN + CELLS + MARGIN]; /* a diagonal step reads one place to either side */
    uint64_t free[3][LW_SQUARE]; /* for each axis and line, a bit for each free cell */
    /* If the block `has_barriers`: for each axis, line and move, the line's cells that cannot make
       that move. Moves are numbered as if the axis came first; in 2-D, rows count as axis 0. */
    uint64_t barred[3 * LW_CUBE * 27];
    int has_barriers;
} Scratch;

typedef struct {
    int payer;
    int diagonal;
    int masked; /* whether steps must be checked; if not, the costs alone keep them off walls */
} Rules;

/* What a pass has lowered: lines along its own axis, and the cells' places within the lines. */
typedef struct {
    unsigned lines;
    uint64_t places;
} Lowered;

INLINE uint64_t passable(int corners, uint64_t one_side, uint64_t other_side) {
    if (corners == LW_AVOID) return one_side & other_side;
    return corners == LW_CUT ? one_side | other_side : ~0ULL;
}

INLINE vec relaxed(vec best, vec from, vec weight, const double *from_cost, vec cost,
                   unsigned legal, Rules rules) {
    vec total = plus(from, step_price(weight, load(from_cost), cost, rules.payer));
    return rules.masked ? lesser_in(legal, total, best) : lesser(total, best);
}

/* Vector `v` of a row of `n`, relaxed from the three nearest cells of another row. Each of
   `weights` and `legal` is for the cell before, the one opposite, and the one after. */
INLINE vec relaxed_from_row(vec best, const vec *row, int v, int n, const vec *weights,
                            int weights_match, const double *row_costs, vec cost,
                            const unsigned *legal, Rules rules) {
    const int at = v * LANES;
    best = relaxed(best, row[v], weights[1], row_costs + at, cost, legal[1] >> at, rules);
    if (!rules.diagonal) return best;
    vec left = before(v > 0 ? row[v - 1] : splat(INFINITY), row[v]);
    vec right = after(row[v], v < n - 1 ? row[v + 1] : splat(INFINITY));
    if (weights_match && !rules.masked && rules.payer == LW_TO) /* so do the two prices */
        return relaxed(best, lesser(left, right), weights[0], row_costs, cost, 0, rules);
    best = relaxed(best, left, weights[0], row_costs + at - 1, cost, legal[0] >> at, rules);
    return relaxed(best, right, weights[2], row_costs + at + 1, cost, legal[2] >> at, rules);
}

/* Take from a line's `legal` steps those that barriers stop. `a` and `b` are the free cells of the
   line before and of this one, and `at_a` and `at_b` their `barred` moves. */
INLINE void bar_in_line(unsigned *legal, uint64_t a, uint64_t b, const uint64_t *at_a,
                        const uint64_t *at_b, int way, int corners) {
    const uint64_t *onward = at_a + 4 + 3 * way, on_a = a & ~onward[0], on_b = b & ~onward[0];
    legal[0] &= ~(onward[1] << 1) &
                passable(corners, on_a & ~(at_a[5] << 1), (on_b & ~at_b[5]) << 1);
    legal[1] &= ~onward[0];
    legal[2] &= ~(onward[-1] >> 1) &
                passable(corners, on_a & ~(at_a[3] >> 1), (on_b & ~at_b[3]) >> 1);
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
    const int corners = ground->corners;
    const double *straight = axis == ROWS ? block->down : block->across, *slant = block->slanting;
    const uint16_t *slants = block->slants ? block->slants + 8 * (axis == COLS) + 4 * (way < 0) : 0;
    const uint64_t *barred = scratch->barred + (axis == COLS) * SIDE * 9;
    int from = way > 0 ? lowest_bit(dirty) : highest_bit(dirty);
    Lowered lowered = {0, 0};
    vec row[N], next[N];
    UNROLLED for (int v = 0; v < N; v++) row[v] = load(totals + from * SIDE + v * LANES);

    while (from != end) {
        const int to = from + way, gap = from - (way < 0);
        unsigned legal[3] = {0, 0, 0}, changed = 0;
        if (rules.masked) {
            const uint64_t a = scratch->free[axis][from], b = scratch->free[axis][to];
            legal[0] = (unsigned)(b & a << 1 & passable(corners, a, b << 1));
            legal[1] = (unsigned)(b & a);
            legal[2] = (unsigned)(b & a >> 1 & passable(corners, a, b >> 1));
            if (slants) legal[0] &= slants[2 * (to & 1)], legal[2] &= slants[2 * (to & 1) + 1];
            if (scratch->has_barriers)
                bar_in_line(legal, a, b, barred + 9 * from, barred + 9 * to, way, corners);
        }
        UNROLLED for (int v = 0; v < N; v++) {
            const int at = v * LANES;
            const vec weights[3] = {axis == ROWS ? splat(slant[gap]) : load(slant + at - 1),
                                    axis == ROWS ? splat(straight[gap]) : load(straight + at),
                                    axis == ROWS ? splat(slant[gap]) : load(slant + at)};
            const vec old = load(totals + to * SIDE + at), cost = load(costs + to * SIDE + at);
            next[v] = relaxed_from_row(old, row, v, N, weights, axis == ROWS, costs + from * SIDE,
                                       cost, legal, rules);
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

/* The bits of an 8 x 8 plane, moved so that each place shows the cell so far from it. */
INLINE uint64_t seen_from(uint64_t plane, int rows, int cols) {
    if (cols) plane = cols < 0 ? plane << 1 & 0xFEFEFEFEFEFEFEFE : plane >> 1 & 0x7F7F7F7F7F7F7F7F;
    return rows < 0 ? plane << 8 : rows > 0 ? plane >> 8 : plane;
}

/* The cells of plane `b` that a step leads to, from the cell of plane `a` so far from them. */
INLINE uint64_t legal_between(uint64_t a, uint64_t b, int rows, int cols, int corners) {
    const uint64_t ends = b & seen_from(a, rows, cols);
    if (!rows && !cols) return ends;
    if (!rows || !cols) return ends & passable(corners, a, seen_from(b, rows, cols));
    /* Each way round leads by one of the cells beside the head to one of those beside the tail. */
    const uint64_t a_row = seen_from(a, rows, 0), a_col = seen_from(a, 0, cols);
    const uint64_t b_far = seen_from(b, rows, cols);
    const uint64_t by_layer = a & passable(corners, a_row, a_col);
    const uint64_t by_row = seen_from(b, rows, 0) & passable(corners, a_row, b_far);
    const uint64_t by_col = seen_from(b, 0, cols) & passable(corners, a_col, b_far);
    return ends & passable(corners, by_layer, passable(corners, by_row, by_col));
}

/* Of those, the cells that no barrier keeps it from. The step's box has a corner for each set of
   axes along which it has been taken: 4 between the planes, 2 for rows and 1 for columns. */
INLINE uint64_t unbarred_between(const Scratch *scratch, int axis, int from, int way, int rows,
                                 int cols, int corners) {
    const int all = 4 + 2 * !!rows + !!cols, moves[3] = {13 - cols, 13 - 3 * rows, 13 + 9 * way};
    const uint64_t *barred = scratch->barred + (axis * LW_CUBE + from) * 27;
    const uint64_t direct = ~seen_from(barred[13 + 9 * way - 3 * rows - cols], rows, cols);
    if (all == 4 || corners == LW_SQUEEZE) return direct;
    uint64_t reached[8] = {~0ULL};
    UNROLLED for (int corner = 1; corner < 8; corner++) {
        if (corner & ~all) continue;
        uint64_t ways = corners == LW_CUT ? 0 : ~0ULL;
        UNROLLED for (int last = 0; last < 3; last++) {
            const int prior = corner ^ 1 << last;
            if (prior > corner) continue;
            const uint64_t shut = seen_from(barred[(prior >> 2) * 27 * way + moves[last]],
                                            prior & 2 ? 0 : rows, prior & 1 ? 0 : cols);
            ways = passable(corners, ways, reached[prior] & ~shut);
        }
        reached[corner] = ways & seen_from(scratch->free[axis][from + (corner >> 2) * way],
                                           corner & 2 ? 0 : rows, corner & 1 ? 0 : cols);
    }
    return direct & reached[all];
}

static void bar_in_plane(uint64_t planes[3][3], const Scratch *scratch, int axis, int from, int way,
                         int corners) {
    UNROLLED for (int move = 0; move < 9; move++) {
        if (move == 4 || corners != LW_NEVER)
            planes[move / 3][move % 3] &=
                unbarred_between(scratch, axis, from, way, move / 3 - 1, move % 3 - 1, corners);
    }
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
                unsigned legal[3];
                UNROLLED for (int side = 0; side < 3; side++)
                    legal[side] = (unsigned)(planes[by + 1][side] >> SIDE * y);
                UNROLLED for (int v = 0; v < N; v++) row[v] = load(totals + there + v * LANES);
                UNROLLED for (int v = 0; v < N; v++)
                    next[v] = relaxed_from_row(next[v], row, v, N, weights[by != 0], 1,
                                               costs + there, cost[v], legal, rules);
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
    if (ground->ndim == 3) return pass_cube(ground, block, scratch, axis, way, dirty, rules);
    if (axis == ROWS) return pass_square(ground, block, scratch, ROWS, way, dirty, rules);
    return pass_square(ground, block, scratch, COLS, way, dirty, rules);
}

static Lowered pass(const lw_ground *ground, const lw_block *block, Scratch *scratch, int axis,
                    int way, unsigned dirty, int diagonal, int masked) {
#define CASE(payer, diagonal, masked) \
    case 4 * payer + 2 * diagonal + masked: \
        return pass_by_shape(ground, block, scratch, axis, way, dirty, \
                             (Rules){payer, diagonal, masked});
#define CASES(payer) CASE(payer, 0, 0) CASE(payer, 0, 1) CASE(payer, 1, 0) CASE(payer, 1, 1)
    switch (4 * ground->payer + 2 * diagonal + masked) {
    default:
        CASES(LW_TO) CASES(LW_FROM) CASES(LW_BOTH)
    }
#undef CASES
#undef CASE
}
