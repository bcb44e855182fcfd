"""A field on a graph, whose roots may be places or split junctions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._maps.fields import Offers, Sweeping
from leastway._roads.reach import Reach
from leastway.field import Field

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.routing.router import Router
    from leastway._maps.graph.snapshot import GraphSnapshot


def graph_field(snapshot: GraphSnapshot, router: Router, sweeping: Sweeping) -> Field:
    network, roots, backward = snapshot.network, sweeping.roots, sweeping.backward
    size, own = network.size, sweeping.own()
    offers, offered_edges = _first_steps(snapshot, router, own, backward)
    is_open = np.ones(len(offers.nodes), bool)
    if sweeping.avoided is not None:
        is_open = ~np.isin(offers.nodes, sweeping.avoided)
    own_nodes = own.only(roots < size)
    costs, parents, was_cut_off = sweeping.run(snapshot, router, own_nodes, offers.only(is_open))
    edges = network.edges_to_parents(parents, backward)

    labels: list[Any] = []
    if len(offers.nodes) or len(own_nodes.nodes) < len(roots):
        # A path may start on an avoided node, and lead straight to a place.
        is_open |= backward & (offered_edges >= 0)
        was_cut_off |= _adopt(
            offers.only(is_open),
            offered_edges[is_open],
            own_nodes,
            sweeping.limit,
            costs,
            parents,
            edges,
        )
        labels, nothing = snapshot.names.labels(roots), np.full(len(roots), -1, np.intc)
        is_within = own.costs <= sweeping.limit
        was_cut_off |= bool((~is_within & (own.costs < np.inf)).any())
        costs = np.append(costs, np.where(is_within, own.costs, np.inf))
        parents, edges = np.append(parents, nothing), np.append(edges, nothing)
        roots = np.where(roots < size, roots, size + np.arange(len(roots))).astype(np.intc)
    weights = snapshot.own_weights().copy()
    reach = Reach(snapshot.roads, network.turns, weights, sweeping.limit, labels)
    details = edges, backward, None, was_cut_off, sweeping.initial, sweeping.avoided, reach
    return Field(reach.names(costs, backward), roots, costs, parents, *details)


def _first_steps(
    snapshot: GraphSnapshot, router: Router, own: Offers, backward: bool
) -> tuple[Offers, NDArray[np.intc]]:
    """The steps from each root that is a place or a split junction to the network's nodes, with
    their edges. Their parent is the root's own entry in the field's arrays, after the nodes."""
    size, ends, rows = snapshot.network.size, router.workspace.ends, []  # type: ignore[attr-defined]
    is_wider = own.nodes >= size
    if backward and (turns := snapshot.network.turns) is not None:
        is_wider |= np.isin(own.nodes, turns.junctions[len(turns.first_copy) - 1 :])
    for at in np.flatnonzero(is_wider & (own.costs < np.inf)).tolist():
        root, initial = own.nodes.item(at), own.costs.item(at)
        for node, cost, edge in ends.accesses_of(root, backward):
            if node != root:
                rows.append((node, initial + cost, size + at, edge))
    nodes, costs, parents, edges = np.array(rows, np.float64).reshape(-1, 4).T
    offers = Offers(nodes.astype(np.intc), costs.copy(), parents.astype(np.intc))
    return offers, edges.astype(np.intc)


def _adopt(
    offers: Offers,
    offered_edges: NDArray[np.intc],
    own: Offers,
    limit: float,
    costs: NDArray[np.float64],
    parents: NDArray[np.intc],
    edges: NDArray[np.intc],
) -> bool:
    """Give each node its cheapest offer, if that is how the sweep reached it or is cheaper still. A
    root that has its own cost keeps that. Returns whether the limit has kept any out."""
    cheapest = offers.cheapest()
    nodes, totals, before = offers.only(cheapest)
    is_source = (parents[nodes] < 0) & ~np.isin(nodes, own.nodes[own.costs == costs[own.nodes]])
    wins = (totals < costs[nodes]) | ((totals == costs[nodes]) & is_source)
    taken = wins & (totals <= limit)
    costs[nodes[taken]], parents[nodes[taken]] = totals[taken], before[taken]
    edges[nodes[taken]] = offered_edges[cheapest][taken]
    return bool((wins & ~taken).any())
