/* The eikonal update, for continuous fields (Tsitsiklis 1995, on eight neighbours).

   A wedge lies between a straight step into a cell and a diagonal one beside it. A way may come in
   from any point between the two neighbours. It costs a blend of the totals by those two steps,
   less the length that it saves, at the lower of their two rates. So it never beats them by more
   than it could on the ground, whatever the costs, and it needs both steps to be legal. */

/* Gains below this share of a step are not passed on: they would keep blocks busy for nothing. */
#define WORTH_A_WEDGE 1e-4

/* `along` and `across` are the weights of the two straight sides. */
INLINE void shape_wedges(double shape[2][LW_SQUARE], int at, vec along, vec across) {
    store(shape[0] + at, over(splat(1), across));
    store(shape[1] + at, over(across, root(plus(times(along, along), times(across, across)))));
}

/* Fill in `scratch->wedges`. */
static void measure_wedges(const lw_block *block, Scratch *scratch) {
    for (int at = 0; at < LW_SQUARE; at += LANES) {
        const vec width = load(block->across + at), height = load(block->down + at);
        const vec between = times(splat(0.5), plus(width, load(block->across + at + 1)));
        shape_wedges(scratch->wedges[1], at, height, between);
        shape_wedges(scratch->wedges[0], at, width, load(block->down + at - 1));
        shape_wedges(scratch->wedges[2], at, width, height);
    }
}

/* One of the two steps: the total before it, its weight, and what a unit of that costs. */
typedef struct {
    vec total, weight, rate;
} Spoke;

INLINE vec through_wedge(Spoke straight, Spoke slanting, vec per_width, vec sine) {
    const vec rate = lesser(straight.rate, slanting.rate);
    const vec near = plus(straight.total, times(minus(straight.rate, rate), straight.weight));
    const vec far = plus(slanting.total, times(minus(slanting.rate, rate), slanting.weight));
    const vec fall = lesser(greater(times(minus(near, far), per_width), splat(0)), times(rate, sine));
    /* The tiny term keeps a square that underflows from making the step free. */
    const vec square = minus(plus(times(rate, rate), splat(1e-300)), times(fall, fall));
    return plus(near, times(straight.weight, root(square)));
}
