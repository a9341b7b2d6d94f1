"""Gather a corpus's sources as files: paths, kept documents, and the results of queries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from kg_thesaurus.cache.store import digest
from kg_thesaurus.errors import InputError, KgtError, UsageError
from kg_thesaurus.graph import documents as stored_documents
from kg_thesaurus.sources import in_memory, inputs
from kg_thesaurus.sources.documents import Document, Reading, read_documents, write_spool
from kg_thesaurus.sources.kept import Batch, is_kept
from kg_thesaurus.sync import guards
from kg_thesaurus.sync.run import Run

QUERY = "query "  # and a digest. The text is remembered under `queries`, by that source


@dataclass(frozen=True)
class Request:
    """What a sync was given to read."""

    paths: Sequence[str | Path]
    documents: in_memory.Documents | None
    query: str | None
    add: bool
    link_documents: bool | None  # None is as it last was


@dataclass
class Gathered:
    """All that a sync reads."""

    files: list[inputs.InputFile] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    covered: list[str] = field(default_factory=list)  # earlier sources that are among the kept
    # By the name of a query's file: the node of each of its documents.
    nodes: dict[str, list[stored_documents.DocumentNode | None]] = field(default_factory=dict)


class Sources:
    """The sources that were given and, if none were or they are to be added, the earlier ones.

    Making it settles which remembered settings still hold, and how files are read.
    """

    def __init__(self, sync: Run, request: Request, reading: Reading) -> None:
        self.sync, self.documents = sync, request.documents
        self.pipes = [path for path in request.paths if inputs.is_pipe(path)]
        paths = inputs.sources([path for path in request.paths if path not in self.pipes])
        self.queries = {_source_of(request.query): request.query} if request.query else {}
        self.adding = request.add and sync.header.has_text
        if request.add and not sync.stored:
            sync.progress.note(f"There is no '{sync.name}' to add to, so it is made.")
        given = request.paths or request.query or self.documents
        self.earlier = sync.earlier_sources("corpus") if self.adding or not given else []
        known = sync.header.remembered.get("queries", {})
        lasting = [s for s in self.earlier if not (is_kept(s) or _was_piped(s))]
        brings_more = bool({*paths, *self.queries}.difference(lasting))
        self.queries = {s: known[s] for s in lasting if s in known} | self.queries
        self.paths = sorted({*lasting, *paths}.difference(known))

        memory = sync.recall("corpus", [*self.earlier, *paths, *self.queries])
        memory.forget(["queries"])
        memory.value("queries", self.queries)
        if request.link_documents and not self.queries:
            raise UsageError("--link-documents is for documents in the graph. Add --cypher QUERY.")
        if request.link_documents is not None or not self.queries:
            memory.forget(["link_documents"])
        self._links = memory.value("link_documents", bool(request.link_documents), False)
        if self.adding and lasting:  # what is given describes only what is added
            self.reading = memory.options(Reading())
            chosen = {name: value for name, value in vars(reading).items() if value}
            self._own_reading = replace(self.reading, **chosen)
            if brings_more and self._own_reading != self.reading:
                raise UsageError(
                    "--format, --encoding and --text-column hold for all the files and queries of "
                    "a thesaurus, so they would change how the earlier ones are read. Pipe the new "
                    "file in with --add -, or name all the sources without --add."
                )
        else:
            self.reading = self._own_reading = memory.options(reading)
        self._column_given = bool(reading.text_column)

    @contextmanager
    def opened(self, lists: Sequence[str]) -> Iterator[Gathered]:
        """The files to analyse. Unless the header comes to name them, new documents are not kept.

        `lists` are the paths of word lists, which are not documents.
        """
        sync = self.sync
        try:
            yield self._gather(lists)
        except BaseException:
            with suppress(KgtError):  # if the server is gone, the next sync tidies up
                sync.kept.roll_back(sync.stored_sources())
            raise
        sync.kept.keep_only(sync.header.sources)

    def _gather(self, lists: Sequence[str]) -> Gathered:
        sync, found = self.sync, Gathered()
        batches = [b for source in filter(is_kept, self.earlier) for b in sync.kept.batches(source)]
        if self.paths:
            paths = inputs.checked_paths(self.paths)
            alone = not (batches or self.pipes or self.documents or self.queries)
            with inputs.open_inputs(
                paths, self.reading, sync.progress, lists, alone=alone
            ) as files:
                found.files += files
            found.sources += inputs.sources(paths)
        for name, documents in self._new_documents(found):
            with sync.progress.stage("Keeping the documents"):
                batch = sync.kept.put(documents, f"{name} {len(batches) + 1}" if batches else name)
            self._admit(batch, batches)
        if any(_was_piped(s) and s not in found.covered for s in self.earlier):
            raise UsageError(
                f"'{sync.name}' was read from standard input, which that version of kgt did not "
                "keep. Pipe the same text in once more."
            )
        if batches:
            found.sources.append(sync.kept.source(batches))
            found.files += [inputs.describe(sync.kept.path(b), b.name, Reading()) for b in batches]
            earlier = filter(is_kept, sync.header.sources)
            found.covered += [source for source in earlier if sync.kept.includes(source, batches)]
        found.sources += self.queries
        if not sync.target.replace:  # before any long query
            guards.check_sources(sync.stored, "corpus", [*found.sources, *found.covered])
        for source, query in self.queries.items():
            path = sync.kept.scratch(source)
            with sync.progress.stage("Reading documents from Neo4j"):
                store = partial(write_spool, path)
                found.nodes[source] = stored_documents.read(
                    sync.database, query, self.reading, store
                )
            if not found.nodes[source]:
                raise InputError(f"This query finds no documents: {query}\nNothing was changed.")
            found.files.append(inputs.describe(path, source, Reading()))
        if self._links and not any(map(any, found.nodes.values())):
            raise UsageError(
                "To be linked, a document needs its node. Return that too, as in: MATCH "
                "(d:Article) RETURN d, d.summary AS text. Or add --no-link-documents."
            )
        return found

    def _new_documents(self, found: Gathered) -> Iterator[tuple[str, Iterator[Document]]]:
        reading, progress = self._own_reading, self.sync.progress
        if self.documents:
            yield in_memory.NAME, self.documents.read(reading)
        if self.pipes:
            alone = self._column_given and (self.adding or not self.paths)
            with inputs.open_inputs(self.pipes, reading, progress, alone=alone) as files:
                found.covered += inputs.sources(self.pipes, files)
                for file in files:
                    if not reading.encoding:
                        inputs.note_encodings({file.path: file.name}, progress)
                    yield file.name, _piped(file, reading)

    def _admit(self, batch: Batch | None, batches: list[Batch]) -> None:
        if batch is None and not (self.adding or self.paths or self.queries or batches):
            raise InputError("The documents have no text. Nothing was changed.")
        if batch is None:
            self.sync.progress.note("The new documents have no text, so none is added.")
        elif batch.digest in {earlier.digest for earlier in batches}:
            self.sync.progress.note("These documents were added before, and count only once.")
        else:
            batches.append(batch)


def _piped(file: inputs.InputFile, reading: Reading) -> Iterator[Document]:
    """A pipe's documents. An error names the pipe, and not its scratch file."""
    try:
        if file.size:
            yield from read_documents(file.path, reading)
    except InputError as error:
        message = str(error).replace(str(file.path), file.name)
        raise InputError(f"{message}\nNothing was changed.") from error


def _source_of(query: str) -> str:
    return QUERY + digest(query.split())[:12]


def _was_piped(source: str) -> bool:
    return source.startswith(inputs.PIPED)
