"""Typed relations between words: the sync's suggestions, and what stands once decisions apply."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from hashlib import blake2b

from kg_thesaurus.graph.connection import Reader
from kg_thesaurus.graph.decisions import RELATED, Decision, prevailing
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.owned import Links, Nodes, write_rows
from kg_thesaurus.relations.relation import EQUIVALENCES, Relation

TYPES = {**dict.fromkeys(EQUIVALENCES, "SAME_AS"), "broader": "BROADER", "opposite": "OPPOSITE_OF"}
PROPERTIES = ("kind", "confidence", "sure", "reason")
Ends = tuple[str, str, str]  # a relationship's type, and the element ids of its ends


def write_relations(
    writer: Writer, words: Nodes, links: Sequence[Relation], *, first: bool = False
) -> set[Ends]:
    """Make the stored suggestions these, which name words by key. Gives those that it found.

    `first` says that there are none.
    """
    found: set[Ends] = set()
    for type_ in dict.fromkeys(TYPES.values()):
        stored = Links(writer.database, type_, () if first else words.ids.values(), PROPERTIES)
        found.update((type_, *ends) for ends, (_, live) in stored.stored.items() if live)
        new, changed = [], []
        for link in (link for link in links if TYPES[link.relation] == type_):
            stored.wanted.add(ends := (words.ids[link.word1], words.ids[link.word2]))
            kind = link.relation if type_ == "SAME_AS" else None
            stamp = 1 + int.from_bytes(
                blake2b(repr(link.evidence).encode(), digest_size=6).digest()
            )
            values = dict(zip(PROPERTIES, (kind, *link.evidence[1:]), strict=True), kgt=stamp)
            if ends not in stored.stored:
                new.append([*ends, values])
            elif stored.stored[ends][1] != stamp:
                changed.append([stored.stored[ends][0], values])
        # One batch at a time: any two may share words, and would then deadlock.
        write_rows(writer, "internal/links_create", new, at_once=1, type=type_)
        write_rows(writer, "internal/links_update", changed, at_once=1)
        stored.sweep(writer)
    return found


def new_suggestions(
    links: Iterable[Relation],
    earlier: Collection[Ends],
    decisions: Sequence[Decision],
    words: Nodes,
) -> list[Relation]:
    """The links that are neither among the earlier ones nor decided, by text, the surest first."""

    def is_new(link: Relation) -> bool:
        type_, a, b = TYPES[link.relation], words.ids[link.word1], words.ids[link.word2]
        turned = link.relation != "broader" and (type_, b, a) in earlier
        return not turned and (type_, a, b) not in earlier

    return [
        replace(r, word1=words.stored[r.word1]["text"], word2=words.stored[r.word2]["text"])
        for r in standing(filter(is_new, links), decisions)
        if not r.decided
    ]


def read_suggestions(
    database: Reader, name: str, words: Iterable[str] | None = None
) -> tuple[list[Relation], list[Decision]]:
    """The suggestions and the decisions between live words, by text: all, or those on `words`."""
    query = "internal/relations" if words is None else "internal/relations_of"
    links, decisions = [], []
    for row in database.read(query, thesaurus=name, words=list(words or ())):
        for a, b, type_, values in row["links"]:
            if type_ in ("ACCEPTED", "REJECTED"):
                decisions.append(Decision.stored(a, b, type_, values))
            elif values["kgt"]:
                relation = values["kind"] or ("broader" if type_ == "BROADER" else "opposite")
                links.append(Relation(a, b, relation, *(values[name] for name in PROPERTIES[1:])))
    return sorted(set(links)), list(dict.fromkeys(decisions))


def standing(links: Iterable[Relation], decisions: Sequence[Decision]) -> list[Relation]:
    """The relations in force: the decided, then the suggestions that no decision overrules."""
    on_pair = defaultdict(list)
    for decision in decisions:
        on_pair[decision.pair].append(decision)
    typed = {
        pair: d
        for pair, d in sorted(prevailing(decisions).items())
        if d.accepted and d.relation != RELATED
    }
    found = [
        Relation(d.a, d.b, d.relation, 1.0, True, f"decided by {d.by or 'an editor'}", decided=True)
        for d in typed.values()
    ]
    for link in sorted(links, key=lambda link: (not link.sure, -link.confidence)):
        pair = min(link.word1, link.word2), max(link.word1, link.word2)
        if pair not in typed and not any(
            d.denies(*link.words, link.relation) for d in on_pair.get(pair, ())
        ):
            found.append(link)
    return found
