"""The documents that a thesaurus keeps, the batches that they came in, and which of them count.

A document is kept if it was added, piped in or given by a program. Documents with one identity are
versions of each other, and only those of the latest batch count. The others stay with their own
batches, so dropping a batch brings back what it replaced.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple, Self

from kg_thesaurus.sources.documents import Document

KEPT = "kept documents"  # among a thesaurus's sources, it stands for the batches without a path
KEY_BYTES = 16
BY_ID = "id "  # an identity starts so if the document has an id of its own
BY_QUERY = "query"  # the origin of a batch that is kept only until a sync reads its nodes


class Batch(NamedTuple):
    """The documents that came from one source at one time. From a path, only the new ones."""

    key: str  # a digest of its documents
    name: str  # `standard input 2`, or `/data/today.jsonl #3`
    path: str  # the file or folder that was added; empty for a pipe or a program
    added: bool  # false for the documents that a thesaurus was made from without --add
    size: int  # its number of documents
    at: str  # ISO 8601, in UTC


@dataclass
class Ledger:
    """A thesaurus's batches, the earliest first, and the paths that have been added to it.

    For each path, `paths` has `reading`, the fields of its Reading, and `files`, the digest that
    each of its files had when it was last read.

    `removed` has the `removal_of` each document that is to stay out although a file or a query
    still gives it. `waiting` has the batches that no sync has counted, and `leaving` the file and
    id of each document that the last sync counted and that has been removed since.
    """

    batches: list[Batch] = field(default_factory=list)
    paths: dict[str, dict[str, Any]] = field(default_factory=dict)
    removed: list[tuple[str, str]] = field(default_factory=list)
    erasures: int = 0  # how often the cache's text was erased, so that no sync reuses that
    waiting: list[str] = field(default_factory=list)
    leaving: list[tuple[str, str]] = field(default_factory=list)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The ledger that `to_json` gave."""
        batches, paths, *changes = json.loads(text)
        ledger = cls([Batch(*row) for row in batches], dict(paths), *changes)
        ledger.removed = [(file, name) for file, name in ledger.removed]
        ledger.leaving = [(file, name) for file, name in ledger.leaving]
        return ledger

    def to_json(self) -> str:
        """The ledger as it is stored."""
        changes = [self.removed, self.erasures, self.waiting, self.leaving]
        fields = [self.batches, self.paths, *(changes if any(changes) else ())]
        return json.dumps(fields, ensure_ascii=False, sort_keys=True)

    @property
    def key(self) -> str:
        """A name for this state of it, which is empty if it is."""
        return digest(self.to_json()) if self != Ledger() else ""

    @property
    def unsynced(self) -> int:
        """How many documents have come or gone since the last sync."""
        waiting = set(self.waiting)
        return len(self.leaving) + sum(b.size for b in self.batches if b.key in waiting)

    def settle(self) -> None:
        """Note that a sync has counted every document."""
        self.waiting, self.leaving = [], []

    @property
    def sources(self) -> list[str]:
        """How a thesaurus's header names these batches."""
        return [*self.paths, *{KEPT for batch in self.batches if not batch.path}]

    @property
    def added_files(self) -> set[str]:
        """The files that have been read from the added paths."""
        return {file for added in self.paths.values() for file in added["files"]}

    def remove(self, batches: Iterable[Batch] = (), paths: Iterable[str] = ()) -> None:
        """Take out these batches, and these added paths with all their batches."""
        keys, gone = {batch.key for batch in batches}, set(paths)
        self.batches = [b for b in self.batches if b.key not in keys and b.path not in gone]
        self.paths = {path: added for path, added in self.paths.items() if path not in gone}

    def free_name(self, origin: str, *, is_path: bool) -> str:
        """A name for a new batch: where it came from, and its number."""
        if not (self.batches or is_path):
            return origin
        taken, mark = {batch.name for batch in self.batches}, "#" if is_path else ""
        names = (f"{origin} {mark}{number}" for number in count(len(self.batches) + 1))
        return next(name for name in names if name not in taken)


@dataclass(slots=True)
class KeptDocument:
    """A kept document, apart from its text."""

    key: str  # of its node: a digest of its identity, its content and its file
    identity: str  # its own id or, without one, its content and which copy of that it is
    content: str  # a digest of its text, category and fields
    file: str  # empty for a pipe or a program
    place: int  # in that file or batch, from 0
    size: int  # of its line in a spool, in bytes
    batches: list[str]  # the keys of those that it came in

    @property
    def id(self) -> str | None:
        """Its own id, if it has one."""
        own = self.identity.removeprefix(BY_ID)
        return json.loads(own) if own != self.identity else None


def digest(*values: object) -> str:
    """A name for values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:24]


def text_key(text: bytes) -> bytes:
    """A name for a document's text, given in UTF-8."""
    return hashlib.sha1(text).digest()[:KEY_BYTES]


def removal_of(file: str, document: Document, key: bytes | None = None) -> tuple[str, str]:
    """How a ledger names a removed document: by its id, its whole file, or its file and text.

    `key` is its `text_key`, where the document is given without its text.
    """
    if document.has_id:
        return "", document.id
    return file, (key or text_key(document.content)).hex() if document.id else ""


def described(batches: Iterable[Batch]) -> list[str]:
    """For a message: each source of these batches, with its number of documents."""
    sizes: Counter[str] = Counter()
    for batch in batches:
        sizes[batch.path or batch.name] += batch.size
    return [f"'{source}' ({size:,})" for source, size in sizes.items()]


class Identities:
    """Gives the documents of one file their identities and contents, in order."""

    def __init__(self) -> None:
        self._copies: defaultdict[tuple[str, str], int] = defaultdict(int)

    def of(self, document: Document, key: bytes) -> tuple[str, str]:
        """The identity and the digest of the content. `key` is the `text_key` of its text."""
        name = BY_ID + json.dumps(document.id) if document.has_id else ""
        content = digest(key.hex(), document.category, document.fields)
        self._copies[name, content] += 1
        content += f" {self._copies[name, content]}"
        return name or content, content


def in_force(
    documents: Iterable[KeptDocument], batches: Sequence[Batch]
) -> dict[str, tuple[Batch, list[KeptDocument]]]:
    """The current version of each document: by identity, its latest batch and its rows there.

    Those may be several, as when a table has a row for each paragraph of an article.
    """
    order = {batch.key: place for place, batch in enumerate(batches)}
    latest: dict[str, tuple[int, dict[str, KeptDocument]]] = {}
    for document in documents:
        if (place := max((order.get(key, -1) for key in document.batches), default=-1)) < 0:
            continue
        if place > latest.get(document.identity, (-1, {}))[0]:
            latest[document.identity] = place, {}
        best, by_content = latest[document.identity]
        if place == best and document.file <= by_content.get(document.content, document).file:
            by_content[document.content] = document  # of files that overlap, the first has it
    return {name: (batches[place], [*own.values()]) for name, (place, own) in latest.items()}
