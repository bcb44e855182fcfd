"""Leastway's one warning, and its errors, each of which also derives from a built-in."""

import sys
import warnings


class LeastwayWarning(UserWarning):
    """Input was left out, or may not have been read as it was meant."""


def warn(problem: str) -> None:
    """Issue the warning at the caller's own line, however deep in Leastway it arises."""
    frame, level = sys._getframe(), 1  # noqa: SLF001
    inside = "leastway", "contextlib"  # which runs Leastway's context managers
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in inside:
        frame, level = frame.f_back, level + 1
    warnings.warn(problem, LeastwayWarning, level)


class LeastwayError(Exception):
    """The base of all of Leastway's errors."""


class InputError(LeastwayError, ValueError):
    """A value that cannot be used, such as a negative cost."""


class InputTypeError(LeastwayError, TypeError, ValueError):
    """A value of the wrong kind, such as text where a number belongs."""


class OutsideError(LeastwayError, IndexError, ValueError):
    """A cell or point that lies outside the map."""


class UnknownNodeError(LeastwayError, KeyError):
    """A node or edge that the graph does not have."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the whole sentence in quotes


class TooLargeError(LeastwayError, MemoryError, ValueError):
    """Input past a stated limit, or more than memory can hold."""


class FormatError(LeastwayError, ValueError):
    """A file whose content cannot be read as a map."""


class FileError(LeastwayError, OSError):
    """A file that cannot be opened or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file that does not exist."""


class MissingExtraError(LeastwayError, ImportError):
    """An optional dependency that is not installed."""


def missing_extra(need: str, extra: str) -> MissingExtraError:
    """`need` is such as "pictures need Matplotlib"."""
    return MissingExtraError(f"{need}; {install_advice(extra)}")


def install_advice(extra: str) -> str:
    return f'run pip install ".[{extra}]" in the Leastway checkout'


class NotOnThisMapError(LeastwayError, AttributeError):
    """An attribute that only another kind of map gives, such as the edges of a path on a grid."""
