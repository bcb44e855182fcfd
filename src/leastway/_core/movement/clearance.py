"""The exact Euclidean distance transform, one axis at a time (Felzenszwalb and Huttenlocher 2012).

Each cell of a line is the root of a parabola, raised by the squared distance known there. The
lower envelope of those parabolas is the squared distance once that axis is counted too.
"""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch


def spread(squares: NDArray[np.float64], spacing: float, wraps: bool, limit: float) -> None:
    """Count the last axis into the squared distances. Those up to `limit` come out exact, and
    the others stay above it."""
    size = squares.shape[2]
    overhang = size // 2 if wraps else 0
    roots = np.empty(size + 2 * overhang, np.longlong)
    heights, begins = np.empty(len(roots)), np.empty(len(roots))
    watch, work = Watch(), 0
    with cython.nogil:
        for layer in range(squares.shape[0]):
            for line in range(squares.shape[1]):
                count = 0
                for root in range(-overhang, size + overhang):
                    height = squares[layer, line, (root + size) % size if wraps else root]
                    if height > limit:
                        continue
                    begin = -INF
                    while count:
                        # Where the new parabola passes below the last one of the envelope.
                        gap = root - roots[count - 1]
                        rise = (height - heights[count - 1]) / (2 * spacing * spacing * gap)
                        begin = rise + root - gap / 2
                        if begin > begins[count - 1]:
                            break
                        count -= 1
                    roots[count], heights[count], begins[count] = root, height, begin
                    count += 1
                lowest = 0
                for at in range(size if count else 0):
                    while lowest + 1 < count and begins[lowest + 1] < at:
                        lowest += 1
                    gap = (at - roots[lowest]) * spacing
                    squares[layer, line, at] = heights[lowest] + gap * gap
                work += size
                if work > 100_000:
                    work = watch.poll()
