"""Query expansion in a real OpenSearch, against `match`, RM3 and word2vec; and its speed.

    python benchmarks/expansion.py [COLLECTION ...]

Each English collection is scored with the settings that do best on the others, by the built-in
BM25. Japanese has the shipped ones. The baseline's analyser is `english` or `cjk`.
"""

import gzip
import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
import peers
import requests
import servers
from common import DATA, Row, kgt, report, server

from kg_thesaurus import Thesaurus
from kg_thesaurus.evaluation.retrieval import DEPTH, measures
from kg_thesaurus.lookups.search.feedback import Settings
from kg_thesaurus.lookups.search.index import best_of
from kg_thesaurus.sources.judgements import read_judgements, read_queries

ENGLISH = ("en_cranfield", "en_med", "en_cisi", "en_cacm", "en_scifact")
JAPANESE = ("ja_amagasaki", "ja_jsquad")
MOST_QUERIES = 300
GRID = [
    replace(Settings(), strength=strength, sharpness=sharpness)
    for strength, sharpness in product((2.5, 3.2, 4.0), (0.5, 0.9))
]


class Collection:
    def __init__(self, name: str) -> None:
        folder, self.name = DATA / "retrieval" / name, name
        self.grades = read_judgements(folder / "qrels.tsv")
        queries = [q for q in read_queries(folder / "queries.tsv").items() if q[0] in self.grades]
        self.queries = dict(queries[:: 1 + len(queries) // MOST_QUERIES])
        with gzip.open(folder / "docs.jsonl.gz", "rt", encoding="utf-8") as lines:
            self.documents = list(map(json.loads, lines))
        kgt("sync", "corpus", folder / "docs.jsonl.gz", "-t", name)
        self.source = Thesaurus.open(name)
        self.engine = self.source.expander().engine
        self.encoder = self.engine.encoder
        self.ids = [
            d.id for d in self.engine.corpus.read(np.arange(len(self.engine.corpus.documents)))
        ]

    def mean(self, search: Callable[[str], list[str]]) -> np.ndarray:
        return np.mean(
            [measures(search(text), self.grades[id_]) for id_, text in self.queries.items()], axis=0
        )

    def built_in(self, settings: Settings | None) -> float:
        """MAP with feedback alone, or with nothing."""
        index = self.engine.index

        def search(text: str) -> list[str]:
            query = index.analyse([text])[0]
            if settings:
                self.engine.settings = settings
                query.update(self.engine.feedback(text, query))
            return [self.ids[i] for i in best_of(index.scores(query), DEPTH)]

        return self.mean(search)[0]

    def rm3(self, text: str) -> dict[str, float]:
        """Ten documents, ten terms, half of the weight (Abdul-Jaleel and others 2004)."""
        index, model = self.engine.index, Counter()
        scores = index.scores(query := index.analyse([text])[0])
        best = best_of(scores, 10)
        texts = [document.text[:10_000] for document in self.engine.corpus.read(best)]
        for score, stems in zip(scores[best], index.analyse(texts), strict=True):
            total = stems.total()
            model.update(
                {index.words[s]: score * n / total for s, n in stems.items() if index.words[s]}
            )
        top = dict(model.most_common(10))
        return {
            word: float(value / sum(top.values()) * query.total()) for word, value in top.items()
        }

    def word2vec(self) -> Callable[[str], dict[str, float]]:
        """The ten words nearest to the query's mean vector, at a fifth of their cosine."""
        corpus, view = self.engine.corpus, self.source.corpus_view()
        vectors = peers.train(corpus, "skip-gram")

        def nearest(text: str) -> dict[str, float]:
            words = view.encode([text]).indices
            cosines = vectors @ vectors[words].sum(axis=0)
            cosines[words] = 0
            return {
                view.texts[i]: float(0.2 * cosines[i] / len(words)) for i in best_of(cosines, 10)
            }

        return nearest


def in_opensearch(own: Collection, address: str, chosen: dict[bool, Settings]) -> Row:
    url, session = f"{address}/{own.name}", requests.Session()
    analyser = "cjk" if own.name in JAPANESE else "english"
    mapping = {"mappings": {"properties": {"text": {"type": "text", "analyzer": analyser}}}}
    session.put(url, json=mapping).raise_for_status()
    lines = (
        json.dumps(x) + "\n"
        for d in own.documents
        for x in ({"index": {"_id": d["id"]}}, {"text": d["text"]})
    )
    session.post(
        f"{url}/_bulk?refresh=true",
        "".join(lines),
        headers={"Content-Type": "application/x-ndjson"},
    )

    def scored(body: Callable[[str], dict]) -> np.ndarray:
        def search(text: str) -> list[str]:
            reply = session.post(
                f"{url}/_search?filter_path=hits.hits._id",
                json=body(text) | {"size": DEPTH, "_source": False},
            )
            reply.raise_for_status()
            return [hit["_id"] for hit in reply.json().get("hits", {}).get("hits", ())]

        return own.mean(search)

    def plus(terms: Callable[[str], dict[str, float]]) -> np.ndarray:
        def body(text: str) -> dict:
            added = [
                {"match_phrase": {"text": {"query": t, "boost": w}}} for t, w in terms(text).items()
            ]
            return {"query": {"bool": {"should": [{"match": {"text": text}}, *added]}}}

        return scored(body)

    plain, results = plus(lambda _: {}), {"RM3": plus(own.rm3), "word2vec": plus(own.word2vec())}
    for label, encoder in (("no encoder", None), ("kgt", own.encoder)):
        own.engine.encoder, own.engine.settings = encoder, chosen[bool(encoder)]
        same = label == "kgt" and not encoder
        results[label] = results["no encoder"] if same else scored(own.source.opensearch_query)
    start = time.perf_counter()
    for text in list(own.queries.values())[:30]:
        own.source.expand(text)
    gains = {f"{label} %": 100 * (result[0] / plain[0] - 1) for label, result in results.items()}
    ndcg, warm = 100 * (results["kgt"][1] / plain[1] - 1), (time.perf_counter() - start) / 30 * 1000
    return {"collection": own.name, "MAP": plain[0], **gains, "nDCG@10 %": ndcg, "warm ms": warm}


def main() -> None:
    with server(), servers.opensearch() as (address, _):
        collections = [Collection(name) for name in sys.argv[1:] or (*ENGLISH, *JAPANESE)]
        gains: dict[tuple[str, bool], list[float]] = {}
        for own in (own for own in collections if own.name in ENGLISH):
            plain = own.built_in(None)
            for encoder in (None, own.encoder):
                own.engine.encoder = encoder
                gains[own.name, bool(encoder)] = [
                    own.built_in(settings) / plain for settings in GRID
                ]
        rows = []
        for own in collections:
            chosen = dict.fromkeys((False, True), Settings())
            for encoded in chosen if own.name in ENGLISH else ():
                if others := [
                    v for (name, e), v in gains.items() if name != own.name and e == encoded
                ]:
                    chosen[encoded] = GRID[np.mean(others, axis=0).argmax()]
            rows.append(in_opensearch(own, address, chosen))
            report("The change in MAP", rows[-1:])


if __name__ == "__main__":
    main()
