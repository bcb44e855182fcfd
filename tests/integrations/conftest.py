from importlib.metadata import distributions

import pytest


@pytest.fixture
def backend():
    """The NetworkX backend, as its entry point gives it."""
    import networkx as nx

    if not any(distributions(name="leastway")):
        pytest.skip("NetworkX finds the backend only if Leastway is installed")
    with nx.config(warnings_to_ignore={"cache"}):
        yield nx.utils.backends.backends["leastway"].load()
