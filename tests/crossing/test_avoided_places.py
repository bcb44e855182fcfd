"""A goal that is avoided is "blocked", whether it is a node or a place."""

import pytest

import leastway as lw

QUESTIONS = {
    "path": lambda road, goal: road.path("a", goal, avoid=[goal]),
    "within a budget": lambda road, goal: road.path("a", goal, avoid=[goal], max_cost=1),
    "closest": lambda road, goal: road.path("a", goal, avoid=[goal], closest=True),
    "nearest": lambda road, goal: road.path_to_nearest("a", [goal, "d"], avoid=[goal, "d"]),
    "trip": lambda road, goal: road.path_via(["a", "b", goal], avoid=[goal]),
    "batch": lambda road, goal: road.paths(["a"], [goal], avoid=[goal])[0],
    "search": lambda road, goal: road.begin("a", goal, avoid=[goal]).run(),
    "field from": lambda road, goal: road.field_from(["a"], avoid=[goal]).path(goal),
    "field to": lambda road, goal: road.field_to([goal], avoid=[goal]).path("a"),
}


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("is_place", [False, True])
def test_an_avoided_goal_is_blocked(question, is_place):
    positions = {"a": (0, 0), "b": (10, 0), "c": (20, 0), "d": (30, 0)}
    road = lw.Graph([("a", "b", 2), ("b", "c", 2), ("c", "d", 2)], positions=positions)
    path = QUESTIONS[question](road, road.snap((15, 0)) if is_place else "c")
    assert path.status == "blocked"
    assert "is avoided" in path.reason
