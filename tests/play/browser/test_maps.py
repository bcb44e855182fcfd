"""Maps that are not plain squares."""

import numpy as np
import pytest

import leastway as lw
from play.asking import MAPS, serving


def test_each_hex_lies_beside_its_six_neighbours_and_is_found_under_its_centre(user):
    script = """async (layout) => {
        const { Hexes } = await import("./draw/lattices.js");
        const hexes = new Hexes([5, 5], layout);
        return Array.from({ length: 25 }, (_, node) => {
            const [x, y] = hexes.centre(Math.floor(node / 5), node % 5);
            return [x, y, ...hexes.cellAt([x + 0.3, y - 0.3])];
        });
    }"""
    cells = list(np.ndindex(5, 5))
    for layout in ("odd-r", "even-r", "odd-q", "even-q"):
        centres, found = np.split(np.array(user.page.evaluate(script, layout)), 2, axis=1)
        assert np.array_equal(found, cells)
        grid = lw.HexGrid(walls=np.zeros((5, 5)), layout=layout)
        for cell, centre in zip(cells, centres, strict=True):
            beside = np.flatnonzero(np.isclose(np.hypot(*(centres - centre).T), 1))
            assert {cells[at] for at in beside} == dict(grid.steps(cell)).keys()
    user.select("#maps", "Hexes")
    assert user.cost() == user.copied_path().cost and user.page.is_hidden("#any-angle")


def test_pins_are_dragged_along_roads_and_a_road_can_be_closed(visit):
    with serving(MAPS / "village.osm", "--weight", "length") as address:
        user = visit(address)
        before, goal = user.copied_path(), user.where("goal").mean(axis=0)
        user.drag_pixels(goal.tolist(), (goal - (150, 70)).tolist())
        path = user.copied_path()
        assert path.cost != before.cost and isinstance(path[-1], lw.Place)
        assert user.figures()["cost"] == f"{path.cost:.0f} m"
        # The pin has left the pointer for the road, where the path ends.
        line = user.where("path")
        assert np.hypot(*(line - user.where("goal").mean(axis=0)).T).min() < 24

        user.choose("tool", "wall")
        x, y = line[len(line) // 2].tolist()
        user.drag_pixels((x - 9, y - 8), (x + 9, y + 8))
        assert user.copied_path().cost > path.cost
        user.click("#clear")
        assert user.copied_path() == path


def test_a_robots_map_has_row_0_at_the_bottom_and_zooms_about_the_pointer(visit):
    with serving(MAPS / "room.yaml") as address:
        user, grid = visit(address), lw.load(MAPS / "room.yaml")
        user.shape = grid.shape
        x, y = user.pixel((2, 3))
        seen = []
        for _ in "fitted", "zoomed":
            user.page.mouse.move(x, y + 1)
            user.page.mouse.move(x, y)
            user.wait()
            seen.append((user.text("#readout").partition(" ·")[0], len(user.where("wall"))))
            user.page.mouse.wheel(0, 300)
            user.wait()
        assert seen[0][0] == seen[1][0] == str((grid.shape[0] - 3, 3))
        assert seen[1][1] == pytest.approx(seen[0][1] / 1.5**2, rel=0.2)


def test_the_eraser_brings_back_a_files_own_cost(visit, tmp_path):
    lw.Grid(costs=[[1, 1, 7, 1, 1]]).save(tmp_path / "a.lw")
    with serving(tmp_path / "a.lw") as address:
        user = visit(address)
        user.shape = 1, 5
        for tool, readout in ("wall", "wall"), ("erase", "cost 7"):
            user.choose("tool", tool)
            user.drag((0, 2))
            assert user.text("#readout") == f"(0, 2) · {readout}"


def test_labels_stay_text(visit, tmp_path):
    labels = ["<img src=x onerror=fail()>", "</script><b>&amp;"]
    positions = dict(zip(labels, [(0, 1), (1, 0)], strict=True))
    graph = lw.Graph([(*labels, 2)], directed=False, positions=positions)
    graph.save(file := tmp_path / "<i>.lw")
    lw.plot.animate(graph, graph.path(*labels, trace=True), tmp_path / "a.html")
    with serving(file) as address:
        live = visit(address)
        assert live.page.input_value("#maps") == "<i>.lw"
        live.choose("view", "search")
        for user in (live, visit((tmp_path / "a.html").as_uri())):
            user.click("#forward")
            assert user.text(".story").startswith(f"Expanded {labels[0]}, the only open node")
            assert user.open_list()[0][0] == labels[1]
