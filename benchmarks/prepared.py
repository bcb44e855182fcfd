"""Prepared maps: road networks and tile maps with an index."""

import math
import tempfile
import time
from pathlib import Path

import numpy as np
import routingkit_cch

import leastway as lw
from benchmarks import maps, road_peers
from benchmarks.grid_peers import nano
from benchmarks.harness import Row, best_time, duration, mean_ratio, time_each, versus

# Nothing was tuned on these maps. The tile maps come from the families of the usual eight.
OTHER_TILE_MAPS = [
    "ost003d",
    "orz900d",
    "AR0602SR",
    "IceFloes",
    "Paris_1_512",
    "8room_000",
    "maze512-1-0",
    "random512-40-0",
]
OTHER_CITIES = ["osm-rome", "osm-moscow"]
CITY_NODES = 68_000


def run(data):
    for roads in road_peers.road_maps(data):
        yield from road_network(roads)
    for name in OTHER_CITIES:
        if file := maps.find(data, f"{name}.gr.gz"):
            roads = road_peers.from_dimacs(file).centre(CITY_NODES)
            graph, metric = roads.graph().prepare(), road_peers.routingkit_builder(roads)()
            yield single_paths(roads, graph, metric, 3)
    yield from tile_maps(maps.tile_maps(data), "Prepared grids", 250)
    files = [maps.find(data, f"{name}.map.scen") for name in OTHER_TILE_MAPS]
    if all(files):
        yield from tile_maps(map(maps.from_scenarios, files), "Eight other prepared grids", 300)


def timed(build):
    began = time.perf_counter()
    return build(), time.perf_counter() - began


def joined_pairs(roads, graph):
    ends = np.random.default_rng(0).integers(len(roads.points), size=(2, 4000))
    return ends[:, graph.path_costs(*ends) < np.inf][:, :1000].tolist()


def single_paths(roads, graph, metric, at_least):
    pairs = list(zip(*joined_pairs(roads, graph), strict=True))
    query = routingkit_cch.CCHQuery(metric)
    for pair in pairs[::10]:
        assert query.run(*pair).distance == graph.path(*pair).cost, roads.name
    ours = time_each(lambda start, goal: graph.path(start, goal).nodes, pairs)
    theirs = time_each(lambda start, goal: query.run(start, goal).node_path, pairs)
    work = f"{roads.name}: a path with its nodes, against routingkit-cch"
    return versus(work, theirs, ours, at_least)


def road_network(roads):
    name = roads.name
    graph, preparing = timed(roads.graph().prepare)
    metric, their_preparing = timed(road_peers.routingkit_builder(roads))
    yield versus(f"{name}: `prepare()`, against routingkit-cch", their_preparing, preparing, 1)

    yield single_paths(roads, graph, metric, 2)
    starts, goals = joined_pairs(roads, graph)
    pairs = list(zip(starts, goals, strict=True))

    def their_matrix():
        to_goals = routingkit_cch.CCHOneToMany(metric, goals)
        return [to_goals.distances_from(start) for start in starts]

    def our_matrix():
        return graph.cost_matrix(starts, goals, workers=1)

    expected = np.nan_to_num(np.array(their_matrix(), float), nan=np.inf)
    assert np.array_equal(our_matrix(), expected), name
    work = f"{name}: a {len(starts)} x {len(goals)} matrix, one worker, against routingkit-cch"
    yield versus(work, best_time(their_matrix), best_time(our_matrix), 20)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "roads.lw")
        graph.save(file)
        work = f"{name}: loading {file.stat().st_size / 1e6:.0f} MB, against preparing"
        yield versus(work, preparing, best_time(lambda: lw.load(file)), 20)

    network, their_preparing = timed(lambda: road_peers.pandarm_network(roads))
    yield versus(f"{name}: `prepare()`, against pandarm", their_preparing, preparing)
    theirs = best_time(lambda: network.shortest_paths(starts, goals))
    batch = best_time(lambda: graph.paths(starts, goals))
    yield versus(f"{name}: {len(pairs)} paths at once, all cores, against pandarm", theirs, batch)
    ours = time_each(lambda start, goal: graph.path(start, goal).nodes, pairs[:10], repeats=1)
    for peer, make in road_peers.UNPREPARED_PEERS.items():
        theirs = time_each(make(roads), pairs[:10], patience=1)
        yield versus(f"{name}: a path, on 10 pairs, against {peer}, unprepared", theirs, ours)


def tile_maps(all_maps, title, at_least):
    theirs, ours, preparing = {}, {}, {}
    for m in all_maps:
        grid, preparing[m.name] = timed(lw.Grid(walls=m.walls, diagonal=True).prepare)
        ask = nano(m.walls, True)
        for query in m.queries[::10]:
            assert math.isclose(ask(*query)[1], grid.path(*query).cost, rel_tol=1e-5), m.name
        theirs[m.name] = time_each(ask, m.queries, patience=0.6)
        ours[m.name] = time_each(grid.path, m.queries)
    work = f"{title}, 8 neighbours, against nano-astar"
    yield Row(work, mean_ratio(theirs, ours), at_least=at_least)
    worst = min(ours, key=lambda name: theirs[name] / ours[name])
    for name in ours:
        row = versus(f"… {name}", theirs[name], ours[name], 20 if name == worst else None)
        row.detail += f"; prepared in {duration(preparing[name])}"
        yield row
    slowest = max(preparing, key=preparing.get)
    yield Row(
        f"{title}: the longest time to prepare one", preparing[slowest], "s", None, 5, slowest
    )
