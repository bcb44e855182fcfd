"""The command's map as the page takes it, with the calls by which a program can load it again."""

import os

from leastway.cli.maps import MapFile
from leastway.errors import LeastwayError
from leastway.formats import FORMATS
from leastway.play._origins import Loading, Origin


def origin_of(opened: MapFile) -> Origin:
    loading = None
    # A program cannot read a pipe again, and the function made from a slope table has no source.
    if opened.path is not None and opened.slope_table is None:
        options = {
            name: os.path.abspath(os.path.expanduser(value))
            if name in ("positions", "friction") and value is not None
            else value
            for name, value in opened.options.items()
        }
        takes_rules = "diagonal" in FORMATS[opened.format].options
        loading = Loading(os.path.abspath(opened.path), options, opened.inflations, takes_rules)
    notes = ["the file's walls have their clearance, but those that you paint get none"]
    try:
        name, marks = os.path.basename(opened.name), opened.marks()
        return Origin(name, opened.map, marks, loading, notes if opened.inflations else [])
    except LeastwayError as error:
        error.args = (f"{opened.name}: {error}",)
        raise
