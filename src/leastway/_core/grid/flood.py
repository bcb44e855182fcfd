"""A flood of a grid that takes 64 cells at a time, straight from the bitmap of free cells."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import SQUEEZE
    from leastway._core.base.machine import load_word, lowest_bit
    from leastway._core.base.watch import Watch
    from leastway._core.grid.links import Links
    from leastway._core.grid.steps import GridSteps
    from leastway._core.grid.terrain import Terrain
    from leastway._core.search.flood import Flood


class GridFlood(Flood):
    """`offsets` are those of the moves that lead to a later row or layer, and that a flood needs:
    only a diagonal that squeezes between walls has no way round by straight steps.

    Hexes and wrapped grids have no fixed offsets, and are flooded a cell at a time. So are the
    cells near barriers, and grids on which slopes close steps.
    """

    def __init__(self, terrain: Terrain, watch: Watch) -> None:
        forward, backward = GridSteps(terrain, False, False), GridSteps(terrain, True, False)
        Flood.__init__(self, terrain.size, forward, backward, watch)
        self.terrain = terrain
        lattice = self.terrain.lattice
        self.is_regular = not (lattice.wraps or lattice.hex_axis)
        if self.terrain.slopes is not None and self.terrain.slopes.closes_steps:
            self.is_regular = False
        self.offsets, self.offset_count = [0] * 13, 0
        for move in range(lattice.move_count):
            axes = lattice.axes[move]
            if lattice.offset[move] > 1 and (lattice.corners == SQUEEZE or axes & (axes - 1) == 0):
                self.offsets[self.offset_count] = lattice.offset[move]
                self.offset_count += 1

    def spread(self, word: int, bits: int) -> int:
        if not self.is_regular:
            return Flood.spread(self, word, bits)
        if self.terrain.barriers.count:
            bits = self._runs_among_barriers(word, bits)
        else:
            bits = self._whole_runs(bits, self._free(word))
        self.words[word, 0] |= bits
        self.work += self.offset_count
        # The last word to be reached spreads first, so this order heads for the target.
        way = 1 if self.target >> 6 > word else -1
        for at in range(self.offset_count):
            self._move(word, bits, -way * self.offsets[at])
        if bits & 1:
            self.reach(word - 1, self._free(word - 1) >> 63 << 63)
        if bits >> 63:
            self.reach(word + 1, self._free(word + 1) & 1)
        for at in range(self.offset_count):
            self._move(word, bits, way * self.offsets[at])
        if self.terrain.links.count == 0:
            return 0
        if self.is_backward:
            return self._take_links(self.terrain.links.back, word, bits)
        return self._take_links(self.terrain.links, word, bits)

    def _runs_among_barriers(self, word: int, bits: int) -> int:
        """`_whole_runs` of the cells that are near none. It sees to the others itself."""
        near = self.terrain.barriers.near_from(64 * word) & self._free(word)
        Flood.spread(self, word, bits & near)
        bits = self._whole_runs(bits & ~near, self._free(word) & ~near)
        with cython.overflowcheck(False):  # a run may reach the top bit
            self.reach(word, (bits << 1 | bits >> 1) & near)
        return bits

    def _whole_runs(self, bits: int, free: int) -> int:
        """The runs of free cells that hold any of these. A carry fills them upward, and shifts of
        doubling length downward."""
        with cython.overflowcheck(False):  # a run may reach the top bit
            bits |= ((free + bits) ^ free) & free
        for power in range(6):
            bits |= free & (bits >> (1 << power))
            free &= free >> (1 << power)
        return bits

    def _move(self, word: int, bits: int, offset: int) -> int:
        """The border keeps every cell that is moved within the bitmap."""
        word, shift = word + (offset >> 6), offset & 63
        with cython.overflowcheck(False):  # what falls off the top goes to the next word
            low, high = bits << shift, bits >> 1 >> (63 - shift)
        if low:
            self.reach(word, low & self._free(word))
        if high:
            self.reach(word + 1, high & self._free(word + 1))
        return 0

    def _take_links(self, links: Links, word: int, bits: int) -> int:
        bits &= links.tails_in(word)
        while bits:
            link = links.first_from(64 * word + lowest_bit(bits))
            bits &= bits - 1
            while link >= 0:
                if self.terrain.is_free(links.heads[link]):
                    self.add(links.heads[link])
                link = links.after[link]
        return 0

    def _free(self, word: int) -> int:
        at = 8 * word
        return load_word(
            cython.address(self.terrain.free[at]), cython.address(self.terrain.free[at + 7])
        )
