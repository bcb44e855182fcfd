"""XML as a stream, or as a tree whose elements know their line. No other file is ever opened."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from leastway.errors import LeastwayError, TooLargeError
from leastway.formats.source import Source, shown

MAX_DEPTH = 100
MAX_TAG_BYTES = 8 << 20  # expat scans an unfinished tag again with each piece of the file


def too_long(source: Source, line: int | None = None) -> TooLargeError:
    problem = f"an XML tag or comment is over the limit of {MAX_TAG_BYTES >> 20} MiB"
    return TooLargeError(f"{source.place(line)}: {problem}")


class XmlReader:
    """Hands each element to `start` and `end` as the file goes by, and keeps none of them.

    `tags` are the elements around the present one, outermost first. No tag has a namespace prefix.
    """

    def __init__(self, source: Source, root: str) -> None:
        self.source, self._root = source, root
        self.tags: list[str] = []
        self._texts: list[str] = []
        self._first_texts: list[int] = []  # where each open element's own begin in _texts

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        raise NotImplementedError

    def end(self, tag: str, text: str) -> None:
        raise NotImplementedError

    def parse(self) -> None:
        source = self.source
        parser = self._parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._texts.append
        parser.StartDoctypeDeclHandler = self._doctype
        try:
            source.check_packing()
            with source.open() as stream:
                size = 0
                while piece := stream.read(1 << 20):
                    parser.Parse(piece)
                    size += len(piece)
                    # The index is a C long, which has only 32 bits on Windows.
                    if (size - parser.CurrentByteIndex) % 2**32 > MAX_TAG_BYTES:
                        raise too_long(source, parser.CurrentLineNumber)
            parser.Parse(b"", True)
        except LeastwayError:
            raise
        except expat.ExpatError as error:
            problem = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
            raise source.error(problem, error.lineno) from None
        except (LookupError, ValueError) as error:
            problem = f"the XML's encoding is not read ({error}); save it as UTF-8"
            raise source.error(problem) from None
        finally:
            del self._parser  # whose handlers refer back to the reader

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tags, texts, line = self.tags, self._texts, self._parser.CurrentLineNumber
        tag = tag.rpartition(":")[2]
        if not tags:
            if tag != self._root:
                problem = f"expected the element {self._root!r}, not {shown(tag)}"
                raise self.source.error(problem, line)
        elif len(tags) >= MAX_DEPTH:
            raise self.source.error(f"the XML is nested more than {MAX_DEPTH} deep", line)
        elif len(texts) > self._first_texts[-1] and texts[-1].isspace():
            texts.pop()  # indentation, which would pile up in an element with many children
        self.start(tag, attributes, line)
        tags.append(tag)
        self._first_texts.append(len(texts))

    def _end(self, _: str) -> None:
        first = self._first_texts.pop()
        text = "".join(self._texts[first:]).strip()
        del self._texts[first:]
        self.end(self.tags.pop(), text)

    def _doctype(self, _name: str, _system: str | None, _public: str | None, has_own: bool) -> None:
        if has_own:  # a few lines of entities can stand for gigabytes
            problem = "XML that declares entities or a document type of its own is not read"
            raise self.source.error(problem, self._parser.CurrentLineNumber)


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""
    children: list[Element] = field(default_factory=list)

    def all(self, tag: str) -> Iterator[Element]:
        return (child for child in self.children if child.tag == tag)


class _TreeReader(XmlReader):
    def __init__(self, source: Source, root: str) -> None:
        super().__init__(source, root)
        self.open_elements = [Element("", {}, 0)]

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        element = Element(tag, attributes, line)
        self.open_elements[-1].children.append(element)
        self.open_elements.append(element)

    def end(self, tag: str, text: str) -> None:
        self.open_elements.pop().text = text


def read_xml(source: Source, root: str) -> Element:
    reader = _TreeReader(source, root)
    reader.parse()
    return reader.open_elements[0].children[0]
