"""The one record for a typed relation, whether a finder suggests it or an editor decides it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

Name = TypeVar("Name", str, int)
EQUIVALENCES = ("synonym", "abbreviation", "variant")


@dataclass(frozen=True, order=True, slots=True)
class Relation(Generic[Name]):
    """How two words relate. `word2` is the full form, the preferred term or the broader one."""

    word1: Name  # a word's text; from a finder, its number; on its way to Neo4j, its key
    word2: Name
    relation: str  # abbreviation, variant, synonym, broader or opposite
    confidence: float  # the chance that it is right
    sure: bool  # right at least nine times in ten, and safe to use unreviewed
    reason: str  # for a person to check
    decided: bool = False  # by an editor; such a relation is sure

    @property
    def words(self) -> tuple[Name, Name]:
        """`word1` and `word2`."""
        return self.word1, self.word2

    @property
    def evidence(self) -> tuple[str, float, bool, str]:
        """The fields after the two words, as a backup or the cache has them."""
        return self.relation, self.confidence, self.sure, self.reason


# What a finder gives: each relation, with the number of a sentence that shows it, or -1.
Findings = dict[Relation[int], int]


def renamed(relations: Iterable[Relation], names: Mapping[str, str]) -> list[Relation]:
    """The relations between the words that `names` has, under their names there."""
    known = (r for r in relations if r.word1 in names and r.word2 in names)
    return [Relation(names[r.word1], names[r.word2], *r.evidence, r.decided) for r in known]
