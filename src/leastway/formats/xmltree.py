"""XML as a tree whose elements know their line. Nothing outside the file is ever opened."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from leastway.errors import LeastwayError
from leastway.formats.source import Source, shown

MAX_DEPTH = 100


@dataclass(slots=True)
class Element:
    tag: str  # without a namespace prefix
    attributes: dict[str, str]
    line: int
    text: str = ""
    children: list[Element] = field(default_factory=list)

    def all(self, tag: str) -> Iterator[Element]:
        return (child for child in self.children if child.tag == tag)


def read_xml(source: Source, root: str) -> Element:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    document = Element("", {}, 0)
    open_elements = [document]
    texts: list[list[str]] = [[]]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag.rpartition(":")[2], attributes, parser.CurrentLineNumber)
        if len(open_elements) > MAX_DEPTH:
            raise source.error(f"the XML is nested more than {MAX_DEPTH} deep", element.line)
        open_elements[-1].children.append(element)
        open_elements.append(element)
        texts.append([])

    def end(_: str) -> None:
        open_elements.pop().text = "".join(texts.pop()).strip()

    def doctype(_name: str, _system: str | None, _public: str | None, has_own: bool) -> None:
        if has_own:  # a few lines of entities can stand for gigabytes
            problem = "XML that declares entities or a document type of its own is not read"
            raise source.error(problem, parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda text: texts[-1].append(text)
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(source.data, True)
    except LeastwayError:
        raise
    except expat.ExpatError as error:
        problem = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
        raise source.error(problem, error.lineno) from None
    except (LookupError, ValueError) as error:
        raise source.error(f"the XML's encoding is not read ({error}); save it as UTF-8") from None
    [top] = document.children
    if top.tag != root:
        raise source.error(f"expected the element {root!r}, not {shown(top.tag)}", top.line)
    return top
