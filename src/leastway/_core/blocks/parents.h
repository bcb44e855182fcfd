/* Works out a field's parents from its totals, sixteen cells at a time. */

INLINE vec load_totals(const double *totals, int is_coded) {
    return is_coded ? coded(load(totals)) : load(totals);
}

INLINE int choose_sixteen(const lw_ground *ground, const lw_arrivals *arrivals, ptrdiff_t first,
                          int skipped, int count, int *parents, int source, int payer,
                          int is_coded, int has_slopes) {
    enum { N = 16 / LANES };
    const double *totals = (const double *)ground->totals + first;
    const vec unreached = splat(INFINITY);
    vec here[N], node_at[N], choice[N]; /* a choice counts from its own node */
    unsigned reached = 0;
    UNROLLED for (int v = 0; v < N; v++) {
        here[v] = load_totals(totals + v * LANES, is_coded);
        reached |= bits_below(here[v], unreached);
        node_at[v] = plus(splat((double)first), load(places + v * LANES));
        choice[v] = plus(splat(LW_UNDECIDED), times(splat(-1), node_at[v]));
    }
    for (int step = 0; reached && step < arrivals->count; step++) {
        const ptrdiff_t offset = arrivals->offsets[step];
        const vec weight = splat(arrivals->weights[step]), name = splat((double)offset);
        const unsigned legal = (unsigned)(arrivals->legal[step] >> skipped);
        Factors factors[N / ABREAST];
        if (has_slopes) {
            unsigned is_lower = 0;
            UNROLLED for (int v = 0; v < N; v++)
                is_lower |= bits_below(load_totals(totals + v * LANES + offset, is_coded), here[v]);
            if (!is_lower) continue;
            for (int v = 0; v < N; v += ABREAST)
                factors_of(ground, first + v * LANES, arrivals->moves[step],
                           arrivals->weights[step], factors + v / ABREAST);
        }
        UNROLLED for (int v = 0; v < N; v++) {
            const ptrdiff_t node = first + v * LANES;
            vec from = load_totals(totals + v * LANES + offset, is_coded);
            vec price = step_price(weight, load_costs(ground, node + offset, source),
                                   load_costs(ground, node, source), payer);
            if (has_slopes) price = times(price, factors[v / ABREAST].back[v % ABREAST]);
            vec total = plus(from, price);
            choice[v] = if_rises(lanes_of(legal >> v * LANES), from, total, here[v], name,
                                 choice[v]);
        }
    }
    ALIGNED double chosen[16];
    int whole[16];
    unsigned undecided = 0;
    UNROLLED for (int v = 0; v < N; v++) {
        vec parent = if_below(here[v], unreached, plus(node_at[v], choice[v]), splat(LW_NO_PARENT));
        undecided |= bits_below(parent, splat(LW_NO_PARENT)) << v * LANES;
        store(chosen + v * LANES, parent);
    }
    for (int at = 0; at < 16; at++) whole[at] = (int)chosen[at];
    if (count >= 16) memcpy(parents + first, whole, sizeof whole);
    else memcpy(parents + first, whole, count * sizeof *whole);
    return (count >= 16 ? undecided : undecided & ((1u << count) - 1)) != 0;
}

static int choose_parents(const lw_ground *ground, const lw_arrivals *arrivals, ptrdiff_t first,
                          int count, int *parents) {
    int undecided = 0;
#define CASE(source, payer) \
    case 3 * source + payer: \
        undecided |= choose_sixteen(ground, arrivals, first + at, at, count - at, parents, source, \
                                    payer, 0, 0); \
        break;
    for (int at = 0; at < count; at += 16) {
        if (arrivals->is_coded || ground->slopes.heights) {
            undecided |= choose_sixteen(ground, arrivals, first + at, at, count - at, parents,
                                        ground->source, ground->payer, arrivals->is_coded,
                                        ground->slopes.heights != NULL);
            continue;
        }
        switch (3 * ground->source + ground->payer) {
            CASE(LW_UNREAD, LW_TO)
            CASE(LW_FLOAT32, LW_TO) CASE(LW_FLOAT32, LW_FROM) CASE(LW_FLOAT32, LW_BOTH)
            CASE(LW_FLOAT64, LW_TO) CASE(LW_FLOAT64, LW_FROM) CASE(LW_FLOAT64, LW_BOTH)
        }
    }
#undef CASE
    return undecided;
}
