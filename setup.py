"""Compiles the kernels: every module of leastway/_core that has a .pxd beside it.

LEASTWAY_CHECKED=1 builds them with Cython's bounds and overflow checks.
LEASTWAY_ANNOTATE=1 writes Cython's annotated HTML under build/.
"""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORE = Path("src/leastway/_core")
CHECKED = os.environ.get("LEASTWAY_CHECKED") == "1"
GENERATED = Path("build", "checked" if CHECKED else "release")

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # annotations are for mypy; C types come from the .pxd
    "infer_types": True,
    "boundscheck": CHECKED,
    "overflowcheck": CHECKED,
    "initializedcheck": CHECKED,
    "nonecheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "binding": False,
    "auto_pickle": False,
}
FLAGS = [
    "-g0",
    "-O2",
    # Fused multiply-adds would round differently from one processor to the next, and break ties.
    "-ffp-contract=off",
    # Hot loops are written as small methods, and count on `inline` being obeyed.
    "-DCYTHON_INLINE=inline __attribute__((always_inline))",
]


def kernel(name: str, source: Path) -> Extension:
    flags = [] if sys.platform == "win32" else FLAGS
    return Extension(f"leastway._core.{name}", [source.as_posix()], extra_compile_args=flags)


def kernels() -> list[Extension]:
    GENERATED.mkdir(parents=True, exist_ok=True)
    sources = [file for file in sorted(CORE.glob("*.py")) if file.with_suffix(".pxd").exists()]
    # Memoryview support is compiled once, in _shared, not again in every module.
    shared = kernel("_shared", GENERATED / "_shared.c")
    return cythonize(
        [shared, *(kernel(source.stem, source) for source in sources)],
        shared_utility_qualified_name="leastway._core._shared",
        compiler_directives=DIRECTIVES,
        include_path=["src"],
        build_dir=str(GENERATED),
        annotate=os.environ.get("LEASTWAY_ANNOTATE") == "1",
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,
    )


if __name__ == "__main__":
    setup(
        ext_modules=kernels(),
        options={
            "build": {"build_base": str(GENERATED)},
            "build_ext": {"parallel": os.cpu_count()},
        },
    )
