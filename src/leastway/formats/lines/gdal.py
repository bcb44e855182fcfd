"""GDAL, through pyogrio, with its errors turned into ours."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from leastway.errors import missing_extra


@contextmanager
def guarded_pyogrio(
    who_needs: str, failed: Callable[[BaseException], Exception], warn: Callable[[str], None]
) -> Iterator[Any]:
    """Yield the pyogrio module. `failed(error)` makes the error to raise, and `warn` gets the
    warnings in which GDAL says what it could not read."""
    try:
        import pyogrio
        import pyogrio.raw
        from pyogrio._err import CPLE_BaseError
        from pyogrio.errors import DataLayerError, DataSourceError
    except ImportError:
        raise missing_extra(f"{who_needs} pyogrio", "geo") from None
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield pyogrio
    except (DataSourceError, DataLayerError, CPLE_BaseError, UnicodeError) as error:
        raise failed(error) from None
    problems = [str(w.message) for w in caught if issubclass(w.category, RuntimeWarning)]
    # Features that share an id are only numbered afresh.
    if problems := [problem for problem in problems if "features with id" not in problem]:
        others = f" ({len(problems):,} warnings in all)" if len(problems) > 1 else ""
        warn(f"GDAL says: {problems[0]}{others}")
