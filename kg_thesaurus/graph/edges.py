"""Write ranked lists as RELATED_TO edges: only the lists that changed, and each in place."""

import math
import threading
from collections.abc import Sequence
from itertools import pairwise, repeat, zip_longest
from typing import Any, NamedTuple

import numpy as np

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.graph import stamps
from kg_thesaurus.graph.draft import Lists
from kg_thesaurus.graph.fields import EDGE_FIELDS
from kg_thesaurus.graph.lease import ContendedError, Step, Writer
from kg_thesaurus.graph.owned import WRITERS, Links, batches, removals, revivals

# Edges in a transaction. A list is split between transactions only if it is longer than this.
BATCH = 5000
# With more edges than the first, and fewer a word than the second, distant words seldom meet.
LARGE, SPARSE = 250_000, 100
PATIENCE = 0.1  # the share of transactions that may deadlock, before the rest take turns
PROPERTIES = ("rank", *EDGE_FIELDS)


class _StoredEdges(NamedTuple):
    """Stored edges, as columns."""

    sources: np.ndarray  # numbers of words
    targets: np.ndarray  # the same, or -1 for a word that has left
    ids: np.ndarray
    stamps: np.ndarray  # 0 on a retired edge


class EdgeWriter:
    """Writes the lists whose stamps differ from the stored ones.

    `ids` has the element id of each word of `lists`, and `known` says which were stored already.
    Transactions that only create edges cannot deadlock, so they run side by side. Those that change
    edges can, so they take turns. In a large, sparse graph they seldom touch the same nodes, and
    only one that has failed waits for its turn.
    """

    def __init__(
        self, writer: Writer, lists: Lists, keys: Sequence[str], ids: list[str], known: list[bool]
    ) -> None:
        self.writer, self.lists = writer, lists
        self.ids, self.known = np.array(ids, object), np.array(known, bool)
        self.numbers = {element: number for number, element in enumerate(ids)}
        self.sizes = np.diff(lists.starts)
        self._turn = threading.Lock()
        self._deadlocks_left = 0
        numbers = np.nan_to_num(lists.values.view(("<f8", len(EDGE_FIELDS))), nan=stamps.MISSING)
        names = np.array(keys, object)[lists.targets].tolist()
        spans = (slice(*ends) for ends in pairwise(lists.starts.tolist()))
        digests = [stamps.stamp(numbers[span].tobytes(), "\n".join(names[span])) for span in spans]
        self.stamps = np.array(digests, np.int64)

    def write(self, order: Sequence[int], progress: Progress) -> int:
        """Write in this order of words, and return the number of lists that changed."""
        words, edges = np.array(order, np.int64), len(self.lists.targets)
        new, old = words[~self.known[words]], words[self.known[words]]
        at_once, groups = WRITERS, self._groups(old, BATCH)
        if edges > LARGE and edges < SPARSE * len(words):
            # Two groups meet by a chance that grows with the square of their size.
            at_once, groups = 2, _far_apart(self._groups(old, min(BATCH, 2 * math.isqrt(edges))))
            self._deadlocks_left = round(PATIENCE * len(groups))
        changed = 0
        with progress.stage("Writing edges", len(words)) as advance:
            # New words first, so that no list leads to a word whose own is still empty.
            for count, part in ((WRITERS, self._groups(new, BATCH)), (at_once, groups)):
                for group, lists in zip(
                    part, Workers(count).threads(self._write, part), strict=True
                ):
                    changed += lists
                    advance(len(group))
        return changed

    def _groups(self, words: np.ndarray, limit: int) -> list[np.ndarray]:
        """Runs of words with up to `limit` edges, or one word with more."""
        cuts, edges = [], 0
        for place, size in enumerate(self.sizes[words].clip(10).tolist()):
            if place and edges + size > limit:
                cuts.append(place)
                edges = 0
            edges += size
        return np.split(words, cuts) if len(words) else []

    def _write(self, words: np.ndarray) -> int:
        """Write those of these words' lists that changed, and give their number."""
        lists, sizes, stored = self.lists, self.sizes[words], self._read(words[self.known[words]])
        ranks = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        rows, sources = np.repeat(lists.starts[words], sizes) + ranks, np.repeat(words, sizes)
        _, kept, places = np.intersect1d(
            self._pairs(sources, lists.targets[rows]),
            self._pairs(stored.sources, stored.targets),
            return_indices=True,
        )
        stale = stored.stamps[places] != self.stamps[sources[kept]]
        new = np.delete(np.arange(len(rows)), kept)
        dropped = np.delete(np.arange(len(stored.ids)), places)

        steps = revivals(stored.ids[places[stored.stamps[places] == 0]].tolist())
        for part, own in zip(
            batches(kept[stale], BATCH), batches(places[stale], BATCH), strict=True
        ):
            values = self._values(rows[part], sources[part])
            steps.append(("internal/edges_update", values | {"edge": stored.ids[own].tolist()}))
        for part in batches(new, BATCH):
            nodes, ends = np.unique([sources[part], lists.targets[rows[part]]], return_inverse=True)
            values = self._values(rows[part], sources[part])
            values["a"], values["b"] = ends.reshape(2, -1).tolist()
            steps.append(("internal/edges_create", values | {"nodes": self.ids[nodes].tolist()}))
        steps += removals(stored.ids[dropped].tolist(), PROPERTIES)

        whole = max(len(rows), len(stored.ids)) <= BATCH
        for transaction in [steps] if whole and steps else ([step] for step in steps):
            self._commit(transaction, changes=len(stored.ids) > 0)
        shortened = stored.sources[dropped[stored.stamps[dropped] > 0]]
        return len(np.unique(np.concatenate([sources[kept[stale]], sources[new], shortened])))

    def _read(self, words: np.ndarray) -> _StoredEdges:
        found: dict[str, Any] = dict.fromkeys(("starts", "ends", "edges", "stamps"), ())
        if len(words):
            found = self.writer.database.read(
                "internal/edges_stored", ids=self.ids[words].tolist()
            )[0]
        return _StoredEdges(
            words[np.array(found["starts"], np.int64)],
            np.fromiter(map(self.numbers.get, found["ends"], repeat(-1)), np.int64),
            np.array(found["edges"], object),
            np.array(found["stamps"], np.int64),
        )

    def _pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """One number for each pair of words."""
        return sources * (len(self.ids) + 1) + targets + 1

    def _values(self, rows: np.ndarray, sources: np.ndarray) -> dict[str, list[Any]]:
        """The properties of these edges. They go by column, which is much cheaper to send."""
        table = self.lists.values[rows]
        return {
            "rank": (rows - self.lists.starts[sources] + 1).tolist(),
            "stamp": self.stamps[sources].tolist(),
            **{name: _plain(table[name], type_) for name, type_ in EDGE_FIELDS.items()},
        }

    def _commit(self, steps: list[Step], *, changes: bool) -> None:
        if not changes or self._deadlocks_left > 0:
            try:
                self.writer.together(steps, retry=not changes)
                return
            except ContendedError:
                self._deadlocks_left -= 1
        with self._turn:
            self.writer.together(steps)


def _far_apart(groups: list[np.ndarray]) -> list[np.ndarray]:
    """The groups in an order in which any four in a row are from distant communities."""
    parts = batches(groups, len(groups) // 4 + 1)
    return [group for together in zip_longest(*parts) for group in together if group is not None]


def _plain(column: np.ndarray, kind: type) -> list[Any]:
    missing = np.isnan(column)
    values: np.ndarray = np.where(missing, 0, column).astype(kind).astype(object)
    values[missing] = None
    return values.tolist()


def stored_edges(writer: Writer, ids: Sequence[str]) -> Links:
    """The RELATED_TO edges that start at these nodes."""
    return Links(writer.database, "RELATED_TO", ids, PROPERTIES)
