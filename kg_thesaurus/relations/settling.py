"""From what the finders suggest, and what a taxonomy says, to one relation for each pair."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kg_thesaurus.relations.hierarchy import ancestors, hierarchy

SURE = 0.9
TAXONOMY_ODDS = 20  # by which a loaded taxonomy that agrees raises the odds of a suggestion


class Link(NamedTuple):
    """A suggested relation. `b` is the full form, the preferred term or the broader one."""

    a: str
    b: str
    relation: str
    confidence: float
    sure: bool
    reason: str


def settle(links: Iterable[Link]) -> list[Link]:
    """A definition wins a pair, and otherwise the likeliest. Broader links form a hierarchy."""
    best: dict[frozenset[str], Link] = {}
    for link in sorted(
        links, key=lambda x: (x.relation != "abbreviation", not x.sure, -x.confidence, x)
    ):
        if link.a != link.b:
            best.setdefault(frozenset(link[:2]), link)
    upward = [link for link in best.values() if link.relation == "broader"]
    kept = hierarchy((link[:2] for link in upward), {link[:2] for link in upward if link.sure})
    return sorted(link for link in best.values() if link.relation != "broader" or link[:2] in kept)


def weighed(
    links: Iterable[Link],
    concepts: Mapping[str, Sequence[str]],
    parents: Mapping[str, Sequence[str]],
) -> list[Link]:
    """Raise the suggestions that a taxonomy bears out. It has `concepts` for some of the words."""

    def agrees(link: Link) -> bool:
        own, others = concepts.get(link.a, ()), set(concepts.get(link.b, ()))
        if link.relation == "broader":
            return any(not others.isdisjoint(ancestors(parents, concept)) for concept in own)
        return link.relation in ("synonym", "variant") and not others.isdisjoint(own)

    def raised(link: Link) -> Link:
        odds = TAXONOMY_ODDS * link.confidence
        confidence = round(odds / (odds + 1 - link.confidence), 3)
        sure, reason = link.sure or confidence >= SURE, f"the taxonomy agrees; {link.reason}"
        return link._replace(confidence=confidence, sure=sure, reason=reason)

    return [raised(link) if agrees(link) else link for link in links]


def rekeyed(links: Iterable[Link], names: Mapping[str, str]) -> list[Link]:
    """The links between the words that `names` has, under their names there."""
    known = (link for link in links if link.a in names and link.b in names)
    return [Link(names[link.a], names[link.b], *link[2:]) for link in known]
