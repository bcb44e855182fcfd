"""Stepping through a search, on the live page and in a replay."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import leastway as lw
from leastway.cli import main
from leastway.play import _replay, _timeline
from play.asking import MAPS

ROWS = ["....", "S.#G", "..#."]
LESSON = lw.Grid(tiles=ROWS, legend={".": 1, "S": 1, "G": 1, "#": lw.WALL})
STORY = [
    "At first only the start, (1, 0), is open, with F = 0 + 3 = 3.",
    "Expanded (1, 0), the only open node, with F = 0 + 3 = 3; that opened 3 neighbours.",
    "Expanded (1, 1) because its F, 1 + 2 = 3, was the least on the open list; that opened 2 "
    "neighbours.",
    "Expanded (2, 1) because its F, 2 + 3 = 5, was the least on the open list, tied with 3 others; "
    "that found no new or cheaper way to any neighbour.",
]


@pytest.fixture(params=["live", "replay"])
def lesson(request, visit, tmp_path):
    if request.param == "live":
        user = request.getfixturevalue("user")
        user.paste("\n".join(ROWS))
        user.choose("view", "search")
        return user
    lw.plot.animate(LESSON, LESSON.path((1, 0), (1, 3), trace=True), tmp_path / "a.html")
    user = visit((tmp_path / "a.html").as_uri(), offline=True)
    assert [url for url in user.fetched if not url.startswith("data:")] == [user.page.url]
    return user


def test_stepping_scrubbing_going_back_and_playing(lesson):
    for sentence in STORY:
        assert lesson.text(".story") == sentence
        lesson.click("#forward")
    lesson.click("#back")
    assert (lesson.text(".story"), lesson.text("#position")) == (STORY[-1], "Step 3 of 7")
    lesson.fill("#scrub", 1)
    assert lesson.open_list() == [
        ["(1, 1)", "3", "1", "2"],
        ["(2, 0)", "5", "1", "4"],
        ["(0, 0)", "5", "1", "4"],
    ]
    lesson.fill("#scrub", 7)
    assert lesson.text(".story").endswith("it is the goal, so the search stops.")
    lesson.fill("#speed", 2)
    lesson.click("#first")
    lesson.click("#play")
    expect(lesson.page.locator("#position")).to_have_text("Done")
    assert lesson.text(".story").endswith("along a path of cost 5.")


def test_small_maps_show_f_g_and_h_in_the_cells(lesson):
    lesson.page.evaluate("""() => {
        const { prototype } = CanvasRenderingContext2D, { fillText } = prototype;
        window.written = [];
        prototype.fillText = function (...given) {
            written.push(given);
            fillText.apply(this, given);
        };
    }""")
    lesson.click("#forward")
    (middle, size), lesson.shape = lesson.middle(), (3, 4)
    centre = lesson.pixel((1, 1)) - middle + size / 2
    inside = [
        (y, x, text)
        for text, x, y, *_ in lesson.page.evaluate("written")
        if (abs(centre - (x, y)) < 30).all()
    ]
    assert [text for *_, text in sorted(inside)] == ["3", "1", "2"]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"heuristic_weight": 2.5},
        *({"algorithm": a} for a in ("dijkstra", "bidirectional", "jps")),
    ],
)
def test_the_head_of_the_open_list_is_always_expanded_next(visit, tmp_path, options):
    costs = np.random.default_rng(1).choice([1, 1, 1, 1, 3, np.inf], (9, 9))
    grid = lw.Grid(costs=costs, diagonal=True)
    path = grid.path(*map(grid.nearest_free, [(0, 0), (8, 8)]), trace=True, **options)
    lw.plot.animate(grid, path, tmp_path / "a.html")
    steps = visit((tmp_path / "a.html").as_uri()).page.evaluate("""() =>
        Array.from({ length: scrub.max - 1 }, () => {
            const rows = [...document.querySelectorAll("tbody tr:not(.more)")];
            document.getElementById("forward").click();
            const story = document.querySelector(".story").textContent;
            const scores = rows.map((row) => Number(row.cells[1].textContent));
            return [rows[0].cells[0].textContent, scores, story];
        })""")
    assert [head for head, *_ in steps] == [str(visit.node) for visit in path.trace.expanded]
    for head, scores, story in steps:
        assert f"xpanded {head}" in story
        assert "not the least" in story or scores[0] == min(scores)
        assert "heuristic_weight" in options or scores == sorted(scores)
    assert any("not the least" in story for *_, story in steps) == ("heuristic_weight" in options)

    best = {}
    for opened, (*_, story) in zip(path.trace.opened, steps, strict=True):
        cheaper = sum(v.g < best.get((v.node, v.backward), 0) - 1e-6 for v in opened)
        best |= {(v.node, v.backward): v.g for v in opened}
        assert re.findall(r"a cheaper way to (\d)", story) == [str(cheaper)] * (cheaper > 0)


def test_a_replay_tells_of_waypoints_taut_paths_and_missed_goals(visit, tmp_path):
    def replay(grid, path):
        lw.plot.animate(grid, path, tmp_path / "a.html")
        user = visit((tmp_path / "a.html").as_uri())
        user.click("#last")
        return user

    trip = replay(LESSON, LESSON.path_via([(1, 0), (0, 0), (0, 2)], trace=True))
    assert trip.text(".story") == "The legs together make a path of cost 3."
    trip.fill("#scrub", 2)
    assert trip.text(".story").endswith("it is a waypoint, so a new search starts from there.")
    wide = lw.Grid(costs=[[1e5] * 5] * 4)
    taut = replay(wide, wide.path((0, 0), (3, 4), any_angle=True, trace=True))
    assert taut.text(".story").endswith("pulled tight they give a path of cost 500,000.")
    taut.click("#first")
    assert taut.open_list() == [["(0, 0)", "524264", "0", "524264"]]
    missed = replay(LESSON, LESSON.path((1, 0), (1, 3), avoid=[(0, 2)], trace=True))
    assert len(missed.where("goal"))


def test_two_searches_run_side_by_side(user):
    user.choose("view", "search")
    user.select("#other-algorithm", "dijkstra")
    user.fill("#scrub", 60)
    first, second = user.page.locator(".story").all_inner_texts()
    assert first.startswith("The parents lead back") and "because its G, " in second


def test_the_command_replays_a_weighted_search_with_no_path(visit, tmp_path, capsys):
    flags = ["--heuristic-weight", "2", "--avoid", "0,4", "--avoid", "4,4"]
    assert (
        main(["path", str(MAPS / "lesson.txt"), *flags, "--animate", str(tmp_path / "a.html")]) == 1
    )
    user = visit((tmp_path / "a.html").as_uri())
    assert "F = 0 + 2 \u00d7 5 = 10" in user.text(".story") and len(user.where("goal"))
    user.click("#last")
    assert user.text(".story").startswith("There is no path: ")


def test_a_long_replay_is_cut_short_and_says_so(visit, tmp_path, monkeypatch):
    for module in (_replay, _timeline):
        monkeypatch.setattr(module, "MOST_STEPS", 3)
    with pytest.warns(lw.LeastwayWarning, match="the first 3 of 7 steps"):
        lw.plot.animate(
            LESSON, LESSON.path((1, 0), (1, 3), trace=True), tmp_path / "a.html", fps=40
        )
    user = visit((tmp_path / "a.html").as_uri(), reduced_motion="no-preference")
    expect(user.page.locator(".story")).to_contain_text("only its first 3 steps")
    assert user.text("#speed-figure") == "40/s"


def test_a_plans_agents_are_where_it_puts_them(visit, tmp_path):
    hall = lw.Grid(walls=[[0, 0, 0], [1, 0, 1]])
    plan = hall.plan([(0, 0), (0, 2)], [(0, 2), (0, 0)])
    lw.plot.animate(hall, plan, tmp_path / "a.html")
    user = visit((tmp_path / "a.html").as_uri())
    user.shape = hall.shape
    for tick, (cell, _) in enumerate(plan.positions):
        assert user.text("#position") == f"Tick {tick} of {plan.makespan}"
        assert user.shows("agent", [np.add(user.pixel(cell), 10)]) == [True]
        user.click("#forward")
    assert user.figures()["arrived"] == "2"
