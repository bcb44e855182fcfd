"""Catches Leastway's warnings, so that the page can show them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from leastway.errors import LeastwayWarning


@contextmanager
def caught_warnings() -> Iterator[list[str]]:
    """A list that holds each distinct message once the block ends. Not safe in threads."""
    messages: list[str] = []
    with warnings.catch_warnings(record=True, action="always", category=LeastwayWarning) as caught:
        yield messages
    messages += dict.fromkeys(str(w.message) for w in caught if w.category is LeastwayWarning)
