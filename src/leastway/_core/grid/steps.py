"""Single steps on any grid: squares, cubes or hexes, with all that prices or closes them."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import FLOAT32, FLOAT64, UNREAD
    from leastway._core.base.machine import INF, load_word, lowest_bit
    from leastway._core.grid.links import Links
    from leastway._core.grid.terrain import Terrain
    from leastway._core.search.neighbors import Neighbors


class GridSteps(Neighbors):
    """If it `rounds`, `list_steps` gives even ground its rounded prices.

    `listed` is the mask of the moves last listed. They come in its order, before any links.
    """

    def __init__(self, terrain: Terrain, backward: bool, rounds: bool) -> None:
        Neighbors.__init__(self, 32)
        self.terrain, self.lattice = terrain, terrain.lattice
        self.is_backward, self.rounds = backward, rounds

    def list_steps(self, node: int) -> int:
        if self.lattice.is_plain:
            moves = self.lattice.legal_2d[self._block_2d(node)]
            count = self._list_moves(node, moves, 0)
        else:
            count = self._list_by_place(node)
        if self.terrain.slopes is not None:
            count = self._mind_slopes(node)
        if self.terrain.links.count == 0:
            return count
        if self.is_backward:
            return self._list_links(self.terrain.links.back, node, count)
        return self._list_links(self.terrain.links, node, count)

    def list_exits(self, node: int, cost: float) -> int:
        count = self.list_steps(node)
        if self.terrain.takes_mean:  # so the wall's own cost went into the prices
            source, moves = self.terrain.head_source(False), self.listed
            base = cost + self.terrain.even_cost if source == UNREAD else cost
            line = self.lattice.locate(node)[1] if self.lattice.rows_differ else 0
            for step in range(count):
                if moves:
                    move, head = lowest_bit(moves), self.heads[step]
                    self.prices[step] = self.terrain.step_price(line, move, base, head, source)
                    moves &= moves - 1
            if self.terrain.slopes is not None:
                self._mind_slopes(node)  # which has dropped the closed ones already
        return count

    def _mind_slopes(self, node: int) -> int:
        """Multiply the prices of the moves listed, and drop the closed. Returns how many remain."""
        line = self.lattice.locate(node)[1] if self.lattice.rows_differ else 0
        moves, step, count = self.listed, 0, 0
        while moves:
            move, moves = lowest_bit(moves), moves & (moves - 1)
            head, length = self.heads[step], self.lattice.lengths[line, move]
            if self.is_backward:
                factor = self.terrain.slopes.factor(head, node, 8 - move, length)
            else:
                factor = self.terrain.slopes.factor(node, head, move, length)
            if factor < INF:
                self.heads[count], self.prices[count] = head, self.prices[step] * factor
                count += 1
            else:
                self.listed ^= 1 << move
            step += 1
        return count

    def _list_moves(self, node: int, moves: int, line: int) -> int:
        moves = self._note_unblocked(node, moves)
        if self._is_rounded():
            count = 0
            while moves:
                move = lowest_bit(moves)
                moves &= moves - 1
                self.heads[count] = node + self.lattice.offset[move]
                self.prices[count] = self.terrain.rounded_prices[move]
                count += 1
            return count
        source = self.terrain.head_source(self.is_backward)
        if source == UNREAD:
            return self._list_priced(node, moves, line, UNREAD)
        if source == FLOAT32:
            return self._list_priced(node, moves, line, FLOAT32)
        return self._list_priced(node, moves, line, FLOAT64)

    def _list_priced(self, node: int, moves: int, line: int, source: int) -> int:
        count, base = 0, self.terrain.step_base(node, source)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            head = node + self.lattice.offset[move]
            self.prices[count] = self.terrain.step_price(line, move, base, head, source)
            self.heads[count] = head
            count += 1
        return count

    def _note_unblocked(self, node: int, moves: int) -> int:
        if self.terrain.barriers.is_near(node):
            moves = self.terrain.unblocked(node, moves, self.is_backward)
        self.listed = moves
        return moves

    def _is_rounded(self) -> bool:
        return self.rounds and self.terrain.is_even()

    def _list_by_place(self, node: int) -> int:
        """For grids on which a cell's moves depend on where it lies, and for 3-D ones."""
        layer, row, col = 0, 0, 0
        if self.lattice.ndim == 2 or self.lattice.wraps:
            layer, row, col = self.lattice.locate(node)
        line = row if self.lattice.rows_differ else 0
        if self.lattice.wraps and self.lattice.touches_seam(layer, row, col):
            return self._list_across_seam(node, layer, row, col, line)
        block = self._block_2d(node)
        if self.lattice.ndim == 3:
            block = self._block_3d(node, block)
        return self._list_moves(node, self.lattice.legal_moves(block, row, col), line)

    def _list_across_seam(self, node: int, layer: int, row: int, col: int, line: int) -> int:
        block = 0
        for move in range(self.lattice.move_count):
            if self.terrain.is_free(self.lattice.wrapped_neighbor(layer, row, col, move)):
                block |= 1 << move
        moves = self._note_unblocked(node, self.lattice.legal_moves(block, row, col))
        source = self.terrain.head_source(self.is_backward)
        count, base = 0, self.terrain.step_base(node, source)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            head = self.lattice.wrapped_neighbor(layer, row, col, move)
            self.heads[count] = head
            self.prices[count] = (
                self.terrain.rounded_prices[move]
                if self._is_rounded()
                else self.terrain.step_price(line, move, base, head, source)
            )
            count += 1
        return count

    def _list_links(self, links: Links, node: int, count: int) -> int:
        link = links.first_from(node)
        while link >= 0:
            if self.terrain.is_free(links.heads[link]):
                if count == self.heads.shape[0]:
                    self.grow()
                self.heads[count], self.prices[count] = links.heads[link], links.costs[link]
                count += 1
            link = links.after[link]
        return count

    def _block_2d(self, node: int) -> int:
        # Rows are whole bytes apart, so one shift serves all three.
        at, shift, row = (node - 1) >> 3, (node - 1) & 7, self.lattice.stride >> 3
        above, level, below = self._word(at - row), self._word(at), self._word(at + row)
        return (
            ((above >> shift) & 7) | (((level >> shift) & 7) << 3) | (((below >> shift) & 7) << 6)
        )

    def _block_3d(self, node: int, own_layer: int) -> int:
        plane = self.lattice.plane
        return (
            self._block_2d(node - plane) | (own_layer << 9) | (self._block_2d(node + plane) << 18)
        )

    def _word(self, at: int) -> int:
        return load_word(
            cython.address(self.terrain.free[at]), cython.address(self.terrain.free[at + 7])
        )
