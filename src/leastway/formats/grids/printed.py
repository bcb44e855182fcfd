"""Nested lists as programs hold or print them: `maze = [[0, 1], [0, 0]]`, or NumPy's `[[0 1]`."""

import re
from typing import Any

from leastway.formats.source import Source, shown

_NOTE = r"(?:\#|//|import\ |from\ \S+\ import\ ).*"
_OPENING = re.compile(
    rf"""(?:\s*+{_NOTE}\n)*+\s*+
    (?:(?P<name>[A-Za-z_][^=\n]{{0,80}})=\s*+(?:new\ [\w\[\]]+\s*+)?)?
    (?P<call>[A-Za-z][\w.]*+\(\s*+)?
    (?=[\[({{])""",
    re.VERBOSE,
)
_MATLAB = re.compile(r"\[[-+\w.\s,]++;[^][]*+\]")
_NESTED = re.compile(rf"""[\[({{](?:\s|{_NOTE}\n)*+[\[({{]|\[\s*["']|\[[^][]*\][ \t,]*\n[\s,]*\[""")
_TOKEN = re.compile(
    r"""[\s,]++|(?:\#|//).*
    |(?:np\.\w+|float)\(["']?(?P<wrapped>[^()"'\n]*)["']?\)
    |(?P<open>[\[({])|(?P<close>[\])}])
    |"(?P<double>[^"\n]*)"|'(?P<single>[^'\n]*)'
    |(?P<word>[^\s,\[\](){}\#]++)""",
    re.VERBOSE,
)
_AFTER = re.compile(r"(?:[\s,);]|(?:\#|//).*|dtype\s*=\s*[\w.'\"<]+|shape=\([\d, ]*\))*+")
_WORDS = {"true": "1", "false": "0", "none": "nan", "null": "nan", "wall": "inf"}


def printed_name(text: str) -> str | None:
    """If the text begins as nested lists do, the words before its equals sign, or else ""."""
    match = _OPENING.match(text)
    if match and (_NESTED.match(text, match.end()) or _MATLAB.match(text, match.end())):
        return match["name"] or ""
    return None


def read_printed(source: Source) -> Any:
    """The lists, with floats for numbers. Rows need no list round them."""
    text = source.text
    if not (opening := _OPENING.match(text)):
        raise source.error("a matrix is a list of rows, each a list of numbers")
    if rows := _MATLAB.match(text, opening.end()):
        text = text[: rows.start()] + rows[0].replace(";", "][") + text[rows.end() :]
    stack: list[list[Any]] = [[]]
    for token in _TOKEN.finditer(text, opening.end()):
        if (kind := token.lastgroup) is None:
            continue
        if len(stack) == 1 and stack[0] and (kind != "open" or _is_nested(stack[0][0])):
            rest = _AFTER.match(text, token.start())
            if rest and rest.end() < len(text):
                after = shown(text[rest.end() :][:80].partition("\n")[0])
                problem = f"{after} follows the matrix; keep only the matrix in the file"
                raise source.error(problem, source.line_at(rest))
            break
        if kind == "open":
            if len(stack) > 3:
                raise source.error("the lists are nested too deeply", source.line_at(token))
            stack.append([])
            stack[-2].append(stack[-1])
        elif kind == "close":
            stack.pop()
        elif kind in ("double", "single"):
            stack[-1].append(token[kind])
        else:
            stack[-1].append(_number(source, token[kind], token))
    if len(stack) > 1:
        raise source.error("a bracket is opened and not closed")
    return stack[0][0] if len(stack[0]) == 1 else stack[0]


def _is_nested(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], list)


def _number(source: Source, word: str, token: re.Match[str]) -> float | str:
    try:
        return float(word)
    except ValueError:
        name = re.sub(r"^(np|numpy|math|lw)\.|_$", "", word).lower()
    if word == "...":
        raise source.error(
            "NumPy has printed ... in place of some cells; save the array with np.save or "
            "np.savetxt",
            source.line_at(token),
        )
    if len(word) == 1:
        return word  # perhaps a mark
    try:
        return float(_WORDS.get(name, name))
    except ValueError:
        raise source.error(f"{shown(word)} is not a number", source.line_at(token)) from None
