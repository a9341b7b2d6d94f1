"""A retriever for neo4j-graphrag. It needs the extra `graphrag`."""

from dataclasses import asdict

import neo4j
from neo4j_graphrag.retrievers.base import Retriever
from neo4j_graphrag.types import RawSearchResult, RetrieverResultItem

from kg_thesaurus.thesaurus import Thesaurus


class ThesaurusRetriever(Retriever):
    """Gives a language model the passages that `Thesaurus.retrieve` finds.

    It needs no vector index and no embedder.
    """

    def __init__(self, thesaurus: Thesaurus) -> None:
        # The base class would rename the driver's user agent, and ask for vector indexes.
        self.driver, self.neo4j_database = thesaurus.database.driver, None
        self.thesaurus = thesaurus

    def get_search_results(self, query_text: str, top_k: int = 5) -> RawSearchResult:
        """Find the passages that best answer a question.

        Args:
            query_text: The question, in any words.
            top_k: How many passages to give, each from another document.
        """
        found = self.thesaurus.retrieve(query_text, n=top_k)
        return RawSearchResult(records=[neo4j.Record(asdict(row).items()) for row in found])

    def default_record_formatter(self, record: neo4j.Record) -> RetrieverResultItem:
        """The passage, with its place, its score and the terms that led to it."""
        place = {key: record[key] for key in ("file", "document", "score", "terms")}
        return RetrieverResultItem(content=record["passage"], metadata=place)
