"""Write ranked lists as RELATED_TO edges: only the lists that changed, and each in place."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import pairwise
from typing import Any

import numpy as np

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.graph import stamps
from kg_thesaurus.graph.draft import Lists
from kg_thesaurus.graph.fields import EDGE_FIELDS
from kg_thesaurus.graph.lease import Step, Writer
from kg_thesaurus.graph.owned import WRITERS, Links, batches

# Edges in a transaction. A list is split between transactions only if it is longer than this.
BATCH = 5000


class EdgeWriter:
    """Writes the lists whose stamps differ from the stored ones.

    `ids` has the element id of each word of `lists`; `known` says which were stored already.
    """

    def __init__(
        self, writer: Writer, lists: Lists, keys: Sequence[str], ids: list[str], known: list[bool]
    ) -> None:
        self.writer, self.lists = writer, lists
        self.ids, self.known = np.array(ids, object), np.array(known, bool)
        self.sizes = np.diff(lists.starts)
        self._turn = threading.Lock()
        numbers = np.nan_to_num(lists.values.view(("<f8", len(EDGE_FIELDS))), nan=stamps.MISSING)
        names = np.array(keys, object)[lists.targets].tolist()
        spans = (slice(*ends) for ends in pairwise(lists.starts.tolist()))
        digests = [stamps.stamp(numbers[span].tobytes(), "\n".join(names[span])) for span in spans]
        self.stamps = np.array(digests, np.int64)

    def write(self, order: Sequence[int], progress: Progress) -> int:
        """Write in this order of words, and return the number of lists that changed."""
        stale = set(self._changed())
        changed = [word for word in order if word in stale]
        with progress.stage("Writing edges", int(self.sizes[changed].sum())) as advance:
            # New words first, so that no list leads to a word whose own is still empty.
            for known in (False, True):
                groups = list(self._groups([w for w in changed if self.known[w] == known]))
                for done in Workers(WRITERS).threads(self._write, groups):
                    advance(done)
        return len(changed)

    def _changed(self) -> list[int]:
        stored: dict[str, list[int]] = {}
        for words in batches([word for word, known in enumerate(self.known) if known]):
            rows = self.writer.database.read("internal/stamps", ids=[self.ids[w] for w in words])
            stored.update((element, rest) for element, *rest in rows[0]["stamps"])
        return [
            word
            for word, (size, stamp) in enumerate(
                zip(self.sizes.tolist(), self.stamps.tolist(), strict=True)
            )
            if stored.get(self.ids[word]) != ([size, stamp, stamp] if size else None)
        ]

    def _groups(self, words: list[int]) -> Iterator[list[int]]:
        group: list[int] = []
        edges = 0
        for word in words:
            size = max(10, int(self.sizes[word]))
            if group and edges + size > BATCH:
                yield group
                group, edges = [], 0
            group.append(word)
            edges += size
        if group:
            yield group

    def _write(self, words: list[int]) -> int:
        ids, lists = self.ids, self.lists
        sizes = self.sizes[words]
        ranks = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        rows, sources = np.repeat(lists.starts[words], sizes) + ranks, np.repeat(words, sizes)
        starts, ends = ids[sources], ids[lists.targets[rows]]
        links = stored_edges(self.writer, ids[words][self.known[words]].tolist())
        pairs = list(zip(starts, ends, strict=True)) if links.stored else []
        edges = np.full(len(rows), None)
        edges[: len(pairs)] = [links.stored.get(pair, (None,))[0] for pair in pairs]

        def steps(query: str, chosen: np.ndarray, **columns: np.ndarray) -> Iterator[Step]:
            """Parameters go by column, which is much cheaper to send than by row."""
            for part in batches(chosen, BATCH):
                table = lists.values[rows[part]]
                values = {name: _plain(table[name], type_) for name, type_ in EDGE_FIELDS.items()}
                values |= {name: column[part].tolist() for name, column in columns.items()}
                yield query, {**values, "stamp": self.stamps[sources[part]].tolist()}

        old = edges.astype(bool)
        every = [
            *links.keep(pairs),
            *steps("internal/edges_update", np.flatnonzero(old), rank=ranks + 1, edge=edges),
            *steps("internal/edges_create", np.flatnonzero(~old), rank=ranks + 1, a=starts, b=ends),
            *links.removals(),
        ]
        whole = len(rows) <= BATCH and len(links.stored) <= BATCH
        # Creating takes its locks in order, at the commit. Changing takes them as it goes, so two
        # such transactions would deadlock.
        with self._turn if links.stored else nullcontext():
            for transaction in [every] if whole else ([step] for step in every):
                self.writer.together(transaction)
        return len(rows)


def _plain(column: np.ndarray, kind: type) -> list[Any]:
    missing = np.isnan(column)
    values: np.ndarray = np.where(missing, 0, column).astype(kind).astype(object)
    values[missing] = None
    return values.tolist()


def stored_edges(writer: Writer, ids: Sequence[str]) -> Links:
    """The RELATED_TO edges that start at these nodes."""
    return Links(writer.database, "RELATED_TO", ids, ["rank", *EDGE_FIELDS])
