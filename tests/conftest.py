import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

from stale import stale_kernels

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("LEASTWAY_DATA", ROOT.parent / "shared" / "data"))

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile(
    "quick", max_examples=100, derandomize=True, phases=[Phase.explicit, Phase.generate], **common
)
settings.register_profile("brief", settings.get_profile("quick"), max_examples=40)
settings.register_profile("thorough", max_examples=3000, **common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_configure(config):
    """Every test also shows that its input gives no warning but those it expects."""
    # Random maps draw these. test_idle_input.py checks when they are given.
    drawn = "(corners=|the link from |a radius of ).* changes nothing|every cost is 0 or 1"
    drawn += "|the (source|goal) .* lies on a wall or on a cell with no data"
    for rule in ("error::leastway.LeastwayWarning", f"ignore:{drawn}:leastway.LeastwayWarning"):
        config.addinivalue_line("filterwarnings", rule)


def pytest_sessionstart():
    built = Path(find_spec("leastway").origin).parents[1]  # a stale build may fail to import
    if stale := stale_kernels(ROOT / "src", built):
        pytest.exit(f"stale build of {', '.join(stale)}: run `pip install -e .` again", 1)


@pytest.fixture(scope="session")
def data():
    """The folder of public benchmark data, which is not part of the project."""
    if not DATA.is_dir():
        pytest.skip("the public benchmark data is absent; set LEASTWAY_DATA to its folder")
    return DATA
