"""Which files are rasters, by their names."""

import os
from collections.abc import Iterable

from leastway.formats.catalog import FORMATS

_SUFFIXES = {suffix for name in ("geotiff", "esri", "raster") for suffix in FORMATS[name].suffixes}
ENVI_SUFFIXES = (".dat", ".raw", ".bin", "")  # which say nothing without a header beside them
RAW_SUFFIXES = (*ENVI_SUFFIXES, ".bil", ".bip", ".bsq", ".flt", ".img", ".dem")


def rasters_among(names: Iterable[str]) -> list[str]:
    """Those of a zip file's members that are rasters, and not their side files."""
    names = [name for name in names if not os.path.basename(name).startswith("._")]  # macOS's
    lowered = {name.lower() for name in names}

    def is_raster(name: str) -> bool:
        stem, suffix = os.path.splitext(name)
        has_header = not lowered.isdisjoint((f"{stem}.hdr", f"{name}.hdr"))
        if suffix == ".adf":  # the files of a folder make one raster
            return os.path.basename(stem.replace("\\", "/")) == "hdr"
        return suffix in _SUFFIXES or (suffix in ENVI_SUFFIXES and has_header)

    return [name for name in names if is_raster(name.lower())]
