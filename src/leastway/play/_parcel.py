"""What the page is sent: JSON, with arrays as raw bytes behind it. static/parcel.js opens it.

A parcel is the JSON's length in 4 bytes, the JSON, and the arrays. Each starts at a multiple of 8,
so that the page reads it where it lies. In the JSON an array is {"$array": [type, start, length]}.
"""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway._describe import fits_float32


def pack(content: dict[str, Any]) -> bytes:
    pieces: list[bytes] = []

    def set_aside(array: NDArray[Any]) -> dict[str, Any]:
        start = sum(map(len, pieces))
        flat = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        pieces.extend((flat.tobytes(), bytes(-flat.nbytes % 8)))
        return {"$array": [array.dtype.name, start, array.size]}

    text = json.dumps(content, default=set_aside, allow_nan=False).encode()
    text += b" " * (-(4 + len(text)) % 8)
    return b"".join([len(text).to_bytes(4, "little"), text, *pieces])


def narrowed(values: NDArray[np.float64]) -> NDArray[Any]:
    """In half the bytes, if that changes none of them."""
    return values.astype(np.float32) if fits_float32(values) else values
