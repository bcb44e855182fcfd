"""The backend is held against NetworkX itself: same paths, orders, types and exceptions."""

import copy
import json
import math
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from inspect import signature
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

from leastway.integrations.networkx import _functions, _routes
from strategies import seeds

pytestmark = pytest.mark.usefixtures("backend")

WEIGHTS = [
    lambda random: 1,
    lambda random: int(random.integers(0, 3)),
    lambda random: int(random.integers(1, 5)),
    lambda random: random.uniform(0, 3),
    lambda random: int(random.integers(1, 4)) / 10,
    lambda random: 10.0 ** int(random.choice([-20, -9, 0, 9])),
    lambda random: [1, 2.0, True, np.float64(1), np.int64(2), 0.0][random.integers(6)],
]
LABELS = [int, str, lambda n: (n, "x"), lambda n: 2**70 - n]


def pick(random, options):
    return options[random.integers(len(options))]


def random_graph(random):
    graph = pick(random, [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])()
    labels = list(map(pick(random, LABELS), random.permutation(random.integers(1, 20)).tolist()))
    graph.add_nodes_from(labels)
    weigh, missing = pick(random, WEIGHTS), pick(random, [0, 0, 0.2])
    for a, b in random.integers(len(labels), size=(random.integers(4 * len(labels)), 2)):
        data = {} if random.random() < missing else {"weight": weigh(random)}
        graph.add_edge(labels[a], labels[b], **data)
    return graph


def random_arguments(random, graph, name):
    def node():
        return "absent" if random.random() < 0.03 else pick(random, list(graph))

    estimates = {label: pick(random, [0, 0.5, 1, 2, 7, -1, math.inf]) for label in graph}
    choices = {
        "source": node(),
        "target": node(),
        "sources": pick(random, [list, set])(node() for _ in range(random.integers(4))),
        "weight": pick(random, ["weight"] * 5 + [None, "other"]),
        "cutoff": pick(random, [None, None, None, None, 0, 0.3, 2, 3.5, -1, math.inf]),
        "heuristic": pick(random, [None, lambda label, target: estimates[label]]),
    }
    parameters = signature(getattr(_functions, name)).parameters
    for end in ("source", "target"):
        if end in parameters and parameters[end].default is None and random.random() < 0.4:
            choices[end] = None
    if name == "shortest_path" and None not in (choices["source"], choices["target"]):
        choices["weight"] = "weight"
    return {key: value for key, value in choices.items() if key in parameters}


def outcome(name, graph, arguments, backend):
    """As text, which shows the order of each dict and the type of each number."""
    try:
        answer = getattr(nx, name)(graph, **arguments, backend=backend)
        return repr((isinstance(answer, Iterator) and list(answer), unless_iterator(answer)))
    except (nx.NetworkXException, ValueError) as error:
        is_breadth_first = name.startswith("shortest") and arguments["weight"] is None
        return type(error), is_breadth_first or str(error)


def unless_iterator(answer):
    return "iterator" if isinstance(answer, Iterator) else answer


def assert_same(name, graph, **arguments):
    ours = outcome(name, graph, arguments, "leastway")
    assert ours == outcome(name, graph, arguments, "networkx"), (name, arguments)


def cached_routes(graph):
    (converted,) = graph.__networkx_cache__["backends"]["leastway"].values()
    return converted._by_weight["weight"]


def line(*weights):
    return nx.Graph([(n, n + 1, {"weight": weight}) for n, weight in enumerate(weights)])


@settings(max_examples=settings().max_examples // 2)
@given(seeds)
def test_every_function_answers_as_networkx_does(random):
    graph = random_graph(random)
    for name in _functions.__all__:
        assert_same(name, graph, **random_arguments(random, graph, name))


@settings(max_examples=settings().max_examples // 2)
@given(seeds)
def test_landmarks_change_no_answer(random):
    graph = random_graph(random)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_routes, "_SWEEPS_BEFORE_LANDMARKS", -1)
        for name in ["dijkstra_path", "multi_source_dijkstra", "astar_path_length"] * 8:
            assert_same(name, graph, **random_arguments(random, graph, name))


def test_repeated_searches_narrow_down_and_threads_share_them():
    graph = nx.grid_2d_graph(40, 40)
    pairs = [((n, 0), (39 - n, 30)) for n in range(40)]
    expected = [nx.dijkstra_path(graph, *ends) for ends in pairs]
    # In the first round each thread may convert the graph, and the last to finish is kept.
    for _ in range(2):
        with ThreadPoolExecutor(4) as threads:
            ours = threads.map(lambda at: nx.dijkstra_path(graph, *at, backend="leastway"), pairs)
        assert list(ours) == expected
    routes = cached_routes(graph)
    before = routes._expanded
    nx.dijkstra_path(graph, (20, 0), (20, 39), backend="leastway")
    assert routes._expanded - before < len(graph) / 10


@pytest.mark.parametrize(
    ("weights", "reason"),
    [
        ([1, -1], "negative"),
        ([1, math.nan], "NaN"),
        ([1, math.inf], "infinite"),
        ([2**53, 1], "too large"),
        ([10**400, 1], "too large"),
        ([1e308, 1e308], "too large"),
        ([Decimal("0.1"), 1], "Decimal"),
        ([Fraction(1, 3), 1], "Fraction"),
        ([np.float32(0.1), 1], "float32"),
        ([np.uint8(1), 1], "uint8"),
        (["1", 1], "str"),
        ([None, 1], "NoneType"),
    ],
)
def test_weights_that_doubles_would_get_wrong_are_left_to_networkx(backend, weights, reason):
    graph, arguments = line(*weights), {"source": 0, "target": 2, "weight": "weight"}
    assert reason in backend.can_run("dijkstra_path", (graph, 0, 2), {})
    with pytest.raises(NotImplementedError):
        nx.dijkstra_path(graph, 0, 2, backend="leastway")
    if reason != "str":
        expected = outcome("dijkstra_path_length", graph, arguments, "networkx")
        with nx.config.backend_priority(algos=["leastway"]):
            assert outcome("dijkstra_path_length", graph, arguments, None) == expected


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("dijkstra_path", {"weight": lambda a, b, data: 1}, "function"),
        ("astar_path", {"cutoff": Fraction(1, 3)}, "cutoff"),
        ("shortest_path", {}, "unweighted"),
        ("shortest_path_length", {"weight": "weight", "method": "bellman-ford"}, "Bellman-Ford"),
    ],
)
def test_calls_that_might_differ_are_declined(backend, name, options, reason):
    assert reason in backend.can_run(name, (line(1, 1), 0, 2), options)


def test_an_estimate_that_is_no_double_is_declined():
    with pytest.raises(NotImplementedError):
        nx.astar_path(line(1, 1), 0, 2, lambda a, b: Fraction(1, 3), backend="leastway")


def test_a_heuristic_may_search_the_same_graph():
    graph = nx.grid_2d_graph(5, 5)

    def exact(a, b):
        return nx.dijkstra_path_length(graph, a, b, backend="leastway")

    assert_same("astar_path", graph, source=(0, 0), target=(4, 3), heuristic=exact)


def test_a_graph_is_converted_once_and_again_when_it_changes():
    graph = line(1, 1)
    assert nx.dijkstra_path_length(graph, 0, 2, backend="leastway") == 2
    routes = cached_routes(graph)
    assert nx.astar_path_length(graph, 0, 2, backend="leastway") == 2
    assert cached_routes(graph) is routes
    graph.add_edge(0, 2, weight=0.5)
    assert nx.dijkstra_path_length(graph, 0, 2, backend="leastway") == 0.5


@pytest.mark.parametrize(
    "edit",
    [
        lambda graph: graph.update([(1, 3, {"weight": 9})]),
        lambda graph: graph.remove_edge(1, 2),
        lambda graph: nx.set_edge_attributes(graph, 9, "weight"),
        lambda graph: nx.relabel_nodes(graph, {1: "b"}, copy=False),
        lambda graph: nx.contracted_nodes(graph, 1, 2, copy=False),
        lambda graph: nx.stochastic_graph(graph, copy=False),
    ],
)
def test_the_edits_that_the_manual_trusts_clear_the_cache(edit):
    graph = line(2, 2, 2).to_directed()
    nx.dijkstra_path(graph, 0, 3, backend="leastway")
    edit(graph)
    assert not graph.__networkx_cache__


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize(
    "edit",
    [
        lambda graph: nx.remove_edge_attributes(graph, "weight"),
        lambda graph: nx.set_edge_attributes(graph.subgraph([0, 1]), 50, "weight"),
        lambda graph: nx.set_edge_attributes(graph.subgraph([0, 2]), 0.5, "weight"),
    ],
)
@pytest.mark.parametrize("name", ["dijkstra_path", "bidirectional_dijkstra", "all_pairs_dijkstra"])
def test_edits_that_leave_the_cache_are_seen_on_a_small_graph(kind, edit, name):
    graph = kind([(0, 1, {"weight": 2}), (1, 2, {"weight": 2}), (0, 2, {"weight": 9})])
    ends = {} if name.startswith("all") else {"source": 0, "target": 2}
    before = outcome(name, graph, ends, "leastway")
    edit(graph)
    assert outcome(name, graph, ends, "leastway") == outcome(name, graph, ends, None) != before


@pytest.mark.parametrize("name", ["dijkstra_path", "bidirectional_dijkstra", "astar_path_length"])
def test_an_edit_on_the_path_or_to_all_edges_is_seen_on_a_large_graph(name):
    graph = nx.cycle_graph(3000)
    nx.set_edge_attributes(graph, 2, "weight")
    assert_same(name, graph, source=3, target=9)
    graph[5][6]["weight"] = 10**6
    assert_same(name, graph, source=3, target=9)
    nx.remove_edge_attributes(graph, "weight")
    assert_same("single_source_dijkstra_path_length", graph, source=3)


def test_a_weight_edited_to_one_that_is_declined_is_left_to_networkx():
    graph = line(1, 1)
    with nx.config.backend_priority(algos=["leastway"]):
        assert nx.dijkstra_path_length(graph, 0, 2) == 2
        graph[0][1]["weight"] = Fraction(1, 3)
        assert nx.dijkstra_path_length(graph, 0, 2) == Fraction(4, 3)


@pytest.mark.parametrize("version", ["3.2.1", "3.3", "3.4rc0"])
def test_older_networkx_is_declined(backend, monkeypatch, version):
    graph = line(1, 1)
    monkeypatch.setattr(nx, "__version__", version)
    assert backend.can_run("dijkstra_path", (graph, 0, 2), {}) is False
    with nx.config.backend_priority(algos=["leastway"]):
        assert nx.dijkstra_path(graph, 0, 2) == [0, 1, 2]
    assert not graph.__networkx_cache__


@pytest.mark.parametrize(
    ("version", "cutoff", "order"), [("3.5", None, "sabc"), ("3.5", 4, "sbca"), ("3.10", 9, "sbca")]
)
def test_paths_come_in_the_order_of_the_installed_version(monkeypatch, version, cutoff, order):
    graph = nx.Graph()
    graph.add_weighted_edges_from([("s", "a", 5), ("s", "b", 1), ("b", "c", 1), ("c", "a", 1)])
    monkeypatch.setattr(nx, "__version__", version)
    assert "".join(nx.single_source_dijkstra_path(graph, "s", cutoff, backend="leastway")) == order


def test_a_view_follows_the_graph_beneath_it(backend):
    graph = line(1, 1, 1).to_directed()
    for view in (graph.subgraph([0, 1, 2]), graph.reverse(copy=False)):
        for weight in (5, 0.5):
            graph.add_edges_from([(0, 2), (2, 0)], weight=weight)
            assert_same("single_source_dijkstra", view, source=0)
        assert "converted again" in backend.should_run("dijkstra_path", (view, 0, 2), {})


def test_with_caching_off_direct_edits_are_seen():
    graph = line(1, 1)
    with nx.config(cache_converted_graphs=False):
        for weight in (3, 4):
            graph[0][1]["weight"] = weight
            assert nx.dijkstra_path_length(graph, 0, 2, backend="leastway") == weight + 1


def test_a_graph_still_pickles_and_copies_after_a_search():
    graph = line(1, 2)
    nx.dijkstra_path(graph, 0, 2, backend="leastway")
    assert b"leastway." not in pickle.dumps(graph)
    for twin in (pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph)):
        assert nx.dijkstra_path_length(twin, 0, 2, backend="leastway") == 3
        twin.add_edge(0, 2, weight=1)
        assert nx.dijkstra_path_length(twin, 0, 2, backend="leastway") == 1


def test_each_function_is_announced_and_takes_networkxs_arguments():
    assert list(nx.utils.backends.backend_info["leastway"]["functions"]) == _functions.__all__
    for name in _functions.__all__:
        ours, theirs = (
            [(p.name, p.kind, p.default) for p in signature(function).parameters.values()]
            for function in (getattr(_functions, name), getattr(nx, name).orig_func)
        )
        assert ours == theirs


def test_importing_networkx_does_not_import_leastway():
    code = "import sys, networkx; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in modules if "leastway" in name] == ["_leastway_networkx"]


def test_networkxs_own_tests_pass_on_the_backend(tmp_path):
    """`networkx_tally` counts the calls that the backend answered."""
    tests = "networkx.algorithms.shortest_paths.tests.test_"
    run = subprocess.run(
        [
            *(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"),
            *("-p", "networkx_tally", "--pyargs"),
            *(tests + name for name in ("astar", "weighted", "generic")),
        ],
        cwd=tmp_path,
        env=os.environ
        | {
            "NETWORKX_TEST_BACKEND": "leastway",
            "NETWORKX_FALLBACK_TO_NX": "True",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path]),
        },
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    tally = json.loads((tmp_path / "tally.json").read_text())
    assert sorted(tally["ran"]) == _functions.__all__
    assert sum(tally["ran"].values()) > 2 * sum(tally["declined"].values()), tally
