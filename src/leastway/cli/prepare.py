"""`leastway prepare`: index a map once, and save it for quick queries."""

import os
import time
from typing import Annotated, Any

from leastway.cli import console, flags, output
from leastway.cli.flags.of_maps import with_map_flags
from leastway.cli.maps import MapFile


@with_map_flags
def prepare(
    file: flags.MapArgument,
    *,
    out: Annotated[str, flags.output_option("The .lw file to write.")],
    map_flags: dict[str, Any],
) -> int:
    """Build a map's index, and save both for the other commands to load."""
    output.check_target("--output", out, (".lw",))
    map = MapFile(file, map_flags).map
    began = time.perf_counter()
    with console.progress_bar("prepare") as progress:
        map.prepare(progress=progress)
    seconds = time.perf_counter() - began
    map.save(out)
    size = os.path.getsize(os.path.expanduser(out))
    print(f"prepared in {seconds:.2f} s" if map.is_prepared else "no index would help on this map")
    print(f"wrote {console.printable(out)} ({size:,} bytes)")
    return 0
