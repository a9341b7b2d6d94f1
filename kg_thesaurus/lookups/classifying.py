"""Classify and retrieve documents by the names of categories alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime import compiled
from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.graph import words as stored_words
from kg_thesaurus.lookups.backing import Backing
from kg_thesaurus.measures import categories, registry
from kg_thesaurus.sources.documents import Reading, read_documents
from kg_thesaurus.sources.inputs import Paths, checked_paths, open_inputs


@dataclass(frozen=True)
class ScoredDocument:
    """A document with a category, and how well it fits that category."""

    file: str
    document: str  # its id or line, in a file of many
    category: str | None  # None where the document has no word to go by
    score: float
    start: str  # its first words


class Collection(NamedTuple):
    """Documents, in the words of a thesaurus."""

    documents: list[ScoredDocument]  # each with the category that its file gives it, if any
    counts: sparse.csr_array  # documents by words


def collect(source: Backing, paths: Paths = (), reading: Reading | None = None) -> Collection:
    """The documents in files or, without any, those of the thesaurus's own corpus."""
    corpus, progress = source.whole_corpus(), source.progress
    with progress.stage("Reading documents"), compiled.announced(progress):
        if paths := checked_paths(paths):
            reading = reading or Reading()
            with open_inputs(paths, reading, progress) as files:
                found = [(f.name, doc) for f in files for doc in read_documents(f.path, reading)]
            counts = source.encode([document.text for _, document in found])
        else:
            table = corpus.documents
            order = np.lexsort((table["number"], table["file"]))
            names = [corpus.files[file] for file in table["file"][order]]
            found = list(zip(names, corpus.read(order), strict=True))
            counts = sparse.csr_array(source.evidence.documents_of.T)[order]
    if not found:
        raise InputError("The files have no documents.")
    documents = [
        ScoredDocument(file, d.id, d.category or None, 0.0, " ".join(d.text[:200].split())[:60])
        for file, d in found
    ]
    return Collection(documents, counts)


def scores(
    source: Backing, collection: Collection, names: Sequence[str], measure: str | None
) -> np.ndarray:
    """Documents by categories: by the paper's method with a `measure`, or else by the default."""
    words = [_words_of(source, name) for name in names]
    with source.progress.stage("Scoring documents"), compiled.announced(source.progress):
        if not collection.counts.nnz:
            return np.zeros((len(collection.documents), len(names)))
        if measure is None:
            return categories.default_scores(source.evidence, collection.counts, words)
        return categories.paper_scores(
            source.evidence, collection.counts, words, registry.measure(measure)
        )


def classify(
    source: Backing, collection: Collection, names: Sequence[str], measure: str | None = None
) -> list[ScoredDocument]:
    """Each document with the named category that fits it best."""
    if len(names := list(dict.fromkeys(names))) < 2:
        raise UsageError("Name two categories or more.")
    table = scores(source, collection, names, measure)
    return [
        replace(
            document, category=names[row.argmax()] if row.any() else None, score=float(row.max())
        )
        for document, row in zip(collection.documents, table, strict=True)
    ]


def retrieve(
    source: Backing, collection: Collection, name: str, n: int, measure: str | None = None
) -> list[ScoredDocument]:
    """The `n` documents that fit a named category best."""
    column = scores(source, collection, [name], measure)[:, 0]
    best = [i for i in np.argsort(-column, kind="stable")[:n] if column[i] > 0]
    return [replace(collection.documents[i], category=name, score=float(column[i])) for i in best]


def _words_of(source: Backing, name: str) -> list[int]:
    if text := stored_words.resolve(source.database, source.header, [name]).get(name):
        return [int(source.rows([text])[0])]
    if parts := source.encode([name.replace(".", " ")]).indices.tolist():
        return parts
    raise stored_words.unknown(source.database, source.header, name)
