"""The methods by which any map is saved, pickled and copied."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from leastway import _pickles

if TYPE_CHECKING:
    from os import PathLike


class Storable:
    _snapshot: Any  # of the type that the map gives it
    _current: Any

    def save(self, file: str | PathLike[str]) -> None:
        """Write the map and its index to a file, usually named `.lw`, that `lw.load` reads."""
        from leastway._saving.state import write_snapshot

        write_snapshot(self._current(inf), file)

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickles.reduced(self)

    def __getstate__(self) -> dict[str, Any]:
        from leastway._saving.state import state_of

        return state_of(self._current(inf))

    def __setstate__(self, state: dict[str, Any]) -> None:
        from leastway._saving.state import snapshot_of

        self._snapshot = snapshot_of(state)
