"""Opens an image with Pillow, and warns of what follows its first frame."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, BinaryIO

from PIL import Image, ImageSequence
from PIL import TiffImagePlugin as tiff

from leastway.errors import LeastwayError, TooLargeError
from leastway.formats.source import MAX_PIXELS, Source

# Only plain raster formats: some of Pillow's others run an outside program.
_PLUGINS = ("Png", "Ppm", "Bmp", "Gif", "Jpeg", "WebP", "Tiff")
_FAULTS = (OSError, SyntaxError, ValueError, TypeError, EOFError, struct.error)
_SUBFILE_TYPE = 254  # a TIFF tag, whose lowest bit marks a smaller copy of another page


class Tiff(tiff.TiffImageFile):
    """Pillow inverts WhiteIsZero only up to 8 bits, and refuses some deeper forms. So it is shown
    each as a form that it reads, and `white_is_zero` says whether to invert the pixels."""

    white_is_zero = False

    def _setup(self) -> None:
        tags: Any = self.tag_v2
        bits, byte_order = tags.get(tiff.BITSPERSAMPLE, (1,))[0], tags.prefix
        self.white_is_zero = bits > 8 and tags.get(tiff.PHOTOMETRIC_INTERPRETATION) == 0
        if self.white_is_zero:
            tags[tiff.PHOTOMETRIC_INTERPRETATION] = 1
        if bits == 12:  # which are packed alike in either byte order
            tags._prefix = tiff.II  # noqa: SLF001
        try:
            super()._setup()
        finally:
            tags._prefix = byte_order  # noqa: SLF001


@contextmanager
def opened(source: Source) -> Iterator[Any]:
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
        except _FAULTS as error:
            raise source.error(f"the image cannot be read: {error}") from None


def _open(source: Source, stream: BinaryIO) -> Image.Image:
    # Image.open refuses large real maps, and its limit can be raised only for the whole process.
    signature = stream.read(16)
    stream.seek(0)
    for plugin in _PLUGINS:
        import_module(f"PIL.{plugin}ImagePlugin")
        factory, accepts = Image.OPEN[plugin.upper()]
        if accepts is not None and accepts(signature) is True:
            return (Tiff if plugin == "Tiff" else factory)(stream, "")
    raise source.error("this is not a PNG, PGM, BMP, GIF, JPEG, WebP or TIFF image")


def check_for_more(source: Source) -> None:
    """Warn of further frames or pages, and of more pixels than a header counts."""
    with opened(source) as image:
        if image.format == "PPM":
            if surplus := _surplus(source, image):
                source.warn(
                    f"the last {surplus} are left out, beyond the {image.width} x "
                    f"{image.height} pixels of the header; check that size, and that the file "
                    "holds one image and was not saved as text with other line ends"
                )
        elif image.format != "MPO" and getattr(image, "is_animated", False):  # MPO: previews
            count: int | str = "several"
            with suppress(*_FAULTS, LookupError):  # a fault in a frame that is not read
                count = _count_frames(image)
            if count != 1:
                source.warn(
                    f"only the first of {count} frames or pages is read; save the "
                    "one that is the map as a file of its own"
                )


def _count_frames(image: Any) -> int:
    if isinstance(image, Tiff):
        pages: Any = ImageSequence.Iterator(image)
        return max(1, sum(not page.tag_v2.get(_SUBFILE_TYPE, 0) & 1 for page in pages))
    return image.n_frames


def _surplus(source: Source, image: Any) -> str | None:
    """How much follows the last pixel of a PBM, PGM or PPM."""
    decoder, _, offset, arguments = image.tile[0]
    count = image.width * image.height * len(image.getbands())
    if decoder == "ppm_plain":
        image.fp.seek(offset)
        text = re.sub(rb"#[^\r\n]*", b"", image.fp.read())
        extra = re.subn(rb"\d" if image.mode == "1" else rb"\d+", b"", text)[1] - count
        return f"{extra:,} values" if extra > 0 else None
    if image.mode == "1":
        size = (image.width + 7) // 8 * image.height
    else:
        size = count * (2 if image.mode == "I" or (decoder == "ppm" and arguments[1] > 255) else 1)
    image.fp.seek(offset + size)
    return f"{source.size - offset - size:,} bytes" if image.fp.read(1024).strip() else None
