"""Runs every example in the manual and the docstrings."""

import doctest
import importlib
import pkgutil
import re
import shutil
from pathlib import Path

import pytest

import leastway

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
MODULES = [
    module.name
    for module in pkgutil.walk_packages(leastway.__path__, "leastway.")
    if "._core" not in module.name and "__main__" not in module.name
]


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text("utf-8"))


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture
def scratch_checkout(tmp_path, monkeypatch):
    """Examples read from examples/, and may write files beside it."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_as_shown(page, scratch_checkout):
    text = page.read_text("utf-8")
    assert "```python" not in text, "write examples as pycon, so that they are run"
    unfenced = re.sub(r"(?m)^ *```.*$", "", text)
    test = doctest.DocTestParser().get_doctest(unfenced, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    def leads_somewhere(link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    assert [link for link in links if not leads_somewhere(link)] == []


def test_the_docstrings_examples_run_as_shown(scratch_checkout):
    results = [
        doctest.testmod(importlib.import_module(name), optionflags=FLAGS)
        for name in ["leastway", *MODULES]
    ]
    assert sum(result.attempted for result in results) > 30
    assert sum(result.failed for result in results) == 0
