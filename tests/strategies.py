"""Hypothesis strategies for maps. Cells come from a seeded generator, which fills a map far
more quickly than drawing them one by one."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st

import leastway as lw
from leastway._maps.grid.rules import check_legs
from leastway.errors import InputError
from oracle import GridSpec, graph_adjacency

CORNERS = ["avoid", "cut", "squeeze"]
LAYOUTS = ["odd-r", "even-r", "odd-q", "even-q"]
COSTS = {
    "even": lambda random, shape: np.full(shape, random.choice([1, 1, 0.1, 3])),
    "patches": lambda random, shape: random.choice([1.0, 1, 1, 1, 5], shape),
    "small": lambda random, shape: random.uniform(0.01, 2, shape),
    "float32": lambda random, shape: random.uniform(1, 10, shape).astype(np.float32),
    "zeros": lambda random, shape: random.choice([0.0, 0, 1, 2], shape),
    "wide": lambda random, shape: 10 ** random.uniform(-9, 9, shape),
}
SLOPE_COSTS = [
    lambda slope: 1 + 6 * np.maximum(slope, 0),
    lambda slope: np.where(slope > 0.2, np.inf, 0.1 + slope * slope),  # some steps are one-way
    lambda slope: np.maximum(slope, 0),  # downhill is free
]
seeds = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def cost_arrays(draw, shape, kinds=tuple(COSTS)):
    random = draw(seeds)
    costs = COSTS[draw(st.sampled_from(kinds))](random, shape)
    costs[random.random(shape) < draw(st.sampled_from([0.25, 0, 0.1, 0.4]))] = np.inf
    return costs


def cells(shape):
    return seeds.map(lambda random: tuple(random.integers(shape).tolist()))


def free_cells(spec):
    """Mostly free ones."""
    free = np.argwhere(spec.costs < np.inf)
    if not len(free):
        return cells(spec.costs.shape)
    chosen = seeds.map(lambda random: tuple(random.choice(free).tolist()))
    return st.one_of(chosen, chosen.map(tuple), chosen.map(tuple), cells(spec.costs.shape))


def block_ends(spec, random, count):
    """Cells that are mostly free. Half lie on or beside lines that blocks share."""
    pitch = 15 if spec.costs.ndim == 2 else 7
    anywhere = np.argwhere((spec.costs < np.inf) | (random.random(spec.costs.shape) < 0.2))
    if not len(anywhere):
        return [(0,) * spec.costs.ndim] * count
    on_edges = anywhere[np.isin(anywhere % pitch, (0, 1, pitch - 1)).all(axis=1)]
    pools = [on_edges if len(on_edges) and random.integers(2) else anywhere for _ in range(count)]
    return [tuple(random.choice(pool).tolist()) for pool in pools]


@st.composite
def even_grids(draw, longest=24):
    """Those to which jump point search applies."""
    shape = tuple(draw(seeds).integers(1, longest + 1, 2).tolist())
    options = {}
    if draw(st.integers(0, 3)):
        options = {"diagonal": True, "corners": draw(st.sampled_from(CORNERS))}
        options["diagonal_cost"] = draw(st.sampled_from([None, None, None, 1, 1.4, 2]))
    sizes = [1, 0.05] if options.get("diagonal_cost") else [1, 0.05, (1, 3), (2.5, 1)]
    options["spacing"] = draw(st.sampled_from(sizes))
    return GridSpec(draw(cost_arrays(shape, ["even"])), options)


def _block_shape(random, ndim):
    sides = [1, 2, 3, 7, 8, 9, 10, 15, 16, 18] if ndim == 3 else [1, 3, 15, 16, 17, 20, 31, 32, 50]
    while True:
        shape = tuple(random.choice(sides, ndim).tolist())
        if 60 < math.prod(shape) <= (800 if ndim == 3 else 1100):
            return shape


@st.composite
def grids(draw, in_blocks=False):
    """Squares, cubes and hexes, with every combination of options. `in_blocks` asks for sizes round
    those at which the block sweep needs one block more."""
    kind = draw(st.sampled_from(["square", "square", "cube", "hex"]))
    ndim = 3 if kind == "cube" else 2
    shape = tuple(draw(seeds).integers(1, 6 if kind == "cube" else 11, ndim).tolist())
    if in_blocks:
        shape = draw(seeds.map(lambda random: _block_shape(random, ndim)))
    options = {"step_cost": draw(st.sampled_from(["enter", "mean"]))}
    sizes = st.sampled_from([1, 0.3, 2.5])
    options["spacing"] = draw(sizes)
    wrap = list(draw(st.one_of(st.just([False] * ndim), st.tuples(*[st.booleans()] * ndim))))
    if kind == "hex":
        options["layout"] = draw(st.sampled_from(LAYOUTS))
        axis = int(options["layout"][-1] == "q")
        wrap[axis] = wrap[axis] and shape[axis] % 2 == 0
    else:
        options |= {"diagonal": draw(st.booleans()), "corners": draw(st.sampled_from(CORNERS))}
        extra = draw(st.sampled_from(["none", "diagonal_cost", "per axis", "per row"]))
        if extra == "diagonal_cost" and ndim == 2 and options["diagonal"]:
            options["diagonal_cost"] = draw(st.sampled_from([0.5, 1, 1.4, 2, 3]))
        elif extra == "per axis":
            options["spacing"] = draw(st.tuples(*[sizes] * ndim))
        elif extra == "per row" and ndim == 2:
            options["spacing"] = draw(sizes), draw(seeds).uniform(0.2, 3, shape[0]).tolist()
    options["wrap"] = tuple(wrap)
    link = st.tuples(cells(shape), cells(shape), st.sampled_from([0, 0.5, 3, 50]), st.booleans())
    links = draw(st.one_of(st.just([]), st.lists(link, max_size=12)))
    spec = GridSpec(draw(cost_arrays(shape)), options, links)
    if kind == "square" and draw(st.integers(0, 2)) == 0:
        spec = draw(with_hills(st.just(spec)))
    return draw(perhaps_blocked(spec))


@st.composite
def with_hills(draw, specs):
    """Rough or terraced, by Tobler's function or another, and perhaps with a steepest slope."""
    spec, random = draw(specs), draw(seeds)
    heights = random.uniform(0, draw(st.sampled_from([0.3, 1.0])), spec.costs.shape)
    options = {"elevation": heights.round(1) if random.integers(2) else heights}
    if random.integers(2):
        options["slope_cost"] = SLOPE_COSTS[random.integers(len(SLOPE_COSTS))]
    if random.integers(2):
        options["max_slope"] = random.choice([0.0, 0.151, 0.32, 0.77])
    return replace(spec, options=spec.options | options)


def random_steps(spec, random, count):
    """Pairs of neighbours, walls among them."""
    tails = map(tuple, random.integers(spec.costs.shape, size=(count, spec.costs.ndim)).tolist())
    return [(a, near[random.integers(len(near))]) for a in tails if (near := spec.neighbors(a))]


@st.composite
def with_blocks(draw, specs):
    """A few or many steps blocked: all both ways, or some only one way."""
    spec, random = draw(specs), draw(seeds)
    count = 1 + int(spec.costs.size * draw(st.sampled_from([0.3, 0.05, 0, 1.5])))
    steps = random_steps(spec, random, count)
    steps += [step[::-1] for step in steps[:: draw(st.sampled_from([1, 2]))]]
    return replace(spec, blocked=frozenset(steps))


def perhaps_blocked(spec):
    return st.booleans().flatmap(lambda does: with_blocks(st.just(spec)) if does else st.just(spec))


@dataclass
class GraphSpec:
    size: int
    edges: list
    directed: bool
    positions: np.ndarray | None
    walls: frozenset = frozenset()  # in the adjacency alone

    def build(self):
        tails, heads, weights = zip(*self.edges, strict=True) if self.edges else ([], [], [])
        options = {"directed": self.directed, "positions": self.positions}
        return lw.Graph.from_arrays(tails, heads, weights, nodes=range(self.size), **options)

    def without(self, nodes):
        return replace(self, walls=frozenset(nodes))

    def nodes(self):
        return list(range(self.size))

    def adjacency(self):
        edges = [edge for edge in self.edges if self.walls.isdisjoint(edge[:2])]
        return graph_adjacency(set(self.nodes()) - self.walls, edges, self.directed)

    def straight_line(self, a, b):
        return math.dist(self.positions[a], self.positions[b])


@st.composite
def graphs(draw):
    """With parallel edges, self-loops, closed edges and zero weights."""
    random = draw(seeds)
    size = int(random.integers(1, 25))
    ends = random.integers(0, size, (random.integers(0, 4 * size), 2))
    weights = COSTS[draw(st.sampled_from(list(COSTS)))](random, len(ends)).astype(float)
    positions = random.uniform(0, 100, (size, 2)) if draw(st.booleans()) else None
    if positions is not None and draw(st.booleans()):
        weights = (1 + weights / 10) * np.linalg.norm(np.subtract(*positions[ends.T]), axis=1)
    weights[random.random(len(ends)) < 0.05] = np.inf
    edges = [(a, b, w) for (a, b), w in zip(ends.tolist(), weights.tolist(), strict=True)]
    return GraphSpec(size, edges, draw(st.booleans()), positions)


def maps():
    return st.one_of(grids(), even_grids(12), graphs(), with_blocks(even_grids(12)))


def nodes_of(spec):
    return st.integers(0, spec.size - 1) if isinstance(spec, GraphSpec) else free_cells(spec)


def some_nodes(spec, random, count=None):
    """With repeats, and walls among them. By default from none up to a third of the map."""
    nodes = spec.nodes()
    count = random.integers(2 + len(nodes) // 3) if count is None else count
    return [nodes[at] for at in random.integers(len(nodes), size=count)]


@st.composite
def path_options(draw, spec):
    """Any that the map takes, but for budgets of expansions and time."""
    is_graph = isinstance(spec, GraphSpec)
    has_distances = not is_graph or spec.positions is not None
    choices = [{}, {}, {"trace": True}, {"heuristic": lambda node, goal: 0}]
    choices += [{"algorithm": name} for name in ("astar", "dijkstra", "bidirectional")]
    if has_distances:
        choices.append({"heuristic_weight": 2})
    if not is_graph and "layout" not in spec.options:
        choices.append({"turn_cost": 0.7})
        snapshot = spec.build()._snapshot
        if snapshot.terrain.allows_jumps():
            choices.append({"algorithm": "jps"})
        with suppress(InputError):
            snapshot.refuse_slopes("any_angle")
            check_legs(snapshot.lattice, snapshot.rules, "any_angle")
            choices += [{"any_angle": True}] * 2
    options = dict(draw(st.sampled_from(choices)))
    if has_distances and draw(st.booleans()):
        options["closest"] = True
    if draw(st.integers(0, 3)) == 0:
        options["max_cost"] = draw(st.sampled_from([0, 4.0001, 20.0001]))
    return options
