"""What a sync finds in Neo4j: the editors' decisions, the words and the communities."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from kg_thesaurus.graph import owned
from kg_thesaurus.graph.communities import StoredTree
from kg_thesaurus.graph.concepts import identity_of
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import Decision, prevailing, read_decisions
from kg_thesaurus.graph.edits import TermEdits, is_hidden


class Curation(NamedTuple):
    """All that editors have decided about a thesaurus's words."""

    pairs: list[Decision]
    edits: TermEdits
    described: frozenset[str] = (
        frozenset()
    )  # the keys of the words whose concepts have descriptions

    @classmethod
    def read(cls, database: Database, name: str) -> Curation:
        """As it is stored now."""
        [row] = database.read("internal/described_words", prefix=identity_of(name, ""))
        pairs, edits = read_decisions(database, name), TermEdits.read(database, name)
        return cls(pairs, edits, frozenset(row["keys"]))

    @property
    def words(self) -> set[str]:
        """The keys of the words that carry a decision."""
        paired = {key for decision in self.pairs for key in decision.pair}
        return paired.union(self.edits.nodes, self.described)

    @property
    def accepted(self) -> dict[tuple[str, str], bool]:
        """For each decided pair of keys, whether it is accepted. Clustering respects these."""
        return {pair: decision.accepted for pair, decision in prevailing(self.pairs).items()}

    def texts(self, database: Database, name: str) -> list[str]:
        """The words that carry a decision, but for those that are removed or merged away."""
        identities = [f"{name}/{owned.WORD.name}/{key}" for key in sorted(self.words)]
        nodes = (
            row["properties"] for row in database.read("internal/edit_nodes", identities=identities)
        )
        return [node["text"] for node in nodes if not is_hidden(node)]


class StoredGraph:
    """One thesaurus's nodes, read on first use and kept current as they are written."""

    def __init__(self, database: Database, name: str) -> None:
        self.database, self.name = database, name
        self.curation = Curation.read(database, name)

    @cached_property
    def words(self) -> owned.Nodes:
        """The words, retired ones too."""
        return owned.Nodes(self.database, self.name, owned.WORD)

    @cached_property
    def tree(self) -> StoredTree:
        """The communities."""
        return StoredTree(self.database, self.name, self.words)

    def read_again(self) -> StoredGraph:
        """The graph as it is now. The words are not read again unless a decision has changed."""
        now = StoredGraph(self.database, self.name)
        if now.curation == self.curation:
            now.words = self.words
        return now
