"""The texts that termhood is fitted on, with the terms that their own authors listed.

The manuals are Debian 12's packages, unpacked into one folder that KGT_MANUALS names:

    apt-get download python3.11-doc octave-doc r-doc-html lilypond-doc-html \\
        libreoffice-help-en-us libreoffice-help-ja sqlite3-doc brz-doc
    for deb in *.deb; do dpkg -x $deb $KGT_MANUALS; done

A manual's terms are its index and glossary, which are taken out of its text.
"""

import gzip
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.readers.by_format import read_documents
from kg_thesaurus.text.marks import Mark, marks_of
from kg_thesaurus.text.structure import BlockKind

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("KGT_DATA", ROOT.parent / "shared" / "data"))
MANUALS = Path(os.environ.get("KGT_MANUALS", "/"), "usr", "share")
INDEXED = {
    "Python": (
        "doc/python3.11/html",
        "genindex-all.html glossary.html reference/* tutorial/* howto/*",
    ),
    "Octave": ("doc/octave/octave.html", "[!X]*"),
    "R": ("R/doc/manual", "R-intro.html R-lang.html R-data.html R-exts.html R-admin.html"),
    "LilyPond": ("doc/lilypond/html/Documentation", "notation/* learning/*"),
}
LIBREOFFICE = ("swriter", "scalc", "simpress", "shared")
TOPICS = ("Music", "Law", "Disease", "Economics", "Electricity", "Weather", "Engine")
TOPIC_ARTICLES = 150


class TermList(NamedTuple):
    name: str
    documents: list[Document]
    terms: set[str]


def pages(folder: Path, patterns: str) -> Iterator[Document]:
    for path in sorted(p for own in patterns.split() for p in folder.glob(own)):
        if path.suffix == ".html":
            yield from read_documents(path, Reading())


def indexed_manuals() -> Iterator[TermList]:
    for name, (folder, patterns) in INDEXED.items():
        documents, terms = [], set()
        for page in pages(MANUALS / folder, patterns):
            marks = marks_of(page.blocks)
            terms |= {text for mark, text in marks if mark in (Mark.INDEX, Mark.GLOSSARY)}
            if sum(mark == Mark.GLOSSARY for mark, _ in marks) < 20:
                documents.append(
                    Document.of([b for b in page.blocks if b.kind != BlockKind.INDEX_ENTRY])
                )
        yield TermList(name, documents, terms)


def libreoffice(language: str) -> Iterator[TermList]:
    """Its index is a script, with entries such as `tables -- merging`."""
    folder = MANUALS / "libreoffice" / "help" / language
    entries = re.findall(
        r'url:"[^"]*text/(\w+)/.*text:"(.*)"', (folder / "bookmarks.js").read_text()
    )
    for part in LIBREOFFICE:
        terms = {re.split(" -- |[;,]", entry)[0].strip() for own, entry in entries if own == part}
        documents = list(pages(folder / "text" / part, "**/*.html"))
        yield TermList(f"LibreOffice {part} {language}", documents, terms)


def japanese_texts() -> Iterator[TermList]:
    for name in ("ja_wiki_qa", "ja_wikinews"):
        yield TermList(
            name, list(read_documents(DATA / "corpora" / f"{name}.jsonl.gz", Reading())), set()
        )


def wikipedia_topics() -> Iterator[TermList]:
    """From Simple English Wikipedia: the articles most like one, and then like the best."""
    with gzip.open(DATA / "corpora" / "en_simplewiki.jsonl.gz", "rt", encoding="utf-8") as lines:
        titles, _, texts = zip(
            *(json.loads(line)["text"].partition("\n") for line in lines), strict=True
        )
    vectors = TfidfVectorizer(sublinear_tf=True, min_df=3, max_df=0.05).fit_transform(texts)
    for topic in TOPICS:
        nearest = np.array([titles.index(topic)])
        for most in (10, 60, TOPIC_ARTICLES):
            centre = np.asarray(vectors[nearest].mean(axis=0)).ravel()
            nearest = np.argsort(-(vectors @ centre), kind="stable")[:most]
        yield TermList(topic, [Document(texts[article]) for article in nearest], set())


def all_texts() -> Iterator[TermList]:
    yield from indexed_manuals()
    yield from libreoffice("en-US")
    yield from libreoffice("ja")
    yield from japanese_texts()
    yield from wikipedia_topics()
