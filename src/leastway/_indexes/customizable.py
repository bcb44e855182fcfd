"""A hierarchy for any weights, from an order of the nodes that ignores them."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING

import numpy as np

from leastway._core.base.watch import Watch
from leastway._core.customizable.completion import Completion
from leastway._core.customizable.customization import Customization
from leastway._core.customizable.dissection import Dissection
from leastway._core.hierarchy.upward import ARC
from leastway._indexes.hierarchy import Hierarchy
from leastway._indexes.stored import is_permutation, require, take
from leastway.errors import TooLargeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.graph.network import Network

# For each arc of the graph. A city's roads need about 1.5 arcs, 7 triangles and 40 of work.
ARCS_PER_ARC, TRIANGLES_PER_ARC, WORK_PER_ARC = 10, 1000, 1000
SPARE_ARCS = 1000  # small graphs are cheap whatever their shape
MOST_ARCS = 2**29 - 1  # each has four pieces, whose numbers must fit an int


def dissection_ranks(network: Network, watch: Watch) -> NDArray[np.intc] | None:
    """None if the graph has no small separators, so that contracting it afresh is quicker."""
    first_out, heads, _, _ = network.out.arrays()
    most_arcs, most_triangles, most_work = _limits(len(heads))
    ranks = Dissection(first_out, heads, watch).run(most_triangles, most_work)
    if ranks is None:
        return None
    is_small = Completion(first_out, heads, ranks, watch).count(most_arcs, most_triangles)
    return ranks if is_small else None


class Customizer:
    """What depends only on the ends of a network's arcs. Threads may share it.

    Any `ranks` are safe to pass.
    """

    def __init__(self, network: Network, ranks: NDArray[np.intc]) -> None:
        ranks = take({"order": ranks}, "order", np.intc, network.size)
        require(is_permutation(ranks, network.size), "order")
        first_out, heads, _, _ = network.out.arrays()
        self.shape = network.size, len(heads)
        self.completion = completion = Completion(first_out, heads, ranks, Watch())
        most_arcs, most_triangles, _ = _limits(len(heads))
        if len(heads) > MOST_ARCS or not completion.count(most_arcs, most_triangles):
            raise TooLargeError("this order of the graph's nodes would need too many shortcuts")
        completion.build()
        self.nodes_by_rank = np.asarray(completion.nodes_by_rank)
        self.shared = {
            "ranks": np.asarray(completion.ranks),
            "runs": np.asarray(completion.runs),
            "core_size": np.zeros(1, np.intc),
        }
        # A workspace is kept for reuse, since touching fresh memory takes as long as the work does.
        self.idle: list[Customization] = []

    def hierarchy(self, network: Network) -> Hierarchy:
        """The network must have the same arcs in the same order, with any weights."""
        weights = network.out.arrays()[2]
        if (network.size, len(weights)) != self.shape:
            raise ValueError("the network has other arcs than the one that was ordered")
        try:
            customization = self.idle.pop()
        except IndexError:
            customization = Customization(self.completion)
        watch = Watch()
        arrays = {**self.shared, "pieces": customization.weigh(weights, watch)}
        customization.prune(watch)
        for side, name in enumerate(["up"] if customization.is_symmetric else ["up", "down"]):
            arrays[f"{name}_first"], arrays[f"{name}_arcs"] = customization.write(side, ARC)
        self.idle[:] = [customization]
        return Hierarchy.unchecked(arrays, self.nodes_by_rank, float(weights.min(initial=inf)))


def _limits(arc_count: int) -> tuple[int, int, int]:
    """The most arcs and triangles of a completion, and the most work to find its order."""
    allowed = arc_count + SPARE_ARCS
    most_arcs = min(ARCS_PER_ARC * allowed, MOST_ARCS)
    return most_arcs, TRIANGLES_PER_ARC * allowed, WORK_PER_ARC * allowed
