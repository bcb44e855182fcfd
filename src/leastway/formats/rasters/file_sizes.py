"""Compares the size of a raster's file with what its header states.

GDAL reads the missing end of some formats as zeros, which would be free ground.
"""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from leastway.formats.rasters.names import RAW_SUFFIXES
from leastway.formats.source import Source

_BT_HEADER = 256


def check_size(source: Source, dataset: Any) -> None:
    """The drivers that are not named here report a short file themselves."""
    driver, cells = dataset.driver, math.prod(dataset.shape) * dataset.count
    if driver not in ("ENVI", "EHdr", "RRASTER", "RST", "BT", "HFA"):
        return
    stated = dataset.tags(1, ns="IMAGE_STRUCTURE").get("NBITS", "") if cells else ""
    is_packed = driver in ("EHdr", "HFA") and stated in list("1234567")
    kind = dataset.dtypes[0].replace("complex_int16", "int32") if cells else "uint8"
    bits = int(stated) if is_packed else 8 * np.dtype(kind).itemsize
    if driver == "HFA":
        if (spill := source.path.with_suffix(".ige")).exists() and cells:
            blocks = zip(dataset.shape, dataset.block_shapes[0], strict=True)
            cells = math.prod(-(-extent // side) * side for extent, side in blocks) * dataset.count
            require_size(source, spill, cells * bits // 8)
        return
    needed = _start(source, dataset) + -(-cells * bits // 8)
    if driver in ("ENVI", "EHdr") and needed != source.size:
        problem = f"it has {source.size:,} bytes, but the .hdr beside it describes {needed:,}"
        if source.suffix not in RAW_SUFFIXES:
            raise source.error(
                f"{problem}; if it is in another format, make it a GeoTIFF with gdal_translate"
            )
        if needed < source.size and not is_packed:
            source.warn(f"{problem}; the rest is left out, so check that the header is its own")
    require_size(source, _beside(source, ".gri") if driver == "RRASTER" else source.path, needed)


def _start(source: Source, dataset: Any) -> int:
    """The bytes before the first cell."""
    if dataset.driver == "ENVI":
        header = dataset.tags(ns="ENVI")
        if header.get("file_compression", "0") != "0":
            raise source.error("ENVI's own compression is not read; unpack the file first")
        return (
            int(text) if re.fullmatch(r"\d{1,18}", text := header.get("header_offset", "")) else 0
        )
    if dataset.driver == "EHdr":
        with _beside(source, ".hdr").open("rb") as stream:
            skips = re.findall(rb"(?im)^[ \t]*skipbytes[ \t]+(\d{1,18})", stream.read(1 << 20))
        return int(skips[-1]) if skips else 0
    return _BT_HEADER if dataset.driver == "BT" else 0


def _beside(source: Source, suffix: str) -> Path:
    wanted = source.path.with_suffix(suffix)
    alike = (path for path in wanted.parent.iterdir() if path.name.lower() == wanted.name.lower())
    return wanted if wanted.exists() else next(alike, wanted)


def require_size(source: Source, path: Path, needed: int) -> None:
    if (size := path.stat().st_size) < needed:
        raise source.error(f"{path.name} is cut short: it has {size:,} bytes of {needed:,}")
