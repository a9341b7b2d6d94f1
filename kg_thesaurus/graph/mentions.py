"""Keep MENTIONS from the user's nodes to a thesaurus's words, by writing differences.

kgt's own have a `kgt` number, a stamp of the document and the values. So the server can tell from
one sum that a word's are as they should be, and only the other words' are read.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np

from kg_thesaurus._runtime.progress import Advance
from kg_thesaurus.graph.connection import Database, Row, despite_deletions
from kg_thesaurus.graph.documents import DocumentNode
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.owned import batches

MENTION = np.dtype([("word", "i4"), ("document", "i4"), ("count", "i4"), ("weight", "f8")])
BATCH = 10_000  # written in one transaction
READ_BATCH = 50_000
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


class Changes:
    """What must be written for the stored MENTIONS to be the `wanted` ones.

    Those are of MENTION, sorted by word and then document, as numbers into `words`, which has
    element ids, and `documents`. Without a `database`, none is stored yet.
    """

    def __init__(
        self,
        database: Database | None,
        words: Sequence[str],
        documents: Sequence[DocumentNode],
        wanted: np.ndarray,
    ) -> None:
        self.words, self.documents, self.wanted = words, documents, wanted
        self.stamps = _stamps(documents, wanted)
        self.missing = np.full(len(wanted), database is None)
        self.changed: list[int] = []  # places in `wanted`
        self.changed_ids: list[str] = []
        self.gone: list[str] = []
        self._numbers = {node.element: number for number, node in enumerate(documents)}
        if database is None:
            return
        starts = np.searchsorted(wanted["word"], np.arange(len(words) + 1))
        totals = np.diff(np.concatenate([[0], np.cumsum(self.stamps)])[starts]).tolist()
        # A word costs as much to visit as ten of its MENTIONS.
        costs = starts[:-1] + 10 * np.arange(len(words))
        firsts = np.unique(costs // READ_BATCH, return_index=True)[1].tolist()
        for low, high in zip(firsts, [*firsts[1:], len(words)], strict=False):
            columns = {"word": list(words[low:high]), "total": totals[low:high]}
            for row in database.read("internal/mentions", **columns):
                word = low + row["i"]
                self._compare(starts[word], starts[word + 1], row)

    def __len__(self) -> int:
        return int(self.missing.sum()) + len(self.changed) + len(self.gone)

    def _compare(self, start: int, end: int, stored: Row) -> None:
        self.missing[start:end] = True
        if not (ids := stored["ids"]):
            return
        documents = np.fromiter(map(self._numbers.get, stored["documents"], repeat(-1)), int)
        _, own, theirs = np.intersect1d(
            self.wanted["document"][start:end], documents, return_indices=True
        )
        self.missing[start + own] = False
        differ = self.stamps[start + own] != np.array(stored["stamps"])[theirs]
        self.changed += (start + own[differ]).tolist()
        self.changed_ids += [ids[i] for i in theirs[differ].tolist()]
        unwanted = np.delete(np.arange(len(ids)), theirs).tolist()
        self.gone += [ids[i] for i in unwanted if stored["stamps"][i]]

    def write(self, writer: Writer, advance: Advance) -> int:
        """Write them. Gives the number that were left out, as their node had changed or gone.

        One transaction runs at a time: any two would share the commonest words.
        """
        for ids in batches(self.gone, BATCH):
            _write(writer, "internal/mentions_remove", ids=ids)
            advance(len(ids))
        pages = zip(batches(self.changed, BATCH), batches(self.changed_ids, BATCH), strict=True)
        for changed, ids in pages:
            _write(writer, "internal/mentions_update", link=ids, **self._values(changed))
            advance(len(ids))
        left_out = 0
        for columns in self._new():
            [row] = _write(writer, "internal/mentions_create", **columns)
            left_out += len(columns["word"]) - row["created"]
            advance(len(columns["word"]))
        return left_out

    def _new(self) -> Iterator[Row]:
        new = np.flatnonzero(self.missing)
        for places in batches(new[np.argsort(self.wanted["document"][new], kind="stable")], BATCH):
            numbers, starts = np.unique(self.wanted["document"][places], return_index=True)
            nodes = zip(*(self.documents[number] for number in numbers.tolist()), strict=True)
            yield {
                **dict(zip(DocumentNode._fields, map(list, nodes), strict=True)),
                "start": [*starts.tolist(), len(places)],
                "word": [self.words[word] for word in self.wanted["word"][places].tolist()],
                **self._values(places),
            }

    def _values(self, places: Any) -> Row:
        columns = {name: self.wanted[name][places].tolist() for name in ("count", "weight")}
        return columns | {"stamp": self.stamps[places].tolist()}


def remove(writer: Writer, words: Sequence[str]) -> None:
    """Remove kgt's MENTIONS of the words that have these element ids."""
    for ids in batches(words, 1000):
        found = writer.database.read("internal/mentions_of", ids=ids)
        for links in batches([*chain.from_iterable(row["links"] for row in found)], BATCH):
            _write(writer, "internal/mentions_remove", ids=links)


def remove_from(writer: Writer, elements: Sequence[str]) -> None:
    """Remove a thesaurus's MENTIONS from the nodes that have these element ids."""
    [found] = writer.database.read(
        "internal/mentions_from", elements=[*elements], prefix=f"{writer.name}/"
    )
    for links in batches(found["links"], BATCH):
        _write(writer, "internal/mentions_remove", ids=links)


def _write(writer: Writer, query: str, **columns: Any) -> list[Row]:
    """The user's program may be deleting documents meanwhile."""
    return despite_deletions(lambda: writer.write(query, **columns))


def _stamps(documents: Sequence[DocumentNode], wanted: np.ndarray) -> np.ndarray:
    """A hash of each one's document and values, from 1 to 2³¹."""
    own = np.array([zlib.crc32(node.element.encode()) for node in documents], np.uint64)
    mixed = own[wanted["document"]]
    for column in (wanted["count"], np.rint(1000 * wanted["weight"])):
        for mixer in _MIXERS:
            mixed = (mixed ^ (mixed >> np.uint64(29)) ^ column.astype(np.uint64)) * mixer
    return (mixed >> np.uint64(33)).astype(np.int64) + 1
