"""Single steps on any grid: squares, cubes or hexes, with costs, wrapping and links."""

import cython

if not cython.compiled:
    from leastway._core.machine import load_word, lowest_bit, prefetch
    from leastway._core.search import Guide, Space
    from leastway._core.terrain import Terrain


class GridSteps(Space):
    """With `ties` set, even ground has its rounded prices; otherwise the true ones.

    `listed` is the mask of the moves last listed. They come in its order, before any links.
    """

    def __init__(self, terrain: Terrain, guide: Guide, backward: bool) -> None:
        self.terrain = terrain
        self.lattice = terrain.lattice
        self.links = terrain.links_back if backward else terrain.links
        Space.__init__(self, guide, 26 + self.links.most_from_one)
        # How much of a step's price comes from the cell at its head, and from that at its tail.
        self.head_share = 0.5 if terrain.takes_mean else 0.0 if backward else 1.0
        self.tail_share = 1 - self.head_share
        self.ties = False

    def list_steps(self, node: int) -> int:
        if self.lattice.is_plain:
            moves = self.lattice.legal_2d[self._block_2d(node)]
            count = self._list_moves(node, moves, 0)
        else:
            count = self._list_by_place(node)
        return self._list_links(node, count) if self.links.count else count

    def foresee(self, node: int) -> None:
        if self.terrain.off_ground and self.terrain.is_narrow:
            prefetch(cython.address(self.terrain.narrow[node]))

    def _list_moves(self, node: int, moves: int, line: int) -> int:
        self.listed = moves
        count = 0
        if self.terrain.off_ground == 0 and not self.lattice.rows_differ:
            while moves:
                move = lowest_bit(moves)
                moves &= moves - 1
                self.heads[count] = node + self.lattice.offset[move]
                self.prices[count] = (
                    self.terrain.tied_prices[move] if self.ties else self.terrain.exact_prices[move]
                )
                count += 1
            return count
        from_tail, head_share = self.tail_share * self._cost(node), self.head_share
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            head = node + self.lattice.offset[move]
            price = self.lattice.lengths[line, move] * (from_tail + head_share * self._cost(head))
            self.heads[count] = head
            self.prices[count] = price
            count += 1
        return count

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
            below = self._block_2d(node - self.lattice.plane)
            block = below | (block << 9) | (self._block_2d(node + self.lattice.plane) << 18)
        return self._list_moves(node, self.lattice.legal_moves(block, row, col), line)

    def _list_across_seam(self, node: int, layer: int, row: int, col: int, line: int) -> int:
        block = 0
        for move in range(self.lattice.move_count):
            if self.terrain.is_open(self.lattice.wrapped_neighbor(layer, row, col, move)):
                block |= 1 << move
        moves = self.lattice.legal_moves(block, row, col)
        self.listed = moves
        count = 0
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            head = self.lattice.wrapped_neighbor(layer, row, col, move)
            cost = self.tail_share * self._cost(node) + self.head_share * self._cost(head)
            self.heads[count] = head
            self.prices[count] = (
                self.terrain.tied_prices[move]
                if self.ties
                else self.lattice.lengths[line, move] * cost
            )
            count += 1
        return count

    def _list_links(self, node: int, count: int) -> int:
        link = self.links.first_from(node)
        while link < self.links.count and self.links.tails[link] == node:
            if self.terrain.is_open(self.links.heads[link]):
                self.heads[count] = self.links.heads[link]
                self.prices[count] = self.links.costs[link]
                count += 1
            link += 1
        return count

    def _cost(self, node: int) -> float:
        # Terrain.cost_at again, because a call to another module is not inlined.
        if self.terrain.off_ground == 0:
            return self.terrain.ground
        return self.terrain.narrow[node] if self.terrain.is_narrow else self.terrain.wide[node]

    def _block_2d(self, node: int) -> int:
        # Rows are whole bytes apart, so one shift serves all three.
        at, shift, row = (node - 1) >> 3, (node - 1) & 7, self.lattice.stride >> 3
        above, level, below = self._word(at - row), self._word(at), self._word(at + row)
        return (
            ((above >> shift) & 7) | (((level >> shift) & 7) << 3) | (((below >> shift) & 7) << 6)
        )

    def _word(self, at: int) -> int:
        return load_word(
            cython.address(self.terrain.free[at]), cython.address(self.terrain.free[at + 7])
        )
