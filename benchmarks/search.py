"""300 words against a real OpenSearch: blocks of pairs, against the paper's one request a pair."""

import gzip
import itertools
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import requests
from common import ROOT, corpus, kgt, report, server, timed

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.sources.search.hit_counts import fetch_counts
from kg_thesaurus.sources.search.settings import Search

sys.path.insert(0, str(ROOT / "scripts"))
import servers


def one_by_one(url: str, words: list[str]) -> list[int]:
    with requests.Session() as session:

        def count(pair: tuple[str, str]) -> int:
            query = {"bool": {"filter": [{"match_phrase": {"text": word}} for word in pair]}}
            return session.post(f"{url}/_count", json={"query": query}).json()["count"]

        return [count(pair) for pair in itertools.combinations(words, 2)]


def searches(url: str) -> int:
    """Requests that the index has served. Each reaches all three shards."""
    return requests.get(f"{url}/_stats").json()["_all"]["total"]["search"]["query_total"] // 3


def main() -> None:
    with gzip.open(corpus("en_20newsgroups"), "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    spread = Counter(word for text in texts for word in set(re.findall("[a-z]{4,}", text.lower())))
    words = sorted(word for word, _ in spread.most_common(3200)[200::10])
    servers.install("opensearch")
    with server(), servers.opensearch() as (address, _), tempfile.TemporaryDirectory() as folder:
        servers.index(url := f"{address}/news", texts)
        expected, seconds = timed(lambda: one_by_one(url, words))
        before, source = searches(url), Search("opensearch", url, "text", max_age=0)
        table, ours = timed(lambda: fetch_counts(words, source, Progress()))
        made = searches(url) - before
        assert table.pairs[:, 2].tolist() == [n for n in expected if n]
        requests.post(f"{url}/_cache/clear")
        Path(folder, "words.txt").write_text("\n".join(words))
        options = ("--engine", "opensearch", "--url", url, "--field", "text", "--refresh")
        whole = kgt("sync", "search", Path(folder, "words.txt"), *options, "-t", "search").seconds
    rows = [
        {"way": "one request a pair", "requests": len(expected), "seconds": seconds},
        {"way": "kgt's counts", "requests": made, "seconds": ours, "times": seconds / ours},
        {
            "way": "kgt sync search, whole",
            "requests": made,
            "seconds": whole,
            "times": seconds / whole,
        },
    ]
    report("300 words", rows)


if __name__ == "__main__":
    main()
