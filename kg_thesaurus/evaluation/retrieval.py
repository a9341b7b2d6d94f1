"""Whether query expansion helps, by a user's own queries and judgements."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import PurePath
from typing import Any

import numpy as np
from scipy import special

from kg_thesaurus.errors import EngineError, InputError, UsageError
from kg_thesaurus.evaluation.scores import Row
from kg_thesaurus.lookups.search import engine_queries
from kg_thesaurus.lookups.search.engine_queries import Expansion
from kg_thesaurus.lookups.search.index import best_of
from kg_thesaurus.lookups.search.syntax import TypedQuery, parse
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sources.search.client import Client
from kg_thesaurus.sources.search.engine import at
from kg_thesaurus.sources.search.settings import Search
from kg_thesaurus.thesaurus import Thesaurus

DEPTH, MOST_HURT = 1000, 10
MEASURES = ("MAP", "nDCG@10", "recall@100")
Searcher = Callable[[TypedQuery, Sequence[Expansion]], list[str]]  # gives documents' ids


def measures(ranked: Sequence[str], grades: Mapping[str, float]) -> tuple[float, float, float]:
    """One query's average precision, nDCG at 10 and recall at 100. A grade above 0 is relevant."""
    gains = np.array([max(grades.get(document, 0), 0) for document in dict.fromkeys(ranked)])
    ideal = np.array(sorted((grade for grade in grades.values() if grade > 0), reverse=True))
    ranks = np.flatnonzero(gains) + 1
    found, best = ((g[:10] / np.log2(2 + np.arange(len(g[:10])))).sum() for g in (gains, ideal))
    precision = (np.arange(1, len(ranks) + 1) / ranks).sum() / len(ideal)
    return float(precision), float(found / best), float((ranks <= 100).sum() / len(ideal))


def evaluate(
    source: Thesaurus,
    queries: Mapping[str, str],
    judgements: Mapping[str, Mapping[str, float]],
    engine: Search | None = None,
    id_field: str | None = None,
) -> list[Row]:
    """Each measure before and after, with a paired t-test; then the queries that lost most."""
    judged = [
        id_ for id_ in queries if any(grade > 0 for grade in judgements.get(id_, {}).values())
    ]
    if not judged:
        raise InputError("No query has a relevant document. Do the two files use the same ids?")
    if len(judged) < len(queries):
        source.progress.note(
            f"Queries with no relevant document: {enumeration(sorted(queries.keys() - judged))}"
        )
    results, added = [], []
    with ExitStack() as stack, source.progress.stage("Searching", len(judged)) as advance:
        search = (
            _remote(engine, stack.enter_context(Client(engine)), id_field)
            if engine
            else _built_in(source)
        )
        for id_ in judged:
            query, terms = parse(queries[id_]), source.expand(queries[id_])
            typed = [item for item in terms if item.origin == "typed"]
            results.append(
                [measures(search(query, own), judgements[id_]) for own in (typed, terms)]
            )
            added.append([item.term for item in terms[len(typed) :][:8]])
            advance(1)
    before, after = np.array(results).transpose(1, 2, 0)
    if not (before.any() or after.any()):
        raise InputError(
            "No relevant document was ever found. Do the judgements use the documents' ids?"
        )
    rows = [_compared(name, *pair) for name, *pair in zip(MEASURES, before, after, strict=True)]
    return rows + [
        {
            "table": "Most hurt, by average precision",
            "query": judged[i],
            "before": float(before[0, i]),
            "after": float(after[0, i]),
            "text": queries[judged[i]][:60],
            "added": added[i],
        }
        for i in best_of(before[0] - after[0], MOST_HURT)
    ]


def _compared(name: str, before: np.ndarray, after: np.ndarray) -> Row:
    return {
        "table": f"Before and after expansion, over {len(before):,} queries",
        "measure": name,
        "before": float(before.mean()),
        "after": float(after.mean()),
        "change %": float(100 * (after.mean() / before.mean() - 1)) if before.any() else None,
        "better": int((after > before).sum()),
        "worse": int((after < before).sum()),
        "p": _p_value(after - before),
    }


def _p_value(changes: np.ndarray) -> float | None:
    """Of the two-sided paired t-test. scipy.stats would take a second to load."""
    if np.ptp(changes) <= 1e-9:
        return None
    t = changes.mean() / changes.std(ddof=1) * len(changes) ** 0.5
    return float(2 * special.stdtr(len(changes) - 1, -abs(t)))


def _built_in(source: Thesaurus) -> Searcher:
    """A document goes by its id or, in a file of its own, by the file's name without extension."""
    corpus, engine = source.corpus_view().corpus(), source.expander().engine
    assert engine is not None
    documents = corpus.read(np.arange(len(corpus.documents)))
    ids = [
        d.id or PurePath(corpus.files[file]).stem
        for d, file in zip(documents, corpus.documents["file"], strict=True)
    ]

    def search(_: TypedQuery, terms: Sequence[Expansion]) -> list[str]:
        scores = engine.index.search([(item.term, item.weight) for item in terms])
        return [ids[number] for number in best_of(scores, DEPTH)]

    return search


def _remote(engine: Search, client: Client, id_field: str | None) -> Searcher:
    field = engine.field or "text"
    if engine.engine not in ("opensearch", "elasticsearch", "solr"):
        raise UsageError("Queries can be run in opensearch, elasticsearch or solr.")

    def ids(hits: str, key: str) -> Callable[[Any], list[str]]:
        def read(reply: Any) -> list[str]:
            partial = ("timed_out", "_shards.failed", "responseHeader.partialResults")
            if not isinstance(at(reply, hits), list) or any(at(reply, path) for path in partial):
                raise EngineError("The engine gave no whole list of documents. Check --url.")
            return [str(at(hit, key)) for hit in at(reply, hits)]

        return read

    def in_solr(query: TypedQuery, terms: Sequence[Expansion]) -> list[str]:
        key, text = id_field or "id", engine_queries.as_lucene(query, terms)
        form = {"q": text, "df": field, "defType": "lucene", "fl": key, "rows": DEPTH, "wt": "json"}
        url = engine.address.removesuffix("/select") + "/select"
        return client.ask(ids("response.docs", key), "POST", url, data=form)

    def in_opensearch(query: TypedQuery, terms: Sequence[Expansion]) -> list[str]:
        body = engine_queries.as_opensearch(query, terms, field) | {
            "size": DEPTH,
            "_source": id_field or False,
        }
        url = engine.address.removesuffix("/_search") + "/_search"
        read = ids("hits.hits", f"_source.{id_field}" if id_field else "_id")
        return client.ask(read, "POST", url, json=body)

    return in_solr if engine.engine == "solr" else in_opensearch
