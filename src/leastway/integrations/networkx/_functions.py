"""NetworkX's functions, with its signatures, return types and exceptions."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Any

from networkx import NetworkXNoPath, NodeNotFound

from leastway.integrations.networkx._dispatch import Converted, networkx_is_before
from leastway.integrations.networkx._routes import Route, Tree

__all__ = [
    "all_pairs_dijkstra",
    "all_pairs_dijkstra_path",
    "all_pairs_dijkstra_path_length",
    "astar_path",
    "astar_path_length",
    "bidirectional_dijkstra",
    "dijkstra_path",
    "dijkstra_path_length",
    "multi_source_dijkstra",
    "multi_source_dijkstra_path",
    "multi_source_dijkstra_path_length",
    "shortest_path",
    "shortest_path_length",
    "single_source_dijkstra",
    "single_source_dijkstra_path",
    "single_source_dijkstra_path_length",
]


def astar_path(
    G: Converted,
    source: Any,
    target: Any,
    heuristic: Any = None,
    weight: Any = "weight",
    *,
    cutoff: Any = None,
) -> list[Any]:
    _require_ends(G, source, target)
    return _astar(G, source, target, heuristic, weight, cutoff).nodes


def astar_path_length(
    G: Converted,
    source: Any,
    target: Any,
    heuristic: Any = None,
    weight: Any = "weight",
    *,
    cutoff: Any = None,
) -> Any:
    if source not in G or target not in G:
        raise NodeNotFound(f"Either source {source} or target {target} is not in G")
    return sum(_astar(G, source, target, heuristic, weight, cutoff).weights)


def bidirectional_dijkstra(
    G: Converted, source: Any, target: Any, weight: Any = "weight"
) -> tuple[Any, list[Any]]:
    _require_ends(G, source, target)
    if source == target:
        return 0, [source]
    answer = G.ask(weight, lambda routes: routes.two_way(source, target))
    if answer is None:
        raise NetworkXNoPath(f"No path between {source} and {target}.")
    return answer


def dijkstra_path(G: Converted, source: Any, target: Any, weight: Any = "weight") -> Any:
    return multi_source_dijkstra(G, {source}, target, None, weight)[1]


def dijkstra_path_length(G: Converted, source: Any, target: Any, weight: Any = "weight") -> Any:
    _require_sources(G, [source])
    return _astar(G, source, target, None, weight, None).length


def single_source_dijkstra(
    G: Converted, source: Any, target: Any = None, cutoff: Any = None, weight: Any = "weight"
) -> tuple[Any, Any]:
    return multi_source_dijkstra(G, {source}, target, cutoff, weight)


def single_source_dijkstra_path(
    G: Converted, source: Any, cutoff: Any = None, weight: Any = "weight"
) -> dict[Any, list[Any]]:
    return _paths(_tree(G, {source}, cutoff, weight))


def single_source_dijkstra_path_length(
    G: Converted, source: Any, cutoff: Any = None, weight: Any = "weight"
) -> dict[Any, Any]:
    return _tree(G, {source}, cutoff, weight).lengths()


def multi_source_dijkstra(
    G: Converted, sources: Any, target: Any = None, cutoff: Any = None, weight: Any = "weight"
) -> tuple[Any, Any]:
    if target is None:
        tree = _tree(G, sources, cutoff, weight)
        return tree.lengths(), _paths(tree)
    _require_sources(G, sources)
    if target in sources:
        return 0, [target]
    route = None
    if target in G:
        route = G.ask(weight, lambda routes: routes.dijkstra(sources, target, _limit(cutoff)))
    if route is None:
        raise NetworkXNoPath(f"No path to {target}.")
    return route.length, route.nodes


def multi_source_dijkstra_path(
    G: Converted, sources: Any, cutoff: Any = None, weight: Any = "weight"
) -> dict[Any, list[Any]]:
    return _paths(_tree(G, sources, cutoff, weight))


def multi_source_dijkstra_path_length(
    G: Converted, sources: Any, cutoff: Any = None, weight: Any = "weight"
) -> dict[Any, Any]:
    return _tree(G, sources, cutoff, weight).lengths()


def all_pairs_dijkstra(G: Converted, cutoff: Any = None, weight: Any = "weight") -> Iterator[Any]:
    return ((node, (tree.lengths(), _paths(tree))) for node, tree in _trees(G, cutoff, weight))


def all_pairs_dijkstra_path(
    G: Converted, cutoff: Any = None, weight: Any = "weight"
) -> Iterator[Any]:
    return ((node, _paths(tree)) for node, tree in _trees(G, cutoff, weight))


def all_pairs_dijkstra_path_length(
    G: Converted, cutoff: Any = None, weight: Any = "weight"
) -> Iterator[Any]:
    return ((node, tree.lengths()) for node, tree in _trees(G, cutoff, weight))


def shortest_path(
    G: Converted,
    source: Any = None,
    target: Any = None,
    weight: Any = None,
    method: str = "dijkstra",
) -> Any:
    _require_method(method)
    if source is None and target is None:
        return all_pairs_dijkstra_path(G, None, weight)
    if source is None:
        paths = _paths(_tree(G, [target], None, weight, backward=True))
        for path in paths.values():
            path.reverse()
        return paths
    if target is None:
        return _paths(_tree(G, [source], None, weight))
    return bidirectional_dijkstra(G, source, target, weight)[1]


def shortest_path_length(
    G: Converted,
    source: Any = None,
    target: Any = None,
    weight: Any = None,
    method: str = "dijkstra",
) -> Any:
    _require_method(method)
    if source is None and target is None:
        return all_pairs_dijkstra_path_length(G, None, weight)
    if source is None:
        return _tree(G, [target], None, weight, backward=True).lengths()
    if target is None:
        return _tree(G, [source], None, weight).lengths()
    if weight is None:
        return bidirectional_dijkstra(G, source, target, None)[0]
    return dijkstra_path_length(G, source, target, weight)


def _astar(
    G: Converted, source: Any, target: Any, heuristic: Any, weight: Any, cutoff: Any
) -> Route:
    limit = _limit(cutoff or None)  # NetworkX's A* takes a cutoff of 0 for none
    if target not in G:
        route = None
    elif heuristic is None:
        route = G.ask(weight, lambda routes: routes.dijkstra([source], target, limit))
    else:
        route = G.ask(weight, lambda routes: routes.astar(source, target, heuristic, limit))
    if route is None:
        raise NetworkXNoPath(f"Node {target} not reachable from {source}")
    return route


def _tree(G: Converted, sources: Any, cutoff: Any, weight: Any, backward: bool = False) -> Tree:
    _require_sources(G, sources)
    return G.ask(weight, lambda routes: routes.tree(sources, _limit(cutoff), backward))


def _trees(G: Converted, cutoff: Any, weight: Any) -> Iterator[tuple[Any, Tree]]:
    # This may decline the weights, so it is not lazy: NetworkX could not fall back afterwards.
    routes = G.ask(weight, lambda routes: routes)
    return ((node, routes.tree([node], _limit(cutoff))) for node in G.graph)


def _paths(tree: Tree) -> dict[Any, list[Any]]:
    return tree.paths_as_discovered() if networkx_is_before(3, 6) else tree.paths()


def _limit(cutoff: Any) -> float:
    return inf if cutoff is None else float(cutoff)


def _require_sources(G: Converted, sources: Any) -> None:
    if not sources:
        raise ValueError("sources must not be empty")
    for source in sources:
        if source not in G:
            raise NodeNotFound(f"Node {source} not found in graph")


def _require_ends(G: Converted, source: Any, target: Any) -> None:
    for role, node in (("Source", source), ("Target", target)):
        if node not in G:
            raise NodeNotFound(f"{role} {node} is not in G")


def _require_method(method: str) -> None:
    if method not in ("dijkstra", "bellman-ford"):
        raise ValueError(f"method not supported: {method}")
