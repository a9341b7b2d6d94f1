"""`related` over HTTP against the Python call; then many clients while a sync runs.

With a thesaurus's name as its argument, it times that one and does not make `en_simplewiki`.
"""

import gzip
import http.client
import os
import random
import statistics
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from common import corpus, kgt, report, server, timed
from timing import LARGE, SMALL, get, medians, service

from kg_thesaurus import Thesaurus, sync

CLIENTS, SAMPLES, DOCUMENTS = 32, 300, 200
CHANGING = "service-benchmark"


def one_client(port: int, name: str) -> None:
    with (
        Thesaurus.open(name) as source,
        closing(http.client.HTTPConnection("127.0.0.1", port)) as connection,
    ):
        words = [term.word for term in random.Random(0).choices(source.terms(10_000), k=SAMPLES)]
        assert get(connection, f"{name}/related", word=words[0])[0] == 200
        calls = [source.related, lambda word: get(connection, f"{name}/related", word=word)]
        python, http_ = medians(calls, words)
    row = {"Python ms": python, "HTTP ms": http_, "ratio": http_ / python}
    report(f"related on {name}: medians", [row | {"load": os.getloadavg()[0]}])


def during_a_sync(port: int, name: str, folder: Path) -> None:
    """Half of the clients ask the thesaurus that is being synced, in five ways."""
    with gzip.open(corpus(SMALL), "rt", encoding="utf-8") as file:
        lines = file.readlines()
    (path := folder / "news.jsonl").write_text("".join(lines[:DOCUMENTS]), "utf-8")
    kgt("sync", "corpus", path, "-t", CHANGING)
    path.write_text("".join(lines[: DOCUMENTS * 5 // 4]), "utf-8")
    done, words = threading.Event(), ("market", "company", "price", "bank", "year")
    routes = ("related", "senses", "word", "concordance", "community")

    def client(number: int) -> list[tuple[object, float]]:
        address = f"{CHANGING}/{routes[number % 5]}" if number % 2 else f"{name}/related"
        chance, results = random.Random(number), []
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            while not done.wait(0.1):
                (status, body), seconds = timed(
                    lambda: get(connection, address, word=chance.choice(words))
                )
                results.append((None if status == 200 else f"{status} {address} {body}", seconds))
        return results

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(client, range(CLIENTS))
        try:
            seconds = kgt("sync", "corpus", path, "-t", CHANGING).seconds
        finally:
            done.set()
        results = [result for own in clients for result in own]
    sync.drop(CHANGING)
    errors = Counter(error for error, _ in results if error)
    cuts = statistics.quantiles([1000 * seconds for _, seconds in results], n=100)
    row = {"sync s": seconds, "requests": len(results), "errors": errors.total()}
    row |= {"median ms": cuts[49], "99% ms": cuts[98], "load": os.getloadavg()[0]}
    report(f"{CLIENTS} clients during a sync", [row])
    if errors:
        raise SystemExit(str(errors))


def main() -> None:
    name = sys.argv[1] if sys.argv[1:] else LARGE
    with server(), service() as port, tempfile.TemporaryDirectory() as folder:
        if not sys.argv[1:]:
            kgt("sync", "corpus", corpus(LARGE), "-t", LARGE)
        one_client(port, name)
        during_a_sync(port, name, Path(folder))


if __name__ == "__main__":
    main()
