"""The hierarchy of the concepts to export, which also draws on a loaded taxonomy."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from kg_thesaurus.graph import taxonomy
from kg_thesaurus.graph.decisions import pair_of
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.relations.concepts import Concept


def broader_of(source: Snapshot) -> dict[Concept, list[Concept]]:
    """Each concept's broader ones: decided, from the taxonomy, and sure."""
    denials = defaultdict(list)
    for decision in source.suggestions[1]:
        denials[decision.pair].append(decision)
    return source.concepts.parents(
        (a, b)
        for a, b in _from_taxonomy(source)
        if not any(d.denies(a, b, "broader") for d in denials[pair_of(a, b)])
    )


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
