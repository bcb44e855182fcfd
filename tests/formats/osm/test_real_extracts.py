"""Public extracts, against OSRM's routes and against the raw files, read afresh here."""

import csv
from functools import cache
from itertools import pairwise

import numpy as np
import osmium
import pytest

import leastway as lw

FILES = {"Helsinki": "Helsinki.osm.pbf", "andorra": "andorra.osm.pbf", "krems": "krems.osm.gz"}
load = cache(lw.load)


def test_routes_agree_with_osrm(data):
    ratios = []
    for name, file in FILES.items():
        with (data / f"roads/osm/{name}.osrm.csv").open() as rows:
            for profile, *numbers in list(csv.reader(rows))[1:]:
                graph = load(data / "roads/osm" / file, profile=profile)
                *ends, metres, seconds = map(float, numbers)
                if path := graph.path(*graph.snap(np.reshape(ends, (2, 2)))):
                    ratios.append((path.total("length") / metres, path.cost / seconds))
    assert len(ratios) >= 0.995 * 1200
    lengths, times = np.abs(np.array(ratios) - 1).T
    assert np.median(lengths) <= 0.01
    assert np.mean(lengths <= 0.1) >= 0.9
    assert np.median(times) <= 0.2


def read_raw(file):
    """Each road's tags and located nodes, and each restriction on cars at a node."""
    ways, restrictions = {}, []
    wanted = osmium.filter.KeyFilter("highway", "route", "restriction")
    for item in osmium.FileProcessor(file).with_locations().with_filter(wanted):
        if item.is_way():
            ways[item.id] = dict(item.tags), [(node.ref, (node.x, node.y)) for node in item.nodes]
        elif item.is_relation() and item.tags.get("type") == "restriction":
            members = {member.role: member.ref for member in item.members}
            if members.keys() >= {"from", "via", "to"} and "motor" not in item.tags.get(
                "except", ""
            ):
                restrictions.append((item.tags["restriction"], members))
    return ways, restrictions


@pytest.mark.parametrize("file", [*FILES.values(), "West-Oakland.osm.bz2"])
def test_no_route_breaks_a_one_way_street_or_a_restriction(data, file):
    graph = load(data / "roads/osm" / file, profile="drive")
    ways, restrictions = read_raw(data / "roads/osm" / file)
    legs = set()
    for way, (tags, nodes) in ways.items():
        oneway = tags.get("oneway", "yes" if tags.get("junction") == "roundabout" else "no")
        for (_, a), (_, b) in pairwise(nodes):
            legs |= {(way, a, b)} if oneway != "-1" else set()
            legs |= {(way, b, a)} if oneway not in ("yes", "true", "1") else set()
    roads = set(graph.edge_data["way"].tolist())
    steps = {(a, b) for way, a, b in legs if way in roads}

    # Beside random trips, those that tempt: from each restriction's approach to all ways near it.
    labels = set(graph.nodes)
    trips = np.random.default_rng(0).choice(list(graph.nodes), (100, 2)).tolist()
    for _, members in restrictions:
        near = [w for w in roads if any(node == members["via"] for node, _ in ways[w][1])]
        goals = {node for way in near for node, _ in ways[way][1]} & labels
        starts = {node for node, _ in ways.get(members["from"], ((), ()))[1]} & labels
        trips += [(start, goal) for start in starts for goal in goals]

    met = 0
    for path in filter(None, (graph.path(*trip) for trip in trips)):
        points = map(tuple, np.rint(path.geometry * 1e7).astype(int).tolist())
        assert {(a, b) for a, b in pairwise(points) if a != b} <= steps
        taken = graph.edge_data["way"][path.edges].tolist()
        turns = dict(zip(zip(taken, path.nodes[1:], strict=True), taken[1:], strict=False))
        for value, members in restrictions:
            if onto := turns.get((members["from"], members["via"])):
                met += 1
                assert (onto == members["to"]) == value.startswith("only_"), (value, members)
    assert met >= len(restrictions)
