"""Make links to broader terms into a hierarchy: no cycle, and no link that a chain implies."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def hierarchy(
    links: Iterable[tuple[Node, Node]], firm: Collection[tuple[Node, Node]] = ()
) -> set[tuple[Node, Node]]:
    """The (narrower, broader) links to keep. Of those that form a cycle, the earlier ones win.

    A `firm` link does not give way to a chain that is not firm; that chain is broken instead.
    """
    parents: defaultdict[Node, dict[Node, None]] = defaultdict(dict)
    for child, parent in links:
        if child != parent and child not in _ways_up(parents, [parent]):
            parents[child][parent] = None
    for child in [node for node, own in parents.items() if len(own) > 1]:
        for parent in list(parents[child]):
            while parent in parents[child]:
                below = _ways_up(parents, [other for other in parents[child] if other != parent])
                if parent not in below:
                    break
                chain = [parent]
                while chain[-1] in below:
                    chain.append(below[chain[-1]])
                steps = zip([*chain[1:], child], chain, strict=True)
                weak = [step for step in steps if step not in firm and (child, parent) in firm]
                narrower, broader = weak[-1] if weak else (child, parent)
                del parents[narrower][broader]
    return {(child, parent) for child, own in parents.items() for parent in own}


def ancestors(parents: Mapping[Node, Iterable[Node]], node: Node) -> Collection[Node]:
    """Every node above this one."""
    return _ways_up(parents, [node]).keys()


def _ways_up(parents: Mapping[Node, Iterable[Node]], starts: list[Node]) -> dict[Node, Node]:
    """Each node above `starts`, with a node just below it on a way there."""
    below: dict[Node, Node] = {}
    for node in (waiting := list(starts)):
        for parent in parents.get(node, ()):
            if parent not in below:
                below[parent] = node
                waiting.append(parent)
    return below
