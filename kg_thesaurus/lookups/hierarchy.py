"""All concepts as one tree. Those without a parent stand under topics, which are communities."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.relations.concepts import Concept


@dataclass(frozen=True)
class Branch:
    """A concept's place in the tree. Concepts are given by their preferred labels."""

    word: str
    parent: str | None
    standing: str | None  # of the link to its parent: decided, sure or suggested
    topic: str | None  # that of the concept at the top of its branch
    depth: int  # 0 at the top
    children: int  # in the whole tree


class Topic(NamedTuple):
    """A community of the top level."""

    id: str
    label: str  # the editor's name for it, if it has one


class ConceptTree:
    """`ranked` has the concepts, those with the best terms first. `links` has their parents."""

    def __init__(self, source: Snapshot, *, sure: bool = False) -> None:
        self.concepts, words = source.concepts, source.words
        self.links = self.concepts.tree(source.implied, sure=sure)

        def merit(concept: Concept) -> tuple[float, int]:
            own = [words[term] for term in concept.terms if term in words]
            return max(((w.termhood or 0, w.count or 0) for w in own), default=(0, 0))

        live = (concept for concept in self.concepts.all if not concept.is_deprecated)
        self.ranked = sorted(live, key=merit, reverse=True)
        self._children = defaultdict(list)
        for concept in self.ranked:
            if concept in self.links:
                self._children[self.links[concept].parent].append(concept)
        tops: dict[str, Topic] = {}
        for row in source.communities():
            tops[row["id"]] = tops.get(row["parent"]) or Topic(
                row["id"], row["name"] or row["label"]
            )
        self._topics = {text: tops.get(word.community or "") for text, word in words.items()}

    def topic(self, root: Concept) -> Topic | None:
        """That of a concept without a parent. One that has no word yet has none."""
        return next(filter(None, map(self._topics.get, root.terms)), None)

    def with_ancestors(self, concepts: Iterable[Concept]) -> list[Concept]:
        """Each of them, and then those above it, without repeats."""
        found: dict[Concept, None] = {}
        for start in concepts:
            concept = start
            while concept not in found:
                found[concept] = None
                concept = self.links[concept].parent if concept in self.links else concept
        return list(found)

    def branches(self, word: str | None = None, top: int | None = None) -> list[Branch]:
        """The tree, depth first: whole, or above and below a word. `top` keeps only the best."""
        chosen = self.ranked
        if word is not None:
            below = list(self.concepts.of[word])
            for concept in below:
                below += self._children.get(concept, ())
            inside = set(below)
            chosen = [*self.concepts.of[word], *(c for c in chosen if c in inside)]
            chosen = list(dict.fromkeys(chosen))
        shown = dict.fromkeys(self.with_ancestors(chosen[:top]))
        by_topic: dict[Topic | None, list[Concept]] = {}
        for root in (concept for concept in shown if concept not in self.links):
            by_topic.setdefault(self.topic(root), []).append(root)
        return [
            branch
            for topic, roots in by_topic.items()
            for branch in self._walk(roots, shown, topic and topic.label)
        ]

    def _walk(
        self, roots: list[Concept], shown: Collection[Concept], topic: str | None
    ) -> Iterator[Branch]:
        waiting = [(root, 0) for root in reversed(roots)]
        while waiting:
            concept, depth = waiting.pop()
            link, children = self.links.get(concept), self._children.get(concept, [])
            parent, standing = (link.parent.label, link.standing) if link else (None, None)
            yield Branch(concept.label, parent, standing, topic, depth, len(children))
            waiting += [(child, depth + 1) for child in reversed(children) if child in shown]
