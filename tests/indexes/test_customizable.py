"""Hierarchies made for new weights from one order of the nodes."""

import copy
import itertools
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway._core.base.watch import Watch
from leastway._indexes.customizable import Customizer, dissection_ranks
from leastway._indexes.graphs import GraphIndex
from leastway._indexes.hierarchy import Hierarchy
from leastway.errors import FormatError, TooLargeError
from oracle import dijkstra, near, walk
from strategies import COSTS, GraphSpec, graphs, seeds

few = settings(max_examples=max(settings().max_examples // 5, 1))
kinds = st.sampled_from(list(COSTS))


def network_of(spec):
    return spec.build()._snapshot.network


def network_from(size, tails, heads):
    graph = lw.Graph.from_arrays(
        tails, heads, np.ones(len(tails)), nodes=range(size), directed=False
    )
    return graph._snapshot.network


def customizer_of(network):
    return Customizer(network, dissection_ranks(network, Watch()))


def customized(spec, customizer):
    """The graph, with a hierarchy that has passed the checks for one from a file."""
    graph = spec.build()
    network = graph._snapshot.network
    index = GraphIndex(network, customizer.hierarchy(network).arrays)
    graph._snapshot = graph._snapshot.with_index(index)
    return graph


def reweighted(spec, random, kind, closed=0.1):
    weights = COSTS[kind](random, len(spec.edges)).astype(float)
    weights[random.random(len(weights)) < closed] = math.inf
    edges = [(a, b, w) for (a, b, _), w in zip(spec.edges, weights.tolist(), strict=True)]
    return replace(spec, edges=edges)


def check_paths(spec, customizer, starts, goals):
    graph, adjacency = customized(spec, customizer), spec.adjacency()
    for start in starts:
        best = dijkstra(adjacency, [start])
        expected = [best.get(goal, math.inf) for goal in goals]
        for goal, cost in zip(goals, expected, strict=True):
            path = graph.path(start, goal)
            assert path.cost == near(cost)
            if path and start != goal:
                assert (path[0], path[-1], path.algorithm) == (start, goal, "hierarchy")
                walk(adjacency, path)
        matrix = graph.cost_matrix([start] * len(goals), goals, workers=1)
        assert matrix[-1].tolist() == near(expected)


def lattice(*shape):
    """The tails and the heads of its edges."""
    nodes = np.arange(math.prod(shape)).reshape(shape)
    along = [np.moveaxis(nodes, axis, 0) for axis in range(len(shape))]
    return np.hstack([[lines[1:].ravel(), lines[:-1].ravel()] for lines in along])


def town(random, directed):
    """Streets that bend, with a few long links, parallel ones and loops, and perhaps a hub."""
    shape = random.integers(2, 22, 2)
    size, ends = int(shape.prod()), lattice(*shape)
    ends = ends[:, random.random(ends.shape[1]) < random.uniform(0.6, 1.1)]
    ends = np.hstack([ends, ends[:, :5], random.integers(size, size=(2, random.integers(6)))])
    pairs = [(0, 0)]
    for tail, head in ends.T.tolist():
        bends = random.choice([0, 0, 0, 1, 5])
        pairs += itertools.pairwise([tail, *range(size, size + bends), head])
        size += int(bends)
    if random.random() < 0.3:
        pairs += [(0, node) for node in random.integers(size, size=90).tolist()]
    if directed:
        pairs += [(head, tail) for tail, head in pairs if random.random() < 0.9]
    return GraphSpec(size, [(tail, head, 1.0) for tail, head in pairs], directed, None)


@given(graphs(), seeds, kinds, st.booleans())
def test_any_order_gives_cheapest_paths_for_each_new_set_of_weights(spec, random, kind, shuffles):
    network = network_of(spec)
    if shuffles:
        customizer = Customizer(network, random.permutation(spec.size).astype(np.intc))
    else:
        customizer = customizer_of(network)
    for each in (spec, reweighted(spec, random, kind)):
        check_paths(each, customizer, random.integers(spec.size, size=2).tolist(), spec.nodes())


@few
@given(seeds, kinds, st.booleans(), st.sampled_from([0, 0.02, 0.2]))
def test_towns_give_cheapest_paths_as_streets_close_and_reopen(random, kind, directed, closed):
    spec = town(random, directed)
    customizer = customizer_of(network_of(reweighted(spec, random, "even", 0.5)))
    for each in (reweighted(spec, random, kind, closed), spec):
        start, *goals = random.integers(spec.size, size=31).tolist()
        check_paths(each, customizer, [start], goals)


def test_threads_share_a_customizer_and_earlier_hierarchies_stay_as_they_were():
    random = np.random.default_rng(0)
    spec = town(random, True)
    networks = [network_of(reweighted(spec, random, "small")) for _ in range(8)]
    alone = [copy.deepcopy(customizer_of(each).hierarchy(each).arrays) for each in networks]
    with ThreadPoolExecutor(4) as threads:
        shared = list(threads.map(customizer_of(networks[0]).hierarchy, networks * 5))
    for hierarchy, arrays in zip(shared, alone * 5, strict=True):
        assert hierarchy.arrays.keys() == arrays.keys()
        assert all(np.array_equal(hierarchy.arrays[name], arrays[name]) for name in arrays)


@given(graphs())
@few
def test_a_hierarchy_just_made_is_the_same_as_one_read_from_its_arrays(spec):
    network = network_of(spec)
    made = customizer_of(network).hierarchy(network)
    read = Hierarchy(made.arrays, spec.size)
    assert made.lightest <= read.lightest
    assert vars(made).keys() == vars(read).keys()
    for name in vars(read).keys() - {"lightest"}:
        np.testing.assert_equal(getattr(made, name), getattr(read, name))
    assert spec.directed or made.down is made.up


@pytest.mark.parametrize("size", [0, 1, 5])
def test_a_graph_may_have_no_edges(size):
    network = network_from(size, [], [])
    hierarchy = Hierarchy(customizer_of(network).hierarchy(network).arrays, size)
    assert (sorted(hierarchy.ranks), len(hierarchy.up[1])) == (list(range(size)), 0)


@pytest.mark.parametrize("ranks", [[0, 0, 1], [0, 1, 3], [-1, 0, 1], [0, 1]])
def test_ranks_must_be_a_permutation(ranks):
    with pytest.raises(FormatError, match="order"):
        Customizer(network_from(3, [0, 1], [1, 2]), np.array(ranks, np.intc))


def test_an_order_that_would_join_every_two_nodes_is_refused():
    size = 100_000
    star = network_from(size, np.zeros(size - 1, int), np.arange(1, size))
    with pytest.raises(TooLargeError, match="shortcuts"):
        Customizer(star, np.arange(size, dtype=np.intc))
    assert customizer_of(star).completion.arc_count == size - 1


def test_a_chain_longer_than_any_run_is_climbed_in_few_steps():
    size = 80_000
    spec = GraphSpec(size, [(node, node + 1, 1.0) for node in range(size - 1)], False, None)
    customizer = customizer_of(network_of(spec))
    assert customizer.completion.height <= 2 * math.log2(size)
    assert np.array_equal(customized(spec, customizer).path(0, size - 1).nodes, range(size))


def test_a_poor_order_with_a_very_deep_tree_still_gives_cheapest_paths():
    random = np.random.default_rng(0)
    edges = [(tail, head, 1.0) for tail, head in lattice(1000, 3).T.tolist()]
    spec = reweighted(GraphSpec(3000, edges, False, None), random, "zeros", 0)
    customizer = Customizer(network_of(spec), np.arange(3000, dtype=np.intc))
    assert customizer.completion.height == 3000
    check_paths(spec, customizer, [0, 2000], random.integers(3000, size=10).tolist())


@pytest.mark.parametrize("has_hub", [False, True])
def test_a_street_grid_gets_small_separators_however_it_is_numbered(has_hub):
    side, random = 60, np.random.default_rng(0)
    size, ends = side * side, lattice(side, side)
    if has_hub:
        ends = np.hstack([ends, [np.zeros(200, int), random.integers(size, size=200)]])
    network = network_from(size, *random.permutation(size)[ends])
    ranks = dissection_ranks(network, Watch())
    assert np.array_equal(ranks, dissection_ranks(network, Watch()))
    # Halving by straight lines makes about 10 side³ triangles, and row by row side⁴ / 2.
    assert Customizer(network, ranks).completion.triangle_count < 5 * side**3


def test_pruning_drops_arcs_that_a_detour_beats():
    edges = [(a, b, float((a - b) ** 2)) for a, b in itertools.combinations(range(12), 2)]
    network = network_of(GraphSpec(12, edges, False, None))
    hierarchy = Customizer(network, np.arange(12, dtype=np.intc)).hierarchy(network)
    assert hierarchy.up[1]["weight"].tolist() == [1.0] * 11


def scale_free(random, size):
    tails = np.repeat(np.arange(size), 4)
    return tails, (tails * random.random(len(tails)) ** 2).astype(int)


@pytest.mark.parametrize(
    "make_ends",
    [
        lambda random: random.integers(27_000, size=(2, 80_000)),
        lambda random: scale_free(random, 27_000),
        lambda random: lattice(30, 30, 30),
    ],
    ids=["random", "scale-free", "cube"],
)
def test_a_graph_with_no_small_separators_gets_no_order(make_ends):
    network = network_from(27_000, *make_ends(np.random.default_rng(0)))
    assert dissection_ranks(network, Watch()) is None


def test_the_watch_can_stop_the_search_for_an_order():
    def stop(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dissection_ranks(network_from(100, *lattice(10, 10)), Watch(stop))


def test_a_network_with_other_arcs_is_refused():
    with pytest.raises(ValueError, match="other arcs"):
        customizer_of(network_from(3, [0], [1])).hierarchy(network_from(3, [0, 1], [1, 2]))
