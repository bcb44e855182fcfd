"""`prepare` spends little on graphs that seldom have a hierarchy, and as much as ever on maps."""

from unittest import mock

import networkx as nx
import numpy as np
import pytest

import leastway as lw
from leastway._core.hierarchy.contraction import Contraction
from leastway._indexes import hierarchy
from leastway._indexes.small_worlds import is_small_world

SIZE = 10_000


def lattice_with_a_hub():
    graph = nx.grid_2d_graph(100, 100)
    graph.add_edges_from([("hub", node) for node in graph])
    return graph


SMALL_WORLDS = {
    "scale-free": lambda: nx.barabasi_albert_graph(SIZE, 3, seed=0),
    "random": lambda: nx.gnm_random_graph(SIZE, 3 * SIZE, seed=0),
    "one-way": lambda: nx.gnm_random_graph(SIZE, 3 * SIZE, seed=0, directed=True),
    "rewired ring": lambda: nx.watts_strogatz_graph(SIZE, 6, 0.3, seed=0),
}
MAPS = {
    "plane": lambda: nx.grid_2d_graph(100, 100),
    "space": lambda: nx.grid_graph([22, 22, 22]),
    "line": lambda: nx.path_graph(SIZE),
    "hub": lattice_with_a_hub,
    "no edges": lambda: nx.empty_graph(SIZE),
}


def built(graph):
    return lw.Graph.from_networkx(nx.convert_node_labels_to_integers(graph))


@pytest.mark.parametrize("name", MAPS)
def test_a_map_is_no_small_world(name):
    assert not is_small_world(built(MAPS[name]())._snapshot.network)


@pytest.mark.parametrize("name", SMALL_WORLDS)
def test_a_small_world_gets_work_in_proportion_to_its_size(name):
    graph, made = built(SMALL_WORLDS[name]()), []

    def noted(*arguments):
        made.append(Contraction(*arguments))
        return made[0]

    ends = np.arange(20), np.arange(20) + SIZE // 2
    costs = graph.path_costs(*ends)
    with (
        mock.patch.multiple(hierarchy, Contraction=noted, LEAST_WORK=0),
        pytest.warns(lw.LeastwayWarning, match="will not help"),
    ):
        graph.prepare()
    assert made[0].work < 1500 * SIZE
    assert (graph.path_costs(*ends) == costs).all()


def test_a_small_world_that_is_quick_to_contract_keeps_its_hierarchy():
    graph = built(nx.barabasi_albert_graph(3000, 2, seed=0))
    assert is_small_world(graph._snapshot.network)
    assert graph.prepare().is_prepared
