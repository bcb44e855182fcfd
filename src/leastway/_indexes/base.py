"""What every index offers its map."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from leastway._core.router import Pool, Router
from leastway._core.watch import Watch

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._indexes.stored import Arrays
    from leastway._maps.progress import Progress

Report = Callable[[float], object]  # takes the share of the work that is done


class Index:
    """Built from one version of a map, or from any `arrays` at all, which it must check."""

    kind: str

    def __init__(self, atlas: Any, arrays: Arrays) -> None:
        raise NotImplementedError

    def arrays(self) -> Arrays:
        raise NotImplementedError

    def new_router(self, atlas: Any) -> Router:
        raise NotImplementedError

    def fill_matrix(
        self,
        pool: Pool,
        sources: NDArray[np.intc],
        targets: NDArray[np.intc],
        matrix: NDArray[np.float64],
        workers: int | None,
        progress: Progress,
    ) -> bool:
        """False, with nothing done, if plain sweeps would be quicker."""
        return False

    def pool_for(self, atlas: Any) -> Pool:
        """The pool is pinned for good, so an edit makes a copy of the map, with no index."""
        pool = Pool(atlas, self.new_router)
        pool.index = self
        pool.pin(1)
        atlas.is_frozen = True
        return pool


def watch_of(total: int, report: Report) -> Watch:
    return Watch(lambda done: report(done / max(total, 1)))
