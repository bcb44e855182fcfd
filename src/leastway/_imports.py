"""Most modules are imported on first use, so that a small script starts about as fast as NumPy."""

import gc
import os
from importlib import import_module
from types import ModuleType

# What first paths, batches, fields and edits on a grid import, besides the deferred methods.
_COMMON = (
    *("grid", "field", "_maps.fields", "_maps.matrices", "_maps.pairs", "_maps.regions"),
    *("_maps.grid.edits", "_maps.grid.step_edits"),
)
_has_paused_collector = False


def load(name: str) -> ModuleType:
    """Importing makes thousands of objects and no garbage, so collecting would only slow it."""
    global _has_paused_collector
    pauses = gc.isenabled()
    try:
        if pauses:
            _has_paused_collector = True
            gc.disable()
        return import_module(f"leastway.{name}")
    finally:
        if pauses:
            _resume_collector()


def _resume_collector() -> None:
    global _has_paused_collector
    if _has_paused_collector:
        _has_paused_collector = False
        gc.enable()


def _load_common() -> None:
    """A child would wait for ever on a module that another thread was importing at the fork."""
    for name in _COMMON:
        import_module(f"leastway.{name}")
    import_module("leastway._core.methods.lists").import_deferred()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_load_common, after_in_child=_resume_collector)
