"""Fuzzes the readers of files. Each must give a result or a `LeastwayError`.

An input's first byte picks a sample's name, reader and options; the rest is the file.
"""

import random
import re
import tempfile
from contextlib import suppress
from importlib import import_module

import atheris

from harness import SCRATCH, fuzz
from samples import AGENTS, COMPANIONS, MAPS, POINTS, POSITIONS, SCENARIOS

with atheris.instrument_imports(include=["leastway"]):
    import leastway as lw
    from leastway.formats import FORMATS, read_marks
    from leastway.formats.agents import read_agents
    from leastway.formats.points import read_points, read_positions
    from leastway.formats.scenarios import read_scenarios
    from leastway.formats.source import Source

    for entry in FORMATS.values():
        import_module(f"leastway.formats.{entry.module}")

MOST_CELLS = 100_000
TOKEN = re.compile(rb'-?\d[\d.]*|"[^"]*"|\w+|\[[^][]*\]')
ODD_TOKENS = [
    *b'0 -1 1e400 1e-400 1e308 nan inf NaN -0.0 1_0 0x10 null true [] {} [[]] "" "a" [1]'.split(),
    *(str(number).encode() for number in (2**31, 2**32, 2**63, -(2**63) - 1, 2**64, 10**400)),
    *(text.encode() for text in ("", "\0", "\u00b2", "\u0663", '"\\ud800"', '"\\0"', "9" * 5000)),
]


def load(file, **options):
    loaded = lw.load(file, **options)
    read_marks(file, **options)
    if isinstance(loaded, lw.Graph):
        if 0 < len(loaded.nodes) < MOST_CELLS:
            loaded.path(loaded.nodes[0], loaded.nodes[-1])
    else:
        loaded.path((0,) * len(loaded.shape), tuple(extent - 1 for extent in loaded.shape))


READERS = {load: MAPS, read_points: POINTS, read_positions: POSITIONS, read_scenarios: SCENARIOS}
READERS[read_agents] = AGENTS
CASES = [(reader, *sample) for reader, samples in READERS.items() for sample in samples]


def keep_small_and_local():
    """A short header may rightly ask for gigabytes, and a ROS map may name any file."""
    check_shape, begin = Source.check_shape, Source.__init__

    def check_small_shape(source, shape, limit=MOST_CELLS, line=None):
        check_shape(source, shape, min(limit, MOST_CELLS), line)

    def begin_in_scratch(source, file, encoding=None):
        if not str(file).startswith(str(SCRATCH)) or ".." in str(file):
            raise lw.LeastwayError("outside the scratch folder")
        begin(source, file, encoding)

    tempfile.tempdir = str(SCRATCH)  # where rasters are unpacked
    Source.check_shape, Source.__init__ = check_small_shape, begin_in_scratch


def read(data):
    """The second byte, unless it is 0, has a token replaced by the odd one that the third picks."""
    if len(data) < 4:
        return
    reader, name, _, options = CASES[data[0] % len(CASES)]
    content = data[3:]
    if data[1] and (tokens := list(TOKEN.finditer(content))):
        token, odd = tokens[data[1] % len(tokens)], ODD_TOKENS[data[2] % len(ODD_TOKENS)]
        quote = b'"' if token[0].startswith(b'"') and data[2] > 127 else b""
        content = content[: token.start()] + quote + odd + quote + content[token.end() :]
    (SCRATCH / name).write_bytes(content)
    with suppress(lw.LeastwayError):
        reader(SCRATCH / name, **options)


def mutate(data, most_bytes, seed):
    """Keep the sample's kind. Change its content, or which token is odd."""
    chance = random.Random(seed)
    if len(data) > 3 and chance.random() < 0.5:
        return data[:1] + chance.randbytes(2) + data[3:]
    return data[:1].ljust(3, b"\0") + atheris.Mutate(data[3:], max(most_bytes - 3, 1))


def seeds():
    for number, (_, _, content, _) in enumerate(CASES):
        yield bytes([number, 0, 0]) + (content.encode() if isinstance(content, str) else content)


if __name__ == "__main__":
    keep_small_and_local()
    for name, content in COMPANIONS.items():
        (SCRATCH / name).write_bytes(content)
    fuzz(read, seeds(), custom_mutator=mutate)
