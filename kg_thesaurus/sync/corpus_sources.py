"""Settle what a corpus's sync reads, and gather that as files.

Paths and queries are followed: each sync reads them as they are then. What is added, piped in or
given by a program is kept in Neo4j, until the user drops it.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

from kg_thesaurus.cache.store import digest
from kg_thesaurus.errors import InputError, RefusedError, UsageError
from kg_thesaurus.graph import documents as stored_documents
from kg_thesaurus.sources import format2_documents, in_memory, inputs
from kg_thesaurus.sources.batches import KEPT, Batch, in_force
from kg_thesaurus.sources.documents import SPOOL, Document, Reading, read_documents, write_spool
from kg_thesaurus.sync import guards
from kg_thesaurus.sync.additions import Additions
from kg_thesaurus.sync.run import Run

QUERY = "query "  # and a digest. The text is remembered under `queries`, by that source


@dataclass(frozen=True)
class Request:
    """What a sync was given to read, and the sources that it is to drop."""

    paths: Sequence[str | Path]
    documents: in_memory.Documents | None
    query: str | None
    add: bool
    link_documents: bool | None  # None is as it last was
    drop: Sequence[str | Path]

    @property
    def names_sources(self) -> bool:
        """Whether anything was given to read."""
        return bool(self.paths or self.documents or self.query)


@dataclass
class Gathered:
    """All that a sync reads."""

    followed: list[inputs.InputFile] = field(default_factory=list)  # of paths and queries
    kept: list[inputs.InputFile] = field(default_factory=list)  # spools of the documents that count
    new: list[Batch] = field(default_factory=list)  # the batches that this sync brings
    sources: list[str] = field(default_factory=list)  # for the header
    covered: list[str] = field(default_factory=list)  # earlier sources that may go
    # By the name of a query's file: the node of each of its documents.
    nodes: dict[str, list[stored_documents.DocumentNode | None]] = field(default_factory=dict)


class Sources:
    """The sources that were given and, if none were or they are to be added, the earlier ones.

    Making it settles which remembered settings still hold, and how files are read.
    """

    def __init__(self, sync: Run, request: Request, reading: Reading) -> None:
        self.sync, self.request, ledger = sync, request, sync.kept.ledger
        self.pipes = [path for path in request.paths if inputs.is_pipe(path)]
        self.named = sorted(inputs.sources([p for p in request.paths if p not in self.pipes]))
        if request.add and not sync.stored:
            sync.progress.note(f"There is no '{sync.name}' to add to, so it is made.")
        self.keeps_earlier = sync.header.has_text if request.add else not request.names_sources
        known = sync.header.remembered.get("queries", {})
        stored = sync.kept.import_format2(sync.header.sources)
        self.dropped = {s for name in request.drop for s in self._drop(name, stored, known)}
        if self.keeps_earlier:
            sync.earlier_sources("corpus")  # which refuses a thesaurus of another kind
        self.earlier = [source for source in stored if source not in self.dropped]
        lasting = [s for s in self.earlier if s not in (KEPT, *ledger.paths) and not _is_absent(s)]
        lasting = lasting if self.keeps_earlier else []
        self.queries = {source: known[source] for source in lasting if source in known}
        if request.query:
            self.queries[_source_of(request.query)] = request.query
        self.paths = [source for source in lasting if source not in known]
        if request.add:
            self.paths = [p for p in self.paths if not any(map(Path(p).is_relative_to, self.named))]
        else:
            self.paths += [path for path in self.named if path not in ledger.paths]

        still = [*(stored if self.keeps_earlier else ()), *self.named, *self.queries]
        memory = sync.recall("corpus", still)
        memory.value("queries", self.queries)
        if request.link_documents and not self.queries:
            raise UsageError("--link-documents is for documents in the graph. Add --cypher QUERY.")
        wanted = request.link_documents if self.queries else False
        self._links = memory.value("link_documents", wanted, False)
        self._chosen = {name: value for name, value in vars(reading).items() if value}
        if request.add and (lasting or ledger.paths):  # what is given describes only what is added
            self.reading = memory.options(Reading())
            if self.queries.keys() - lasting and self._own_reading != self.reading:
                raise UsageError(
                    "--text-column holds for all the queries of a thesaurus, and the paths that it "
                    "follows. Return the new query's text as a column named text."
                )
        else:
            self.reading = memory.options(reading)

    @property
    def _own_reading(self) -> Reading:
        return replace(self.reading, **self._chosen)

    @contextmanager
    def opened(self, lists: Sequence[str], *, skip_unreadable: bool) -> Iterator[Gathered]:
        """The files to analyse. Nothing is written to Neo4j yet.

        `lists` are the paths of word lists, which are not documents.
        """
        sync, found = self.sync, Gathered(covered=list(self.dropped))
        additions = Additions(sync, lists, skip_unreadable=skip_unreadable)
        with sync.cache.scratch() as folder:
            before = list(sync.kept.ledger.batches)
            self._take_documents(additions, found)
            if self.request.names_sources and not self.keeps_earlier:
                self._leave_out(before, additions.batches, found)
            self._check_present(found)
            self._take_paths(additions)
            sync.kept.check_whole()
            found.new = additions.batches
            found.sources = [*self.paths, *self.queries, *sync.kept.ledger.sources]
            if not (self.paths or self.queries or sync.kept.ledger.batches):
                raise InputError(
                    f"No source would be left. To remove all of '{sync.name}', use `kgt drop`."
                    if self.request.drop
                    else "The documents have no text. Nothing was changed."
                )
            found.followed = self._followed(lists)
            if not sync.target.replace:  # before any long query
                guards.check_sources(sync.stored, "corpus", [*found.sources, *found.covered])
            found.followed += self._queried(folder, found)
            found.kept = list(self._spooled(folder))
            yield found

    def _drop(self, given: str | Path, stored: list[str], queries: dict[str, str]) -> list[str]:
        """Take a source out of the ledger. Gives those of the header's sources that may go."""
        ledger, name = self.sync.kept.ledger, str(given)
        for source in (name, _source_of(name), os.path.realpath(name), os.path.abspath(name)):
            batches = [b for b in ledger.batches if source in (b.name, b.path or KEPT)]
            if batches or source in stored:
                ledger.remove(batches, [source])
                self.sync.progress.note(f"Dropping '{queries.get(source, source)}'.")
                return [source, *{KEPT}.difference(ledger.sources)]
        raise UsageError(f"'{self.sync.name}' has no source '{name}'. `kgt sources` lists them.")

    def _take_documents(self, additions: Additions, found: Gathered) -> None:
        request, reading, progress = self.request, self._own_reading, self.sync.progress
        if request.documents:
            additions.of_documents(
                request.documents.read(reading), in_memory.NAME, added=request.add
            )
        if self.pipes:
            alone = "text_column" in self._chosen and (request.add or not self.paths)
            with inputs.open_inputs(self.pipes, reading, progress, alone=alone) as files:
                found.covered += inputs.sources(self.pipes, files)
                for file in files:
                    if not reading.encoding:
                        inputs.note_encodings({file.path: file.name}, progress)
                    additions.of_documents(_piped(file, reading), file.name, added=request.add)

    def _take_paths(self, additions: Additions) -> None:
        added, named = self.sync.kept.ledger.paths, self.named if self.request.add else []
        for path, earlier in list(added.items()):
            if path not in named:
                additions.of_path(path, Reading(**earlier["reading"]), named=False)
        for path in named:
            own = Reading(**added[path]["reading"]) if path in added else self.reading
            additions.of_path(path, replace(own, **self._chosen), named=True, followed=self.earlier)

    def _leave_out(self, before: list[Batch], given: list[Batch], found: Gathered) -> None:
        """Deal with the kept documents of a thesaurus whose sources are named afresh.

        What was added stays, if the thesaurus is still the same one. With --replace it goes, but
        only a pipe's or a program's first documents make way for new ones without a question.
        """
        sync, ledger = self.sync, self.sync.kept.ledger
        paths = [p for p in ledger.paths if not any(map(Path(p).is_relative_to, self.named))]
        missing = [b for b in before if (b.path in paths if b.path else b not in given)]
        if sync.target.replace:
            guards.confirm_loss([b for b in missing if b.added or not given], sync.progress)
            ledger.remove(missing, paths)
            return
        lost = guards.lost_sources(sync.header, [*self.named, *self.queries, *found.covered])
        is_same = len(lost) < len(sync.header.sources) or not set(given).isdisjoint(before)
        if refused := [batch for batch in missing if not (batch.added and is_same)]:
            raise guards.lacking(sync.header, "corpus", [b.path or b.name for b in refused])

    def _check_present(self, found: Gathered) -> None:
        """Refuse to go on without documents that an earlier version of kgt did not put in Neo4j."""
        found.covered += set(self.sync.header.sources).difference(self.earlier)
        for source in filter(_is_absent, self.earlier if self.keeps_earlier else ()):
            if format2_documents.is_source(source):
                raise RefusedError(
                    f"kgt 0.3 kept documents of '{self.sync.name}' in the folder `documents` under "
                    "KGT_HOME, and this machine lacks them. Sync once on the machine that has "
                    f"them, or go without: kgt sync --drop '{source}'. Nothing was changed."
                )
            if source not in found.covered:
                raise UsageError(
                    f"'{self.sync.name}' was read from standard input, which that version of kgt "
                    "did not keep. Pipe the same text in once more."
                )

    def _followed(self, lists: Sequence[str]) -> list[inputs.InputFile]:
        sync, ledger = self.sync, self.sync.kept.ledger
        for path in self.paths:
            if not os.path.exists(path):
                raise InputError(
                    f"{path}: there is no such file or folder. Put it back, or go without its "
                    f"documents: kgt sync --drop '{path}'"
                )
        if not self.paths:
            return []
        alone, added = not (ledger.batches or self.queries), ledger.added_files
        with inputs.open_inputs(
            self.paths, self.reading, sync.progress, lists, alone=alone
        ) as files:
            return [file for file in files if file.name not in added]

    def _queried(self, folder: Path, found: Gathered) -> Iterator[inputs.InputFile]:
        for source, query in self.queries.items():
            path = folder / f"{source}{SPOOL}"
            with self.sync.progress.stage("Reading documents from Neo4j"):
                found.nodes[source] = stored_documents.read(
                    self.sync.database, query, self.reading, partial(write_spool, path)
                )
            if not found.nodes[source]:
                raise InputError(f"This query finds no documents: {query}\nNothing was changed.")
            yield inputs.describe(path, source, Reading())
        if self._links and not any(map(any, found.nodes.values())):
            raise UsageError(
                "To be linked, a document needs its node. Return that too, as in: MATCH "
                "(d:Article) RETURN d, d.summary AS text. Or add --no-link-documents."
            )

    def _spooled(self, folder: Path) -> Iterator[inputs.InputFile]:
        """The kept documents that count, in a spool for each file or pipe that they came from."""
        kept, by_file = self.sync.kept, defaultdict(list)
        if not (batches := kept.ledger.batches):
            return
        for batch, documents in in_force(kept.documents.values(), batches).values():
            for document in documents:
                by_file[document.file or batch.name].append(document)
        files = sorted(by_file.items())
        for _, documents in files:
            documents.sort(key=lambda document: (document.place, document.key))
        lines = kept.lines(document for _, documents in files for document in documents)
        for number, (name, documents) in enumerate(files):
            with (path := folder / f"{number}{SPOOL}").open("wb") as spool:
                spool.writelines(islice(lines, len(documents)))
            yield inputs.describe(path, name, Reading())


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


def _is_absent(source: str) -> bool:
    """Whether a source is text that an earlier version of kgt took, and that cannot be had."""
    return source.startswith(inputs.PIPED) or format2_documents.is_source(source)
