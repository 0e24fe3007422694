"""Writes directed GraphML, with whole numbers for ids."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from html import escape
from io import BytesIO
from itertools import repeat

from bocage.formats.xml_text import fit_for_xml

Attributes = Mapping[str, object]

_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}
_REMEMBERED = 1024
"""Most values come again and again: a class, a width, the name of a street."""


def encode_graphml(
    graph: Attributes, nodes: Iterable[Attributes], edges: Iterable[tuple[int, int, Attributes]], *, typed: bool
) -> bytes:
    """An id is an index. Unless it is `typed`, every value is declared a string, since OSMnx fails on any other."""
    keys: dict[tuple[str, str], tuple[str, str]] = {}

    @lru_cache(_REMEMBERED, typed=True)
    def datum(owner: str, name: str, value: object) -> str:
        key, _ = keys.setdefault((owner, name), (f"d{len(keys)}", _TYPES[type(value)] if typed else "string"))
        text = escape(fit_for_xml(value)) if isinstance(value, str) else str(value).lower() if typed else value
        return f'<data key="{key}">{text}</data>'

    def data(owner: str, attributes: Attributes) -> str:
        return "".join(map(datum, repeat(owner), attributes, attributes.values()))

    def elements() -> Iterator[str]:
        yield f'<graph edgedefault="directed">{data("graph", graph)}\n'
        for number, attributes in enumerate(nodes):
            yield f'<node id="{number}">{data("node", attributes)}</node>\n'
        for number, (source, target, attributes) in enumerate(edges):
            yield f'<edge source="{source}" target="{target}" id="{number}">{data("edge", attributes)}</edge>\n'
        yield "</graph>\n</graphml>\n"

    body = BytesIO()
    body.writelines(map(str.encode, elements()))
    head = ['<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n']
    for (owner, name), (key, kind) in keys.items():
        head.append(f'<key id="{key}" for="{owner}" attr.name="{escape(fit_for_xml(name))}" attr.type="{kind}"/>\n')
    return "".join(head).encode() + body.getbuffer()
