"""Add and remove documents at once, without ranking again. The counts follow at the next sync."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import Hint, InputError, KgtError, UsageError
from kg_thesaurus.graph import documents as stored_documents
from kg_thesaurus.graph.header import READY
from kg_thesaurus.options import Target
from kg_thesaurus.sources import in_memory, inputs
from kg_thesaurus.sources.batches import BY_QUERY, KeptDocument, in_force, removal_of
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sync import document_links
from kg_thesaurus.sync.additions import Additions
from kg_thesaurus.sync.saved_settings import SavedSettings
from kg_thesaurus.sync.session import Session, begin


def add_documents(
    documents: in_memory.Given = (),
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    reading: Reading | None = None,
    cypher: str | None = None,
) -> int:
    """Keep documents, so that they are found and quoted from now on. Gives how many were new.

    They are given as to `corpus`, and one with a known id replaces the earlier. `cypher` is a query
    for new nodes among those that the thesaurus follows. They are linked at once, if it links any.
    """
    paths, given = in_memory.paths_or_documents(documents)
    if not (paths or given or cypher):
        raise UsageError("Name the documents to add.")
    with _changing(target, progress) as session:
        kept, reading = session.kept, reading or Reading()
        before = _current(session)
        additions = Additions(session, session.header.list_files, skip_unreadable=False)
        if given:
            additions.of_documents(given.read(reading), in_memory.NAME, added=True)
        pipes = [path for path in paths if inputs.is_pipe(path)]
        additions.of_pipes(pipes, reading, added=True)
        for path in sorted(inputs.sources([path for path in paths if path not in pipes])):
            additions.of_path(path, reading, named=True, even_removed=True)
        if cypher:
            _add_nodes(additions, cypher, reading)
        new = _current(session) - before
        changed = {batch for key in new for batch in kept.documents[key].batches}
        kept.ledger.waiting += [b.key for b in additions.batches if b.key in changed]
        session.save(session.header)
        kept.sweep(session.writer)
        return len(new)


def remove_documents(
    names: Sequence[str] | str, target: Target | None = None, progress: Progress | None = None
) -> int:
    """Take documents out of the graph, the cache and every quotation. Gives their number.

    A name is a document's id, a file, or `FILE#LINE`. Later syncs leave them out too, even if a
    followed file still has them.
    """
    from kg_thesaurus.cache.build import Build
    from kg_thesaurus.sync import erasure

    wanted = [names] if isinstance(names, str) else list(names)
    with _changing(target, progress) as session:
        kept, header, ledger = session.kept, session.header, session.kept.ledger
        corpus = Build.of(session.cache, header).corpus
        assert corpus is not None
        finder, left = _Finder(wanted), set(ledger.leaving)
        synced = {
            number: (file, document)
            for number, (file, document) in enumerate(corpus.places())
            if (file, document.id) not in left and finder.matches(file, document)
        }
        batches = {batch.key: batch for batch in ledger.batches}
        likely = [d for d in kept.documents.values() if batches.keys() & d.batches]
        origins = {d.key: d.file or batches[max(batches.keys() & d.batches)].name for d in likely}
        likely = [d for d in likely if finder.may_match(origins[d.key], d)]
        held = {
            own.key: (origins[own.key], document)
            for own, document in zip(likely, map(Document.of_line, kept.lines(likely)), strict=True)
            if finder.matches(origins[own.key], document)
        }
        if missing := [name for name in wanted if name not in finder.found]:
            raise InputError(
                f"'{session.name}' has no such document: {inputs.enumeration(missing)}. "
                "Nothing was changed."
            )
        numbers = np.array([*synced], np.int64)
        removals = [
            removal_of(file, document, key)
            for (file, document), key in zip(
                synced.values(), erasure.text_keys(corpus, numbers), strict=True
            )
        ]
        removals += [removal_of(*one) for key, one in held.items() if kept.documents[key].file]
        ledger.removed = list(dict.fromkeys([*ledger.removed, *removals]))
        ledger.leaving += [(file, document.id) for file, document in synced.values()]
        ledger.erasures += bool(synced)
        gone = [*synced.values(), *held.values()]
        document_links.unlink_documents(session, [document for _, document in gone])
        erasure.erase_quotations(session, corpus, numbers)
        # Until the header is saved, running this again finds the same documents.
        erasure.erase_text(session, corpus, numbers)
        kept.discard(held)
        session.save(header)
        kept.sweep(session.writer)
        return len({(document.id, document.has_id or file) for file, document in gone})


@contextmanager
def _changing(target: Target | None, progress: Progress | None) -> Iterator[Session]:
    with begin(target or Target(), progress or Progress(), existing=True) as session:
        if not session.header.has_text:
            raise InputError(f"'{session.name}' was made from counts, and has no documents.")
        if session.header.status != READY:
            raise KgtError(
                f"This needs the sync of '{session.name}' to end first.", Hint.AWAIT_SYNC
            )
        yield session


def _current(session: Session) -> set[str]:
    """The keys of the kept documents that count."""
    versions = in_force(session.kept.documents.values(), session.kept.ledger.batches).values()
    return {document.key for _, documents in versions for document in documents}


def _add_nodes(additions: Additions, query: str, reading: Reading) -> None:
    """Keep a query's documents until the next sync, when the followed queries find them."""
    session, documents = additions.session, list[Document]()
    if not session.header.queries:
        raise UsageError(
            f"'{session.name}' follows no query. Give it one: kgt sync corpus --add --cypher QUERY"
        )

    def store(found: Iterator[Document]) -> None:
        documents[:] = found

    reading = SavedSettings(session.header.remembered, ()).options(reading)
    nodes = stored_documents.read(session.database, query, reading, store)
    additions.of_documents(documents, BY_QUERY, added=True)
    document_links.link_documents(session, documents, nodes)


def _spellings(path: str) -> list[str]:
    """The ways in which a thesaurus may have stored a file's name."""
    return [os.path.abspath(path), os.path.realpath(path)] if path.isprintable() else []


class _Finder:
    """Tells which documents some names mean, and notes the names that mean any."""

    def __init__(self, names: Sequence[str]) -> None:
        self.found: set[str] = set()
        self._names = {name: name for name in names}
        for name in names:
            file, mark, line = name.rpartition("#") if name[-1:].isdigit() else ("", "", "")
            self._names.update((own, name) for own in _spellings(name))
            self._names.update((own + mark + line, name) for own in _spellings(file) if file)
        self._files = {name.rpartition("#")[0] for name in self._names}

    def may_match(self, file: str, document: KeptDocument) -> bool:
        """Whether its text is worth fetching."""
        return bool({file, document.id} & self._names.keys()) or file in self._files

    def matches(self, file: str, document: Document) -> bool:
        """Whether a name means it. A mere line number needs its file."""
        ways = (file, f"{file}#{document.id}", *([document.id] if document.has_id else ()))
        own = {self._names[way] for way in ways if way in self._names}
        self.found |= own
        return bool(own)
