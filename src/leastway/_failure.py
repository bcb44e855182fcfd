"""Why a query found no path. It is put into words only when someone asks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from leastway._checks import brief


class Wording:
    """The parts of a reason that the command words in its own way."""

    one_way_hint = regions_hint = ""

    def node(self, label: Any) -> str:
        return brief(label)

    def agent(self, number: int) -> str:
        return str(number)

    def budget(self, name: str, value: float) -> str:
        return f"{name}={value:.12g}"

    def wall(self, label: Any) -> str:
        return "is on a wall"


class Failure:
    """Of a search from `start` to the nearest of some goals, of which `goal` is the first.

    Attributes:
        roles: What to call the start and a goal.
        budgets: If one ran out, all that the query had.
        start_is_wall, goals_are_walls: Whether that is the cause.
        avoids: Whether avoided nodes are among those goals, or else may have cut them off.
        are_joined: Otherwise, tells whether the ends would be joined if no step were one-way.
            It returns None if it cannot tell.
    """

    roles = ("start", "goal")
    budgets: Mapping[str, float] = {}
    start_is_wall = goals_are_walls = avoids = False
    are_joined: Callable[[], bool | None] | bool | None = None

    def __init__(self, start: Any, goal: Any, goal_count: int) -> None:
        self.start, self.goal, self.goal_count = start, goal, goal_count

    def __str__(self) -> str:
        return self.worded(Wording())

    def worded(self, wording: Wording) -> str:
        if self.budgets:
            limits = " or ".join(wording.budget(*budget) for budget in self.budgets.items())
            return f"the search stopped at its limit, {limits}"
        here = f"the {self.roles[0]} {wording.node(self.start)}"
        there = "every goal"
        if self.goal_count == 1:
            there = f"the {self.roles[1]} {wording.node(self.goal)}"
        walls = [f"{here} {wording.wall(self.start)}"] if self.start_is_wall else []
        if self.goals_are_walls:
            avoided = "is avoided" if self.goal_count == 1 else "is avoided or on a wall"
            walls.append(f"{there} {avoided if self.avoids else wording.wall(self.goal)}")
        if walls:
            return ", and ".join(walls)
        if not self.goal_count:
            return "no goal was given"

        if callable(are_joined := self.are_joined):
            self.are_joined = are_joined = are_joined()
        if are_joined is None:
            way = f"from {here} to {there if self.goal_count == 1 else 'any goal'}"
            return f"no steps lead {way}{' and keep off all that is avoided' * self.avoids}"
        if are_joined:
            return f"one-way steps cut {there} off from {here}{wording.one_way_hint}"
        return f"{here} and {there} lie in separate regions{wording.regions_hint}"
