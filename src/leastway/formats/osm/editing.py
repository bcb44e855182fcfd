"""Finds two things in OSM XML that osmium ignores: JOSM's deletions and Overpass's errors."""

from leastway.formats.source import Source
from leastway.formats.xmltree import XmlReader

_SIGNS = (b'"delete"', b"'delete'", b'visible="false"', b"visible='false'", b"<remark")


def deleted_objects(source: Source) -> set[tuple[str, int]]:
    """The kind ("n", "w" or "r") and id of each object that an editor has marked as deleted.

    Also refuses an answer that Overpass broke off, which is well-formed but lacks roads.
    """
    if not _has_signs(source):  # parsing in Python takes several times as long as all the rest
        return set()
    reader = _Reader(source)
    reader.parse()
    return reader.deleted


def _has_signs(source: Source) -> bool:
    with source.open() as stream:
        text = stream.read(1 << 20)
        if b"\0" in text[:4]:  # UTF-16, in which the signs are spelt otherwise
            return True
        while not any(sign in text for sign in _SIGNS):
            if not (piece := stream.read(1 << 20)):
                return False
            text = text[-20:] + piece
    return True


class _Reader(XmlReader):
    def __init__(self, source: Source) -> None:
        super().__init__(source, "osm")
        self.deleted: set[tuple[str, int]] = set()

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        is_gone = attributes.get("action") == "delete" or attributes.get("visible") == "false"
        if is_gone and tag in ("node", "way", "relation"):
            try:
                self.deleted.add((tag[0], int(attributes.get("id", ""))))
            except ValueError:
                raise self.source.error(f"this {tag} has no whole number as its id", line) from None

    def end(self, tag: str, text: str) -> None:
        if tag == "remark" and "error" in text:
            raise self.source.error(f"Overpass did not finish this answer: {text[:200]!r}")
