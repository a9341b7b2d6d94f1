"""A whole `kgt sync corpus` against what a skilled user would assemble, by stage.

The peer has kgt's own tokeniser, gensim, blocked top-k, igraph and a batched load through the
driver. Its lists have 20 words, as kgt's have on average. Each side is one process, timed whole.
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import igraph
import numpy as np
import peers
from common import Row, corpus, kgt, measured, report, server, timed

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers, fewer_collections
from kg_thesaurus.corpus import shards, stream, vocabulary
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.sources.documents import Reading
from kg_thesaurus.sources.inputs import open_inputs

ROUNDS = {"en_bbc": 5, "ja_wikinews": 5, "ja_kyoto_wiki": 1, "en_simplewiki": 1}
K = 20


def tokenise(path: Path, folder: Path) -> Corpus:
    with open_inputs([path], Reading(), Progress()) as files, fewer_collections():
        analysis = shards.analyse(files, Reading(), "words", folder, Workers(), Progress())
        return vocabulary.build_corpus(stream.join(files, analysis.shards, folder), WordSettings())


def graph_of(neighbours: np.ndarray, cosines: np.ndarray) -> igraph.Graph:
    edges = np.column_stack([np.repeat(np.arange(len(neighbours)), K), neighbours.ravel()])
    graph = igraph.Graph(len(neighbours), edges, edge_attrs={"weight": cosines.clip(0).ravel()})
    return graph.simplify(combine_edges="max")


def peer(name: str, thesaurus: str, database: Database) -> list[Row]:
    """The seconds of its stages, and of the faster choices for two of them."""
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        text, seconds["tokenise"] = timed(lambda: tokenise(corpus(name), Path(folder)))
    vectors, seconds["skip-gram"] = timed(lambda: peers.train(text, "skip-gram"))
    (ids, cosines), seconds["top-k"] = timed(
        lambda: peers.nearest(vectors, np.arange(text.size), K)
    )
    labels, seconds["fastgreedy"] = timed(
        lambda: graph_of(ids, cosines).community_fastgreedy("weight").as_clustering().membership
    )
    texts = text.vocabulary.texts
    words = [{"text": word, "community": label} for word, label in zip(texts, labels, strict=True)]
    edges = [
        {"a": texts[a], "b": texts[b], "values": {"score": score, "rank": rank}}
        for a, row in enumerate(zip(ids.tolist(), cosines.tolist(), strict=True))
        for rank, (b, score) in enumerate(zip(*row, strict=True), 1)
    ]
    seconds["load"] = sum(peers.merge_load(database, thesaurus, words, edges))
    choices = {
        "CBOW": timed(lambda: peers.train(text, "CBOW", function_words=False))[1],
        "Leiden": timed(lambda: graph_of(ids, cosines).community_leiden("modularity", "weight"))[1],
    }
    return [seconds, choices]


def changes(name: str) -> list[Row]:
    """The corpus as 20 files: a full sync, one with nothing new, and one after a small change."""
    with tempfile.TemporaryDirectory() as folder, gzip.open(corpus(name), "rb") as source:
        lines = source.readlines()
        for part in range(20):
            Path(folder, f"{part}.jsonl").write_bytes(b"".join(lines[1 + part :: 20]))
        runs = [kgt("sync", "corpus", folder, "-t", f"{name}-files") for _ in range(2)]
        Path(folder, "0.jsonl").write_bytes(b"".join([lines[0], *lines[1::20]]))
        runs.append(kgt("sync", "corpus", folder, "-t", f"{name}-files"))
    labels = ("full", "nothing new", "one new document")
    return [
        {"sync": label, "seconds": run.seconds, "files analysed": run.rows[0]["files_analysed"]}
        for label, run in zip(labels, runs, strict=True)
    ]


def compare(name: str, thesaurus: str) -> tuple[Row, list[Row]]:
    """One run of each side: the totals, and the stages."""
    run = kgt("sync", "corpus", corpus(name), "-t", thesaurus, "--encoder", "none")
    again = kgt("sync", "corpus", corpus(name), "-t", thesaurus)
    summary = run.rows[0]
    (seconds, choices), whole, _ = measured(sys.executable, __file__, "--peer", name, thesaurus)
    seconds["the rest"] = whole - sum(seconds.values()) - sum(choices.values())
    usual = sum(seconds.values())
    fastest = usual - seconds["skip-gram"] - seconds["fastgreedy"] + sum(choices.values())
    totals = {
        "words": summary["words"],
        "edges": summary["edges"],
        "MB": run.megabytes,
        "kgt s": run.seconds,
        "with the encoder s": kgt("sync", "corpus", corpus(name), "-t", f"{thesaurus}-e").seconds,
        "nothing new s": again.seconds,
        "peer s": usual,
        "times": usual / run.seconds,
        "CBOW and Leiden s": fastest,
        "tokenise and skip-gram s": seconds["tokenise"] + seconds["skip-gram"],
    }
    sides = {"kgt": summary["seconds"], "peer": seconds | choices}
    return totals, [
        {"side": side, "stage": stage, "seconds": value}
        for side, stages in sides.items()
        for stage, value in stages.items()
    ]


def main() -> None:
    with server(), Database.connect() as database:
        first = kgt("sync", "corpus", corpus("en_bbc"), "-t", "first")
        report("The first sync on a new server, en_bbc", [{"seconds": first.seconds}])
        peers.warm_up(database)
        for name in sys.argv[1:] or ROUNDS:
            rounds = [compare(name, f"{name}-{number}") for number in range(ROUNDS.get(name, 1))]
            report(f"{name}, in all", [totals for totals, _ in rounds])
            rounds.sort(key=lambda result: result[0]["times"])
            report(f"{name}, the round with the median ratio", rounds[len(rounds) // 2][1])
        report("Changes, en_bbc", changes("en_bbc"))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        with Database.connect() as connection:
            print(json.dumps(peer(sys.argv[2], sys.argv[3], connection)))
    else:
        main()
