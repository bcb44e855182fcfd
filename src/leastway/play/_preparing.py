"""Prepares a grid in the background, so that a slow one keeps up with a dragged goal."""

import copy
import threading
import weakref
from contextlib import suppress
from typing import Any

DELAY = 0.3  # seconds to wait first, in case another stroke of the brush changes the map


class _UnwantedError(Exception):
    pass


class Preparation:
    """`map` is None until it is a prepared copy. The work stops once this object is dropped."""

    def __init__(self, map: Any) -> None:
        self.map: Any = None
        threading.Timer(DELAY, _prepare, [weakref.ref(self), map]).start()


def _prepare(owner: "weakref.ref[Preparation]", map: Any) -> None:
    def check(*progress: int) -> None:
        if owner() is None or not threading.main_thread().is_alive():
            raise _UnwantedError

    with suppress(_UnwantedError, MemoryError):  # the page works without an index, only slower
        check()
        prepared = copy.copy(map).prepare(progress=check)
        if prepared.is_prepared and (preparation := owner()) is not None:
            preparation.map = prepared
