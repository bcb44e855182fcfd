"""NumPy's counterparts of the structs in the .pxd files."""

from typing import Any

import numpy as np


def record(ints: str, **others: Any) -> np.dtype[np.void]:
    """The `others` come first, and then the fields that are C ints."""
    return np.dtype([*others.items(), *((name, np.intc) for name in ints.split())], align=True)


class Struct:
    """Stands in for a struct's constructor where the source is read as Python."""

    def __init__(self, *fields: object) -> None:
        self.fields = fields

    def __getattr__(self, name: str) -> Any:
        raise NotImplementedError
