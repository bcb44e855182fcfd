"""Runs the README's first Python example and first command against an installed Leastway, and
checks that it has the page's files."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path

import leastway

CHECKOUT = Path(__file__).resolve().parent.parent
README = (CHECKOUT / "README.md").read_text("utf-8")

assert CHECKOUT not in Path(leastway.__file__).parents, "this is the checkout, not an install"
assert find_spec("Cython") is None, "Cython is installed here, and users will not have it"

example = re.search(r"```pycon\n(.*?)```", README, re.DOTALL)[1]
command = re.search(r"(?m)(?:^|&& )leastway (.*)", README)[1]
program = os.path.join(sysconfig.get_path("scripts"), "leastway")
with tempfile.TemporaryDirectory() as folder, chdir(folder):
    shutil.copytree(CHECKOUT / "examples", "examples")
    test = doctest.DocTestParser().get_doctest(example, {}, "README", "README.md", 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed
    subprocess.run([program, *shlex.split(command, comments=True)], check=True)

page = Path("leastway", "play", "static")
installed, own = (
    {file.relative_to(root) for file in (root / page).rglob("*")}
    for root in (Path(leastway.__file__).parents[1], CHECKOUT / "src")
)
assert installed == own, f"the page's files differ: {installed ^ own}"
