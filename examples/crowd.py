"""Draw walls with the mouse, and watch 300 units find new ways round them and round each other.

    pip install pygame-ce
    python examples/crowd.py

The left button draws walls, the right one erases them, and Escape quits.
"""

import numpy as np
import pygame

import leastway as lw

ROWS, COLS = 90, 150
PIXELS = 8  # the side of a cell
UNITS = 300
FRAMES_A_TICK = 4
FLOOR, WALL = (244, 241, 234), (52, 58, 70)
# After an edit the crowd measures the distances to each goal again, so a few goals keep it quick.
CAMPS = np.array([(12, 15), (76, 20), (40, 62), (78, 88), (14, 128), (72, 134)])
COLORS = [
    (232, 68, 46),
    (11, 111, 209),
    (18, 147, 106),
    (224, 138, 0),
    (123, 63, 196),
    (0, 160, 184),
]
CAMP_RADIUS = 3  # in cells


class Game:
    """Each unit walks to a camp, and then picks another."""

    def __init__(self):
        self.random = np.random.default_rng(0)
        self.walls = np.zeros((ROWS, COLS), bool)
        self.walls[:60, 45:48] = self.walls[30:, 100:103] = True
        self.grid = lw.Grid(walls=self.walls, diagonal=True)
        starts = self.random.choice(np.argwhere(~self.walls), UNITS, replace=False)
        self.camps = self.random.integers(len(CAMPS), size=UNITS)
        self.crowd = self.grid.crowd(starts, CAMPS[self.camps])
        self.before = self.cells = self.crowd.positions
        self.frames = 0  # since the units left the cells `before`

    def paint(self, first, last, is_wall):
        """Draw or erase a stroke between two cells, but bury no unit and no camp."""
        stroke = np.zeros_like(self.walls)
        for row, col in np.linspace(first, last, ROWS + COLS).round().astype(int).clip(0):
            stroke[row : row + 2, col : col + 2] = True
        stroke[tuple(np.vstack([self.before, self.cells, CAMPS]).T)] = False
        self.walls[stroke] = is_wall
        self.grid[stroke] = lw.WALL if is_wall else 1  # the crowd sees this at its next step

    def advance(self):
        self.frames = (self.frames + 1) % FRAMES_A_TICK
        if self.frames:
            return
        in_camp = np.linalg.norm(self.cells - CAMPS[self.camps], axis=1) <= CAMP_RADIUS
        onward = self.random.integers(1, len(CAMPS), in_camp.sum())
        self.camps[in_camp] = (self.camps[in_camp] + onward) % len(CAMPS)
        self.crowd.set_goals(in_camp, CAMPS[self.camps[in_camp]])
        self.before, self.cells = self.cells, self.crowd.step()

    def draw(self, screen):
        colors = np.where(self.walls.T[..., None], WALL, FLOOR)
        screen.blit(pygame.transform.scale_by(pygame.surfarray.make_surface(colors), PIXELS))
        for camp, color in zip(CAMPS, COLORS, strict=True):
            pygame.draw.circle(screen, color, on_screen(camp), CAMP_RADIUS * PIXELS, width=2)
        places = self.before + (self.cells - self.before) * self.frames / FRAMES_A_TICK
        for place, camp in zip(places, self.camps, strict=True):
            pygame.draw.circle(screen, COLORS[camp], on_screen(place), PIXELS / 2)


def on_screen(cell):
    return (cell[1] + 0.5) * PIXELS, (cell[0] + 0.5) * PIXELS


def frame(game, screen):
    """Answer the mouse, move everyone and draw. False once the user has quit."""
    for event in pygame.event.get():
        if event.type == pygame.QUIT or getattr(event, "key", None) == pygame.K_ESCAPE:
            return False
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in (1, 3):
            cell = np.flip(event.pos) // PIXELS
            game.paint(cell, cell, event.button == 1)
        elif event.type == pygame.MOUSEMOTION and (event.buttons[0] or event.buttons[2]):
            first, last = np.flip([np.subtract(event.pos, event.rel), event.pos], 1) // PIXELS
            game.paint(first, last, bool(event.buttons[0]))
    game.advance()
    game.draw(screen)
    pygame.display.flip()
    return True


def main():
    pygame.display.init()
    pygame.display.set_caption("Left button: draw walls. Right button: erase.")
    screen = pygame.display.set_mode((COLS * PIXELS, ROWS * PIXELS))
    game, clock = Game(), pygame.time.Clock()
    while frame(game, screen):
        clock.tick(60)
    pygame.quit()


if __name__ == "__main__":
    main()
