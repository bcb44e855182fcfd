"""Edges that each have a mapping of attributes, as in JSON and NetworkX's edge lists."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.formats.graphs.common import chosen_weight, with_positions
from leastway.formats.graphs.directions import Edges, weight_among
from leastway.formats.source import Source
from leastway.formats.tables.columns import OBVIOUS
from leastway.formats.tables.table import SAMPLE_ROWS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.graph import Graph

Attributes = Mapping[str, Any]


class AttributedEdges(Edges):
    def __init__(
        self,
        source: Source,
        edges: Sequence[tuple[Any, Any, Attributes]],
        lines: Sequence[int] | None = None,
    ) -> None:
        self.attributes, self.lines = [edge[2] for edge in edges], lines
        self.samples: dict[str, list[str]] = {}
        for attributes in self.attributes:
            for name, value in attributes.items():
                if len(sample := self.samples.setdefault(name, [])) < SAMPLE_ROWS:
                    sample.append(_as_text(value))
        tails, heads = ([edge[end] for edge in edges] for end in (0, 1))
        super().__init__(source, tails, heads, list(self.samples))

    def weight_name(self, weight: object) -> str | None:
        if weight is OBVIOUS:
            filled = {name: list(filter(None, cells)) for name, cells in self.samples.items()}
            return weight_among(self.source, filled)
        return chosen_weight(self.source, weight, self.names)

    def graph_of(
        self, nodes: list[Any], weight: str | None, rules: dict[str, Any], default: bool = True
    ) -> Graph:
        rules = dict(with_positions(rules, nodes))
        return self.graph(weight, rules.pop("directed", None), default, nodes=nodes, **rules)

    def cells(self, name: str) -> list[str]:
        return [_as_text(attributes.get(name)) for attributes in self.attributes]

    def numbers(self, names: Sequence[str]) -> NDArray[np.float64]:
        # An edge with a cost but no reverse_cost has no way back.
        columns = [self._column(name, -1 if at else 1) for at, name in enumerate(names)]
        self.warn_of_unweighted(np.array([names[0] not in a for a in self.attributes]), names[0])
        return np.array(columns, np.float64).T

    def check(self, weights: NDArray[np.float64]) -> None:
        for edge in np.flatnonzero(~(weights >= 0))[:1].tolist():
            raise self._refusal(edge, f"{weights[edge]:g}", "not a number of 0 or more")

    def line_of(self, edge: int) -> int | None:
        return None if self.lines is None else self.lines[edge]

    def _column(self, name: str, default: int) -> list[Any]:
        values = [attributes.get(name, default) for attributes in self.attributes]
        for edge, value in enumerate(values):
            if type(value) is not float and not (type(value) is int and abs(value) < 1e308):
                kind = "text" if isinstance(value, str) else "not a number of 0 or more"
                raise self._refusal(edge, json.dumps(value, default=str)[:40], kind)
        return values

    def _refusal(self, edge: int, value: str, kind: str) -> Exception:
        problem = f"the weight {self.describe(edge)}, {value}, is {kind}"
        return self.source.error(problem, self.line_of(edge))


def _as_text(value: object) -> str:
    """Lists and objects are neither weights nor flags, whatever they hold."""
    if isinstance(value, list | tuple | dict):
        return type(value).__name__
    return "" if value is None or value != value else str(value)
