"""Lookups through Cypher, Python and the command; then every other command, small and large."""

import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from typing import Any

from common import KGT, Row, corpus, gold, kgt, report, server, timed

from kg_thesaurus import Thesaurus
from kg_thesaurus.graph import queries

SMALL, LARGE = "en_bbc", "en_simplewiki"
SAMPLES = 100
OVERVIEWS = ("communities", "overview", "top_communities")  # not about one word
BARE = """MATCH (:Kgt {thesaurus: $thesaurus, text: $word})-[r:RELATED_TO]->(o)
RETURN o.text AS word, r.score AS score, r.chi2 AS chi2, r.count AS count,
r.similarity AS similarity ORDER BY r.rank LIMIT 10"""


def medians(calls: Sequence[Callable[[Any], object]], inputs: Sequence[Any]) -> list[float]:
    """Milliseconds for each call, taken in turns so that all meet the same conditions."""
    for item in inputs:
        for call in calls:
            call(item)
    times = [[timed(lambda c=call, i=item: c(i))[1] for call in calls] for item in inputs]
    return [1000 * statistics.median(column) for column in zip(*times, strict=True)]


def library(source: Thesaurus, words: list[str]) -> None:
    def run(text: str, parameters: Row) -> object:
        return source.database.driver.execute_query(text, parameters, database_="neo4j")

    lists = source.related_many(words, 1)
    inputs = [
        {"thesaurus": LARGE, "word": word, "other": other, "words": [word], "prefix": word[:4]}
        | {"id": source.community(word).id}
        for word, other in zip(words, words[::-1], strict=True)
        if lists[word]
    ]
    rows = []
    for query in queries.library().values():
        text = queries.text(query.name)
        calls = [
            lambda _: run("RETURN 1", {}),
            lambda item, t=text, q=query: run(t, {k: (q.defaults | item)[k] for k in q.example}),
        ]
        floor, ms = medians(calls, inputs[: 30 if query.name in OVERVIEWS else None])
        rows.append({"query": query.name, "ms": ms, "RETURN 1 ms": floor, "times": ms / floor})
    report("Cypher", rows)
    bare, ours = medians(
        [lambda w: run(BARE, {"thesaurus": LARGE, "word": w}), source.related], words
    )
    many = timed(lambda: source.related_many(words))[1] * 1000 / len(words)
    report(
        "Python", [{"bare ms": bare, "kgt ms": ours, "times": ours / bare, "many, ms a word": many}]
    )


def call(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def commands(folder: str) -> None:
    floor, ours = medians(
        [
            lambda _: call(sys.executable, "-c", "import neo4j, typer, rich"),
            lambda _: call(*KGT, "related", "music", "-t", LARGE),
        ],
        range(9),
    )
    report("Command", [{"imports ms": floor, "kgt related ms": ours, "times": ours / floor}])
    exports = ("csv", "skos", "solr", "graphml", "backup")
    every = [
        *(["senses", "bank"], ["community", "bank"], ["communities"], ["path", "music", "tax"]),
        *(["expand", "bank loan"], ["similarity", "film", "movie"], ["explain", "film", "movie"]),
        *(["related", "music", "--by", "cooccur2"], ["accept", "film", "movie"], ["undo"]),
        *(["map", "music", "-o", f"{folder}/map.html"], ["retrieve", "sport"]),
        *(["classify", "-c", "sport", "-c", "music"], ["evaluate", gold("en_battig")]),
        *(["export", kind, "-o", f"{folder}/{kind}"] for kind in exports),
        ["sync", "clusters"],
    ]
    rows = []
    call(*KGT, "similarity", "film", "movie", "--measure", "all", "-t", SMALL)  # compiles
    for command in every:
        label = " ".join(str(part) for part in command if "/" not in str(part) and part != "-o")
        times = {
            n: timed(lambda n=n, c=command: call(*KGT, *c, "-t", n))[1] for n in (SMALL, LARGE)
        }
        rows.append({"command": label, **times})
    report("Seconds", rows)


def main() -> None:
    with server(), tempfile.TemporaryDirectory() as folder:
        for name in (SMALL, LARGE):
            kgt("sync", "corpus", corpus(name), "-t", name)
        with Thesaurus.open(LARGE) as source:
            if sys.argv[1:] != ["commands"]:
                library(source, random.Random(0).sample(source.backing().texts, SAMPLES))
        if sys.argv[1:] != ["library"]:
            commands(folder)


if __name__ == "__main__":
    main()
