"""OpenSearch and Elasticsearch, which count thousands of pairs in one request."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from kg_thesaurus.errors import EngineError
from kg_thesaurus.sources.search.client import Client, TransientError
from kg_thesaurus.sources.search.engine import NO_INDEX, Found, Plan, at, exact
from kg_thesaurus.sources.search.opensearch_fields import routes
from kg_thesaurus.sources.search.settings import Search

FILTERS = 100  # OpenSearch's default limit for an adjacency matrix
_TOO_MANY = ("max_adjacency_matrix_filters", "filters is too large", "too_many_")


class MatrixEngine:
    """An `Engine` that counts many words or pairs at once, with aggregations."""

    def __init__(self, search: Search, client: Client) -> None:
        self.search, self.client, self.filters = search, client, FILTERS
        self.index = search.address.removesuffix("/_search")
        self.fields = search.field.split(",") if search.field else []

    def preparations(self, words: int) -> int:
        """One request reads the index's analysers."""
        return 1

    def singles(self, words: Sequence[str]) -> Plan:
        """Plan a request for each block of words."""
        blocks = [words[i : i + FILTERS] for i in range(0, len(words), FILTERS)]
        return Plan(len(blocks), (self._row(None, block) for block in blocks))

    def pairs(self, words: Sequence[str], missing: np.ndarray) -> Plan:
        """Plan a request for each two blocks of words that have a `missing` pair."""
        return Plan(
            sum(1 for _ in self._tiles(missing.copy())), self._answers(words, missing.copy())
        )

    def _tiles(self, missing: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The words of each request, from two blocks, and the pairs it must count."""
        open_words, half = np.flatnonzero(missing.any(axis=1)), self.filters // 2
        blocks = [open_words[i : i + half] for i in range(0, len(open_words), half)]
        for tile in combinations(blocks, 2) if len(blocks) > 1 else [blocks] * len(blocks):
            members = np.concatenate(tile)
            members = members[missing[np.ix_(members, members)].any(axis=1)]
            if len(members):
                yield members, missing[np.ix_(members, members)]
                missing[np.ix_(members, members)] = False

    def _answers(self, words: Sequence[str], missing: np.ndarray) -> Iterator[Found]:
        try:
            for members, wanted in self._tiles(missing):
                names, lacks = [words[i] for i in members], wanted.sum(axis=1)
                if 2 * lacks.max() == lacks.sum():  # one word is in every missing pair
                    yield self._row(names.pop(lacks.argmax()), names)
                else:
                    yield self._matrix(names, wanted)
        except EngineError as error:
            if self.filters < 4 or not any(sign in str(error) for sign in _TOO_MANY):
                raise
            self.filters //= 2  # this cluster has lower limits
            yield from self._answers(words, missing)

    def _row(self, word: str | None, others: Sequence[str]) -> Found:
        """One word's pairs or, without one, the others' own counts and the size of the index."""

        def read(reply: Any) -> Found:
            counts = (
                at(reply, f"aggregations.n.buckets.w{i}.doc_count") for i in range(len(others))
            )
            found = {(word or o, o): exact(n, repr(o)) for o, n in zip(others, counts, strict=True)}
            if word is None:
                found["", ""] = exact(at(reply, "hits.total.value"), "the index")
            return found

        return self._ask("filters", others, [word] if word else [], read)

    def _matrix(self, words: Sequence[str], wanted: np.ndarray) -> Found:
        def read(reply: Any) -> Found:
            if not isinstance(buckets := at(reply, "aggregations.n.buckets"), list):
                raise EngineError("The engine's reply has no adjacency matrix.")
            counts = {at(b, "key"): exact(at(b, "doc_count"), "a pair") for b in buckets}
            # Empty buckets are left out. Each of these words had hits, so its own must be there.
            if any(f"w{i}" not in counts for i in range(len(words))):
                raise TransientError("The reply lacks a word that had hits. Try --refresh.")
            return {
                (words[i], words[j]): counts.get("&".join(sorted((f"w{i}", f"w{j}"))), 0)
                for i, j in np.argwhere(np.triu(wanted)).tolist()
            }

        return self._ask("adjacency_matrix", words, [], read)

    def _ask(self, aggregation: str, words: Sequence[str], required: list[str], read: Any) -> Found:
        body = {
            "size": 0,
            "track_total_hits": True,
            "query": {
                "bool": {"filter": list(map(self.phrase, [*required, *self.search.required]))}
            },
            "aggs": {
                "n": {
                    aggregation: {"filters": {f"w{i}": self.phrase(w) for i, w in enumerate(words)}}
                }
            },
        }
        url = f"{self.index}/_search"
        options = {"params": {"allow_partial_search_results": "false"}, "json": body}
        return self.client.ask(lambda reply: read(_complete(reply)), "POST", url, **options)

    def phrase(self, word: str) -> dict[str, Any]:
        """The query clause for documents that hold this word or phrase, without its synonyms."""
        clauses = [{"multi_match": {"query": word, "type": "phrase", **o}} for o in self._options]
        return {"bool": {"should": clauses}}

    @cached_property
    def _options(self) -> list[dict[str, Any]]:
        """The fields to search, grouped by the analyser that replaces their own."""
        found = self.client.ask(lambda reply: routes(reply, self.fields), "GET", self.index)
        grouped: list[dict[str, Any]] = [
            {"fields": [name for name in found if found[name] == analyser]}
            | ({"analyzer": analyser} if analyser else {})
            for analyser in dict.fromkeys(found.values())
        ]
        return grouped or [{"fields": self.fields}]


def _complete(reply: Any) -> Any:
    if not (shards := at(reply, "_shards.total")):
        raise EngineError(NO_INDEX)
    whole = at(reply, "_shards.successful") == shards and at(reply, "timed_out") is False
    lost = any(at(reply, f"_clusters.{how}") for how in ("skipped", "partial", "failed"))
    if not whole or lost or at(reply, "_shards.failed"):
        raise TransientError("Only part of the index answered.")
    if at(reply, "hits.total.relation") != "eq":
        raise EngineError("The engine gave only a bound, although it was asked for exact totals.")
    return reply
