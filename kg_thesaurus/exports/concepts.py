"""Concepts: the sets of terms that are surely, or by decision, equivalent; and their hierarchy."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from kg_thesaurus.graph import taxonomy
from kg_thesaurus.graph.decisions import EQUIVALENCES
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.relations.hierarchy import hierarchy

MOST_SUGGESTED = 8  # terms that suggestions may join into one concept


def concepts_of(source: Snapshot) -> dict[str, list[str]]:
    """For each word, the terms of its concept, with the preferred one first.

    A suggestion does not join two sets between which anything is decided or opposite.
    """
    relations, decisions = source.relations(), source.suggestions[1]
    apart = {d.pair for d in decisions if d.denies(d.a, d.b, "synonym")}
    apart |= {
        (min(r.word1, r.word2), max(r.word1, r.word2))
        for r in relations
        if r.relation == "opposite" or (r.relation == "broader" and r.decided)
    }
    sets = {text: [text] for text in source.words}
    demoted: defaultdict[str, int] = defaultdict(int)
    for r in (r for r in relations if r.sure and r.relation in EQUIVALENCES):
        first, second = sets[r.word1], sets[r.word2]
        if first is not second and (
            r.decided
            or (
                len(first) + len(second) <= MOST_SUGGESTED
                and apart.isdisjoint((min(pair), max(pair)) for pair in product(first, second))
            )
        ):
            second += first
            sets.update(dict.fromkeys(first, second))
        if sets[r.word1] is sets[r.word2]:
            demoted[r.word1] = max(demoted[r.word1], 1 + r.decided)
    for terms in {id(terms): terms for terms in sets.values() if len(terms) > 1}.values():
        terms.sort(key=lambda text: (demoted[text], -(source.words[text].count or 0), text))
    return sets


def broader_of(source: Snapshot, concepts: dict[str, list[str]]) -> dict[str, list[str]]:
    """Each concept's broader ones, by preferred terms: decided, from the taxonomy, and sure."""
    upward = [r for r in source.relations() if r.relation == "broader" and r.sure]
    denials = defaultdict(list)
    for decision in source.suggestions[1]:
        denials[decision.pair].append(decision)
    links = [
        *((r.word1, r.word2) for r in upward if r.decided),
        *(
            (a, b)
            for a, b in _from_taxonomy(source)
            if not any(d.denies(a, b, "broader") for d in denials[min(a, b), max(a, b)])
        ),
        *((r.word1, r.word2) for r in upward if not r.decided),
    ]
    parents = defaultdict(list)
    for child, parent in sorted(hierarchy((concepts[a][0], concepts[b][0]) for a, b in links)):
        parents[child].append(parent)
    return dict(parents)


def _from_taxonomy(source: Snapshot) -> Iterator[tuple[str, str]]:
    """Pairs of (narrower, broader) words that the loaded taxonomy implies, if unambiguous."""
    if not source.header.concepts:
        return
    meanings, parents = taxonomy.read_ancestry(source.database, source.header.name, [*source.words])
    words = defaultdict(list)
    for text, own in sorted(meanings.items()):
        if len(own) == 1:
            words[own[0]].append(text)
    for concept, texts in list(words.items()):
        level = set(parents[concept])
        above: set[str] = set()
        while level:
            above.update(min(words[up]) for up in level if up in words)
            level = {higher for up in level if up not in words for higher in parents[up]}
        yield from product(texts, sorted(above))
