"""Answers the page's requests. `_server` has the HTTP.

The page owns its drawing. What is kept here is only a cache, so a new server can take over.
"""

from __future__ import annotations

import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from leastway import _checks
from leastway.errors import InputError, LeastwayError
from leastway.play import _origins, _program
from leastway.play._board import Board, Request
from leastway.play._examples import EXAMPLES
from leastway.play._warnings import caught_warnings

if TYPE_CHECKING:
    from collections.abc import Callable

    from leastway.play._origins import Origin

MOST_TABS = 4
_QUESTIONS: dict[str, Callable[[Board, Request], dict[str, Any]]] = {
    "path": Board.path,
    "search": Board.search,
    "field": Board.field,
    "tick": Board.tick,
    "download": Board.download,
    "program": _program.program,
}


class UnknownDrawingError(LeastwayError):
    """The page must send its drawing along."""


class OtherMapError(LeastwayError):
    """The page has outlived its server, and should ask again until the right one is back."""


class Desk:
    """`home` is the map that the command was given, if any."""

    def __init__(self, home: Origin | None) -> None:
        self._home = home
        self._boards: dict[str, tuple[Any, Board]] = {}  # by tab, each with its version
        self._kept_origin = lru_cache(MOST_TABS)(_read_origin)

    def answer(self, question: str, request: Any) -> dict[str, Any]:
        """The answer includes its `warnings`. Catching those means that calls must take turns."""
        if not isinstance(request, dict):
            raise InputError(f"a request is an object, not {_checks.brief(request)}")
        _checks.choice(question, "the question", ["maps", "picture", *_QUESTIONS])
        with caught_warnings() as warnings:
            if question == "maps":
                answer = self._maps()
            elif question == "picture":
                answer = self._origin(request.get("source")).picture
            else:
                answer = _QUESTIONS[question](self._board(request), request)
        return answer | {"warnings": warnings}

    def _maps(self) -> dict[str, Any]:
        """The maps that the page offers. It opens the first."""
        maps = [{"name": name, "source": {"example": name}} for name in EXAMPLES]
        if (home := self._home) is not None:
            maps.insert(0, {"name": home.picture["name"], "source": {"file": home.digest}})
        return {"maps": maps}

    def _board(self, request: Request) -> Board:
        tab, version = _checks.brief(request.get("tab")), request.get("version")
        if (drawing := request.get("drawing")) is not None:
            if not isinstance(drawing, dict):
                raise InputError(f"a drawing is an object, not {_checks.brief(drawing)}")
            origin = self._origin(drawing.get("source"))
            self._boards[tab] = version, Board(origin, drawing.get("rules"), drawing.get("edits"))
        if tab not in self._boards or self._boards[tab][0] != version:
            raise UnknownDrawingError("the server does not have this drawing")
        self._boards[tab] = self._boards.pop(tab)  # the most recently used comes last
        if len(self._boards) > MOST_TABS:
            del self._boards[next(iter(self._boards))]
        return self._boards[tab][1]

    def _origin(self, source: Any) -> Origin:
        if not isinstance(source, dict):
            raise InputError(f"a map's source is an object, not {_checks.brief(source)}")
        if "file" not in source:
            return self._kept_origin(json.dumps(source))
        if self._home is None or source["file"] != self._home.digest:
            raise OtherMapError(
                "this drawing is of another map than the server now has; start leastway play on "
                "that map again, or reload the page for the new one"
            )
        return self._home


def _read_origin(source_as_json: str) -> Origin:
    source = json.loads(source_as_json)
    if "text" in source:
        return _origins.pasted(source["text"], source.get("values"))
    return _origins.example(source.get("example"))
