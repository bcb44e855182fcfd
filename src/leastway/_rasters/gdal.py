"""GDAL, through rasterio, with its errors turned into ours."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from leastway.errors import missing_extra


@contextmanager
def guarded_rasterio(
    who_needs: str, failed: Callable[[BaseException], Exception], **settings: Any
) -> Iterator[Any]:
    """Yield the rasterio module, with these GDAL settings. `failed` makes the error to raise."""
    try:
        import rasterio
        from rasterio._err import CPLE_BaseError  # GDAL's errors, some of which arrive unwrapped
        from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError
    except ImportError:
        raise missing_extra(f"{who_needs} rasterio", "geo") from None
    try:
        with (
            warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning),
            rasterio.Env(**settings),
        ):
            yield rasterio
    except (RasterioError, CRSError, CPLE_BaseError, UnicodeError) as error:
        raise failed(error.__cause__ or error) from None


def open_by(name: str, drivers: Sequence[str]) -> Any:
    """`rasterio.open` would take only one driver, and would parse the name as a URL."""
    from rasterio._path import _UnparsedPath
    from rasterio.io import DatasetReader

    return DatasetReader(_UnparsedPath(name), driver=list(drivers))


def local_name(path: str | os.PathLike[str]) -> str:
    """A name that GDAL takes for a file on disk, and never for a URL or one of its /vsi paths."""
    name = os.path.join(os.getcwd(), path) if not os.path.isabs(path) else os.fspath(path)
    return f"/.{name}" if name.startswith("/vsi") else name
