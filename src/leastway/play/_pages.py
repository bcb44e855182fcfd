"""Puts the HTML together from the files in static/."""

import re
from base64 import b64encode
from json import dumps
from pathlib import Path

STATIC = Path(__file__).with_name("static")
_IMPORT = re.compile(r'(?<=from ")\.{1,2}/[\w/.-]+\.js(?=";)')


def page(name: str) -> str:
    """An HTML file, with each `<!-- include file -->` replaced by that file."""

    def part(match: re.Match[str]) -> str:
        return f"<style>{_read(match[1])}</style>" if match[1].endswith(".css") else _read(match[1])

    return re.sub(r"<!-- include ([\w.-]+) -->", part, _read(name))


def import_map(entry: str) -> str:
    """An import map that holds a module and all that it imports, so that one file can run them.

    A module in a data: URL has no folder, so each is known by its path from static/.
    """
    modules: dict[str, str] = {}

    def add(file: Path) -> str:
        name = file.resolve().relative_to(STATIC.resolve()).as_posix()
        if name not in modules:
            modules[name] = ""
            code = _IMPORT.sub(lambda match: add(file.parent / match[0]), _read(name))
            modules[name] = f"data:text/javascript;base64,{b64encode(code.encode()).decode()}"
        return name

    add(STATIC / entry)
    return dumps({"imports": modules})


def _read(name: str) -> str:
    return (STATIC / name).read_text("utf-8")
