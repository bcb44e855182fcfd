"""Draw walls with the mouse, and watch 300 units find new ways round them.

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
SPEED = 0.3  # in cells a frame
FLOOR, WALL, ROUTE, UNIT = (244, 241, 234), (52, 58, 70), (196, 212, 228), (214, 84, 52)


class Crowd:
    """Each unit walks to its goal by the waypoints in its route, and then picks another goal."""

    def __init__(self):
        self.random = np.random.default_rng(0)
        self.walls = np.zeros((ROWS, COLS), bool)
        self.walls[:60, 45:48] = self.walls[30:, 100:103] = True
        self.grid = lw.Grid(walls=self.walls, diagonal=True)
        self.places = self.free_cells(UNITS).astype(float)
        self.goals = self.free_cells(UNITS)
        self.routes = [self.route(unit) for unit in range(UNITS)]

    def free_cells(self, count):
        return self.random.choice(np.argwhere(~self.walls), count)

    def cells(self):
        return self.places.round().astype(int)

    def path(self, unit):
        """With its goal walled off, a unit goes as near to it as it can."""
        here = self.places[unit].round()
        return self.grid.path(here, self.goals[unit], any_angle=True, closest=True)

    def route(self, unit):
        route = list(self.path(unit))
        # Legs are clear from the centre of a cell. In the open a unit need not go back there.
        if len(route) > 1:
            ahead = np.linspace(self.places[unit], route[1], COLS).round().astype(int)
            if not self.walls[ahead[:, 0], ahead[:, 1]].any():
                return route[1:]
        return route

    def paint(self, first, last, is_wall):
        """Draw or erase a stroke between two cells, but bury nobody."""
        stroke = np.zeros_like(self.walls)
        for row, col in np.linspace(first, last, ROWS + COLS).round().astype(int).clip(0):
            stroke[row : row + 2, col : col + 2] = True
        stroke[tuple(self.cells().T)] = False
        if (self.walls[stroke] != is_wall).any():
            self.walls[stroke] = is_wall
            self.grid[stroke] = lw.WALL if is_wall else 1
            self.routes = [self.route(unit) for unit in range(UNITS)]

    def advance(self):
        for unit, route in enumerate(self.routes):
            if not route:
                self.goals[unit] = self.random.integers((ROWS, COLS))
                self.routes[unit] = self.route(unit)
                continue
            way = route[0] - self.places[unit]
            distance = np.hypot(*way)
            if distance <= SPEED:
                self.places[unit] = route.pop(0)
                continue
            step = self.places[unit] + way * SPEED / distance
            if self.walls[round(step[0]), round(step[1])]:  # it cut a corner too fine
                self.routes[unit] = list(self.path(unit))
            else:
                self.places[unit] = step

    def draw(self, screen):
        colors = np.where(self.walls.T[..., None], WALL, FLOOR)
        screen.blit(pygame.transform.scale_by(pygame.surfarray.make_surface(colors), PIXELS))
        for place, route in zip(self.places, self.routes, strict=True):
            if route:
                pygame.draw.aalines(screen, ROUTE, False, [*map(on_screen, [place, *route])])
        for place in self.places:
            pygame.draw.circle(screen, UNIT, on_screen(place), PIXELS / 2)


def on_screen(cell):
    return (cell[1] + 0.5) * PIXELS, (cell[0] + 0.5) * PIXELS


def frame(crowd, screen):
    """Answer the mouse, move everyone and draw. False once the user has quit."""
    for event in pygame.event.get():
        if event.type == pygame.QUIT or getattr(event, "key", None) == pygame.K_ESCAPE:
            return False
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in (1, 3):
            cell = np.flip(event.pos) // PIXELS
            crowd.paint(cell, cell, event.button == 1)
        elif event.type == pygame.MOUSEMOTION and (event.buttons[0] or event.buttons[2]):
            first, last = np.flip([np.subtract(event.pos, event.rel), event.pos], 1) // PIXELS
            crowd.paint(first, last, bool(event.buttons[0]))
    crowd.advance()
    crowd.draw(screen)
    pygame.display.flip()
    return True


def main():
    pygame.display.init()
    pygame.display.set_caption("Left button: draw walls. Right button: erase.")
    screen = pygame.display.set_mode((COLS * PIXELS, ROWS * PIXELS))
    crowd, clock = Crowd(), pygame.time.Clock()
    while frame(crowd, screen):
        clock.tick(60)
    pygame.quit()


if __name__ == "__main__":
    main()
