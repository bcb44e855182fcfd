"""The crowd and the robot, run without a screen."""

import itertools
import runpy
from pathlib import Path

import matplotlib
import numpy as np
import pygame
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    yield runpy.run_path(str(EXAMPLES / "crowd.py"))
    pygame.quit()


def test_the_crowd_goes_round_a_wall_that_is_drawn(game, tmp_path):
    screen, state = pygame.display.set_mode((1200, 720)), game["Game"]()
    stroke = {"pos": (600, 560), "rel": (0, 440), "buttons": (1, 0, 0)}
    pygame.event.post(pygame.event.Event(pygame.MOUSEMOTION, stroke))
    assert game["frame"](state, screen)
    assert state.walls[15:70, 75].mean() > 0.9
    began, camps = state.cells, state.camps.copy()
    has_crossed = np.zeros(len(began), bool)
    for _ in range(150 * game["FRAMES_A_TICK"]):
        state.advance()
        assert not state.walls[tuple(state.cells.T)].any()
        assert len(np.unique(state.cells @ (1000, 1))) == len(began)
        has_crossed |= (state.cells[:, 1] < 75) != (began[:, 1] < 75)
    assert has_crossed.sum() > 100 and (state.camps != camps).sum() > 150

    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(364, 4), button=3))
    game["frame"](state, screen)
    assert state.grid[0, 45] == 1
    assert screen.get_at((372, 100))[:3] == game["WALL"]
    pygame.image.save(screen, tmp_path / "crowd.png")


def test_escape_closes_the_window(game):
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE))
    game["main"]()
    assert not pygame.display.get_init()


def test_the_robot_keeps_its_body_off_the_walls(tmp_path, capsys):
    matplotlib.use("agg")
    robot = runpy.run_path(str(EXAMPLES / "robot.py"))
    walls = robot["floor_plan"]()
    _, path, point = robot["plan"](walls)
    assert path.found and len(point) == 2
    squares = np.argwhere(walls)
    for a, b in itertools.pairwise(path.nodes):
        gaps = (abs(np.linspace(a, b, 20)[:, None] - squares) - 0.5).clip(0)
        assert robot["CELL"] * np.linalg.norm(gaps, axis=2).min() >= robot["RADIUS"]
    robot["main"](tmp_path / "robot.png")
    assert "a point would go 10.0 m" in capsys.readouterr().out
    assert (tmp_path / "robot.png").read_bytes().startswith(b"\x89PNG")
