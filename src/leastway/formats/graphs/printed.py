"""Edge lists in Python's notation, as from NetworkX: `a b {'weight': 3}`, `(0, 0) (0, 1)`."""

import ast
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from leastway.formats.graphs.attributes import AttributedEdges
from leastway.formats.source import Source, shown
from leastway.formats.tables.comments import warn_of_comments
from leastway.formats.tables.labels import distinct_labels_of
from leastway.formats.tables.rows import COMMENT
from leastway.graph import Graph

_TUPLE = r"\((?:[^()]|\([^()]*+\))*+\)"
_WITH_ATTRIBUTES = r"""[^{\n]+[\s,;|]\{(?:\}|['\d][^:\n]*+:.*\})"""
# Between other delimiters, tuples are the text of ordinary cells.
_OF_TUPLES = rf"(?=\([^()]*, ){_TUPLE}[ ,]{_TUPLE}(?:[ ,][^(\n]*)?"
_FIRST = re.compile(rf"(?m)(?:[#%].*\n\s*)*+(?:{_WITH_ATTRIBUTES}|{_OF_TUPLES})[ \t]*$")


def is_printed_edge_list(source: Source) -> bool:
    return bool(_FIRST.match(source.beginning))


def read_printed_edges(
    source: Source, weight: object, delimiter: str | None, rules: dict[str, Any]
) -> Graph:
    rows = list(_rows(source, delimiter))
    texts = [end for _, tail, head, _ in rows for end in (tail, head)]
    labels: dict[str, Any] = distinct_labels_of(texts)
    if all(text.startswith("(") for text in labels):
        tuples = {text: _literal(text) for text in labels}
        if all(isinstance(label, tuple) for label in tuples.values()):
            labels = tuples
    edges = AttributedEdges(
        source,
        [(labels[tail], labels[head], attributes) for _, tail, head, attributes in rows],
        [row[0] for row in rows],
    )
    return edges.graph_of(list(dict.fromkeys(labels.values())), edges.weight_name(weight), rules)


def _rows(source: Source, delimiter: str | None) -> Iterator[tuple[int, str, str, dict[str, Any]]]:
    form: re.Pattern[str] | None = None
    unsure = []
    for number, line in source.lines():
        line = line.strip()
        is_comment = line[0] in "#%" if form is None else COMMENT.match(line)
        if is_comment and (line.startswith("##") or not line.endswith("}")):
            continue
        # The first row settles the delimiter.
        choices = [form] if form else map(_row_form, [delimiter] if delimiter else "\t;|, ")
        match = next(filter(None, (choice.fullmatch(line) for choice in choices)), None)
        rest = _literal(match[3] or "{}") if match else None
        if is_comment and rest is None:
            unsure.append(number)
            continue
        if match is None or not isinstance(rest, dict | int | float):
            raise source.error(
                f"expected two nodes and their attributes, as in a b {{'weight': 3}}, not "
                f"{shown(line)}; if labels hold spaces, write the file with delimiter=','",
                number,
            )
        form = match.re
        yield number, match[1], match[2], rest if isinstance(rest, dict) else {"weight": rest}
    warn_of_comments(source, unsure, "left out as a comment")


def _row_form(delimiter: str) -> re.Pattern[str]:
    gap = r"\s" if delimiter == " " else re.escape(str(delimiter))
    label = rf"((?:{_TUPLE}|[^{gap}{{(])++)"
    return re.compile(rf"{label}{gap} *+{label}(?:{gap} *+(.+))?")


@lru_cache(256)
def _literal(text: str) -> Any:
    """The value that the text spells, or None. Nothing in it is run."""
    # Objects such as shapely's lines print as <LINESTRING (...)>.
    for attempt in (text, re.sub(r"(?<=: )<[^<>]*>", "None", text)):
        try:
            return _value(ast.parse(attempt, mode="eval").body)
        except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError):
            continue
    return None


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return value
        case ast.Dict(keys=keys, values=values):
            return {str(_value(key)): _value(item) for key, item in zip(keys, values, strict=True)}
        case ast.Tuple(elts=parts) if all(not isinstance(part, ast.Dict) for part in parts):
            return tuple(map(_value, parts))
        case ast.Name(id="inf" | "nan" as name):
            return getattr(math, name)
        case ast.Attribute(attr="True_" | "False_" as name):
            return name == "True_"
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -value if isinstance(value := _value(operand), int | float) else None
        case ast.Call(func=ast.Attribute(value=ast.Name(id="np")), args=[only]):
            return _value(only)  # np.float64(1.5)
    return None
