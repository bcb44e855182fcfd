"""Reads the state in which 0.1.0 pickled a map."""

from dataclasses import asdict
from typing import Any

from leastway._pickles import Padding01

RULES = ("diagonal", "corners", "step_cost", "spacing", "diagonal_cost", "wrap", "layout")


def facts_and_arrays(state: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """As format version 1 has them, but for the index."""
    return _graph(state) if "edges" in state else _grid(state)


def _graph(state: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    facts = {"kind": "graph", "directed": state["directed"], "geographic": state["geographic"]}
    arrays = dict(zip(("tails", "heads", "weights"), state["edges"], strict=True))
    arrays |= {name: state[name] for name in ("labels", "positions") if state[name] is not None}
    return facts | {"crs": state["crs"] or None}, arrays


def _grid(state: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    shape, free, costs, even_cost = state["ground"]
    padding, rules = Padding01(shape), dict(zip(RULES, state["rules"], strict=True))
    tails, heads, link_costs = state["links"]
    arrays = {
        "free": padding.bits_by_cell(free),
        "link_tails": padding.cell_numbers(tails),
        "link_heads": padding.cell_numbers(heads),
        "link_costs": link_costs,
    }
    if costs is not None:
        arrays["costs"] = padding.by_cell(costs)
    facts = {
        "kind": "grid" if rules["layout"] is None else "hexgrid",
        "shape": shape,
        "cost": even_cost if costs is None else None,
        "rules": rules,
        "frame": None if state["frame"] is None else asdict(state["frame"]),
    }
    return facts, arrays
