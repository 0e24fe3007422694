"""Walks over the graph of which rule leads to which."""

from collections.abc import Callable, Collection, Iterable, Mapping

from bocage.core.trampoline import Recursion, run


def reachable(starts: Iterable[int], following: Callable[[int], Iterable[int]]) -> set[int]:
    seen = set(starts)
    unvisited = list(seen)
    while unvisited:
        for node in following(unvisited.pop()):
            if node not in seen:
                seen.add(node)
                unvisited.append(node)
    return seen


def components(edges: Mapping[int, Collection[int]]) -> list[list[int]]:
    """The strongly connected components, each after all that it leads to (Tarjan, 1972). Other nodes are left out."""
    found: list[list[int]] = []
    order: dict[int, int] = {}
    open_nodes: list[int] = []

    def visit(node: int) -> Recursion[int]:
        earliest = order[node] = len(order)
        position = len(open_nodes)
        open_nodes.append(node)
        for target in edges[node]:
            if target in edges:
                earliest = min(earliest, order[target] if target in order else (yield visit(target)))
        if earliest == order[node]:
            found.append(sorted(open_nodes[position:]))
            order.update(dict.fromkeys(open_nodes[position:], len(edges)))
            del open_nodes[position:]
        return earliest

    for node in edges:
        if node not in order:
            run(visit(node))
    return found


def cycles(edges: Mapping[int, Collection[int]]) -> list[list[int]]:
    """The components in which a node leads back to itself."""
    return [nodes for nodes in components(edges) if nodes[1:] or nodes[0] in edges[nodes[0]]]
