"""A plan as JSON, as CSV, and as the text that mapf-visualizer reads.

They use only what a plan keeps when it is pickled.
"""

from __future__ import annotations

import os
from itertools import count, repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._files import replacing, spelling
from leastway.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Protocol

    from leastway.path import Path, Status

    class Planned(Protocol):
        status: Status
        cost: float
        lower_bound: float
        makespan: int

        @property
        def reason(self) -> str | None: ...
        @property
        def is_optimal(self) -> bool: ...
        @property
        def positions(self) -> Any: ...
        @property
        def paths(self) -> list[Path]: ...


def save(plan: Planned, file: str | os.PathLike[str]) -> None:
    if not isinstance(file, str | bytes | os.PathLike):
        raise InputTypeError(f"file must be a path, not {type(file).__name__}")
    name = os.fsdecode(file)
    suffix = os.path.splitext(name)[1].lower()
    if suffix not in (".json", ".csv", ".txt"):
        raise InputError(f"{name}: a plan is saved as .json, .csv, or .txt for mapf-visualizer")
    if suffix == ".json":
        text = spelling.as_json(facts_of(plan))
    elif not plan:
        raise InputError(
            f"{name}: there is no plan to write, since {plan.reason}; a .json file can hold that"
        )
    elif suffix == ".csv":
        text = as_csv(plan)
    elif kind := _other_than_squares(plan):
        raise InputError(
            f"{name}: mapf-visualizer's text is for 2-D grids of squares, but this plan is on "
            f"{kind}; save it as .json or .csv"
        )
    else:
        text = as_visualizer_text(plan)
    with replacing(file) as stream:
        stream.write(spelling.encoded(text, suffix == ".csv"))


def facts_of(plan: Planned) -> dict[str, Any]:
    """What the JSON holds. With no plan it lists no agents."""
    return {
        "status": plan.status,
        "reason": plan.reason,
        "cost": spelling.finite(plan.cost),
        "lower_bound": spelling.finite(plan.lower_bound),
        "is_optimal": plan.is_optimal,
        "makespan": plan.makespan if plan else None,
        "agents": list(map(_facts_of_path, plan.paths)) if plan else [],
    }


def as_csv(
    plan: Planned,
    names: Sequence[Any] | None = None,
    columns_of: Callable[[Any], dict[str, list[Any]]] | None = None,
) -> str:
    """Each agent's rows run to the makespan. `columns_of(nodes)` spells the nodes, by heading."""
    columns_of, positions = columns_of or _columns_of, plan.positions

    def rows() -> Iterator[tuple[Any, ...]]:
        for agent in range(len(positions[0])):
            is_array = isinstance(positions, np.ndarray)
            nodes = positions[:, agent] if is_array else [now[agent] for now in positions]
            name = agent if names is None else spelling.kept_as_text(names[agent])
            yield from zip(repeat(name), count(), *columns_of(nodes).values())

    return spelling.as_csv(["agent", "tick", *columns_of(positions[0])], rows())


def as_visualizer_text(plan: Planned) -> str:
    """A line a tick. x is the column, and its reader needs the comma after the last agent too."""
    return "".join(
        f"{tick}:{''.join(f'({col},{row}),' for row, col in cells.tolist())}\n"
        for tick, cells in enumerate(plan.positions)
    )


def _facts_of_path(path: Path) -> dict[str, Any]:
    if isinstance(path.nodes, np.ndarray):
        return {"cost": path.cost, "nodes": path.nodes.tolist()}
    return {"cost": path.cost, "nodes": path.nodes, "edges": path.edges}


def _columns_of(nodes: Any) -> dict[str, list[Any]]:
    if isinstance(nodes, np.ndarray):
        return spelling.cell_columns(nodes)
    return {"node": list(map(spelling.kept_as_text, nodes))}


def _other_than_squares(plan: Planned) -> str | None:
    if not isinstance(plan.positions, np.ndarray):
        return "a graph"
    if plan.positions.shape[2] != 2:
        return "a 3-D grid"
    return "hexes" if plan.paths and plan.paths[0]._layout is not None else None
