"""A map beside its model, and strategies for maps that are larger than the shared ones."""

import itertools
import math
from dataclasses import dataclass, field, replace

import numpy as np
from hypothesis import strategies as st

from crossing.models.grid import GridModel
from crossing.models.roads import RoadModel
from oracle import GridSpec
from road_oracle import Town, towns
from strategies import even_grids, grids, perhaps_blocked, seeds


def one_of(random, choices):
    return choices[random.integers(len(choices))]


@dataclass
class Subject:
    """Questions and edits go back to a few `spots`, and to the nodes of the latest path. So an edit
    is likely to change an answer, and a cache is likely to be used again."""

    map: object
    model: object
    spots: list = field(default_factory=list)
    trodden: list = field(default_factory=list)
    first_model: object = None  # edits often put things back as they were

    @classmethod
    def of(cls, built, model, random):
        subject = cls(built, model, first_model=model)
        if subject.is_grid:
            free = [model.nodes()[at] for at in np.flatnonzero(model.costs < math.inf)]
            subject.spots = [one_of(random, free or model.nodes()) for _ in range(6)]
        else:
            subject.spots = [one_of(random, model.nodes()) for _ in range(2)]
            subject.spots += subject.snapped(random, 4)
        return subject

    @property
    def is_grid(self):
        return isinstance(self.model, GridModel)

    def ends(self, random, count):
        pools = [
            pool for pool in (self.spots, self.spots, self.trodden, self.model.nodes()) if pool
        ]
        return [one_of(random, one_of(random, pools)) for _ in range(count)]

    def obstacles(self, random, count):
        pools = [self.trodden[1:-1], self.trodden, self.spots, *[self.model.nodes()] * 2]
        return [one_of(random, one_of(random, list(filter(None, pools)))) for _ in range(count)]

    def snapped(self, random, count):
        """Places on a graph that has any. Half are near the first, and so often on its edge."""
        if not self.model.is_placed or not (self.model.weights < math.inf).any():
            return []
        points = random.uniform(0, 80, (count, 2))
        points[1::2] = points[0] + random.uniform(-3, 3, points[1::2].shape)
        return self.map.snap(points, max_distance=1e9)

    def with_map(self, built, model=None):
        model = self.model if model is None else model
        return replace(self, map=built, model=model)


@st.composite
def enlarged(draw, specs):
    """Each cell becomes a patch, so that there are rooms, long jumps and several blocks."""
    spec, random = draw(specs), draw(seeds)
    ndim, options = spec.costs.ndim, dict(spec.options)
    times = max(2, int((one_of(random, [1200, 4000]) / spec.costs.size) ** (1 / ndim)) // 2 * 2)
    patch = np.ones((times,) * ndim)
    costs = np.kron(spec.costs, patch)
    costs[random.random(costs.shape) < one_of(random, [0, 0.01, 0.15])] = math.inf
    if "elevation" in options:
        options["elevation"] = np.kron(options["elevation"], patch / 3)
        options["elevation"] += random.uniform(0, 0.1, costs.shape)
    if isinstance(sizes := options["spacing"], tuple) and isinstance(sizes[1], list):
        options["spacing"] = sizes[0], np.repeat(sizes[1], times).tolist()
    links = [
        (tuple(times * at for at in a), tuple(times * at for at in b), *rest)
        for a, b, *rest in spec.links
    ]
    spec = GridSpec(costs, options, links)
    return draw(perhaps_blocked(spec)) if random.random() < 0.5 else spec


@st.composite
def street_plans(draw):
    """Crooked lattices of up to 100 junctions. Weights that follow the lengths let positions guide
    A* well."""
    random, directed = draw(seeds), draw(st.booleans())
    side = int(random.integers(3, 11))
    corners = np.argwhere(np.ones((side, side)))
    points = list(map(tuple, ((corners + random.random(corners.shape)) * 100 / side).tolist()))
    edges = []
    for tail, by in itertools.product(range(side * side), (1, side)):
        if tail + by < side * side and (by > 1 or (tail + 1) % side) and random.random() < 0.85:
            bend = np.mean([points[tail], points[tail + by]], axis=0) + random.random(2)
            bends = [tuple(bend.tolist())] * int(random.integers(2))
            both = [(tail, tail + by, bends), (tail + by, tail, bends)]
            edges += both if directed and random.random() < 0.8 else [one_of(random, both)]
    town = Town(points, edges, None, random.uniform(-1, 5, len(edges)), directed, [])
    factors = random.uniform(1, one_of(random, [1, 1.2, 5]), len(edges))
    weights = one_of(random, [town.lengths() * factors] * 2 + [random.integers(0, 4, len(edges))])
    turns = [
        (first, second)
        for first in random.integers(len(edges), size=one_of(random, [0, 3, len(edges)])).tolist()
        for second, edge in enumerate(edges)
        if edge[0] == edges[first][1] and random.random() < 0.4
    ]
    return replace(town, weights=weights.astype(float), forbidden=turns)


def _on_grid(spec, random):
    if "elevation" in spec.options:
        is_void = (spec.costs == math.inf) & (random.random(spec.costs.shape) < 0.5)
        is_void.flat[0] = False
        heights = np.where(is_void, np.nan, spec.options["elevation"])
        spec = replace(spec, options=spec.options | {"elevation": heights})
    return Subject.of(spec.build(), GridModel.of(spec), random)


def _on_roads(town, random):
    model = RoadModel(**vars(town), is_placed=random.random() < 0.75)
    model = model.on_the_globe() if random.random() < 0.3 else model
    return Subject.of(model.build(), model, random)


# Each has a strategy for specs, and a function that makes a subject of one.
KINDS = {
    "small grids": (grids(), _on_grid),
    "grids of a few blocks": (grids(in_blocks=True), _on_grid),
    "grids of patches": (enlarged(grids()), _on_grid),
    "even grids": (st.one_of(even_grids(40), enlarged(even_grids(10))), _on_grid),
    "small graphs": (towns(), _on_roads),
    "street plans": (street_plans(), _on_roads),
}
