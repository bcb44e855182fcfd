"""Solves the 8-puzzle with lw.search, which needs only the moves out of each position.

    python examples/eight_puzzle.py [TILES]

TILES gives the three rows in one word, with 0 for the gap, such as 867254301.
"""

import sys
from itertools import combinations

import leastway as lw

SOLVED = "123456780"


def slides(board):
    """Each board that one move leads to, and the cost of that move."""
    gap = board.index("0")
    for place, tile in enumerate(board):
        if steps_between(place, gap) == 1:
            yield board.translate(str.maketrans("0" + tile, tile + "0")), 1


def moves_at_least(board, goal):
    """A move takes one tile one step, so this never overestimates."""
    return sum(steps_between(board.index(tile), goal.index(tile)) for tile in "12345678")


def steps_between(a, b):
    return abs(a // 3 - b // 3) + abs(a % 3 - b % 3)


def is_solvable(board):
    """No move changes whether the number of pairs out of order is even."""
    return sum(a > b for a, b in combinations(board.replace("0", ""), 2)) % 2 == 0


def main(board="867254301"):
    if sorted(board) != sorted(SOLVED):
        sys.exit(f"give each of the digits 0 to 8 once, such as 867254301, not {board!r}")
    if not is_solvable(board):
        sys.exit(f"no moves lead from {board} to {SOLVED}")
    path = lw.search(board, SOLVED, slides, moves_at_least)
    print(f"{path.cost:.0f} moves, found by expanding {path.expanded:,} boards")
    for first in range(0, len(path), 12):
        print()
        for row in (0, 3, 6):
            print("   ".join(b[row : row + 3].replace("0", ".") for b in path[first : first + 12]))


if __name__ == "__main__":
    main(*sys.argv[1:2])
