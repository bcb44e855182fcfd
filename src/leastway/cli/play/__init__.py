"""`leastway play`: a page on which to draw a map and watch A* think."""

import threading
from typing import Annotated, Any

import typer

from leastway.cli import console
from leastway.cli.flags import as_flag, option
from leastway.cli.flags.of_maps import with_map_flags
from leastway.cli.maps import MapFile
from leastway.errors import InputError


@with_map_flags
def play(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="MAP", help="A 2-D grid, or a graph with positions. By default an example."
        ),
    ] = None,
    *,
    port: Annotated[
        int | None, option(None, help="By default 8642, or any that is free.", metavar="N")
    ] = None,
    no_browser: Annotated[
        bool, option(None, "--no-browser", help="Only print the address.")
    ] = False,
    map_flags: dict[str, Any],
) -> int:
    """Draw on a map in your browser, and watch the search. Ctrl-C stops it."""
    import webbrowser

    from leastway.cli.play.origin import origin_of
    from leastway.play._desk import Desk
    from leastway.play._server import HOST, listen, serve

    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"--port must be from 0 to 65535, not {port}")
    if file is None and map_flags:
        raise InputError(
            f"{as_flag(next(iter(map_flags)))} says how to read a map, so it needs one"
        )
    with listen(port) as listener:
        desk = Desk(None if file is None else origin_of(MapFile(file, map_flags)))
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        print(address)
        console.remark("Ctrl-C stops the server")
        if not no_browser:  # in a thread, since opening a text-mode browser blocks
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve(desk, listener)
    return 0
