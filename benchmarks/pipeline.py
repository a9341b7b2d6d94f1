"""A whole `kgt sync corpus` against what a skilled user would assemble, by stage.

The peer has kgt's own tokeniser, gensim, blocked top-k, igraph and a batched load through the
driver. Its lists have 20 words, as kgt's have on average. Each side is one process, timed whole.
For English, the peer is also timed with kgt's encoder and a second top-k.
"""

import json
import sys
import tempfile
from pathlib import Path

import igraph
import numpy as np
import peers
from common import Row, corpus, kgt, measured, medians, report, server, timed, warm_up

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers, fewer_collections
from kg_thesaurus.corpus import shards, stream, vocabulary
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import open_inputs

CORPORA = ("en_bbc", "ja_wikinews", "en_simplewiki", "ja_kyoto_wiki")
ROUNDS = 3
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
    """The seconds of its stages; and of the encoder, and of faster choices for two stages."""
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
    if name.startswith("en"):
        everyone = np.arange(text.size)
        choices["encoder"] = timed(lambda: peers.nearest(peers.encode(texts), everyone, K))[1]
    return [seconds, choices]


def compare(name: str, thesaurus: str) -> tuple[Row, list[Row]]:
    """One run of each side: the totals, and the stages."""
    run = kgt("sync", "corpus", corpus(name), "-t", thesaurus, "--encoder", "none")
    summary = run.rows[0]
    (seconds, choices), whole, _ = measured(sys.executable, __file__, "--peer", name, thesaurus)
    seconds["the rest"] = whole - sum(seconds.values()) - sum(choices.values())
    usual = sum(seconds.values())
    saved = seconds["skip-gram"] + seconds["fastgreedy"] - choices["CBOW"] - choices["Leiden"]
    totals = {
        "words": summary["words"],
        "edges": summary["edges"],
        "MB": run.megabytes,
        "kgt s": run.seconds,
        "peer s": usual,
        "times": usual / run.seconds,
        "CBOW and Leiden s": usual - saved,
    }
    if "encoder" in choices:
        ours = kgt("sync", "corpus", corpus(name), "-t", f"{thesaurus}-e").seconds
        theirs = usual + choices["encoder"]
        totals |= {"kgt+encoder s": ours, "peer+encoder s": theirs, "times+encoder": theirs / ours}
    sides = {"kgt": summary["seconds"], "peer": seconds | choices}
    return totals, [
        {"side": side, "stage": stage, "seconds": value}
        for side, stages in sides.items()
        for stage, value in stages.items()
    ]


def main() -> None:
    with server(), Database.connect() as database:
        peers.warm_up(database)
        warm_up()
        for name in sys.argv[1:] or CORPORA:
            rounds = [compare(name, f"{name}-{number}") for number in range(ROUNDS)]
            totals = [totals for totals, _ in rounds]
            report(f"{name}, each round and the medians", [*totals, medians(totals)])
            rounds.sort(key=lambda result: result[0]["times"])
            report(f"{name}, the round with the median ratio", rounds[ROUNDS // 2][1])


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        with Database.connect() as connection:
            print(json.dumps(peer(sys.argv[2], sys.argv[3], connection)))
    else:
        main()
