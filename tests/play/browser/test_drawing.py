"""The live page, by mouse, keys and touch."""

import math
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import leastway as lw
from oracle import GridSpec, check_path
from play.asking import MAPS, serving

LANE = "0 0 0 0 0\n0 0 0 0 9\n0 0 0 0 0"
FENCE = (3, 14), (3, 13), (5, 13), (5, 14)  # round the first example's goal


def test_it_opens_on_a_path_that_is_drawn_where_the_copied_program_finds_it(visit, address):
    user = visit(address, permissions=["clipboard-read", "clipboard-write"])
    assert user.cost() == 20 and {"expanded", "time"} < set(user.figures())
    path, cells = user.copied_path(), list(np.ndindex(user.shape))
    assert user.page.evaluate("navigator.clipboard.readText()") == user.page.input_value("#program")
    drawn = user.shows("path", map(user.pixel, cells))
    assert {cell for cell, is_drawn in zip(cells, drawn, strict=True) if is_drawn} == set(
        path[1:-1]
    )
    assert all(url.startswith(address) for url in user.fetched)


def test_painting_dragging_undoing_and_clearing(user, tmp_path):
    user.paste(LANE, (3, 5))
    user.drag((0, 0), (1, 0))
    assert user.cost() == 4
    user.drag((0, 2), (1, 2))
    assert user.cost() == 6 and all(user.shows("wall", map(user.pixel, [(0, 2), (1, 2)])))
    user.fill("#brush-cost", 2.5)
    user.drag((2, 2))
    assert user.cost() == 7.5
    costs = lw.load(user.download("map", tmp_path))[:]
    assert costs[:, 2].tolist() == [math.inf, math.inf, 2.5]
    assert np.array_equal(lw.load(user.download("costs", tmp_path), values="costs")[:], costs)
    check_path(GridSpec(costs).adjacency(), user.copied_path(), (1, 0), (1, 4))

    user.choose("tool", "wall")
    user.drag((2, 2))
    assert "(1, 0) and the goal (1, 4) lie in separate regions" in user.text(".caption")
    assert not len(user.where("path"))
    for button, cost in ("undo", 7.5), ("undo", 6), ("redo", 7.5), ("clear", 4), ("undo", 7.5):
        user.click(f"#{button}")
        assert user.cost() == cost
    user.drag((1, 4), (1, 2))
    assert "the goal (1, 2) is on a wall" in user.text(".caption")


def test_each_control_reaches_the_search(user):
    user.paste("S#..\n#...\n...G", (3, 4))
    assert user.page.is_disabled("#corners")
    user.choose("neighbours", 8)
    assert "No path" in user.text(".caption")
    user.select("#corners", "squeeze")
    assert user.cost() == pytest.approx(1 + 2 * 2**0.5, abs=1e-4)
    user.click("#any-angle")
    assert user.cost() == pytest.approx(2**0.5 + 5**0.5, abs=1e-4) == user.copied_path().cost
    user.click("#any-angle")

    user.select("#maps", "A trap for the greedy")
    user.select("#algorithm", "astar")
    user.select("#other-algorithm", "astar")
    user.fill("#other-weight", 5)
    assert user.cost(1) > user.cost(0)
    user.select("#other-algorithm", "dijkstra")
    assert user.cost(1) == user.cost(0) and user.page.is_disabled("#other-weight")
    assert int(user.figures(1)["expanded"]) > int(user.figures(0)["expanded"])


def test_a_bad_matrix_stays_in_its_box_and_a_good_one_can_be_undone(user):
    user.drag(*FENCE)
    cost = user.cost()
    user.paste("0 0 0\n0 1\n0 0 9")
    assert "line 2" in user.text("#paste-problem") and user.page.input_value("#pasted")
    user.fill("#pasted", LANE)
    user.click("#use-pasted")
    assert user.cost() == 5
    user.press("Control+z")
    assert user.cost() == cost > 20 and user.page.input_value("#maps") == "A wall and a swamp"


def test_each_map_keeps_its_drawing_and_the_last_choice_wins(user):
    user.drag(*FENCE)
    cost = user.cost()
    user.paste(LANE)
    held = []
    user.page.route("**/_private/picture", lambda route: held.append(route))
    user.page.select_option("#maps", "A maze")
    user.select("#maps", "A wall and a swamp")
    with user.page.expect_response("**/_private/picture"):
        held[0].continue_()
    user.page.unroute("**/_private/picture")
    user.wait()
    assert user.cost() == cost
    user.page.reload()
    expect(user.page.locator(".caption").first).to_contain_text(f"cost {cost:g}")
    user.click("#reset")
    assert user.cost() == 20
    user.select("#maps", "Pasted map")
    assert user.cost() == 5


def test_the_keyboard_alone_paints_moves_the_ends_and_steps(user):
    user.paste(LANE, (3, 5))
    user.page.focus(".surface")
    user.press("ArrowUp", "ArrowUp", "g")  # the first shows the cursor, on the goal
    assert user.cost() == 4
    user.press("ArrowLeft", "Space", "Shift+ArrowDown")
    assert user.cost() == 8 and user.text("#readout") == "(1, 3) · wall"
    user.press("e", "Enter", "ArrowLeft", "s")
    assert user.cost() == 3
    user.press("2")
    user.press(".", ".", ",")
    assert user.text("#position").startswith("Step 1 of")


def test_a_finger_paints_and_two_zoom_without_painting(visit, address):
    user = visit(address, has_touch=True)
    session = user.page.context.new_cdp_session(user.page)

    def touch(kind, *cells):
        points = [{"id": n, "x": x, "y": y} for n, (x, y) in enumerate(map(user.pixel, cells))]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        user.wait()

    for kind, cell in zip(["Start", "Move", "Move", "Move"], FENCE, strict=True):
        touch(kind, cell)
    touch("End")
    cost, walls = user.cost(), len(user.where("wall"))
    assert cost > 20
    (
        touch("Start", (0, 5)),
        touch("Start", (0, 5), (0, 10)),
        touch("Move", (0, 6), (0, 9)),
        touch("End"),
    )
    assert user.cost() == cost and len(user.where("wall")) < walls / 2


def test_a_stopped_server_or_a_reload_loses_no_drawing(visit, tmp_path):
    with serving(MAPS / "lesson.txt") as address:
        user = visit(address)
        user.shape = 5, 8
        user.drag((4, 4))
    user.drag((0, 3), (0, 4))
    assert "server has stopped" in user.text("#message") and not len(user.where("path"))
    walls = np.isinf(lw.load(user.download("costs", tmp_path))[:])
    assert walls[:, 4].all()

    with serving(MAPS / "dungeon.txt", port=urlsplit(address).port):
        expect(user.page.locator("#message")).to_contain_text("another map")
    with serving(MAPS / "lesson.txt", port=urlsplit(address).port):
        expect(user.page.locator(".caption").first).to_contain_text("separate regions")
        assert user.page.is_hidden("#message")
        user.page.reload()
        expect(user.page.locator(".caption").first).to_contain_text("separate regions")


def test_a_refused_request_gives_its_reason_and_loses_nothing(user):
    user.page.route("**/_private/path", lambda route: route.fulfill(status=400, body="<b>no</b>"))
    user.drag(*FENCE)
    assert user.text("#message-text") == "<b>no</b>."
    user.page.unroute("**/_private/path")
    user.drag((0, 0))
    assert user.cost() > 20 and user.page.is_hidden("#message")


def test_a_crowd_waits_behind_a_wall_and_goes_on_when_it_is_erased(user):
    user.paste("S.#G\n..#.", (2, 4))
    user.choose("view", "crowd")
    user.click("#remove-agents")
    user.choose("tool", "agents")
    user.drag((0, 0), (1, 0))
    expect(user.page.locator(".caption").first).to_contain_text("on their way 2arrived 0tick")
    assert len(user.where("agent"))
    user.choose("tool", "erase")
    user.drag((1, 2))
    expect(user.page.locator(".caption").first).to_contain_text("arrived 2")


def test_a_field_runs_from_near_to_far(user):
    user.choose("view", "field")
    near, far = (user.where(colour).mean(axis=0) for colour in ("near", "far"))
    assert near == pytest.approx(user.pixel((4, 14)), abs=9) and far[0] < user.pixel((0, 5))[0]
    user.page.mouse.move(*user.pixel((4, 2)))
    expect(user.page.locator("#readout")).to_have_text("(4, 2) · cost 1 · 20 to the goal")
    assert user.page.is_hidden("#algorithm")


def test_every_view_fits_a_laptops_screen_in_light_and_dark(visit, address):
    user = visit(address, color_scheme="dark")
    overflow = """[document.documentElement, side].map((part) =>
        Math.max(part.scrollHeight - part.clientHeight, part.scrollWidth - part.clientWidth))"""
    user.select("#other-algorithm", "dijkstra")
    for view in ("search", "field", "crowd", "path"):
        user.choose("view", view)
        assert user.page.evaluate(overflow) == [0, 0]
    papers = []
    for _ in "dark", "light":
        papers.append(user.page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(user.where("wall")) > 1000
        user.click("#theme")
    assert papers == ["rgb(24, 28, 36)", "rgb(255, 255, 255)"]
