"""What a thesaurus is made from, under the names by which a source can be dropped."""

from dataclasses import dataclass

from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.kept import read_ledger


@dataclass(frozen=True)
class Source:
    """A path or query that each sync reads afresh, or a batch of documents that Neo4j keeps."""

    source: str
    kind: str  # followed or kept
    documents: int | None = None  # in a batch, with any that later ones replace
    at: str | None = None  # when the batch came


def sources_of(database: Database, header: Header) -> list[Source]:
    """The followed sources, and then the batches from the earliest."""
    ledger, queries = read_ledger(database, header), header.queries
    kept = {*ledger.sources}
    return [
        *(Source(queries.get(s, s), "followed") for s in header.sources if s not in kept),
        *(Source(batch.name, "kept", batch.size, batch.at) for batch in ledger.batches),
    ]
