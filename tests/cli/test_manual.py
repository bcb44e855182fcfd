import re
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs" / "command.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```console\n\$ leastway (.*?)\n(.*?)```", MANUAL, re.DOTALL))


def without_work(text):
    """Which search `auto` picks, and how much it expands, is free to change. So is the time."""
    work = r'\(\w+, \d+ expanded\)|"algorithm": "\w+", "expanded": \d+|\(in [\d.]+ s\)'
    return re.sub(work, "", text)


@pytest.mark.parametrize("line", EXAMPLES)
def test_the_manual_shows_what_the_command_prints(run, line):
    printed = run(line.replace("examples/maps/", "")).out
    assert without_work(printed) == without_work(EXAMPLES[line])
