"""A thesaurus's documents: those of its last sync, and those that have come or gone since."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.kept import KeptDocuments
from kg_thesaurus.sources.batches import in_force
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import Paths, checked_paths, open_inputs
from kg_thesaurus.sources.readers.by_format import read_documents

Placed = tuple[str, Document]  # with its file


class Changes(NamedTuple):
    """What waits for a sync."""

    added: list[Placed]
    gone: np.ndarray  # a mask of the corpus's documents that were removed or replaced


@dataclass(frozen=True)
class ListedDocument:
    """A document that lookups find."""

    file: str
    document: str  # its id or line, in a file of many
    waiting: bool  # for a sync to count it
    start: str  # its first words


def changes_since(database: Database, header: Header, corpus: Corpus) -> Changes:
    """The documents that were added and removed since the sync that made `corpus`."""
    kept = KeptDocuments(database, header)
    if not (kept.ledger.waiting or kept.ledger.leaving):
        return Changes([], np.zeros(len(corpus.documents), bool))
    waiting, leaving = set(kept.ledger.waiting), set(kept.ledger.leaving)
    versions = in_force(kept.documents.values(), kept.ledger.batches).values() if waiting else ()
    new = sorted(
        (one.file or batch.name, one.place, one.key)
        for batch, own in versions
        if batch.key in waiting
        for one in own
    )
    lines = kept.lines(kept.documents[key] for *_, key in new)
    added = [(file, Document.of_line(line)) for (file, *_), line in zip(new, lines, strict=True)]
    ids = {document.id for _, document in added if document.has_id}
    # A file that is one document replaces itself, and so does a file that was followed until now.
    synced = {one.file for one in kept.documents.values() if not waiting.issuperset(one.batches)}
    files = {file for file, document in added if not document.id or file not in synced}
    gone = [
        file in files or (file, one.id) in leaving or (one.has_id and one.id in ids)
        for file, one in corpus.places()
    ]
    return Changes(added, np.array(gone))


def listed(corpus: Corpus, changes: Changes) -> Iterator[ListedDocument]:
    """Every document: the waiting ones, and then the others in the order of their files."""
    for file, document in changes.added:
        yield ListedDocument(file, document.id, True, start_of(document.text))
    order = corpus.file_order()
    order = order[~changes.gone[order]]
    for file, document in zip(corpus.documents["file"][order], corpus.read(order), strict=True):
        yield ListedDocument(corpus.files[file], document.id, False, start_of(document.text))


def start_of(text: str) -> str:
    """A document's first words, on one line."""
    return " ".join(text[:200].split())[:60]


def in_files(paths: Paths, reading: Reading | None, progress: Progress) -> list[Placed]:
    """The documents in some files, which are no part of the thesaurus."""
    if not (paths := checked_paths(paths)):
        if reading not in (None, Reading()):
            raise UsageError("A text column or an encoding needs the paths of documents.")
        return []
    reading = reading or Reading()
    with progress.stage("Reading documents"), open_inputs(paths, reading, progress) as files:
        found = [(file.name, own) for file in files for own in read_documents(file.path, reading)]
    if not found:
        raise InputError("The files have no documents.")
    return found
