"""Puts the page's questions to a desk, or to a server, with no browser."""

import io
import json
import signal
import subprocess
import sys
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import numpy as np

from leastway.cli.maps import MapFile
from leastway.cli.play.origin import origin_of
from leastway.formats import Marks
from leastway.play._desk import Desk
from leastway.play._origins import Origin
from leastway.play._parcel import pack

MAPS = Path(__file__).parents[2] / "examples" / "maps"


def unpack(parcel):
    length = int.from_bytes(parcel[:4], "little")

    def opened(value):
        if "$array" not in value:
            return value
        kind, start, size = value["$array"]
        assert (4 + length + start) % 8 == 0
        return np.frombuffer(parcel, kind, size, 4 + length + start)

    return json.loads(parcel[4 : 4 + length], object_hook=opened)


class Tab:
    """Holds a drawing, as the page does."""

    def __init__(self, origin=None, source=None):
        self.desk, self.edits = Desk(origin), []
        self.source = source or self.send("maps")["maps"][0]["source"]
        self.picture = self.send("picture", source=self.source)
        self.rules, (self.start, self.goal) = self.picture["rules"], self.picture["ends"]

    @classmethod
    def on_map(cls, map):
        return cls(Origin("map", map, Marks([], [])))

    @classmethod
    def on_file(cls, file, **flags):
        return cls(origin_of(MapFile(str(file), flags)))

    def send(self, question, **request):
        return unpack(pack(self.desk.answer(question, json.loads(json.dumps(request)))))

    def ask(self, question, is_new=True, **more):
        drawing = {"source": self.source, "rules": self.rules, "edits": self.edits}
        ends = {"start": self.start, "goal": self.goal}
        return self.send(
            question, tab="t", version=1, drawing=drawing if is_new else None, **ends | more
        )

    def paint(self, values):
        """A dict of values by their places."""
        self.edits = [[at, 1, None if v == np.inf else v] for at, v in sorted(values.items())]

    def cells(self, nodes):
        return [divmod(int(node), self.picture["shape"][1]) for node in nodes if node >= 0]


def path_of_program(program):
    names = {}
    with redirect_stdout(io.StringIO()) as printed:
        exec(program, names)
    assert printed.getvalue().splitlines()[-1] == str(list(names["path"]))
    return names["path"]


@contextmanager
def serving(*arguments, port=0):
    """The command's address, until Ctrl-C stops it."""
    command = [sys.executable, "-m", "leastway", "play", *map(str, arguments), "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--port", str(port)], **pipes) as server:
        try:
            address = server.stdout.readline().strip()
            assert address, server.stderr.read()
            yield address
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=20) == ("", "Ctrl-C stops the server\n")
            assert server.returncode == 130
        finally:
            server.kill()
