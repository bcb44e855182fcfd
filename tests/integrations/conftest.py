import os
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


@pytest.fixture(scope="session")
def cluster():
    from distributed import LocalCluster

    limit = None if "ASAN_OPTIONS" in os.environ else "400MB"  # the sanitizer keeps freed memory
    workers = {"n_workers": 2, "threads_per_worker": 1, "processes": True, "memory_limit": limit}
    with LocalCluster(host="127.0.0.1", dashboard_address=None, silence_logs=50, **workers) as made:
        yield made


@pytest.fixture
def client(cluster):
    """Two processes, whose nannies kill them if they outgrow their memory."""
    from distributed import Client

    with Client(cluster) as client:
        client.wait_for_workers(2, timeout=60)
        yield client
