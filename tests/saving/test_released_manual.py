"""Programs written from a released manual keep working."""

import doctest
import io
import re
import shlex
import subprocess
import zipfile
from pathlib import Path

import pytest

from leastway.cli import main

RELEASE = "af7badf"  # 0.1.0


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Its manual and examples, in the working directory."""
    command = ["git", "archive", "--format=zip", RELEASE, "README.md", "docs/*.md", "examples"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True)
    if done.returncode:
        pytest.skip(f"this copy lacks the history back to {RELEASE}")
    zipfile.ZipFile(io.BytesIO(done.stdout)).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    return tmp_path


@pytest.mark.filterwarnings("ignore:every cost is 0 or 1")  # one example shows just that
def test_its_python_examples_print_what_they_did(release):
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for page in sorted(release.rglob("*.md")):
        text = re.sub(r"(?m)^ *```.*$", "", page.read_text("utf-8"))
        runner.run(doctest.DocTestParser().get_doctest(text, {}, page.name, page.name, 0))
    assert runner.tries > 100
    assert runner.failures == 0


def test_its_commands_print_what_they_did(release, capsys):
    manual = (release / "docs" / "command.md").read_text("utf-8")
    examples = re.findall(r"```console\n\$ leastway (.*?)\n(.*?)```", manual, re.DOTALL)
    assert len(examples) == 6
    for line, printed in examples:
        main(shlex.split(line))
        assert capsys.readouterr().out == printed
