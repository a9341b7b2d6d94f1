"""A thesaurus's kept documents in Neo4j: a node for each, and one for the ledger of their batches.

New documents are written first, then the ledger, and then the header that names that ledger. So an
addition is stored whole or not at all. Nothing is deleted until no stored ledger needs it.
"""

import os
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from functools import cached_property
from typing import IO

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.workers import sized_runs
from kg_thesaurus.errors import RefusedError
from kg_thesaurus.graph import owned
from kg_thesaurus.graph.connection import Database, Row
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.sources import format2_documents
from kg_thesaurus.sources.batches import (
    KEPT,
    Batch,
    Identities,
    KeptDocument,
    Ledger,
    digest,
    text_key,
)
from kg_thesaurus.sources.documents import Document, spool_line
from kg_thesaurus.sources.inputs import enumeration

LEDGER = owned.NodeKind("ledger", "Kgt", ("batches",))
PAGE_BYTES, PAGE_DOCUMENTS = 4_000_000, 2500  # of one transaction


def read_ledger(database: Database, header: Header) -> Ledger:
    """The ledger that a header names."""
    if not header.ledger:
        return Ledger()
    node = owned.Nodes(database, header.name, LEDGER).stored.get(header.ledger)
    return Ledger.from_json(node["batches"]) if node else Ledger()


class KeptDocuments:
    """The stored documents, and those that a sync is about to store. `close` forgets the latter.

    Without a `database`, the thesaurus is on a server that is still starting, and has none.
    """

    def __init__(self, database: Database | None, header: Header) -> None:
        self._database, self._prefix = database, f"{header.name}/document/"
        self.ledger = read_ledger(database, header) if database else Ledger()
        self._saved = self.ledger.key  # the ledger that is stored
        self._waiting: dict[str, int] = {}  # the new documents' offsets in `_spool`, by key
        self._changed: set[str] = set()  # the keys of documents whose nodes are to be written
        self._spool: IO[bytes] | None = None

    def close(self) -> None:
        """Delete the scratch file."""
        if self._spool:
            self._spool.close()

    @cached_property
    def documents(self) -> dict[str, KeptDocument]:
        """Every document by its key, also those that do not count."""
        found: dict[str, KeptDocument] = {}
        start, end = self._prefix, self._prefix[:-1] + "0"  # 0 follows /
        while self._database and start:
            [row] = self._database.read("internal/documents", start=start, end=end, limit=20_000)
            for identity, *values in row["documents"]:
                key = identity.removeprefix(self._prefix)
                found[key] = KeptDocument(key, *values)
            start = max((identity for identity, *_ in row["documents"]), default="")
        return found

    def sizes(self) -> Counter[str]:
        """The number of documents that are there for each batch, by its key."""
        return Counter(key for document in self.documents.values() for key in document.batches)

    def check_whole(self) -> None:
        """Refuse to go on if someone has deleted the nodes of documents."""
        sizes = self.sizes() if self.ledger.batches else Counter()
        if short := [batch.name for batch in self.ledger.batches if sizes[batch.key] < batch.size]:
            raise RefusedError(
                f"Neo4j lacks documents of these sources: {enumeration(short)}. Restore a backup, "
                "or go without them: kgt sync --drop SOURCE. Nothing was changed."
            )

    def receive(self, documents: Iterable[Document], file: str = "") -> list[KeptDocument]:
        """Queue the documents of one file or pipe, less the empty ones. `add_batch` comes next."""
        identities, received = Identities(), []
        for place, document in enumerate(documents):
            if document.text.strip():
                identity, content = identities.of(document, text_key(document.content))
                key = digest(identity, content, file)
                if key not in self.documents:
                    line = spool_line(document)
                    self.hold(
                        KeptDocument(key, identity, content, file, place, len(line), []), line
                    )
                received.append(self.documents[key])
        return received

    def hold(self, document: KeptDocument, line: bytes) -> None:
        """Queue a document and its line of JSON for `save`. A known one only joins batches."""
        if known := self.documents.get(document.key):
            for batch in document.batches:
                self._join(known, batch)
            return
        # It lives until `close`, and has no name, so nothing is left if the process is killed.
        self._spool = self._spool or tempfile.TemporaryFile(dir=folders.private(folders.home()))  # noqa: SIM115
        self._waiting[document.key] = self._spool.seek(0, os.SEEK_END)
        self._spool.write(line)
        self.documents[document.key] = document
        self._changed.add(document.key)

    def add_batch(
        self, documents: Collection[KeptDocument], origin: str, *, is_path: bool, added: bool
    ) -> Batch:
        """Make received documents the latest batch. If they were one before, that is moved."""
        key, batches = digest(sorted(document.key for document in documents)), self.ledger.batches
        if batch := next((batch for batch in batches if batch.key == key), None):
            batches.remove(batch)
            batch = batch._replace(size=len(documents))  # some may have been removed
        else:
            name, path = self.ledger.free_name(origin, is_path=is_path), origin if is_path else ""
            now = datetime.now(UTC).isoformat(timespec="seconds")
            batch = Batch(key, name, path, added, len(documents), now)
        batches.append(batch)
        for document in documents:
            self._join(document, key)
        return batch

    def discard(self, keys: Iterable[str]) -> None:
        """Take documents out of all their batches, so that `sweep` deletes them."""
        for key in keys:
            self.documents[key].batches = []
        sizes, ledger = self.sizes(), self.ledger
        ledger.batches = [b._replace(size=sizes[b.key]) for b in ledger.batches if sizes[b.key]]

    def import_format2(self, sources: Sequence[str]) -> list[str]:
        """Take in the documents that format 2 kept in files, if this machine has them.

        Gives the header's `sources` as they are then.
        """
        imported = set()
        for source in filter(format2_documents.is_source, sources):
            for place, (name, documents) in enumerate(format2_documents.batches(source) or ()):
                origin, added = name.rstrip(" 0123456789"), bool(place or len(sources) > 1)
                self.add_batch(self.receive(documents), origin, is_path=False, added=added)
                imported.add(source)
        return sorted({KEPT if source in imported else source for source in sources})

    def lines(self, documents: Iterable[KeptDocument]) -> Iterator[bytes]:
        """Each document's line of a spool."""
        for page in _pages(documents):
            records: dict[str, str] = {}
            if wanted := [self._prefix + d.key for d in page if d.key not in self._waiting]:
                assert self._database is not None
                rows = self._database.read("internal/documents_records", identities=wanted)
                records = dict(rows[0]["records"])
                if len(records) < len(wanted):
                    raise RefusedError("Kept documents were deleted meanwhile. Try again.")
            for document in page:
                if self._spool and document.key in self._waiting:
                    self._spool.seek(self._waiting[document.key])
                    yield self._spool.read(document.size)
                else:
                    yield records[self._prefix + document.key].encode()

    @property
    def is_saved(self) -> bool:
        """Whether `save` has nothing to write."""
        return self.ledger.key == self._saved and not self._unsaved()

    def save(self, writer: Writer) -> str:
        """Write the new documents and the ledger. Gives the key for the header's `ledger`."""
        self._database = writer.database
        for page in _pages(self._unsaved()):
            new = [document for document in page if document.key in self._waiting]
            records = {d.key: line.decode() for d, line in zip(new, self.lines(new), strict=True)}
            writer.write("internal/documents_put", rows=[self._row(d, records) for d in page])
            for document in page:
                self._changed.remove(document.key)
                self._waiting.pop(document.key, None)
        if (key := self.ledger.key) not in ("", self._saved):
            row = {"kgt": f"{writer.name}/{LEDGER.name}/{key}", "batches": self.ledger.to_json()}
            writer.write("internal/documents_put", rows=[row])
        self._saved = key
        return key

    def sweep(self, writer: Writer) -> None:
        """Delete the documents and ledgers that are no longer in use. Save the header first."""
        named, gone = {batch.key for batch in self.ledger.batches}, []
        for document in list(self.documents.values()):
            if named.isdisjoint(document.batches):
                del self.documents[document.key]
                self._changed.discard(document.key)
                if self._waiting.pop(document.key, None) is None:
                    gone.append(document)
            elif not named.issuperset(document.batches):
                document.batches = [key for key in document.batches if key in named]
                self._changed.add(document.key)
        for page in _pages(gone):
            identities = [self._prefix + document.key for document in page]
            writer.write("internal/documents_delete", identities=identities)
        current, ledgers = self.save(writer), owned.Nodes(writer.database, writer.name, LEDGER)
        if old := [ledgers.prefix + key for key in ledgers.stored if key != current]:
            writer.write("internal/documents_delete", identities=old)

    def _join(self, document: KeptDocument, batch: str) -> None:
        if batch not in document.batches:
            document.batches.append(batch)
            self._changed.add(document.key)

    def _unsaved(self) -> list[KeptDocument]:
        named = {batch.key for batch in self.ledger.batches}
        changed = (self.documents[key] for key in sorted(self._changed))
        return [document for document in changed if not named.isdisjoint(document.batches)]

    def _row(self, document: KeptDocument, records: dict[str, str]) -> Row:
        row = asdict(document)
        row["kgt"] = self._prefix + (key := row.pop("key"))
        return row | {"record": records[key]} if key in records else row


def _pages(documents: Iterable[KeptDocument]) -> Iterator[list[KeptDocument]]:
    least = PAGE_BYTES // PAGE_DOCUMENTS
    return sized_runs(((d, max(d.size, least)) for d in documents), PAGE_BYTES)
