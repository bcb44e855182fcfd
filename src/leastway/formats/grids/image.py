"""Pictures, one pixel to a cell, in which dark is a wall."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from PIL import Image, ImageOps

from leastway import _checks
from leastway.errors import LeastwayError, TooLargeError
from leastway.formats.source import MAX_PIXELS, Source
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Only plain raster formats: some of Pillow's others run an outside program.
_PLUGINS = ("Png", "Ppm", "Bmp", "Gif", "Jpeg", "WebP", "Tiff")


def read(source: Source, *, threshold: float = 0.5, negate: bool = False, **rules: Any) -> Grid:
    threshold = _checks.within(threshold, "threshold", 0, 1)
    negate = _checks.flag(negate, "negate")
    with opened(source) as image:
        ImageOps.exif_transpose(image, in_place=True)
        levels, white, alpha = pixels(image, weigh_colours=True)
    if alpha is not None:  # as it looks on white paper
        levels = white - (white - levels) * (alpha / np.float32(255))
    dark = levels < threshold * white
    return Grid(walkable=dark, **rules) if negate else Grid(walls=dark, **rules)


def pixels(
    image: Image.Image, weigh_colours: bool
) -> tuple[NDArray[Any], int, NDArray[np.uint8] | None]:
    """Each pixel's brightness as a whole number, the brightness of white, and any opacity."""
    if image.mode.startswith("I"):
        return np.asarray(image).clip(0, 65535), 65535, None
    if image.mode == "F":
        raise ValueError("its pixels are floating-point numbers, not shades")
    alpha = None
    if image.has_transparency_data:
        image = image.convert("RGBA")
        alpha = np.asarray(image.getchannel("A"))
    if weigh_colours or image.mode in ("1", "L"):
        return np.asarray(image if image.mode == "L" else image.convert("L")), 255, alpha
    return np.asarray(image.convert("RGB")).sum(axis=2, dtype=np.uint16), 3 * 255, alpha


@contextmanager
def opened(source: Source) -> Iterator[Image.Image]:
    """The image, with its size checked. Errors in decoding it name the file."""
    source.require_unpacked()
    with source.path.open("rb") as stream:
        try:
            image = _open(source, stream)
            source.check_shape(image.size, MAX_PIXELS)
            yield image
        except LeastwayError:
            raise
        except Image.DecompressionBombError as error:
            raise TooLargeError(f"{source.name}: {error}") from None
        except (OSError, SyntaxError, ValueError, EOFError, struct.error) as error:
            raise source.error(f"the image cannot be read: {error}") from None


def _open(source: Source, stream: BinaryIO) -> Image.Image:
    # Image.open refuses large real maps, and its limit can be raised only for the whole process.
    signature = stream.read(16)
    stream.seek(0)
    for plugin in _PLUGINS:
        import_module(f"PIL.{plugin}ImagePlugin")
        factory, accepts = Image.OPEN[plugin.upper()]
        if accepts is not None and accepts(signature) is True:
            return factory(stream, "")
    raise source.error("this is not a PNG, PGM, BMP, GIF, JPEG, WebP or TIFF image")
