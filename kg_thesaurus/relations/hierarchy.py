"""Make links to broader terms into a hierarchy: no cycle, and no link that a chain implies."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def acyclic(links: Iterable[tuple[Node, Node]]) -> dict[Node, dict[Node, None]]:
    """Each node's parents, from (narrower, broader) links. In a cycle, the earlier ones win."""
    parents: dict[Node, dict[Node, None]] = {}
    inner: set[Node] = set()
    for child, parent in links:
        if child != parent and not (child in inner and child in ancestors(parents, parent)):
            parents.setdefault(child, {})[parent] = None
            inner.add(parent)
    return parents


def hierarchy(links: Iterable[tuple[Node, Node]]) -> set[tuple[Node, Node]]:
    """The links of `acyclic`, less those that a chain of others implies."""
    parents, kept = acyclic(links), set[tuple[Node, Node]]()
    for child, own in parents.items():
        implied = _above(parents, list(own)) if len(own) > 1 else ()
        kept.update((child, parent) for parent in own if parent not in implied)
    return kept


def ancestors(parents: Mapping[Node, Iterable[Node]], node: Node) -> Collection[Node]:
    """Every node above this one."""
    return _above(parents, [node])


def _above(parents: Mapping[Node, Iterable[Node]], waiting: list[Node]) -> Collection[Node]:
    found: dict[Node, None] = {}
    for node in waiting:
        for parent in parents.get(node, ()):
            if parent not in found:
                found[parent] = None
                waiting.append(parent)
    return found
