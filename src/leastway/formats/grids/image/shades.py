"""The shades of an image's pixels, alike at every depth, for pictures and ROS maps."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps
from PIL.TiffImagePlugin import BITSPERSAMPLE, SAMPLEFORMAT

from leastway.formats.grids.image.opening import Tiff, check_for_more, opened
from leastway.formats.source import Source

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Pillow widens a PNG's shades of 2 or 4 bits to 8, but not its transparent value.
_GREY_PNG_MAXIMA = {"1": 1, "L;2": 3, "L;4": 15}


class Shades(NamedTuple):
    levels: NDArray[Any]  # whole numbers from 0 for black to `white`; of colours, the luma
    white: int
    alpha: NDArray[np.uint8] | None
    colours: Image.Image | None  # None if the image can hold only greys


def read_shades(source: Source, upright: bool) -> Shades:
    """The pixels of the first frame. `upright` turns a photo as a viewer shows it."""
    with opened(source) as image:
        if image.mode == "F":
            raise ValueError("its pixels are floating-point numbers, not shades")
        packing = image.tile[0][3] if image.format == "PNG" and image.tile else None
        maxval = _keep_pgm_values(image)
        _load(image, upright)
        if image.mode.startswith("I") or image.mode in ("1", "L"):
            shades = _greys(source, image, packing, maxval)
        elif packing == "RGB;16B" and "transparency" in image.info:
            alpha = _deep_colour_alpha(source, image, upright)
            shades = Shades(np.asarray(image.convert("L")), 255, alpha, image)
        else:
            shades = _colours(image)
    check_for_more(source)
    return shades


def _load(image: Image.Image, upright: bool) -> None:
    image.load()
    if upright:
        ImageOps.exif_transpose(image, in_place=True)


def _decode_with(image: Any, decoder: str, arguments: object) -> None:
    [tile] = image.tile
    changed = decoder, tile[1], tile[2], arguments
    image.tile = [tile._make(changed) if hasattr(tile, "_make") else changed]  # by Pillow's age


def _keep_pgm_values(image: Any) -> int | None:
    """Have a PGM's values decoded as they are, and return its maximum if that is unusual.

    Pillow would stretch them one at a time, which is slow and rounds some across a threshold.
    """
    if image.format != "PPM" or image.mode not in ("L", "I") or image.tile[0][0] == "raw":
        return None
    decoder, _, _, (mode, maxval) = image.tile[0]
    if decoder == "ppm_plain":
        _decode_with(image, decoder, (mode, 255 if image.mode == "L" else 65535))
    else:
        _decode_with(image, "raw", "L" if image.mode == "L" else "I;16B")
    return maxval


def _greys(source: Source, image: Image.Image, packing: Any, maxval: int | None) -> Shades:
    levels = np.asarray(image.convert("L") if image.mode == "1" else image)
    white = maxval or (65535 if image.mode.startswith("I") else 255)
    if isinstance(image, Tiff):
        levels, white = _tiff_levels(image, levels)
    elif maxval and (count := np.count_nonzero(levels > maxval)):
        source.warn(
            f"pixels above the header's maximum of {maxval} count as white "
            f"({count:,} in all); correct the header"
        )
        levels = levels.clip(max=maxval)
    if (clear := image.info.get("transparency")) is None:
        return Shades(levels, white, None, None)
    if clear <= (maximum := _GREY_PNG_MAXIMA.get(packing, white)):
        clear *= white // maximum
    return Shades(levels, white, np.uint8(255) * (levels != clear), None)


def _tiff_levels(image: Tiff, levels: NDArray[Any]) -> tuple[NDArray[Any], int]:
    bits = max(8, image.tag_v2.get(BITSPERSAMPLE, (1,))[0])
    is_signed = image.tag_v2.get(SAMPLEFORMAT, (1,))[0] == 2
    if bits in (8, 32):  # which Pillow holds in one type, whatever their sign
        levels = levels.view(f"{'i' if is_signed else 'u'}{bits // 8}")
    if is_signed:
        levels, bits = levels.clip(min=0), bits - 1
    if bits > 16:  # Pillow itself saves 16-bit shades in 32 bits
        levels, bits = levels >> (bits - 16 if levels.max() > 65535 else 0), 16
    white = 2**bits - 1
    return white - levels if image.white_is_zero else levels, white


def _colours(image: Image.Image) -> Shades:
    alpha = None
    if image.has_transparency_data:
        image = (image.convert("LA") if image.mode == "La" else image).convert("RGBA")
        alpha = np.asarray(image.getchannel("A"))
    return Shades(np.asarray(image.convert("L")), 255, alpha, image)


def _deep_colour_alpha(source: Source, image: Image.Image, upright: bool) -> NDArray[np.uint8]:
    """Pillow keeps the high byte of a 16-bit colour, but the transparent one must match in both."""
    high, low = np.divmod(image.info.pop("transparency"), 256)
    with opened(source) as low_bytes:
        _decode_with(low_bytes, "zip", "RGB;16L")
        _load(low_bytes, upright)
        differs = (np.asarray(image) != high) | (np.asarray(low_bytes) != low)
    return np.uint8(255) * differs.any(axis=2)
