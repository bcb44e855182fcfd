import os
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

import leastway

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("LEASTWAY_DATA", ROOT.parent / "shared" / "data"))

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile(
    "quick", max_examples=150, derandomize=True, phases=[Phase.explicit, Phase.generate], **common
)
settings.register_profile("thorough", max_examples=3000, **common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def stale_kernels():
    """Kernel sources that differ from what was compiled: a built module hides its .py."""
    built = Path(leastway.__file__).parent / "_core"
    for pxd in sorted((ROOT / "src/leastway/_core").glob("*.pxd")):
        if not pxd.with_suffix(".py").exists():
            continue
        module = built / (pxd.stem + EXTENSION_SUFFIXES[0])
        for source in (pxd, pxd.with_suffix(".py")):
            if not module.exists():
                stale = True
            elif built == source.parent:
                stale = source.stat().st_mtime > module.stat().st_mtime
            else:
                installed = built / source.name
                stale = installed.exists() and installed.read_bytes() != source.read_bytes()
            if stale:
                yield source.name


def pytest_sessionstart():
    if stale := list(stale_kernels()):
        pytest.exit(f"stale build of {', '.join(stale)}: run `pip install -e .` again", 1)


@pytest.fixture(scope="session")
def data():
    """The folder of public benchmark data, which is not part of the project."""
    if not DATA.is_dir():
        pytest.skip("the public benchmark data is absent; set LEASTWAY_DATA to its folder")
    return DATA
