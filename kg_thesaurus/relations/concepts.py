"""Concepts: the sets of terms that mean the same, and their hierarchy.

Lookups, rules, SKOS and the checks on decisions all take their concepts from here. A word may be a
term of several. Equivalence never chains through such a word, or across a denial.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple
from urllib.parse import quote

from kg_thesaurus.relations.hierarchy import hierarchy
from kg_thesaurus.relations.relation import EQUIVALENCES, Relation
from kg_thesaurus.sources.descriptions import BROADER, PREFERRED, Description, Statement

MOST_SUGGESTED = 8  # terms that suggestions may join into one concept
LEAST_IN_TREE = 0.32  # the confidence of a suggested parent
DECIDED, SURE, SUGGESTED = "decided", "sure", "suggested"


@dataclass(eq=False)
class Concept:
    """Its terms are words of the thesaurus, the preferred first. An imported one may have none."""

    terms: list[str]
    descriptions: list[Description] = field(default_factory=list)
    name: str = ""  # its own URI, or the end of the one that kgt gives it

    @property
    def stated(self) -> Description | None:
        """The description from a vocabulary, if it is from one."""
        return next((one for one in self.descriptions if one.is_stated), None)

    @property
    def is_imported(self) -> bool:
        """Whether it came from SKOS, with its own URI and labels."""
        return any(one.is_imported for one in self.descriptions)

    @property
    def is_deprecated(self) -> bool:
        """Whether it is no longer to be used."""
        return any(one.is_deprecated for one in self.descriptions)

    @property
    def label(self) -> str:
        """What to show it as."""
        preferred = (one.value for one in self.statements(PREFERRED))
        return self.terms[0] if self.terms else next(preferred, self.name)

    def statements(self, *predicates: str) -> list[Statement]:
        """All that is stated of it, or only with these predicates."""
        every = (one for description in self.descriptions for one in description.statements)
        return [one for one in every if not predicates or one.predicate in predicates]


class Link(NamedTuple):
    """A concept's place in the tree."""

    parent: Concept
    standing: str  # decided, sure or suggested


def name_of_word(key: str) -> str:
    """The end of the URI of a concept that is named after the word with this key."""
    return f"word-{quote(key, safe='')}"


class Concepts:
    """The concepts of some words. `of` has each word's, and `named` has all by any of their names.

    `words` gives each one's key and count. `relations` are those that stand, the firmest first, and
    `denied` the pairs that an editor has said are not equivalent.
    """

    def __init__(
        self,
        words: Mapping[str, tuple[str, int | None]],
        relations: Sequence[Relation],
        denied: Iterable[tuple[str, str]],
        descriptions: Iterable[Description],
    ) -> None:
        self._relations = [r for r in relations if r.sure and r.word1 in words and r.word2 in words]
        self._suggested = [
            r
            for r in relations
            if r.relation == "broader" and not r.sure and words.keys() >= {*r.words}
        ]
        self.of: dict[str, list[Concept]] = {text: [] for text in words}
        self._wordless: list[Concept] = []
        self._describe([one for one in descriptions if one.is_concept])
        for text, own in self.of.items():
            own += [] if own else [Concept([text])]
        opposed = [r for r in relations if r.relation == "opposite"]
        self._denied = partners([*denied, *(r.words for r in opposed if r.decided)])
        self._doubted = partners(
            r.words
            for r in relations
            if r.relation == "opposite" or (r.relation == "broader" and r.decided)
        )
        self._demoted: dict[str, int] = {}
        for relation in self._relations:
            if relation.relation in EQUIVALENCES:
                self._join(relation)
        every = (concept for own in self.of.values() for concept in own)
        self.all = list(dict.fromkeys([*every, *self._wordless]))
        self.named: dict[str, Concept] = {}
        for concept in sorted(self.all, key=lambda concept: not concept.descriptions):
            self._finish(concept, words)

    def main(self, term: str) -> Concept | None:
        """The one concept that a word stands for: its only one, or else the only one it leads."""
        own = self.of[term]
        own = [concept for concept in own if not concept.is_deprecated] or own
        own = own if len(own) == 1 else [concept for concept in own if concept.terms[0] == term]
        return own[0] if len(own) == 1 else None

    def equivalents(self, term: str) -> list[str]:
        """The terms of all of a word's live concepts, itself too, unless an editor denies it."""
        own = (other for c in self.of[term] if not c.is_deprecated for other in c.terms)
        barred = self._denied.get(term, ())
        return [other for other in dict.fromkeys([*own, term]) if other not in barred]

    @cached_property
    def decided_links(self) -> list[tuple[Concept, Concept]]:
        """Each (narrower, broader) that a vocabulary or an editor states. They may form a cycle."""
        stated = {
            (concept, self.named[one.value]): None
            for concept in self.all
            for one in concept.statements(BROADER)
            if one.value in self.named
        }
        pairs = [r.words for r in self._relations if r.relation == "broader" and r.decided]
        links = [
            (self.main(a) or self.of[a][0], self.main(b) or self.of[b][0])
            for a, b in pairs
            if not any((low, high) in stated for low in self.of[a] for high in self.of[b])
        ]
        return [*stated, *(link for link in links if link[0] is not link[1] or not link[0].stated)]

    def parents(self, known: Iterable[tuple[str, str]] = ()) -> dict[Concept, list[Concept]]:
        """Each concept's broader ones: decided, then from the `known` pairs of words, then sure.

        An imported concept keeps all of its own links, and gets no suggested ones.
        """
        sure = (r.words for r in self._relations if r.relation == "broader" and not r.decided)
        found = list(self._between_concepts([*known, *sure]))
        links = hierarchy([*self.decided_links, *found])
        links.update(link for link in self.decided_links if link[0].is_imported)
        parents = defaultdict(list)
        for child, parent in sorted(links, key=lambda link: (link[0].name, link[1].name)):
            parents[child].append(parent)
        return dict(parents)

    def tree(
        self, known: Iterable[tuple[str, str]] = (), *, sure: bool = False
    ) -> dict[Concept, Link]:
        """The firmest parent of each concept that has any. Unless `sure`, it may be suggested."""
        parents, decided = self.parents(known), set(self.decided_links)
        ranks = {r.words: place for place, r in enumerate(self._relations)}

        def order(child: Concept, parent: Concept) -> tuple[bool, int]:
            pairs = product(child.terms, parent.terms)
            return (child, parent) not in decided, min((ranks.get(p, -1) for p in pairs), default=0)

        links = [
            (child, parent, DECIDED if (child, parent) in decided else SURE)
            for child, own in parents.items()
            for parent in sorted(own, key=partial(order, child))
        ]
        likely = [r.words for r in self._suggested if r.confidence >= LEAST_IN_TREE and not sure]
        links += [(*link, SUGGESTED) for link in self._between_concepts(likely)]
        tree: dict[Concept, Link] = {}
        for child, parent, standing in links:
            top = parent
            while child not in tree and top in tree:
                top = tree[top].parent
            if child not in tree and top is not child:
                tree[child] = Link(parent, standing)
        return tree

    def _between_concepts(self, pairs: list[tuple[str, str]]) -> Iterator[tuple[Concept, Concept]]:
        for child, parent in (map(self.main, pair) for pair in pairs):
            if (
                child
                and parent
                and not (child.is_imported or child.is_deprecated or parent.is_deprecated)
            ):
                yield child, parent

    def _describe(self, descriptions: list[Description]) -> None:
        """A vocabulary's descriptions are concepts. An editor's joins that of its word."""
        for one in sorted(descriptions, key=lambda one: (not one.is_stated, one.key)):
            terms = list(dict.fromkeys(term for term in one.terms if term and term in self.of))
            if one.removed[:1] == [True] if one.is_imported else not terms:
                continue
            if not one.is_stated and (own := self.of[terms[0]]):
                (self.main(terms[0]) or own[0]).descriptions.append(one)
                continue
            concept = Concept(terms, [one])
            self._wordless += [] if terms else [concept]
            for term in terms:
                self.of[term].append(concept)

    def _join(self, relation: Relation) -> None:
        """Make two concepts one or, where that would chain, let one word be a term of both."""
        a, b = relation.words
        firsts, seconds = self.of[a], self.of[b]
        if not any(concept in seconds for concept in firsts):
            if len(firsts) == len(seconds) == 1 and self._may_merge(
                relation, firsts[0], seconds[0]
            ):
                self._merge(
                    *sorted((firsts[0], seconds[0]), key=lambda c: (bool(c.stated), len(c.terms)))
                )
            elif not relation.decided:
                return
            elif len(seconds) == 1 and self._denied.get(a, set()).isdisjoint(seconds[0].terms):
                self._share(a, seconds[0])
            elif len(firsts) == 1 and self._denied.get(b, set()).isdisjoint(firsts[0].terms):
                self._share(b, firsts[0])
            else:
                self._share(b, concept := Concept([]))
                self._share(a, concept)
        self._demoted[a] = max(self._demoted.get(a, 0), 1 + relation.decided)

    def _may_merge(self, relation: Relation, first: Concept, second: Concept) -> bool:
        a, b = relation.words
        if (first.stated and second.stated) or first.is_deprecated or second.is_deprecated:
            return False
        if relation.decided:  # a second full form is a second meaning
            return not (relation.relation == "abbreviation" and a in self._demoted) and _allowed(
                first, second, self._denied
            )
        return (
            len(first.terms) + len(second.terms) <= MOST_SUGGESTED
            and all(c.terms[0] == term for c, term in ((first, a), (second, b)) if c.stated)
            and _allowed(first, second, self._denied)
            and _allowed(first, second, self._doubted)
        )

    def _merge(self, gone: Concept, kept: Concept) -> None:
        kept.descriptions += gone.descriptions
        for term in gone.terms:
            self.of[term].remove(gone)
            self._share(term, kept)

    def _share(self, term: str, concept: Concept) -> None:
        if concept not in self.of[term]:
            concept.terms.append(term)
            self.of[term].append(concept)

    def _finish(self, concept: Concept, words: Mapping[str, tuple[str, int | None]]) -> None:
        """Put its preferred term first, and give it a name that no other has."""
        if len(concept.terms) > 1 and not concept.is_imported:
            concept.terms.sort(key=lambda term: self._preference(concept, term, words[term][1]))
        own = sorted(concept.descriptions, key=lambda d: (not d.is_imported, d.is_stated, d.key))
        names = [one.key for one in own] or [name_of_word(words[t][0]) for t in concept.terms]
        concept.name = next((name for name in names if name not in self.named), names[0])
        while concept.name in self.named:  # every one of its words has given its name to another
            concept.name += "-2"
        self.named.update(dict.fromkeys([concept.name, *(one.key for one in own)], concept))

    def _preference(self, concept: Concept, term: str, count: int | None) -> tuple[object, ...]:
        """A word that has only this meaning comes first. A line of synonyms keeps its order."""
        is_shared = len(self.of[term]) > 1
        if concept.stated:
            return (is_shared,)
        return is_shared, self._demoted.get(term, 0), -(count or 0), term


def partners(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """For each word of some pairs, the words that it is paired with."""
    found = defaultdict(set)
    for a, b in pairs:
        found[a].add(b)
        found[b].add(a)
    return dict(found)


def _allowed(first: Concept, second: Concept, barred: Mapping[str, Collection[str]]) -> bool:
    few, many = sorted((first.terms, second.terms), key=len)
    return not any(other in many for term in few for other in barred.get(term, ()))
