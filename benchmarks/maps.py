"""The maps that the suites run on: public ones from a folder, or generated stand-ins."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

import leastway as lw
from leastway.formats.scenarios import read_scenarios

EIGHT = [
    "den520d",
    "brc202d",
    "AR0011SR",
    "TheFrozenSea",
    "Berlin_0_1024",
    "32room_000",
    "maze512-8-0",
    "random512-25-0",
]
QUERIES = 100


@dataclass
class TileMap:
    name: str
    walls: np.ndarray  # uint8
    queries: list  # pairs of cells, joined by a path with 4 neighbours and so with 8


def find(data, name):
    """The file of that name anywhere under the data folder, or None."""
    return None if data is None else min(Path(data).rglob(name), default=None)


@cache
def tile_maps(data):
    """The eight standard maps; or else every map under `data` with a scenario file beside it."""
    if data is None:
        return [generated(name) for name in GENERATORS]
    files = [file for name in EIGHT if (file := find(data, f"{name}.map.scen"))]
    if len(files) < len(EIGHT):
        files = sorted(Path(data).rglob("*.map.scen"))
    return [from_scenarios(file) for file in files] or tile_maps(None)


def from_scenarios(file, count=QUERIES):
    """Queries spread evenly from the shortest to the longest."""
    rows = read_scenarios(file)
    walls = np.isinf(lw.load(rows.find_map())[:]).astype(np.uint8)
    order = np.argsort(rows.lengths, kind="stable")
    chosen = order[np.linspace(0, len(order) - 1, count).astype(int)]
    pairs = joined(walls, rows.starts[chosen], rows.goals[chosen])
    return TileMap(Path(file).name.removesuffix(".map.scen"), walls, pairs)


def joined(walls, starts, goals):
    costs = lw.Grid(walls=walls).path_costs(starts, goals)
    keep = (costs > 0) & (costs < np.inf)
    pairs = zip(starts[keep].tolist(), goals[keep].tolist(), strict=True)
    return [(tuple(start), tuple(goal)) for start, goal in pairs]


def with_random_queries(name, walls, count=QUERIES):
    ends = np.random.default_rng(0).choice(np.argwhere(walls == 0), (2, 4 * count))
    return TileMap(name, walls.astype(np.uint8), joined(walls, *ends)[:count])


def generated(name, shape=(512, 512)):
    return with_random_queries(name, GENERATORS[name](shape, np.random.default_rng(0)))


def smooth_noise(shape, random, grain):
    """Values from 0 to 1 that change over about `grain` cells."""
    spectrum = np.fft.rfftn(random.standard_normal(shape))
    axes = [*map(np.fft.fftfreq, shape[:-1]), np.fft.rfftfreq(shape[-1])]
    spectrum *= np.exp(-sum(axis**2 for axis in np.ix_(*axes)) * (2 * grain) ** 2)
    noise = np.fft.irfftn(spectrum, shape, range(len(shape)))
    return (noise - noise.min()) / np.ptp(noise)


def mixed_terrain(walls, seed=0):
    """Patches of costs 2, 3 and 6 between the walls, and a road of cost 1 every 64 cells."""
    noise = gaussian_filter(np.random.default_rng(seed).standard_normal(walls.shape), 6)
    costs = np.float32([2, 3, 6])[np.digitize(noise, np.quantile(noise, [0.6, 0.85]))]
    rows, cols = (np.arange(extent) % 64 < 2 for extent in walls.shape)
    costs[rows] = costs[:, cols] = 1
    costs[walls != 0] = np.inf
    return costs


def rooms(shape, random, size=32):
    walls = np.zeros(shape, bool)
    walls[::size] = walls[:, ::size] = True
    for row in range(0, shape[0] - 1, size):
        for col in range(0, shape[1] - 1, size):
            walls[row, min(col + random.integers(1, size), shape[1] - 1)] = False
            walls[min(row + random.integers(1, size), shape[0] - 1), col] = False
    return walls


GENERATORS = {
    "generated caves": lambda shape, random: smooth_noise(shape, random, 12) > 0.55,
    "generated rooms": rooms,
    "generated noise": lambda shape, random: random.random(shape) < 0.25,
}
