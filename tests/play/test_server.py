"""The command, and what its server lets in."""

import http.client
import json
import socket
import subprocess
import sys
import threading
import webbrowser
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway.cli import main
from leastway.play import _server
from play.asking import MAPS, Tab, serving, unpack


@pytest.fixture(scope="module")
def send():
    with serving(MAPS / "lesson.txt") as address:
        host = urlsplit(address).netloc
        assert address == f"http://{host}/" and host.startswith("127.0.0.1:")

        def send(path, body=None, **headers):
            with closing(http.client.HTTPConnection(host, timeout=30)) as connection:
                named = {name.replace("_", "-"): value for name, value in headers.items()}
                connection.request("GET" if body is None else "POST", path, body, named)
                response = connection.getresponse()
                return response.status, response.read(), response.headers

        send.host = host
        yield send


def test_the_page_and_its_modules_are_served_and_may_fetch_nothing_else(send):
    status, page, headers = send("/")
    assert status == 200 and b'id="transport"' in page and b"<!-- include" not in page
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert send("/app/main.js")[2]["Content-Type"].startswith("text/javascript")
    assert unpack(send("/_private/maps", "{}")[1])["maps"][0]["name"] == "lesson.txt"


@pytest.mark.parametrize(
    "path", ["/../_desk.py", "/%2e%2e/_desk.py", "//etc/hostname", "/lesson.txt"]
)
def test_no_other_file_is_served(send, path):
    assert send(path)[:2] == (404, b"no such page")


def test_a_request_cannot_name_a_map_to_open(send):
    source = {"file": str(MAPS / "dungeon.txt")}
    status, said, _ = send("/_private/picture", json.dumps({"source": source}))
    assert status == 410 and b"another map" in said


@pytest.mark.parametrize("body", [None, "{}"])
def test_a_foreign_host_or_origin_is_refused(send, body):
    path, port = "/_private/maps" if body else "/", send.host.partition(":")[2]
    for host in ("example.com", f"localhost.example.com:{port}", f"example.com:{port}", ""):
        assert send(path, body, Host=host)[0] == 403
    for origin in ("http://example.com", "null", "http://127.0.0.1:1", f"https://{send.host}"):
        assert send(path, body, Origin=origin)[0] == 403
    assert send(path, body, Origin=f"http://{send.host}")[0] == 200
    assert send(path, body, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0] == 200


def test_a_large_request_is_refused_before_it_is_read(send):
    assert send("/_private/maps", "", Content_Length=str(1 << 40))[0] == 413
    assert send("/_private/maps", "", Transfer_Encoding="chunked")[0] == 411


@pytest.mark.parametrize(
    ("question", "body", "status", "said"),
    [
        ("maps", "{", 400, "not JSON"),
        ("maps", "[" * 100_000, 400, "not JSON"),
        ("maps", "[]", 400, "a request is an object"),
        ("open", "{}", 400, "the question must be one of"),
        ("path", '{"tab": "new", "version": 3}', 409, "does not have this drawing"),
        ("picture", '{"source": {"example": "\\ud800"}}', 400, "the example must be one of"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_its_cause(send, question, body, status, said):
    answer = send(f"/_private/{question}", body)
    assert answer[0] == status and said in answer[1].decode()


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 200)
    | st.floats()
    | st.sampled_from(["", "jps", 10**400]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["text", "file", "example", "values", "diagonal", "corners"]), inner
        )
    ),
    max_leaves=5,
)
PARTS = "start goal agents algorithm heuristic_weight any_angle view source rules edits"


@pytest.fixture(scope="module")
def tabs():
    return Tab(), Tab.on_file(MAPS / "trails.geojson", oneway="oneway")


@given(st.booleans(), st.sampled_from(["path", "search", "field", "tick", "program"]), JSON)
def test_no_value_in_a_request_gives_any_error_but_ours(tabs, on_roads, question, value):
    tab, outcomes = tabs[on_roads], []
    for part in PARTS.split():
        drawing = {"source": tab.source, "rules": tab.rules, "edits": []}
        request = {"start": tab.start, "goal": tab.goal, "agents": [0], "drawing": drawing}
        (drawing if part in drawing else request)[part] = value
        try:
            outcomes.append(tab.send(question, **request))
        except lw.LeastwayError as error:
            outcomes.append(str(error))
    assert all(outcomes)


def test_it_listens_on_this_machine_alone_and_steps_aside_from_a_port_in_use(monkeypatch, capsys):
    with _server.listen(0) as taken:
        host, port = taken.getsockname()
        assert (host, taken.family) == ("127.0.0.1", socket.AF_INET)
        monkeypatch.setattr(_server, "USUAL_PORT", port)
        with _server.listen(None) as other:
            assert other.getsockname()[1] != port
        assert main(["play", "--port", str(port)]) == 2
    assert f"cannot listen on port {port}: Address already in use" in capsys.readouterr().err


@pytest.mark.parametrize("flags", [[], ["--no-browser"]])
def test_the_printed_address_is_opened_unless_told_not_to(monkeypatch, capsys, flags):
    opened, done = [], threading.Event()
    monkeypatch.setattr(webbrowser, "open", lambda address: (opened.append(address), done.set()))
    monkeypatch.setattr(_server, "serve", lambda *_: done.wait(0.1 if flags else 30))
    assert main(["play", "--port", "0", *flags]) == 0
    assert opened == ([] if flags else capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["cube.npy"], "cube.npy: a page shows flat maps, and this grid is 3-D: 2 x 2 x 2"),
        ([MAPS / "towns.csv"], "where the nodes lie; give it --positions"),
        (["--diagonal"], "--diagonal says how to read a map, so it needs one"),
        (["absent.txt"], "there is no such file"),
        (["--port", 70000], "--port must be from 0 to 65535"),
    ],
)
def test_what_cannot_be_played_is_refused(arguments, problem, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.save("cube.npy", np.ones((2, 2, 2)))
    assert main(["play", *["--port", "0"] * ("--port" not in arguments), *map(str, arguments)]) == 2
    out, err = capsys.readouterr()
    assert out == "" and problem in err and err.count("\n") == 1


def test_the_page_names_its_extra_and_a_replay_needs_none(tmp_path):
    code = f"""
import sys
sys.modules.update(starlette=None, uvicorn=None, matplotlib=None)
from leastway.cli import main
print(main(["play"]), main(["path", {str(MAPS / "lesson.txt")!r}, "--animate", "a.html"]))"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.endswith("2 0\n") and 'pip install ".[play]"' in done.stderr
    assert (tmp_path / "a.html").read_text("utf-8").startswith("<!doctype html>")
