"""The words that users type and the text lacks, as they wait in the review queue.

A node has one word, its number of queries and its likely terms. No query is stored.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kg_thesaurus.graph import owned, words
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import Decision
from kg_thesaurus.graph.edits import TermEdits
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.relations import standing
from kg_thesaurus.relations.relation import Relation

# `refused` has the terms that an editor has said the word does not mean.
GAP = owned.NodeKind("gap", "Kgt", ("word", "queries", "terms", "relations", "chances", "refused"))


class Guess(NamedTuple):
    """A term that a missing word may mean."""

    term: str
    relation: str  # variant, for a misspelling; or synonym
    chance: float


def identity_of(name: str, word: str) -> str:
    """The `kgt` of a word's node."""
    return f"{name}/{GAP.name}/{word}"


def write_gaps(writer: Writer, found: Iterable[tuple[str, int, Sequence[Guess]]]) -> None:
    """Store words with their numbers of queries. Those of an earlier log stay."""
    rows = {
        word: {"word": word, "queries": queries}
        | dict(zip(GAP.properties[2:5], map(list, zip(*guesses, strict=True)), strict=True))
        for word, queries, guesses in found
    }
    owned.Nodes(writer.database, writer.name, GAP).put(writer, rows)


def open_gaps(database: Database, name: str, decisions: Sequence[Decision]) -> list[Relation]:
    """For each word that is not settled, its likeliest term that was not refused.

    The most asked come first.
    """
    nodes = sorted(owned.Nodes(database, name, GAP).live().values(), key=lambda n: -n["queries"])
    live = words.identities(database, name, (term for node in nodes for term in node["terms"]))
    settled = {word for decision in decisions if decision.accepted for word in decision.pair}
    settled.update(TermEdits.read(database, name).respellings if nodes else ())
    links = [
        Relation(node["word"], *guess, False, f"typed in {node['queries']:,} of users' queries")
        for node in nodes
        if node["word"] not in settled
        for guess in zip(node["terms"], node["relations"], node["chances"], strict=True)
        if guess[0] in live and guess[0] not in node.get("refused", ())
    ]
    allowed, first = set(standing(links, decisions)), dict[str, Relation]()
    for link in filter(allowed.__contains__, links):
        first.setdefault(link.word1, link)
    return list(first.values())
