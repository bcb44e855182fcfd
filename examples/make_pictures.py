"""Makes the pictures in docs/images, from maps that it generates or finds in examples/maps.

Run it with `python examples/make_pictures.py`. It needs the extras `plot`, `osm` and `geo`.
"""

import io
import pathlib

import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from shapely.plotting import plot_polygon

import leastway as lw
from leastway import plot

MAPS = pathlib.Path(__file__).parent / "maps"
IMAGES = MAPS.parent.parent / "docs" / "images"


def hills(shape, width, seed):
    """Smooth noise from 0 to 1, whose features are about `width` cells across."""
    down, across = np.meshgrid(*map(np.fft.fftfreq, shape), indexing="ij")
    damping = (1 + (down**2 + across**2) * width**2) ** -2
    noise = np.random.default_rng(seed).normal(size=shape)
    heights = np.fft.ifft2(np.fft.fft2(noise) * damping).real
    return (heights - heights.min()) / np.ptp(heights)


def nearest(mask, cell):
    cells = np.argwhere(mask)
    return tuple(cells[np.square(cells - cell).sum(axis=1).argmin()].tolist())


def cave(ax):
    rock = hills((150, 150), 11, seed=5)
    walls = rock > np.quantile(rock, 0.6)
    walls[[0, -1]] = walls[:, [0, -1]] = True
    grid = lw.Grid(walls=walls, diagonal=True)
    hall = np.isfinite(grid.field_from([nearest(~walls, (75, 60))]).costs)
    start, goal = nearest(hall, (70, 20)), nearest(hall, (15, 130))
    plot.draw(grid, grid.path(start, goal, trace=True), ax=ax)


def terrain(ax):
    heights = hills((400, 400), 130, seed=8)
    slope = np.hypot(*np.gradient(heights))
    lakes = heights < np.quantile(heights, 0.12)
    grid = lw.Grid(costs=1 + (3 * slope / slope.mean()) ** 2, walls=lakes, diagonal=True)
    field = grid.field_from([nearest(~lakes, (215, 190))])
    reached = np.isfinite(field.costs)
    villages = [(25, 40), (30, 300), (190, 380), (375, 350), (290, 130)]
    paths = [field.path(nearest(reached, village)) for village in villages]
    plot.draw(grid, paths, field=field, ax=ax, colorbar=False)
    ax.contour(np.ma.masked_invalid(field.costs), 22, colors="white", linewidths=0.4, alpha=0.7)


def city(ax):
    """Bent blocks with some streets missing, and a river that has three bridges."""
    size, rng = 56, np.random.default_rng(2)
    rows, cols = np.mgrid[:size, :size]
    bends = np.dstack([hills((size, size), 70, seed) for seed in (1, 2)])
    points = (np.dstack([cols, rows]) + 4 * bends + rng.normal(0, 0.13, bends.shape)).reshape(-1, 2)
    river = np.abs(cols - 28 - 9 * np.sin(rows / 9)) < 2.2
    is_land = (~river | np.isin(rows, (8, 38, 50))).ravel()
    ids = rows * size + cols
    tails = np.concatenate([ids[:, :-1].ravel(), ids[:-1].ravel()])
    heads = np.concatenate([ids[:, 1:].ravel(), ids[1:].ravel()])
    is_kept = (rng.random(len(tails)) < 0.78) | river.ravel()[tails] | river.ravel()[heads]
    is_kept &= is_land[tails] & is_land[heads]
    tails, heads = tails[is_kept], heads[is_kept]
    lengths = np.linalg.norm(points[tails] - points[heads], axis=1)
    graph = lw.Graph.from_arrays(tails, heads, lengths, directed=False, positions=points)
    start, goal = graph.nearest_node([(7, 14), (52, 34)])
    plot.draw(graph, graph.path(start, goal, algorithm="astar", trace=True), ax=ax)


def hero():
    figure = Figure((12, 4.3), layout="constrained")
    panels = {cave: "Tile maps", terrain: "Cost rasters", city: "Road networks"}
    for ax, (panel, title) in zip(figure.subplots(1, 3), panels.items(), strict=True):
        panel(ax)
        ax.set(xticks=[], yticks=[])
        ax.set_title(title, color="#2c3444", size=13)
    save(figure, "hero.png", 120)


def gallery():
    figure = Figure((11, 3), layout="constrained")
    left, middle, right = figure.subplots(1, 3)

    marsh = lw.load(MAPS / "marsh.asc")
    plot.draw(marsh, marsh.path((1, 0), (1, 7)), ax=left, colorbar=False)
    left.locator_params(nbins=3)

    land = hills((12, 14), 2.5, seed=3)
    hexes = lw.HexGrid(walls=land > 0.62)
    field = hexes.field_from([nearest(land <= 0.62, (1, 1))])
    farthest = nearest(np.isfinite(field.costs), (10, 12))
    plot.draw(hexes, field.path(farthest), field=field, ax=middle, colorbar=False)

    towns = lw.load(MAPS / "towns.csv", directed=False)
    plot.draw(towns, towns.path("Alder", "Elm"), ax=right)
    save(figure, "gallery.png", 100)


def roads():
    figure = Figure((10, 4.6), layout="constrained")
    left, right = figure.subplots(1, 2)
    village = lw.load(MAPS / "village.osm")
    church, farm = village.snap([(8.0025, 47.0049), (8.0108, 47.0009)])
    plot.draw(village, village.alternatives(church, farm, max_overlap=0.9, max_stretch=2), ax=left)
    field = village.field_from([church])
    plot.draw(village, field=field, ax=right, colorbar=False)
    for area in field.isochrones([65, 125]):
        plot_polygon(area, right, add_points=False, facecolor="#2a78b520", edgecolor="#2a78b560")
    for ax, title in ((left, "Alternatives"), (right, "Within 65 and 125 seconds")):
        ax.set(xticks=[], yticks=[])
        ax.set_title(title, color="#2c3444", size=13)
    save(figure, "roads.png", 100)


def mountains():
    """Ridges and valleys 10 km across, with lakes."""
    shape = (300, 340)
    ridges = sum((1 - abs(2 * hills(shape, 260 / n, n) - 1)) / n**1.2 for n in (1, 2, 4, 8))
    heights = 300 + 750 * ridges
    heights[heights < np.quantile(heights, 0.02)] = np.nan
    land = lw.Grid(elevation=heights, spacing=30, diagonal=True, step_cost="mean")
    low = heights < np.nanquantile(heights, 0.3)
    west, east = nearest(low, (250, 40)), nearest(heights > np.nanquantile(heights, 0.9), (50, 290))

    figure = Figure((12, 4), layout="constrained")
    left, middle, right = axes = figure.subplots(1, 3)
    plot.draw(land, land.path(west, east), ax=left, colorbar=False)
    field = land.field_from([west, nearest(low, (110, 230))], max_cost=3600)
    plot.draw(land, field=field, ax=middle, colorbar=False)

    walls = np.zeros(shape, bool)
    walls[60:200, 190:198] = walls[215:223, 40:130] = True
    field = lw.Grid(walls=walls).field_from([(130, 120)], any_angle=True)
    ends = [field.path(cell) for cell in ((120, 300), (280, 70))]
    plot.draw(lw.Grid(walls=walls), ends, field=field, ax=right, colorbar=False)
    for area in field.isochrones(range(30, 300, 30)):
        plot_polygon(area, right, False, facecolor="none", edgecolor="white", linewidth=0.6)
    right.set(xlim=left.get_xlim(), ylim=left.get_ylim())
    titles = "A hike", "Within an hour's walk", "A continuous field"
    for ax, title in zip(axes, titles, strict=True):
        ax.set(xticks=[], yticks=[])
        ax.set_title(title, color="#2c3444", size=13)
    save(figure, "terrain.png", 85)


def lesson():
    grid = lw.load(MAPS / "lesson.txt")
    plot.animate(grid, grid.path((2, 1), (2, 6), trace=True), IMAGES / "astar.gif", fps=1.25)


def agents():
    """Two teams change sides, through two doors."""
    walls = np.zeros((5, 11), bool)
    walls[[0, 2, 4], 5] = True
    grid = lw.Grid(walls=walls)
    starts = [(row, col) for col in (2, 8) for row in (0, 2, 4)]
    goals = [(row, col) for col in (9, 1) for row in (4, 2, 0)]
    plot.animate(grid, grid.plan(starts, goals), IMAGES / "agents.gif")


def save(figure, name, dpi):
    """With a palette, which makes the file a third of the size."""
    stream = io.BytesIO()
    figure.savefig(stream, format="png", dpi=dpi)
    picture = Image.open(stream).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, 3)
    picture.save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    hero()
    gallery()
    roads()
    mountains()
    lesson()
    agents()
