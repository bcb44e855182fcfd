"""Road networks, and each peer as a function of one, giving `ask(start, goal)` for its nodes."""

import gzip
import os
import sys
import warnings
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import routingkit_cch
import rustworkx
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import leastway as lw
from benchmarks import maps

CITIES = ["osm-seattle", "osm-moscow"]


@dataclass
class Roads:
    """Nodes count from 0. Weights are whole, as routingkit-cch needs, and no arcs are parallel."""

    name: str
    tails: np.ndarray
    heads: np.ndarray
    weights: np.ndarray
    points: np.ndarray

    def graph(self):
        arcs = self.tails, self.heads, self.weights
        return lw.Graph.from_arrays(*arcs, nodes=np.arange(len(self.points)), positions=self.points)

    def centre(self, count):
        """The square round the median node that holds so many nodes."""
        reach = abs(self.points - np.median(self.points, axis=0)).max(axis=1)
        is_inside = np.zeros(len(reach), bool)
        is_inside[np.argsort(reach, kind="stable")[:count]] = True
        numbers, kept = np.cumsum(is_inside) - 1, is_inside[self.tails] & is_inside[self.heads]
        arcs = numbers[self.tails[kept]], numbers[self.heads[kept]], self.weights[kept]
        return Roads(f"{count:,} nodes of {self.name}", *arcs, self.points[is_inside])

    def arcs(self):
        return list(
            zip(self.tails.tolist(), self.heads.tolist(), self.weights.tolist(), strict=True)
        )


@cache
def road_maps(data):
    files = [file for name in CITIES if (file := maps.find(data, f"{name}.gr.gz"))]
    return [from_dimacs(file) for file in files] or [generated_roads()]


def from_dimacs(file):
    def records(file, letter):
        with gzip.open(file, "rt") as lines:
            return np.loadtxt((line[1:] for line in lines if line[0] == letter), np.int64)

    arcs, places = records(file, "a"), records(str(file).replace(".gr.gz", ".co.gz"), "v")
    arcs = arcs[np.argsort(arcs[:, 2], kind="stable")]
    tails, heads, weights = arcs[np.unique(arcs[:, 0] << 32 | arcs[:, 1], return_index=True)[1]].T
    points = places[np.argsort(places[:, 0]), 1:].astype(float)
    return Roads(file.name.removesuffix(".gr.gz"), tails - 1, heads - 1, weights, points)


def generated_roads(side=300):
    """A crooked street grid with a third of its streets missing."""
    random = np.random.default_rng(0)
    nodes = np.arange(side * side).reshape(side, side)
    points = 100 * (np.argwhere(nodes >= 0) + random.uniform(-0.4, 0.4, (nodes.size, 2)))
    ends = np.stack([np.append(nodes[1:], nodes[:, 1:]), np.append(nodes[:-1], nodes[:, :-1])])
    ends = ends[:, random.random(ends.shape[1]) < 2 / 3]
    tails, heads = np.hstack([ends, ends[::-1]])
    weights = np.ceil(np.hypot(*(points[tails] - points[heads]).T)).astype(np.int64)
    return Roads("generated streets", tails, heads, weights, points)


def networkx_paths(roads):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(roads.arcs())
    return lambda start, goal: nx.bidirectional_dijkstra(graph, start, goal)[1]


def scipy_paths(roads):
    matrix = csr_array(
        (roads.weights.astype(float), (roads.tails, roads.heads)), [len(roads.points)] * 2
    )

    def ask(start, goal):
        before, nodes = dijkstra(matrix, indices=start, return_predecessors=True)[1], [goal]
        while nodes[-1] != start:
            nodes.append(before[nodes[-1]])
        return nodes[::-1]

    return ask


def rustworkx_paths(roads):
    graph = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(len(roads.points)))
    graph.add_edges_from(roads.arcs())
    return lambda start, goal: rustworkx.dijkstra_shortest_paths(graph, start, goal, float)[goal]


def routingkit_builder(roads):
    """A function that orders, builds and customises, with its input converted already."""
    tails, heads, weights = roads.tails.tolist(), roads.heads.tolist(), roads.weights.tolist()
    x, y = (roads.points / abs(roads.points).max()).T.tolist()

    def build():
        order = routingkit_cch.compute_order_inertial(len(x), tails, heads, y, x)
        return routingkit_cch.CCHMetric(routingkit_cch.CCH(order, tails, heads, False), weights)

    return build


def pandarm_network(roads):
    x, y = map(pd.Series, roads.points.T)
    weights = pd.DataFrame({"weight": roads.weights.astype(float)})
    with _silenced(), warnings.catch_warnings(action="ignore"):  # it wants a CRS
        import pandarm

        return pandarm.Network(x, y, pd.Series(roads.tails), pd.Series(roads.heads), weights, False)


@contextmanager
def _silenced():
    """pandarm's C++ prints its progress, which would land in the table."""
    sys.stdout.flush()
    stdout = os.dup(1)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(stdout, 1)
        os.close(stdout)


UNPREPARED_PEERS = {"NetworkX": networkx_paths, "SciPy": scipy_paths, "rustworkx": rustworkx_paths}
