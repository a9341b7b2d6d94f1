"""From what the finders suggest, and what a taxonomy says, to one relation for each pair."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from kg_thesaurus.relations.hierarchy import acyclic, ancestors
from kg_thesaurus.relations.relation import Relation

SURE, LONG_SHOT = 0.9, 0.25  # a synonym under the second gives way to any other relation
TAXONOMY_ODDS = 20  # by which a loaded taxonomy that agrees raises the odds of a suggestion


def settle(links: Iterable[Relation]) -> list[Relation]:
    """Keep one relation for each pair: an abbreviation, or else the surest and likeliest.

    Of the broader relations, those go that would close a cycle. One that a chain implies stays,
    since an editor may reject a link of that chain.
    """
    best: dict[frozenset[str], Relation] = {}
    for link in sorted(links, key=_precedence):
        if link.word1 != link.word2:
            best.setdefault(frozenset(link.words), link)
    upward = [link for link in best.values() if link.relation == "broader"]
    kept = {(a, b) for a, own in acyclic(link.words for link in upward).items() for b in own}
    return sorted(
        link for link in best.values() if link.relation != "broader" or link.words in kept
    )


def _precedence(link: Relation) -> tuple[object, ...]:
    is_long_shot = link.relation == "synonym" and link.confidence < LONG_SHOT
    return link.relation != "abbreviation", not link.sure, is_long_shot, -link.confidence, link


def weighed(
    links: Iterable[Relation],
    concepts: Mapping[str, Sequence[str]],
    parents: Mapping[str, Sequence[str]],
) -> list[Relation]:
    """Raise the confidence of the relations that a taxonomy confirms. `concepts` is by word."""

    def agrees(link: Relation) -> bool:
        own, others = concepts.get(link.word1, ()), set(concepts.get(link.word2, ()))
        if link.relation == "broader":
            return any(not others.isdisjoint(ancestors(parents, concept)) for concept in own)
        return link.relation in ("synonym", "variant") and not others.isdisjoint(own)

    def raised(link: Relation) -> Relation:
        odds = TAXONOMY_ODDS * link.confidence
        confidence = round(odds / (odds + 1 - link.confidence), 3)
        sure, reason = link.sure or confidence >= SURE, f"the taxonomy agrees; {link.reason}"
        return replace(link, confidence=confidence, sure=sure, reason=reason)

    return [raised(link) if agrees(link) else link for link in links]
