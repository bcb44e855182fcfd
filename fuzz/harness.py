"""What the fuzzers share: a scratch folder, and what counts as a failure."""

import os
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

_scratch = tempfile.TemporaryDirectory(prefix="leastway-fuzz-")
SCRATCH = Path(_scratch.name)


def _abort(unraisable):
    """A failed bounds check in a kernel that cannot raise arrives here."""
    if unraisable.exc_type is not UnicodeDecodeError:  # from rasterio, as it logs a GDAL message
        sys.__unraisablehook__(unraisable)
        os.abort()


def fuzz(target, seeds, **hooks):
    """Call `target` with ever new bytes. The command line is libFuzzer's."""
    corpus = SCRATCH / "seeds"
    corpus.mkdir()
    seeds = list(seeds)
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    sys.unraisablehook = _abort
    warnings.simplefilter("ignore", UserWarning)
    warnings.simplefilter("error", RuntimeWarning)  # NumPy's word for an overflow or a bad cast
    program, *arguments = sys.argv
    if not any(map(os.path.isfile, arguments)):  # libFuzzer replays files only if given no folder
        arguments.append(str(corpus))
    longest = max(1024, 2 * max(map(len, seeds)))  # libFuzzer cuts a longer seed short
    atheris.Setup([program, "-timeout=20", f"-max_len={longest}", *arguments], target, **hooks)
    atheris.Fuzz()
