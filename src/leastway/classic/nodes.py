"""A* with node objects, on `grid[x][y]`, where 1 is a wall."""

from __future__ import annotations

from typing import Any

from leastway.classic._tiles import as_numbers
from leastway.grid import Grid

__all__ = ["Node", "astar", "heuristic"]


class Node:
    """A position, with the cost `g` to reach it, the estimate `h` of what is left, their sum `f`
    and the node before it. Nodes are equal by position, and ordered by `f`."""

    def __init__(self, x: int, y: int) -> None:
        self.x, self.y = x, y
        self.parent: Node | None = None
        self.g: float = 0
        self.h: float = 0
        self.f: float = 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return (self.x, self.y) == (other.x, other.y)

    def __hash__(self) -> int:
        return hash((self.x, self.y))

    def __lt__(self, other: Node) -> bool:
        return self.f < other.f if isinstance(other, Node) else NotImplemented

    def __le__(self, other: Node) -> bool:
        return self.f <= other.f if isinstance(other, Node) else NotImplemented

    def __repr__(self) -> str:
        return f"Node({self.x}, {self.y})"


def heuristic(node: Node | tuple[int, int], goal: Node | tuple[int, int]) -> int:
    """The Manhattan distance."""
    (x, y), (goal_x, goal_y) = _position(node), _position(goal)
    return abs(x - goal_x) + abs(y - goal_y)


def astar(
    start: Node | tuple[int, int], goal: Node | tuple[int, int], grid: Any
) -> list[tuple[int, int]] | None:
    """The `(x, y)` of each step from `start` to `goal`, in 4 directions, or None.

    >>> from leastway.classic.nodes import Node, astar
    >>> astar(Node(0, 0), Node(1, 1), [[0, 1], [0, 0]])
    [(0, 0), (1, 0), (1, 1)]

    The nodes given are left as they are.
    """
    path = Grid(walls=as_numbers(grid, "grid") == 1).path(_position(start), _position(goal))
    return list(path) if path else None


def _position(node: Any) -> Any:
    return (node.x, node.y) if hasattr(node, "x") else node
