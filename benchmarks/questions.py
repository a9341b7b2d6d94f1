"""Questions in everyday words to five manuals, words that those manuals lack, and speed.

    python benchmarks/questions.py [--misses]

The manuals are Debian's git-doc, gimp-help-en, postgresql-doc-15, octave-doc and sqlite3-doc,
installed or unpacked under KGT_MANUALS. All right answers are model-labelled.
"""

import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path, PurePath

import numpy as np
import requests
from common import DATA, MANUAL, ROOT, Row, corpus, kgt, report, server, table, timed
from expansion import Engine

from kg_thesaurus import Thesaurus
from kg_thesaurus.service import app
from kg_thesaurus.service.access import Access
from kg_thesaurus.service.http_server import Listener

SHARE = MANUAL.parents[2]
MANUALS = {  # by their names in the files of questions
    "git-doc": ("Git", SHARE / "doc/git-doc", "--exclude", "*.txt"),
    "gimp-help-en": ("GIMP", SHARE / "gimp/2.0/help/en"),
    "postgresql": ("PostgreSQL", MANUAL),
    "octave": ("Octave", SHARE / "doc/octave/octave.html", "--exclude", "XREF*"),
    "sqlite": ("SQLite", SHARE / "doc/sqlite3", "--skip-unreadable"),
}
QUESTIONS = {
    "en_everyday": DATA / "retrieval/en_everyday/questions.tsv",
    "three more manuals": ROOT / "benchmarks/questions.tsv",
}


def searches(name: str, address: str) -> dict[str, Callable[[str], Iterable[str]]]:
    """Each way to search a manual. It gives the pages' names."""
    source = Thesaurus.open(name)
    corpus = source.corpus_view().corpus()
    texts = corpus.read(np.arange(len(corpus.documents)))
    pages = {PurePath(f).stem: d.text for (f, _), d in zip(corpus.places(), texts, strict=True)}
    engine = Engine(f"{address}/{name.lower()}", pages, "english")
    return {
        "OpenSearch": lambda text: engine.search({"query": {"match": {"text": text}}}),
        "with expand": lambda text: engine.search(source.opensearch_query(text)),
        "retrieve": lambda text: (PurePath(row.file).stem for row in source.retrieve(text)),
    }


def question_rows(address: str) -> Iterable[Row]:
    ways = {manual: searches(name, address) for manual, (name, *_) in MANUALS.items()}
    for label, path in QUESTIONS.items():
        for way in ways["git-doc"]:
            ranks = []
            for row in table(path):
                found = list(ways[row["manual"]][way](row["question"]))[:10]
                right = [n for n, page in enumerate(found, 1) if page in row["pages"].split()]
                ranks.append(right[0] if right else np.inf)
            yield {
                "questions": label,
                "by": way,
                "MRR": float(np.mean(1 / np.array(ranks))),
                "in the top ten": f"{np.isfinite(ranks).sum()} of {len(ranks)}",
            }


def gap_row() -> Row:
    rows, right = table(ROOT / "benchmarks/gaps.tsv"), 0
    for name in dict.fromkeys(row["manual"] for row in rows):
        wanted = {r["word"]: r["terms"].lower().split("|") for r in rows if r["manual"] == name}
        with tempfile.TemporaryDirectory() as folder:
            (log := Path(folder, "log.txt")).write_text("\n".join(wanted))
            found = {row["word"]: row["terms"] for row in kgt("gaps", log, "-t", name).rows}
        for word, terms in wanted.items():
            right += (hit := any(term.lower() in terms for term in found.get(word, ())))
            if not hit and "--misses" in sys.argv:
                print(name, word, found.get(word))
    return {"words": len(rows), "with a right term in the first three": right}


def speed_row() -> Row:
    """On Simple Wikipedia, 83 MB. With KGT_HOME, the passages may be encoded already."""
    kgt("sync", "corpus", corpus("en_simplewiki"), "-t", "wiki")
    questions = [row["question"] for path in QUESTIONS.values() for row in table(path)]
    with Thesaurus.open("wiki") as source:
        row = {"first use, s": timed(lambda: source.retrieve("a first question"))[1]}
        for way in (source.retrieve, source.expand):
            seconds = [timed(partial(way, question))[1] for question in questions]
            row[f"{way.__name__}, ms"] = 1000 * float(np.median(seconds))
        service = app.create(source.database, Access())
        with Listener("127.0.0.1", 0) as listener, listener.serving(service) as address:
            url, body = f"{address}/api/wiki", {"documents": [{"id": "new", "text": "A quokka."}]}
            steps = {
                "add": partial(requests.post, f"{url}/documents", json=body),
                "next question": partial(requests.get, f"{url}/retrieve", {"query": "quokka"}),
                "remove": partial(requests.delete, f"{url}/documents?document=new"),
            }
            for name, step in steps.items():
                reply, seconds = timed(step)
                reply.raise_for_status()
                row[f"{name}, ms"] = 1000 * seconds
    return row


if __name__ == "__main__":
    import servers  # from scripts/, which `common` puts on the path

    with server():
        for name, *arguments in MANUALS.values():
            kgt("sync", "corpus", *arguments, "-t", name)
        with servers.opensearch() as (address, _):
            report("Questions", list(question_rows(address)))
        report("Words that a manual lacks", [gap_row()])
        report("Speed", [speed_row()])
