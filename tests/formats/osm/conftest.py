import re
from xml.sax.saxutils import quoteattr

import pytest

import leastway as lw
from leastway._describe import view_graph


def tag_xml(text):
    pairs = re.findall(r"(\S+?)=(.*?)(?= \S+=|$)", text)
    return "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in pairs)


@pytest.fixture(scope="session")
def xml():
    """An extract in short. The node 23 lies in column 2 and row 3 of a lattice of 0.001 degrees.

    A way is "11 12 13 | highway=path", and a road if it has no highway tag; ways count from 1. A
    relation is "from=w1 via=n12 to=w2 | restriction=no_left_turn".
    """

    def xml(*ways, relations=(), nodes=None, missing=()):
        ways = [way.partition("|")[::2] for way in ways]
        lines = ['<osm version="0.6">']
        for node in sorted({int(n) for refs, _ in ways for n in refs.split()} - {*missing}):
            lon, lat = divmod(abs(node), 10)
            tags = tag_xml((nodes or {}).get(node, ""))
            lines.append(f'<node id="{node}" lon="{lon / 1000}" lat="{lat / 1000}">{tags}</node>')
        for number, (refs, tags) in enumerate(ways, 1):
            tags += "" if re.search("highway=|route=|railway=", tags) else " highway=residential"
            refs = "".join(f'<nd ref="{node}"/>' for node in refs.split())
            lines.append(f'<way id="{number}">{refs}{tag_xml(tags.strip())}</way>')
        kinds = {"n": "node", "w": "way", "r": "relation"}
        for number, relation in enumerate(relations, 1):
            members, _, tags = relation.partition("|")
            tags += "" if "type=" in tags else " type=restriction"
            members = "".join(
                f'<member type="{kinds[kind]}" ref="{ref}" role="{role}"/>'
                for role, kind, ref in re.findall(r"(\w+)=(\w)(\S+)", members)
            )
            lines.append(f'<relation id="{number}">{members}{tag_xml(tags.strip())}</relation>')
        return "\n".join([*lines, "</osm>\n"])

    return xml


@pytest.fixture(scope="session")
def roads(xml, tmp_path_factory):
    """The graph of an extract that is given as for `xml`."""
    path = tmp_path_factory.mktemp("osm") / "a.osm"

    def roads(*ways, relations=(), nodes=None, missing=(), **options):
        path.write_text(xml(*ways, relations=relations, nodes=nodes, missing=missing), "utf-8")
        return lw.load(path, **options)

    return roads


@pytest.fixture(scope="session")
def counts():
    """The notes that count something."""
    return lambda graph: {k: v for k, v in view_graph(graph).notes.items() if isinstance(v, int)}
