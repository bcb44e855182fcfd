"""Road networks, unprepared."""

import numpy as np

from benchmarks import road_peers
from benchmarks.harness import time_each, versus


def run(data):
    for roads in road_peers.road_maps(data):
        graph = roads.graph()
        ends = np.random.default_rng(0).integers(len(roads.points), size=(2, 60))
        pairs = ends[:, graph.path_costs(*ends) < np.inf].T.tolist()[:30]
        ours = time_each(graph.path, pairs)
        theirs = {
            peer: time_each(make(roads), pairs, patience=1)
            for peer, make in road_peers.UNPREPARED_PEERS.items()
        }
        fastest = min("SciPy", "rustworkx", key=theirs.get)
        for peer, took in theirs.items():
            work = f"{roads.name}: a path, with positions, against {peer}"
            yield versus(work, took, ours, 5 if peer == fastest else None)
