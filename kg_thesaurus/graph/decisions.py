"""What an editor has decided about pairs of words, and which decision wins."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from kg_thesaurus.graph.connection import Database
from kg_thesaurus.relations.relation import EQUIVALENCES

RELATED = "related"
RELATIONS = (RELATED, *EQUIVALENCES, "broader", "opposite")
MODEL = " (model)"  # ends the name of an author that is a language model


def is_model(author: str | None) -> bool:
    """Whether a decision's author is a language model."""
    return (author or "").endswith(MODEL)


def as_model(author: str) -> str:
    """The name under which a language model signs."""
    return author.removesuffix(MODEL) + MODEL


def pair_of(a: str, b: str) -> tuple[str, str]:
    """Two words in the one order that their decisions are looked up by."""
    return min(a, b), max(a, b)


@dataclass(frozen=True)
class Decided:
    """A decision that is stored, spelt as in a review sheet."""

    word1: str
    word2: str | None
    decision: str
    by: str | None
    at: str | None


class Decision(NamedTuple):
    """That a relation holds between the words `a` and `b`, or that it does not.

    To reject `related` is to reject the pair altogether.
    """

    a: str
    b: str
    accepted: bool
    relation: str
    by: str | None = None
    at: str | None = None  # ISO 8601, in UTC
    sheet: str | None = None  # a digest of the path of the review sheet that it came from

    @classmethod
    def stored(cls, a: str, b: str, type_: str, properties: Mapping[str, Any]) -> Self:
        """From an ACCEPTED or REJECTED relationship, which may be in format 1 or the user's own."""
        relation = properties.get("relation")
        if relation not in RELATIONS[1:]:
            relation = "synonym" if type_ == "ACCEPTED" and properties.get("synonym") else RELATED
        notes = (properties.get(name) for name in ("by", "at", "kgt_sheet"))
        by, at, sheet = (None if note is None else str(note) for note in notes)
        return cls(a, b, type_ == "ACCEPTED", relation, by, at, sheet)

    @property
    def pair(self) -> tuple[str, str]:
        """The two words, in the same order whichever way the decision points."""
        return pair_of(self.a, self.b)

    @property
    def denies_one_relation(self) -> bool:
        """Whether it rejects only a kind of relation, and leaves the two words related."""
        return not self.accepted and self.relation != RELATED

    def label(self, word: str) -> str:
        """The decision as a sheet spells it, in a row that starts with `word`."""
        name = "narrower" if self.relation == "broader" and word != self.a else self.relation
        if self.relation == RELATED:
            return "accept" if self.accepted else "reject"
        return name if self.accepted else f"not {name}"

    def denies(self, a: str, b: str, relation: str) -> bool:
        """Whether it is the rejection of this relation between this pair."""
        if self.accepted or self.relation == RELATED:
            return not self.accepted
        if self.relation == "broader":
            return (a, b, relation) == (self.a, self.b, self.relation)
        return self.relation == relation or {self.relation, relation} <= set(EQUIVALENCES)


def prevailing(decisions: Iterable[Decision]) -> dict[tuple[str, str], Decision]:
    """The decision that puts each pair into the lists, or takes it out.

    kgt stores one such decision a pair, but a user's own Cypher may add more. Then a rejection
    wins, and otherwise a typed relation.
    """
    whole = (decision for decision in decisions if not decision.denies_one_relation)
    ranked = sorted(whole, key=lambda d: (not d.accepted, RELATIONS.index(d.relation), d.a))
    return {decision.pair: decision for decision in ranked}


def read_decisions(database: Database, name: str) -> list[Decision]:
    """Every decision on a pair, by the two words' keys. Some of the words may be retired."""
    rows = database.read("internal/curation", prefix=f"{name}/word/")
    return [Decision.stored(*row.values()) for row in rows]


def labels_around(word: str, rows: Iterable[list[Any]]) -> dict[str, str]:
    """The prevailing decision on each of a word's partners, from internal/lists.cypher."""
    found = prevailing(Decision.stored(*row) for row in rows).values()
    return {d.b if d.a == word else d.a: d.label(word) for d in found}


def decisions_on(database: Database, name: str, word: str) -> dict[str, str]:
    """The decision in force between a word and each other live word, by its text."""
    rows = database.read("internal/lists", thesaurus=name, words=[word])
    return labels_around(word, (decision for row in rows for decision in row["decisions"]))
