"""Tables of the moves on a grid. Plain Python: each is built once.

A move is numbered by its cell in the 3 x 3 (x 3) block round the mover, in NumPy's order.
A "block" is a mask of the free cells in it.
"""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

CORNER_RULES = ("never", "avoid", "cut", "squeeze")  # in the order of codes.pxd


@cache
def move_vectors(ndim: int) -> NDArray[np.int64]:
    return np.array(list(product((-1, 0, 1), repeat=ndim)), np.int64)


@cache
def diagonal_parts(ndim: int) -> tuple[int, list[int], list[int]]:
    """The straight moves as a mask; the diagonals, shortest first; and for each of those, the
    mask of the moves that it becomes with one axis left out."""
    number = {tuple(vector): move for move, vector in enumerate(move_vectors(ndim).tolist())}
    straight = sum(1 << move for vector, move in number.items() if ndim - vector.count(0) == 1)
    diagonals = sorted((v for v in number if ndim - v.count(0) > 1), key=lambda v: -v.count(0))
    parts = [
        sum(1 << number[(*v[:axis], 0, *v[axis + 1 :])] for axis in range(ndim) if v[axis])
        for v in diagonals
    ]
    return straight, [number[vector] for vector in diagonals], parts


@cache
def inner_moves(ndim: int) -> list[int]:
    """For each cell of a block, and 0 up to 27, the mask of the moves that stay in the block."""
    vectors = move_vectors(ndim)
    stays = (abs(vectors[:, None] + vectors) <= 1).all(axis=2)
    return [*(stays @ (1 << np.arange(len(vectors)))).tolist(), *[0] * (27 - len(vectors))]


def _bit(row: int, col: int) -> int:
    return 1 << (4 + 3 * row + col)


@cache
def hex_moves(by_rows: bool) -> tuple[int, int]:
    """The six moves out of a line that is not shifted, and out of one that is."""
    masks = []
    for side in (-1, 1):
        moves = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, side), (1, side)]
        masks.append(sum(_bit(a, b) if by_rows else _bit(b, a) for a, b in moves))
    return masks[0], masks[1]


@cache
def legal_moves(corners: int) -> NDArray[np.uint16]:
    """For each 2-D block, the moves that the corner rule allows."""
    blocks = np.arange(512)
    straight, diagonals, parts = diagonal_parts(2)
    legal = blocks & straight
    for move, sides in zip(diagonals, parts, strict=True):
        allowed = (False, blocks & sides == sides, blocks & sides != 0, True)[corners]
        legal |= np.where(allowed, blocks & (1 << move), 0)
    return legal.astype(np.uint16)


@cache
def canonical_moves(corners: int) -> NDArray[np.uint16]:
    """At 512 * the move that led here + the block: the moves worth making on even ground.

    Of all equal paths only one is followed: diagonal steps first, or with 4 neighbours vertical
    steps first. A path turns against that order only where a wall forces it to.
    """
    rule = CORNER_RULES[corners]
    blocks = np.arange(512)
    table = np.zeros((9, 512), np.int64)
    for move, (row, col) in enumerate(move_vectors(2).tolist()):
        natural = _bit(row, col)
        forced = []  # pairs of a wall and the moves that it forces
        if row == col == 0:
            natural = 511
        elif row and col:
            natural |= _bit(row, 0) | _bit(0, col)
            if rule != "avoid":
                forced = [(_bit(0, -col), _bit(row, -col)), (_bit(-row, 0), _bit(-row, col))]
        elif row and rule == "never":
            natural |= _bit(0, -1) | _bit(0, 1)
        else:
            for side_row, side_col in ((col, row), (-col, -row)):
                side = _bit(side_row, side_col)
                ahead = _bit(side_row + row, side_col + col)
                behind = _bit(side_row - row, side_col - col)
                cuts = rule in ("cut", "squeeze")
                forced.append((side, ahead) if cuts else (behind, side | ahead))
        table[move] = natural
        for wall, moves in forced:
            table[move] |= np.where(blocks & wall, 0, moves)
    return (table & legal_moves(corners)).astype(np.uint16).ravel()
