"""Compiles the kernels: every module under leastway/_core that has a .pxd beside it.

LEASTWAY_CHECKED=1 builds them with Cython's bounds and overflow checks.
LEASTWAY_ANNOTATE=1 writes Cython's annotated HTML under build/.
"""

import multiprocessing
import os
import runpy
import sys
import zlib
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Path("src/leastway/_core")
CHECKED = os.environ.get("LEASTWAY_CHECKED") == "1"
GENERATED = Path("build", "checked" if CHECKED else "release")
# C files that lie beside a kernel, and are linked with it.
LINKED = {"blocks.visit": ["kernel_portable.c", "kernel_avx2.c", "kernel_avx512.c"]}
HEADED = {*LINKED, "grid.steps"}  # those that hold the code of a header

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # annotations are for mypy; C types come from the .pxd
    "infer_types": True,
    "boundscheck": CHECKED,
    "overflowcheck": CHECKED,
    "initializedcheck": CHECKED,
    "show_performance_hints": not CHECKED,
    "wraparound": False,
    "cdivision": True,
    "binding": False,
    "auto_pickle": False,
}
# Fused multiply-adds would round differently from one processor to the next, and break ties.
FLAGS = ["-g0", "-ffp-contract=off"]
if CHECKED:
    FLAGS += ["-O1", "-include", str(CORE / "base" / "checked.h")]
elif "-fsanitize" in os.environ.get("CFLAGS", ""):
    FLAGS += ["-O1"]
else:
    # Hot loops are written as small methods, and count on `inline` being obeyed.
    FLAGS += ["-O2", "-DCYTHON_INLINE=inline __attribute__((always_inline))"]


def kernel(name: str, source: Path) -> Extension:
    flags = [] if sys.platform == "win32" else FLAGS
    sources = [source, *(source.with_name(file) for file in LINKED.get(name, []))]
    return Extension(
        f"leastway._core.{name}",
        [file.as_posix() for file in sources],
        include_dirs=["src"],
        depends=[file.as_posix() for file in CORE.rglob("*.h") if name in HEADED],
        extra_compile_args=flags,
    )


def module_of(source: Path) -> str:
    return ".".join(source.relative_to(CORE).with_suffix("").parts)


def spare_abs() -> None:
    """Cython's overflow check on abs() reads the argument before computing it, and so fails."""
    from Cython.Compiler.ExprNodes import SimpleCallNode

    SimpleCallNode.overflowcheck = property(lambda call: False, lambda call, value: None)
    if sys.platform == "linux":
        multiprocessing.set_start_method("fork", force=True)  # so that Cython's workers see this


def kernels() -> list[Extension]:
    GENERATED.mkdir(parents=True, exist_ok=True)
    # An isolated build does not put this folder on the import path.
    runpy.run_path("declare_methods.py")["declare_methods"](CORE / "methods")
    sources = [file for file in sorted(CORE.rglob("*.py")) if file.with_suffix(".pxd").exists()]
    # Memoryview support is compiled once, in _shared, not again in every module.
    shared = kernel("_shared", GENERATED / "_shared.c")
    return cythonize(
        [shared, *(kernel(module_of(source), source) for source in sources)],
        shared_utility_qualified_name="leastway._core._shared",
        compiler_directives=DIRECTIVES,
        include_path=["src"],
        build_dir=str(GENERATED),
        annotate=os.environ.get("LEASTWAY_ANNOTATE") == "1",
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,
    )


def objects_folder() -> Path:
    """Setuptools goes by dates alone, so each way of compiling needs a folder of its own."""
    settings = [*FLAGS, *(os.environ.get(name) for name in ("CC", "CFLAGS", "CPPFLAGS", "LDFLAGS"))]
    return GENERATED / f"{zlib.crc32(repr(settings).encode()):08x}"


class BuildKernels(build_ext):
    def finalize_options(self) -> None:
        """As an option of `setup`, this would be lost in an editable install."""
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()

    def copy_extensions_to_source(self) -> None:
        """The modules in the source tree may be newer than these, and from another build."""
        self.force = True
        super().copy_extensions_to_source()


if __name__ == "__main__":
    if sys.maxsize < 2**32:
        sys.exit("Leastway needs a 64-bit Python: its kernels number bits past 2**31.")
    if CHECKED:
        spare_abs()
    setup(
        ext_modules=kernels(),
        cmdclass={"build_ext": BuildKernels},
        options={"build": {"build_base": str(objects_folder())}},
    )
