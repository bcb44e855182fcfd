"""Finds kernel sources that differ from what was compiled: a built module hides its .py."""

import re
from importlib.machinery import EXTENSION_SUFFIXES


def stale_kernels(source, built):
    """Their names. Both are folders that hold the package, and they may be the same one."""
    stale = set()
    for kernel in (source / "leastway" / "_core").rglob("*.py"):
        pxd = kernel.with_suffix(".pxd")
        if not (pxd.exists() or "\nimport cython\n" in kernel.read_text("utf-8")):
            continue
        module = built / pxd.relative_to(source).with_suffix(EXTENSION_SUFFIXES[0])
        if not (module.exists() and pxd.exists()):
            stale.add(kernel)
            continue
        linked = [*kernel.parent.glob("*.[ch]")] if kernel.stem == "visit" else []
        linked += kernel.parent.parent.glob("grid/*.h") if kernel.stem in ("visit", "steps") else []
        for file in (kernel, *cimported(source, pxd), *linked):
            installed = built / file.relative_to(source)
            if built == source:
                is_stale = file.stat().st_mtime > module.stat().st_mtime
            else:
                is_stale = installed.exists() and installed.read_bytes() != file.read_bytes()
            if is_stale:
                stale.add(file)
    return sorted(file.relative_to(source / "leastway" / "_core").as_posix() for file in stale)


def cimported(source, pxd):
    """The .pxd and all that it brings in, however indirectly."""
    found = [pxd]
    for file in found:
        for name in re.findall(r"(?m)^from (leastway[\w.]+) cimport", file.read_text("utf-8")):
            if (other := source / f"{name.replace('.', '/')}.pxd") not in found and other.exists():
                found.append(other)
    return found
