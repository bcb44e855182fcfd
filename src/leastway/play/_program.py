"""Writes the program of "Copy as Python", which builds the drawn map and asks the same of it."""

from __future__ import annotations

import re
import textwrap
import zlib
from base64 import b64encode
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway.play._sheets import GraphSheet

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.play._board import Board, Request

MOST_DRAWN_CELLS, MOST_LISTED_WEIGHTS, MOST_EDIT_LINES = 10_000, 500, 60
MOST_PACKED = 2_000_000  # bytes
_SYMBOLS = "~^*+=%&abcdefhijklmnopqrstuvwxyz"
_IMPORTS = {"base64": "import base64", "zlib": "import zlib\n", "np": "import numpy as np"}


def program(board: Board, request: Request) -> dict[str, Any]:
    """`needs` names the download that it loads, if the map cannot be written any other way."""
    name, needs = "grid" if board.origin.is_grid else "graph", None
    building = _grid(board) if board.origin.is_grid else _graph(board)
    ends = [_literal(end) for end in board.ends(request)]
    if isinstance(sheet := board.sheet, GraphSheet) and sheet.has_pins:
        pins = [sheet.pin(request[role], role) for role in ("start", "goal")]
        ends = [f"graph.snap({pin})" for pin in pins]
    # Pins are snapped before any road is closed, as on the page.
    placing = [f"start, goal = {', '.join(ends)}"]
    if building is None:
        needs = f"{board.origin.stem}.lw"
        lines = [f"{name} = lw.load({_literal(needs)})  # the page's download", *placing]
    elif board.origin.is_grid:
        lines = [*building, "", *placing]
    else:
        lines = [building[0], *placing, *building[1:], ""]
    view = _checks.choice(request.get("view", "path"), "the view", ("path", "search", "field"))
    options = board.options(request, view)
    if board.used_index and view == "path" and "algorithm" not in options:
        lines.append("grid.prepare()  # for many queries; without it, an equal path may be chosen")
    lines += _question(name, options, view)
    used = {match[1] for line in lines for match in re.finditer(r"[ (](base64|zlib|np)\.", line)}
    imports = [line for module, line in _IMPORTS.items() if module in used]
    return {
        "program": "\n".join([*imports, "import leastway as lw", "", *lines, ""]),
        "needs": needs,
    }


def _question(name: str, options: dict[str, Any], view: str) -> list[str]:
    if view == "field":
        asking = [f"field = {_call(f'{name}.field_to', '[goal]', **options)}"]
        asking.append("path = field.path(start)")
    else:
        options = options | ({"trace": True} if view == "search" else {})
        asking = [f"path = {_call(f'{name}.path', 'start', 'goal', **options)}"]
    return [*asking, "print(path.cost if path else path.reason)", "print(list(path))"]


def _grid(board: Board) -> list[str] | None:
    origin, costs = board.origin, board.values.reshape(board.map.shape)
    # An index may choose another of several equal paths.
    is_bare = origin.is_bare and not board.map.is_prepared
    kind, rules = f"lw.{type(board.map).__name__}", origin.keywords(board.changes)
    if is_bare and costs.size <= MOST_DRAWN_CELLS and (legend := _legend(costs)):
        rows = ["".join(map(legend.__getitem__, row)) for row in costs.tolist()]
        named = {symbol: cost for cost, symbol in legend.items()}
        building = _call(kind, "tiles=rows", legend=named, **rules)
        return ["rows = [", *(f'    "{row}",' for row in rows), "]", f"grid = {building}"]
    if origin.loading is not None and (origin.loading.takes_rules or not board.changes):
        loading = [f"grid = {_loading(board)}"]
        if not board.runs:
            return loading
        edits = _cell_edits(board) or _packed("costs", costs)
        return edits and [*loading, *edits, "grid = grid.with_costs(costs)"]
    packed = _packed("costs", costs) if is_bare else None
    return packed and [*packed, f"grid = {_call(kind, 'costs=costs', **rules)}"]


def _graph(board: Board) -> list[str] | None:
    if board.origin.loading is None:
        return None
    loading, weights = [f"graph = {_loading(board)}"], board.values
    if not board.runs:
        return loading
    own, data = board.sheet.values(), board.origin.map.edge_data
    column = next((name for name in data if np.array_equal(data[name], own)), None)
    edits: list[str] | None
    if column is not None and len(board.runs) <= MOST_EDIT_LINES:
        edits = [f"weights = graph.edge_data[{_literal(column)}].astype(float)"]
        edits += [f"weights[{_span(*run)}] = {_literal(value)}" for *run, value in board.runs]
    elif len(weights) <= MOST_LISTED_WEIGHTS:
        edits = ["weights = [", *_wrapped(_literal(weights.tolist())[1:-1]), "]"]
    else:
        edits = _packed("weights", weights)
    return edits and [*loading, *edits, "graph = graph.with_weights(weights)"]


def _loading(board: Board) -> str:
    loading = board.origin.loading
    assert loading is not None
    call = _call("lw.load", _literal(loading.file), **loading.options | board.changes)
    return call + "".join(_call(".inflated", **inflation) for inflation in loading.inflations)


def _legend(costs: NDArray[np.float64]) -> dict[float, str] | None:
    usual = {1: ".", np.inf: "#"} | {digit: str(digit) for digit in (0, *range(2, 10))}
    distinct, spare = np.unique(costs).tolist(), iter(_SYMBOLS)
    if sum(cost not in usual for cost in distinct) > len(_SYMBOLS):
        return None
    return {cost: usual.get(cost) or next(spare) for cost in distinct}


def _cell_edits(board: Board) -> list[str] | None:
    lines, width = ["costs = grid[:]"], board.map.shape[1]
    for first, stop, value in board.runs:
        for row in range(first // width, (stop - 1) // width + 1):
            if len(lines) > MOST_EDIT_LINES:
                return None
            cols = _span(max(first - row * width, 0), min(stop - row * width, width))
            lines.append(f"costs[{row}, {cols}] = {_literal(value)}")
    return lines


def _packed(name: str, values: NDArray[np.float64]) -> list[str] | None:
    packed = zlib.compress(values.astype("<f8").tobytes())
    if len(packed) > MOST_PACKED:
        return None
    unpacking = 'np.frombuffer(zlib.decompress(base64.b64decode(packed)), "<f8")'
    shaping = f".reshape{values.shape}" if values.ndim > 1 else ""
    text = b64encode(packed).decode()
    lines = [text[at : at + 96] for at in range(0, len(text), 96)]
    return ['packed = """', *lines, '"""', f"{name} = {unpacking}{shaping}"]


def _span(first: int, stop: int) -> str:
    return str(first) if stop == first + 1 else f"{first}:{stop}"


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 96, initial_indent="    ", subsequent_indent="    ")


def _call(function: str, /, *code: str, **keywords: Any) -> str:
    given = [*code, *(f"{name}={_literal(value)}" for name, value in keywords.items())]
    return f"{function}({', '.join(given)})"


def _literal(value: Any) -> str:
    """Labels and file names come from users, and stay text."""
    if isinstance(value, str):
        text = repr(value)
        return text if '"' in text or "'" in value else f'"{text[1:-1]}"'
    if isinstance(value, float):
        if not np.isfinite(value):
            return "lw.WALL" if value > 0 else f'float("{value}")'
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    return repr(value)
