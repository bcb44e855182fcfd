import gzip
import math

import pytest

import leastway as lw


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a file of that name, packed if the name ends in .gz."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        data = content.encode() if isinstance(content, str) else content
        path.write_bytes(gzip.compress(data) if name.lower().endswith(".gz") else data)
        return path

    return write


@pytest.fixture
def load(write):
    return lambda name, content, **options: lw.load(write(name, content), **options)


@pytest.fixture
def drawn():
    """A grid's walls as text, with a slash between rows."""

    def drawn(grid):
        rows = grid[:, :].tolist()
        return "/".join("".join("#" if cost == math.inf else "." for cost in row) for row in rows)

    return drawn
