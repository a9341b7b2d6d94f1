"""What an editor has decided about pairs of words, and which decision wins."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from kg_thesaurus.graph.connection import Database

Key = TypeVar("Key", bound=Hashable)
_PRECEDENCE = ("accept", "synonym", "reject")  # a later one wins


def prevailing(rows: Iterable[tuple[Key, str, bool | None]]) -> dict[Key, str]:
    """From rows of (pair, relationship type, synonym) to the decision in force on each pair.

    kgt stores one decision a pair, but a user's own Cypher may add more.
    """
    named = [
        (key, "reject" if type_ == "REJECTED" else "synonym" if synonym else "accept")
        for key, type_, synonym in rows
    ]
    return dict(sorted(named, key=lambda row: _PRECEDENCE.index(row[1])))


def read_decisions(database: Database, name: str) -> dict[tuple[str, str], str]:
    """The decision in force on each pair, by the two words' keys in order."""
    rows = database.read("internal/curation", prefix=f"{name}/word/")
    return prevailing(
        ((min(r["a"], r["b"]), max(r["a"], r["b"])), r["type"], r["properties"].get("synonym"))
        for r in rows
    )


def decisions_on(database: Database, name: str, word: str) -> dict[str, str]:
    """The decision in force between a word and each other live word, by its text."""
    rows = database.read("internal/lists", thesaurus=name, words=[word])
    return prevailing(decision for row in rows for decision in row["decisions"])
