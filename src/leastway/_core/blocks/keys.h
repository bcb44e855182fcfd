/* The keys of the cells on one face of a block. */

INLINE double face_keys_of_side(lw_block *block, int face, const lw_bounds *bounds, int side) {
    const int axis = face >> 1, inner = axis == COLS ? ROWS : COLS, outer = 3 - axis - inner;
    const int a = 4 >> axis, b = 4 >> outer, c = 4 >> inner; /* as sets of axes */
    const double *terms = bounds->terms;
    const double across = fabs((face & 1) * (block->extent[axis] - 1) - bounds->goal[axis]);
    const vec never = splat(INFINITY), max_cost = splat(bounds->max_cost);
    const uint64_t lowered = block->on_faces[face];
    vec least = never;
    unsigned too_dear = 0;
    for (int line = 0; line < (side == LW_CUBE ? side : 1); line++) {
        if (side == LW_CUBE && !(lowered >> side * line & 255)) continue;
        const double along = fabs(line - bounds->goal[outer]);
        const double both = across < along ? across : along;
        const vec base = splat(terms[a] * across + terms[b] * along + terms[a + b] * both);
        UNROLLED for (int place = 0; place < side; place += LANES) {
            const int cell = line * side + place;
            const vec offset = plus(load(places + place), splat(-bounds->goal[inner]));
            const vec apart = greater(offset, times(offset, splat(-1)));
            vec bound = plus(base, times(splat(terms[c]), apart));
            bound = plus(bound, times(splat(terms[a + c]), lesser(splat(across), apart)));
            if (side == LW_CUBE) {
                bound = plus(bound, times(splat(terms[b + c]), lesser(splat(along), apart)));
                bound = plus(bound, times(splat(terms[7]), lesser(splat(both), apart)));
            }
            if (bounds->given) bound = greater(bound, load(bounds->given + cell));
            const unsigned bits = (unsigned)(lowered >> cell);
            const vec total = lesser_in(lanes_of(bits), load(block->faces[face] + cell), never);
            too_dear |= bits_below(max_cost, total) & bits;
            vec key = plus(total, times(splat(LW_ESTIMATE_WEIGHT), bound));
            key = if_below(max_cost, total, never, key);
            store(block->faces[face] + cell, key);
            least = lesser(key, least);
        }
    }
    block->was_cut_off |= too_dear != 0;
    double lanes[LANES];
    store(lanes, least);
    UNROLLED for (int half = LANES / 2; half; half /= 2)
        UNROLLED for (int lane = 0; lane < half; lane++)
            lanes[lane] = lanes[lane + half] < lanes[lane] ? lanes[lane + half] : lanes[lane];
    return lanes[0];
}

static double face_keys(const lw_ground *ground, lw_block *block, int face,
                        const lw_bounds *bounds) {
    if (ground->ndim == 3) return face_keys_of_side(block, face, bounds, LW_CUBE);
    return face_keys_of_side(block, face, bounds, LW_SQUARE);
}
