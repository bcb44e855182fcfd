/* Which steps into the cells of a line are legal, by walls, barriers and the corner rule. */

INLINE uint64_t passable(int corners, uint64_t one_side, uint64_t other_side) {
    if (corners == LW_AVOID) return one_side & other_side;
    return corners == LW_CUT ? one_side | other_side : ~0ULL;
}

/* The steps into every line of a square at once, which the compiler does in vectors: `legal` has
   those from the cell before the opposite one, from that one, and from the one after it. */
INLINE void legal_in_square(uint16_t legal[3][LW_SQUARE], const lw_ground *ground,
                            const lw_block *block, const Scratch *scratch, int axis, int way,
                            int diagonal) {
    enum { SIDE = LW_SQUARE };
    static const uint16_t no_barriers[11 * SIDE] = {0};
    const uint16_t *b = scratch->free_lines[axis == COLS] + 1, *a = b - way;
    const uint16_t *at_b = SIDE + (
        scratch->has_barriers ? scratch->barred_lines + (axis == COLS) * 9 * SIDE : no_barriers);
    const uint16_t *at_a = at_b - way, *onward = at_a + (4 + 3 * way) * SIDE;
    const uint16_t cuts = ground->corners == LW_CUT ? 0xFFFF : 0;
    const uint16_t squeezes = ground->corners == LW_SQUEEZE ? 0xFFFF : 0;
    for (int to = 0; to < SIDE; to++) {
        const uint16_t on_a = a[to] & ~onward[to], on_b = b[to] & ~onward[to];
        legal[1][to] = on_a & on_b;
        if (!diagonal) continue;
        /* One way round goes along the line before, and the other along this one. */
        uint16_t one = on_a & ~(at_a[5 * SIDE + to] << 1);
        uint16_t other = (on_b & ~at_b[5 * SIDE + to]) << 1;
        legal[0][to] = b[to] & (uint16_t)((a[to] & ~onward[SIDE + to]) << 1) &
                       ((one & other) | ((one | other) & cuts) | squeezes);
        one = on_a & ~(at_a[3 * SIDE + to] >> 1);
        other = (uint16_t)(on_b & ~at_b[3 * SIDE + to]) >> 1;
        legal[2][to] = b[to] & (uint16_t)(a[to] & ~onward[to - SIDE]) >> 1 &
                       ((one & other) | ((one | other) & cuts) | squeezes);
    }
    if (!diagonal || !block->slants) return;
    const uint16_t *slants = block->slants + 8 * (axis == COLS) + 4 * (way < 0);
    const uint16_t even[2] = {slants[0], slants[1]}, odd[2] = {slants[2], slants[3]};
    for (int side = 0; side < 2; side++) {
        for (int to = 0; to < SIDE; to += 2)
            legal[2 * side][to] &= even[side], legal[2 * side][to + 1] &= odd[side];
    }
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
