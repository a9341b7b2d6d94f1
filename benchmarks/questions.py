"""Questions in everyday words to five manuals, and words that those manuals lack.

    python benchmarks/questions.py [--misses]

The manuals are Debian's git-doc, gimp-help-en, postgresql-doc-15, octave-doc and sqlite3-doc,
installed or unpacked under KGT_MANUALS. All right answers are model-labelled.
"""

import csv
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path, PurePath

import numpy as np
from common import DATA, MANUAL, ROOT, Row, kgt, report, server
from expansion import Engine

from kg_thesaurus import Thesaurus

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


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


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


if __name__ == "__main__":
    import servers  # from scripts/, which `common` puts on the path

    with server(), servers.opensearch() as (address, _):
        for name, *arguments in MANUALS.values():
            kgt("sync", "corpus", *arguments, "-t", name)
        report("Questions", list(question_rows(address)))
        report("Words that a manual lacks", [gap_row()])
