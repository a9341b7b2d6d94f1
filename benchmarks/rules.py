"""The default synonym rules in a real OpenSearch, against `match` under the language's analyser.

python benchmarks/rules.py [COLLECTION ...]
"""

import csv
import gzip
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import requests
from common import DATA, KGT, ROOT, Row, kgt, report, server

sys.path.insert(0, str(ROOT / "scripts"))
import servers

DEPTH = 1000


def table(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8") as lines:
        return list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def load(url: str, body: dict[str, Any], documents: dict[str, str]) -> None:
    requests.put(url, json=body).raise_for_status()
    lines = "".join(
        f"{json.dumps({'index': {'_id': key}})}\n{json.dumps({'text': text})}\n"
        for key, text in documents.items()
    )
    headers = {"Content-Type": "application/x-ndjson"}
    requests.post(f"{url}/_bulk?refresh=true", lines, headers=headers).raise_for_status()


def search(url: str, text: str, kind: str = "match", size: int = DEPTH) -> list[str]:
    body = {"query": {kind: {"text": text}}, "size": size, "stored_fields": "_none_"}
    body["docvalue_fields"] = ["_id"]
    reply = requests.post(f"{url}/_search?filter_path=hits.hits.fields", json=body)
    reply.raise_for_status()
    return [hit["fields"]["_id"][0] for hit in reply.json().get("hits", {}).get("hits", [])]


def mean_average_precision(url: str, folder: Path) -> float:
    relevant = defaultdict(set)
    for query, document, grade in table(folder / "qrels.tsv"):
        if int(grade) > 0:
            relevant[query].add(document)
    scores = []
    for query, text in table(folder / "queries.tsv"):
        if wanted := relevant.get(query):
            ranks = [rank for rank, key in enumerate(search(url, text), 1) if key in wanted]
            scores.append(sum(n / rank for n, rank in enumerate(ranks, 1)) / len(wanted))
    return fmean(scores)


def other_forms(urls: list[str], name: str, documents: dict[str, str]) -> Row:
    """Of the documents with only one form of a sure abbreviation, those that the other finds."""

    def holding(term: str) -> set[str]:
        whole = re.compile(rf"(?<![A-Za-z0-9]){re.escape(term)}(?![A-Za-z0-9])")
        return {key for key, text in documents.items() if term in text and whole.search(text)}

    total, found = 0, [0] * len(urls)
    for row in kgt("relations", "-t", name).rows:
        if row["relation"] == "abbreviation" and row["sure"]:
            holders = {term: holding(term) for term in (row["word1"], row["word2"])}
            for typed, other in (list(holders), list(holders)[::-1]):
                if only := holders[other] - holders[typed]:
                    total += len(only)
                    for place, url in enumerate(urls):
                        hits = search(url, typed, "match_phrase", 10_000)
                        found[place] += len(only.intersection(hits))
    return {"other form only": total, "found before": found[0], "found after": found[1]}


def measure(address: str, folder: Path, name: str) -> Row:
    with gzip.open(folder / "docs.jsonl.gz", "rt", encoding="utf-8") as lines:
        documents = {row["id"]: row["text"] for row in map(json.loads, lines)}
    body = json.loads(subprocess.check_output([*KGT, "export", "opensearch", "-t", name]))
    field = {"type": "text", "analyzer": "cjk" if folder.name.startswith("ja") else "english"}
    urls = [f"{address}/{name}-plain", f"{address}/{name}-rules"]
    load(urls[0], {"mappings": {"properties": {"text": field}}}, documents)
    load(urls[1], body, documents)
    before, after = (mean_average_precision(url, folder) for url in urls)
    return {
        "collection": folder.name,
        "MAP before": round(before, 4),
        "MAP after": round(after, 4),
        "change": f"{after / before - 1:+.2%}",
        **other_forms(urls, name, documents),
    }


def main() -> None:
    folders = [DATA / "retrieval" / name for name in sys.argv[1:]]
    rows = []
    with server(), servers.opensearch() as (address, _):
        for folder in folders or sorted(path.parent for path in DATA.glob("retrieval/*/qrels.tsv")):
            kgt("sync", "corpus", folder / "docs.jsonl.gz", "-t", name := f"rules_{folder.name}")
            rows.append(measure(address, folder, name))
    report("The default rules", rows)


if __name__ == "__main__":
    main()
