"""Writes GraphML as OSMnx reads it: directed, with whole numbers for ids, and every attribute typed as a string."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from io import BytesIO

Attributes = Mapping[str, object]


def encode_graphml(
    graph: Attributes, nodes: Iterable[Attributes], edges: Iterable[tuple[int, int, Attributes]]
) -> bytes:
    """A node's id is its index."""
    keys: dict[tuple[str, str], str] = {}

    def data(owner: str, attributes: Attributes) -> str:
        return "".join(
            f'<data key="{keys.get((owner, name)) or keys.setdefault((owner, name), f"d{len(keys)}")}">'
            f"{escape(value) if isinstance(value, str) else value}</data>"
            for name, value in attributes.items()
        )

    def elements() -> Iterator[str]:
        yield f'<graph edgedefault="directed">{data("graph", graph)}\n'
        for number, attributes in enumerate(nodes):
            yield f'<node id="{number}">{data("node", attributes)}</node>\n'
        for source, target, attributes in edges:
            yield f'<edge source="{source}" target="{target}" id="0">{data("edge", attributes)}</edge>\n'
        yield "</graph>\n</graphml>\n"

    body = BytesIO()
    body.writelines(map(str.encode, elements()))
    head = ['<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n']
    head += [f'<key id="{keys[of, name]}" for="{of}" attr.name="{name}" attr.type="string"/>\n' for of, name in keys]
    return "".join(head).encode() + body.getbuffer()
