"""What NetworkX's dispatcher asks of a backend: conversion, and which calls it takes."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from inspect import Signature, signature
from typing import Any, TypeVar

import networkx as nx

from leastway._checks import brief
from leastway.integrations.networkx._arcs import EditedError, edges_in, read_weights
from leastway.integrations.networkx._routes import Routes, is_plain

__all__ = ["can_run", "convert_from_nx", "convert_to_nx", "should_run"]

_Answer = TypeVar("_Answer")


class Converted:
    """What NetworkX caches for a graph. Each weight is read when it is first asked for."""

    __networkx_backend__ = "leastway"

    def __init__(self, graph: Any) -> None:
        self.graph = graph
        self._by_weight: dict[Any, Routes] = {}

    def __contains__(self, node: Any) -> bool:
        return node in self.graph

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # so that a graph's pickle holds no arrays, and needs no Leastway

    def ask(self, weight: Any, search: Callable[[Routes], _Answer]) -> _Answer:
        """Raises NotImplementedError, with the reason, for weights that are declined.

        Many edits leave NetworkX's cache as it was, so this reads the graph again on seeing one.
        """
        if (routes := self._by_weight.get(weight)) and _can_cache(self.graph):
            try:
                routes.confirm_sample()
                return search(routes)
            except EditedError:
                self._by_weight.pop(weight, None)
        routes = Routes(self.graph, weight)
        if _can_cache(self.graph):
            self._by_weight[weight] = routes
        return search(routes)


def convert_from_nx(graph: Any, *attributes: Any, **more_attributes: Any) -> Converted:
    """All attributes are kept, whichever NetworkX asks for."""
    return Converted(graph)


def convert_to_nx(value: Any, *, name: str | None = None) -> Any:
    return value.graph if isinstance(value, Converted) else value


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """True, or why the answer might differ from NetworkX's."""
    if networkx_is_before(3, 5):
        # Those versions differ in return types, errors and ties. 3.2 takes any reason as True.
        return False
    given = _arguments(name, args, kwargs)
    graph, weight, cutoff = convert_to_nx(given["G"]), given["weight"], given.get("cutoff")
    if callable(weight):
        return "the weight is a function"
    if cutoff is not None and not is_plain(cutoff):
        return f"the cutoff {brief(cutoff)} does not compare as a float does"
    if given.get("method") == "bellman-ford" and weight is not None:
        return "the method is Bellman-Ford"
    is_pair = given.get("source") is not None and given.get("target") is not None
    if name == "shortest_path" and weight is None and is_pair:
        return "an unweighted pair is searched breadth first from both ends, which ties otherwise"
    if not _can_cache(graph):
        return True  # the call itself may yet decline, which saves reading the weights twice
    verdicts = graph.__networkx_cache__.setdefault("leastway_verdicts", {})
    if weight not in verdicts:
        try:
            read_weights(edges_in(graph._adj.values()), weight, graph.is_multigraph())
            verdicts[weight] = True
        except NotImplementedError as refusal:
            verdicts[weight] = str(refusal)
    return verdicts[weight]


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    graph = convert_to_nx(args[0] if args else kwargs["G"])
    return _can_cache(graph) or "the graph would be converted again for each call"


def networkx_is_before(major: int, minor: int) -> bool:
    return _release(nx.__version__) < (major, minor)


@cache
def _release(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def _can_cache(graph: Any) -> bool:
    # A view's cache is not cleared when the graph beneath it changes.
    is_view = hasattr(graph, "_graph")
    has_cache = getattr(graph, "__networkx_cache__", None) is not None
    return nx.config.cache_converted_graphs and has_cache and not is_view


def _arguments(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    bound = _signature(name).bind(*args, **kwargs)
    bound.apply_defaults()
    return bound.arguments


@cache
def _signature(name: str) -> Signature:
    return signature(getattr(nx, name).orig_func)
