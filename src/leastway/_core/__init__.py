"""The compiled kernels: arrays and numbers in, a status out; no validation and no I/O.

Each module is typed Python beside a .pxd that gives Cython its C types. They skip bounds
checks, so callers must keep to the precondition that each one states.
"""

from importlib.util import find_spec

if find_spec("leastway._core._shared") is None:
    raise ImportError(
        "Leastway's kernels are not compiled. Run `pip install -e .` in the checkout; "
        "it needs a C compiler."
    )
