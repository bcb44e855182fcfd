"""The letters that mark the start and the goal on a typed map."""

from collections.abc import Callable

Cells = list[tuple[int, ...]]

STARTS, GOALS = "Ss", "Gg"
_PAIRS = (("A", "B"), ("a", "b"), ("S", "E"), ("s", "e"))
LETTERS = STARTS + GOALS + "ABEabe"


def mark_letters(count: Callable[[str], int]) -> tuple[str, str]:
    """The letters of starts, and those of goals, on a map that has `count` of each letter.

    A, B and E could be terrain, so they are marks only where the map has one of each of a pair and
    no other mark.
    """
    usual = sum(map(count, STARTS + GOALS))
    for start, goal in _PAIRS:
        if count(start) == count(goal) == 1 and usual == (start in STARTS):
            return start, goal
    return STARTS, GOALS
