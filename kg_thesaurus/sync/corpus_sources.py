"""Work out which sources a sync of a corpus reads, and turn each into files.

A path or a Cypher query is *followed*: each sync reads it as it is then. What is added, piped in or
given by a program is *kept* in Neo4j, until the user drops it.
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

from kg_thesaurus.cache.stage_keys import digest
from kg_thesaurus.errors import InputError, RefusedError, UsageError
from kg_thesaurus.graph import documents as stored_documents
from kg_thesaurus.sources import format2_documents, in_memory, inputs
from kg_thesaurus.sources.batches import BY_QUERY, KEPT, Batch, in_force
from kg_thesaurus.sources.documents import SPOOL, write_spool
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sync import guards
from kg_thesaurus.sync.additions import Additions
from kg_thesaurus.sync.saved_settings import recalled
from kg_thesaurus.sync.session import Session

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

    reading: Reading  # of the followed files
    lists: list[str]  # the paths of word lists, which are not documents
    skip_unreadable: bool
    drops_sources: bool  # if so, the user expects many words to leave
    followed: list[inputs.InputFile] = field(default_factory=list)  # of paths and queries
    kept: list[inputs.InputFile] = field(default_factory=list)  # spools of the documents that count
    new: list[Batch] = field(default_factory=list)  # the batches that this sync brings
    sources: list[str] = field(default_factory=list)  # for the header
    covered: list[str] = field(default_factory=list)  # earlier sources that may go
    # By the name of a query's file: the node of each of its documents.
    nodes: dict[str, list[stored_documents.DocumentNode | None]] = field(default_factory=dict)

    @property
    def files(self) -> list[inputs.InputFile]:
        """The followed files, and then the spools."""
        return [*self.followed, *self.kept]


class Sources:
    """The sources of one sync: those named, and the earlier ones if these are added or absent.

    Constructing it also decides which saved settings still apply, and so how files are read.
    """

    def __init__(self, session: Session, request: Request, reading: Reading) -> None:
        self.session, self.request = session, request
        self.pipes = [path for path in request.paths if inputs.is_pipe(path)]
        self.named = sorted(inputs.sources([p for p in request.paths if p not in self.pipes]))
        if request.add and not session.stored:
            session.progress.note(f"There is no '{session.name}' to add to, so it is made.")
        self.keeps_earlier = session.header.has_text if request.add else not request.names_sources
        if self.keeps_earlier:
            session.earlier_sources("corpus")  # which refuses a thesaurus of another kind
        ledger = session.kept.ledger
        ledger.remove([b for b in ledger.batches if not b.path and b.name.startswith(BY_QUERY)])
        earlier = {*session.header.sources, *session.header.queries.values()}
        if (
            session.target.replace
            and not self.keeps_earlier
            and earlier.isdisjoint([*self.named, request.query])
        ):
            ledger.removed = []  # other documents may have the same ids
        stored = session.kept.import_format2(session.header.sources)
        self.dropped = {source for name in request.drop for source in self._drop(name, stored)}
        self.earlier = [source for source in stored if source not in self.dropped]
        added = session.kept.ledger.paths
        lasting = [s for s in self.earlier if s not in (KEPT, *added) and not _is_absent(s)]
        lasting = lasting if self.keeps_earlier else []
        self.paths, self.queries = self._to_follow(lasting)

        still = [*(stored if self.keeps_earlier else ()), *self.named, *self.queries]
        self.settings = settings = recalled(session, "corpus", still)
        settings.value("queries", self.queries)
        if request.link_documents and not self.queries:
            raise UsageError("--link-documents is for documents in the graph. Add --cypher QUERY.")
        wanted = request.link_documents if self.queries else False
        self._links = settings.value("link_documents", wanted, False)
        self._chosen = {name: value for name, value in vars(reading).items() if value}
        describes_only_the_new = request.add and (lasting or added)
        self.reading = settings.options(Reading() if describes_only_the_new else reading)
        if self.queries.keys() - lasting and self._own_reading != self.reading:
            raise UsageError(
                "--text-column holds for all the queries of a thesaurus, and the paths that it "
                "follows. Return the new query's text as a column named text."
            )

    def _to_follow(self, lasting: list[str]) -> tuple[list[str], dict[str, str]]:
        """The paths, and the queries by their sources. `lasting` has the earlier ones of both."""
        known, added = self.session.header.queries, self.session.kept.ledger.paths
        queries = {source: known[source] for source in lasting if source in known}
        if query := self.request.query:
            queries[_source_of(query)] = query
        paths = [source for source in lasting if source not in known]
        if self.request.add:  # a path that is added is no longer followed
            return [p for p in paths if not any(map(Path(p).is_relative_to, self.named))], queries
        return [*paths, *(path for path in self.named if path not in added)], queries

    @property
    def _own_reading(self) -> Reading:
        return replace(self.reading, **self._chosen)

    @contextmanager
    def opened(self, *, skip_unreadable: bool) -> Iterator[Gathered]:
        """The files to analyse. Nothing is written to Neo4j yet."""
        session = self.session
        lists = replace(session.header, remembered=self.settings.values).list_files
        found = Gathered(self.reading, lists, skip_unreadable, bool(self.dropped))
        found.covered += self.dropped
        additions = Additions(session, lists, skip_unreadable=skip_unreadable)
        with session.cache.scratch() as folder:
            before = list(session.kept.ledger.batches)
            self._take_documents(additions, found)
            if self.request.names_sources and not self.keeps_earlier:
                self._leave_out(before, additions.batches, found)
            self._check_present(found)
            self._take_paths(additions)
            session.kept.check_whole()
            found.new = additions.batches
            found.sources = [*self.paths, *self.queries, *session.kept.ledger.sources]
            if not (self.paths or self.queries or session.kept.ledger.batches):
                raise InputError(
                    f"No source would be left. To remove all of '{session.name}', use `kgt drop`."
                    if self.request.drop
                    else "The documents have no text. Nothing was changed."
                )
            found.followed = self._followed(lists)
            if not session.target.replace:  # before any long query
                guards.check_sources(session.stored, "corpus", [*found.sources, *found.covered])
            found.followed += self._queried(folder, found)
            found.kept = list(self._spooled(folder))
            yield found

    def _drop(self, given: str | Path, stored: list[str]) -> list[str]:
        """Take a source out of the ledger. Gives those of the header's sources that may go."""
        ledger, name = self.session.kept.ledger, str(given)
        for source in (name, _source_of(name), os.path.realpath(name), os.path.abspath(name)):
            batches = [b for b in ledger.batches if source in (b.name, b.path or KEPT)]
            if batches or source in stored:
                ledger.remove(batches, [source])
                self.session.progress.note(
                    f"Dropping '{self.session.header.queries.get(source, source)}'."
                )
                return [source, *{KEPT}.difference(ledger.sources)]
        raise UsageError(f"'{self.session.name}' has no source '{name}'. `kgt sources` lists them.")

    def _take_documents(self, additions: Additions, found: Gathered) -> None:
        request, reading = self.request, self._own_reading
        if request.documents:
            additions.of_documents(
                request.documents.read(reading), in_memory.NAME, added=request.add
            )
        alone = "text_column" in self._chosen and (request.add or not self.paths)
        found.covered += additions.of_pipes(self.pipes, reading, added=request.add, alone=alone)

    def _take_paths(self, additions: Additions) -> None:
        added, named = self.session.kept.ledger.paths, self.named if self.request.add else []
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
        session, ledger = self.session, self.session.kept.ledger
        paths = [p for p in ledger.paths if not any(map(Path(p).is_relative_to, self.named))]
        missing = [b for b in before if (b.path in paths if b.path else b not in given)]
        if session.target.replace:
            guards.confirm_loss([b for b in missing if b.added or not given], session.progress)
            ledger.remove(missing, paths)
            return
        lost = guards.lost_sources(session.header, [*self.named, *self.queries, *found.covered])
        is_same = len(lost) < len(session.header.sources) or not set(given).isdisjoint(before)
        if refused := [batch for batch in missing if not (batch.added and is_same)]:
            raise guards.lacking(session.header, "corpus", [b.path or b.name for b in refused])

    def _check_present(self, found: Gathered) -> None:
        """Refuse to go on without documents that an earlier version of kgt did not put in Neo4j."""
        found.covered += set(self.session.header.sources).difference(self.earlier)
        for source in filter(_is_absent, self.earlier if self.keeps_earlier else ()):
            if format2_documents.is_source(source):
                raise RefusedError(
                    f"kgt 0.3 kept documents of '{self.session.name}' in `documents` under "
                    "KGT_HOME, and this machine lacks them. Sync once on the machine that has "
                    f"them, or go without: kgt sync --drop '{source}'. Nothing was changed."
                )
            if source not in found.covered:
                raise UsageError(
                    f"'{self.session.name}' was read from standard input, which that version of "
                    "kgt did not keep. Pipe the same text in once more."
                )

    def _followed(self, lists: Sequence[str]) -> list[inputs.InputFile]:
        session, ledger = self.session, self.session.kept.ledger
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
            self.paths, self.reading, session.progress, lists, alone=alone
        ) as files:
            return [file for file in files if file.name not in added]

    def _queried(self, folder: Path, found: Gathered) -> Iterator[inputs.InputFile]:
        for source, query in self.queries.items():
            path = folder / f"{source}{SPOOL}"
            with self.session.progress.stage("Reading documents from Neo4j"):
                found.nodes[source] = stored_documents.read(
                    self.session.database, query, self.reading, partial(write_spool, path)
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
        kept, by_file = self.session.kept, defaultdict(list)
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


def _source_of(query: str) -> str:
    return QUERY + digest(query.split())[:12]


def _is_absent(source: str) -> bool:
    """Whether a source is text that an earlier version of kgt took, and that cannot be had."""
    return source.startswith(inputs.PIPED) or format2_documents.is_source(source)
