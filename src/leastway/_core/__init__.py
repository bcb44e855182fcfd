"""The compiled kernels: arrays and numbers in, a status out; no validation and no I/O.

Each module is typed Python beside a .pxd that gives Cython its C types; in methods/ the
build writes those. They skip bounds checks, so callers must keep to the precondition that each one
states.
"""

try:
    import leastway._core._shared  # type: ignore[import-not-found]  # noqa: F401
except ModuleNotFoundError:
    raise ImportError(
        "Leastway's kernels are not compiled. Run `pip install -e .` in the checkout; "
        "it needs a C compiler."
    ) from None
