"""A pytest plugin for NetworkX's own tests: writes what the backend ran and what it declined."""

import json
from collections import Counter
from pathlib import Path

from leastway.integrations import networkx as backend
from leastway.integrations.networkx import _functions

ran, declined = Counter(), Counter()


def counted(name, function):
    def call(*args, **kwargs):
        answer = function(*args, **kwargs)
        ran[name] += 1
        return answer

    return call


def can_run(name, args, kwargs, ask=backend.can_run):
    verdict = ask(name, args, kwargs)
    if verdict is not True:
        declined[verdict] += 1
    return verdict


def pytest_sessionstart():
    backend.can_run = can_run
    for name in _functions.__all__:
        setattr(backend, name, counted(name, getattr(backend, name)))


def pytest_sessionfinish():
    Path("tally.json").write_text(json.dumps({"ran": ran, "declined": declined}))
