"""One sync's hold on one thesaurus: its lease, its cache, and the header that it found.

A sync makes new headers from that one, and `save` stores them. The stored header says `syncing`
from the first write to the last, so a crash is visible. Every step writes differences from what it
finds, so running the sync again finishes the job.
"""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import fewer_collections
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.errors import UsageError
from kg_thesaurus.graph import last_tree, lease, migrations, owned
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.edits import TermEdits
from kg_thesaurus.graph.header import READY, SYNCING, Header, find_header
from kg_thesaurus.graph.kept import KeptDocuments
from kg_thesaurus.graph.stored import Curation
from kg_thesaurus.options import Target
from kg_thesaurus.sync.lease_holder import Hold, held
from kg_thesaurus.sync.summary import Summary


class Session:
    """`stored` is the header that the sync found, if any, and `header` is that or a blank one."""

    def __init__(self, hold: Hold, target: Target, progress: Progress) -> None:
        self._hold, self.name, self.target, self.progress = hold, hold.name, target, progress
        database = None if hold.new_server else self.database
        found = find_header(database, self.name) if database else None
        self.stored = migrations.migrate(self.writer, found) if found else None
        self.header = self.stored or Header(self.name)
        self.cache = Cache(hold.identity, self.name)
        self.kept = KeptDocuments(database, self.header)
        self._started = time.perf_counter()

    @cached_property
    def writer(self) -> lease.Writer:
        """The lease. On a new local server, its first use waits until that has started."""
        return self._hold.writer()

    @property
    def database(self) -> Database:
        """The connection."""
        return self.writer.database

    def curation(self) -> Curation:
        """The editors' decisions as they are now, without waiting for a new server."""
        if self._hold.new_server:
            return Curation([], TermEdits({}))
        return Curation.read(self.database, self.name)

    def earlier_sources(self, kind: str) -> list[str]:
        """What the last sync read, apart from a search engine. It must have been of this kind."""
        if self.header.kind != kind:
            raise UsageError(f"'{self.name}' was not made by `sync {kind}`. Name what to read.")
        engine = f"{self.header.remembered.get('engine')} "
        return [source for source in self.header.sources if not source.startswith(engine)]

    def is_current(self, build: str) -> bool:
        """Whether this build is stored whole, and cached.

        With --replace it never is, so that lists edited by hand can be put right.
        """
        same = self.header.build == build and self.cache.has(build)
        return same and self.header.status == READY and not self.target.replace

    def save(self, header: Header) -> Header:
        """Store a header, which commits any new documents. Gives it as it is stored."""
        if self.kept.ledger.key and not self.kept.is_saved:
            with self.progress.stage("Keeping the documents"):
                self.kept.save(self.writer)
        header = replace(header, ledger=self.kept.ledger.key)
        owned.save_header(self.writer, header)
        return header

    def start_writing(self, header: Header) -> Header:
        """Store a header that says `syncing`. Editors wait from then until `finish`."""
        return self.save(replace(header, status=SYNCING))

    def finish(self, header: Header, changes: Summary | None = None) -> Summary:
        """Mark the thesaurus as whole, unless another kind of sync has left its part undone."""
        if lacks_concepts := header.taxonomy and not header.concepts:
            self.progress.note("The last `kgt sync taxonomy` did not end. Run it again.")
        whole = header.communities and not lacks_concepts
        header = self.save(replace(header, status=READY if whole else SYNCING))
        self.cache.keep_build(header.build)
        if header.communities:
            last_tree.keep_copy(self.writer, {})
        return self.summary(header, changes)

    def summary(self, header: Header, changes: Summary | None = None) -> Summary:
        """What the sync changed, with the thesaurus's sizes and the time taken so far."""
        sizes = ("words", "edges", "communities", "modularity", "kind")
        return replace(
            changes or Summary(),
            thesaurus=self.name,
            server=self.database.place,
            seconds=self.progress.seconds,
            total_seconds=time.perf_counter() - self._started,
            **{name: getattr(header, name) for name in sizes},
        )


@contextmanager
def begin(target: Target, progress: Progress, *, existing: bool = False) -> Iterator[Session]:
    """Connect, take the lease and migrate the thesaurus if its format is old.

    With `existing`, the thesaurus must be there, and a target without a name means the only one.
    """
    with fewer_collections(), held(target, progress, existing=existing) as hold:
        session = Session(hold, target, progress)
        with closing(session.kept):
            yield session
