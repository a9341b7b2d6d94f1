"""Expansion in a real OpenSearch, and `retrieve`, on test collections; and their speed.

    python benchmarks/expansion.py [COLLECTION ...]

On each English collection, kgt and RM3 each have the settings of their grid that do best on the
other collections. Japanese has kgt's shipped ones. The analyser is `english` or `cjk`.
"""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import requests
from common import DATA, Row, kgt, report, server, timed

from kg_thesaurus import Thesaurus
from kg_thesaurus.evaluation.retrieval import DEPTH, measures
from kg_thesaurus.lookups.search.index import best_of
from kg_thesaurus.lookups.search.ranking import Ranking, Settings
from kg_thesaurus.sources.judgements import read_judgements, read_queries

ENGLISH = ("en_cranfield", "en_med", "en_cisi", "en_cacm", "en_scifact")
JAPANESE = ("ja_amagasaki", "ja_jsquad")
MOST_QUERIES = 300
GRID = [replace(Settings(), ridge=r, words=w) for r, w in product((0.15, 0.3, 0.6), (1.1, 1.4))]
RM3_GRID = list(product((3, 5, 10, 20), (10, 20, 40, 80), (0.3, 0.5, 1, 2, 4)))
WITHOUT_TERMS = replace(Settings(), nearness=0, relevance=0)


class Engine:
    """An index in OpenSearch."""

    def __init__(self, url: str, texts: Mapping[str, str], analyser: str) -> None:
        self.url, self.session = url, requests.Session()
        mapping = {"mappings": {"properties": {"text": {"type": "text", "analyzer": analyser}}}}
        self.session.put(url, json=mapping).raise_for_status()
        rows = (x for id_, text in texts.items() for x in ({"index": {"_id": id_}}, {"text": text}))
        self.session.post(
            f"{url}/_bulk?refresh=true",
            "".join(json.dumps(row) + "\n" for row in rows),
            headers={"Content-Type": "application/x-ndjson"},
        ).raise_for_status()

    def search(self, body: dict[str, Any]) -> list[str]:
        url = f"{self.url}/_search?filter_path=hits.hits._id"
        reply = self.session.post(url, json=body | {"size": DEPTH, "_source": False})
        reply.raise_for_status()
        return [hit["_id"] for hit in reply.json().get("hits", {}).get("hits", ())]


class Collection:
    def __init__(self, name: str) -> None:
        folder, self.name = DATA / "retrieval" / name, name
        self.grades = read_judgements(folder / "qrels.tsv")
        queries = [q for q in read_queries(folder / "queries.tsv").items() if q[0] in self.grades]
        self.queries = dict(queries[:: 1 + len(queries) // MOST_QUERIES])
        with gzip.open(folder / "docs.jsonl.gz", "rt", encoding="utf-8") as lines:
            self.texts = {row["id"]: row["text"] for row in map(json.loads, lines)}
        kgt("sync", "corpus", folder / "docs.jsonl.gz", "-t", name)
        self.source = Thesaurus.open(name)
        self.engine = self.source.expander().engine
        self.index, self.meanings = self.engine.index, self.engine.meanings()
        self.ids = np.array([document.id for _, document in self.engine.corpus.places()])
        self.stems = cache(lambda text: self.index.analyse([text])[0])
        self.closeness = cache(
            lambda text: self.meanings.closeness(*self.engine.vectors_of([text]))
        )

    def mean(self, search: Callable[[str], Sequence[str]]) -> np.ndarray:
        return np.mean(
            [measures(search(text), self.grades[id_]) for id_, text in self.queries.items()], axis=0
        )

    def by(self, scores: Callable[[str], np.ndarray], depth: int = 200) -> np.ndarray:
        return self.mean(lambda text: self.ids[best_of(scores(text), depth)].tolist())

    def adding(self, more: Callable[[str], Mapping[int, float]]) -> float:
        """MAP by the built-in BM25, which is quick enough for a grid."""
        return self.by(lambda text: self.index.scores(self.stems(text) + Counter(more(text))))[0]

    def ranking(self, text: str, settings: Settings) -> Ranking:
        close, typed = self.closeness(text), self.stems(text)
        return Ranking(self.index, self.meanings, close, typed, {}, lambda _: False, settings)

    def rm3(self, text: str, documents: int, terms: int, weight: float) -> dict[int, float]:
        """`weight` is that of the added terms against the query (Abdul-Jaleel and others 2004)."""
        model = self._model(text, documents)[:terms]
        total = sum(value for _, value in model) / weight / self.stems(text).total()
        return {stem: value / total for stem, value in model}

    @cache  # noqa: B019
    def _model(self, text: str, documents: int) -> list[tuple[int, float]]:
        index, model = self.index, Counter()
        scores = index.scores(self.stems(text))
        for number in best_of(scores, documents):
            stems = self.stems(self.texts[self.ids[number]][:10_000])
            share = float(scores[number]) / stems.total()
            model.update({s: share * n for s, n in stems.items() if index.words[s]})
        return model.most_common(100)


def best_elsewhere(name: str, gains: Mapping[str, list[float]], grid: Sequence[Any]) -> Any:
    others = [own for other, own in gains.items() if other != name] or [*gains.values()]
    return grid[np.mean(others, axis=0).argmax()] if others else grid[len(grid) // 2]


def expansion_row(own: Collection, address: str, rm3: tuple[int, int, float]) -> Row:
    engine = Engine(
        f"{address}/{own.name}", own.texts, "cjk" if own.name in JAPANESE else "english"
    )

    def plus(text: str, added: Mapping[int, float]) -> list[str]:
        words = [
            {"match_phrase": {"text": {"query": own.index.words[stem], "boost": weight}}}
            for stem, weight in added.items()
        ]
        return engine.search({"query": {"bool": {"should": [{"match": {"text": text}}, *words]}}})

    def expanded() -> np.ndarray:
        return own.mean(lambda text: engine.search(own.source.opensearch_query(text)))

    plain = own.mean(lambda text: plus(text, {}))
    results = {"RM3": own.mean(lambda text: plus(text, own.rm3(text, *rm3))), "kgt": expanded()}
    if encoder := own.engine.encoder:
        own.engine.encoder = None
        results["no encoder"], own.engine.encoder = expanded(), encoder
    gains = {f"{label} %": 100 * (result[0] / plain[0] - 1) for label, result in results.items()}
    ndcg = 100 * (results["kgt"][1] / plain[1] - 1)
    return {"collection": own.name, "MAP": plain[0], **gains, "nDCG@10 %": ndcg}


def retrieval_row(own: Collection) -> Row:
    def words(text: str) -> np.ndarray:
        return own.index.scores(own.stems(text))

    def fused(text: str) -> np.ndarray:
        both = words(text), own.closeness(text).documents
        return sum(1 / (61 + np.argsort(np.argsort(-scores))) for scores in both)

    row = {"collection": own.name, "BM25": own.by(words)[1]}
    if own.meanings:
        row["encoder"] = own.by(lambda text: own.closeness(text).documents)[1]
        row["their fusion"] = own.by(fused)[1]
        row["no thesaurus"] = own.by(lambda text: own.ranking(text, WITHOUT_TERMS).scores)[1]
    found, seconds = timed(lambda: own.mean(lambda t: [r.document for r in own.source.retrieve(t)]))
    return row | {"retrieve": found[1], "warm ms": 1000 * seconds / len(own.queries)}


def main() -> None:
    import servers  # from scripts/, which `common` puts on the path

    with server(), servers.opensearch() as (address, _):
        collections = [Collection(name) for name in sys.argv[1:] or (*ENGLISH, *JAPANESE)]
        ours, theirs = {}, {}
        for own in (own for own in collections if own.name in ENGLISH):
            plain = own.adding(lambda _: {})
            ours[own.name] = [
                own.adding(lambda text, c=own, s=s: c.ranking(text, s).additions(lambda _: True))
                / plain
                for s in GRID
            ]
            theirs[own.name] = [
                own.adding(lambda text, c=own, s=s: c.rm3(text, *s)) / plain for s in RM3_GRID
            ]
        expansions, retrievals = [], []
        for own in collections:
            if own.name in ENGLISH:
                own.engine.settings = best_elsewhere(own.name, ours, GRID)
            expansions.append(
                expansion_row(own, address, best_elsewhere(own.name, theirs, RM3_GRID))
            )
            retrievals.append(retrieval_row(own))
        report("The change in MAP", expansions)
        report("nDCG@10", retrievals)


if __name__ == "__main__":
    main()
