"""Write ranked lists as RELATED_TO edges: only the lists that changed, and each in place."""

from collections.abc import Iterator, Sequence

import numpy as np

from kg_thesaurus.draft import COLUMNS, Lists
from kg_thesaurus.graph import stamps
from kg_thesaurus.graph.lease import Step, Writer
from kg_thesaurus.graph.owned import batches
from kg_thesaurus.progress import Progress
from kg_thesaurus.workers import Workers

# Edges in a transaction. A list is split between transactions only if it is longer than this.
BATCH = 10_000
WRITERS = 3  # most of a write's time is its commit, which the server runs on one thread
KEYS = ["kgt", "retired", "rank", *COLUMNS]


class EdgeWriter:
    """`ids` has the node of each word of `lists`; `known` says which were stored already."""

    def __init__(
        self, writer: Writer, lists: Lists, keys: Sequence[str], ids: list[str], known: list[bool]
    ) -> None:
        self.writer, self.lists, self.ids, self.known = writer, lists, ids, known
        self.starts = lists.starts.tolist()
        numbers = np.nan_to_num(lists.values, nan=stamps.MISSING).astype("<f8") + 0.0
        names = np.array(keys, object)[lists.targets].tolist()
        self.stamps = [
            stamps.stamp(numbers[start:end].tobytes(), "\n".join(names[start:end]))
            for start, end in zip(self.starts, self.starts[1:], strict=False)
        ]

    def write(self, progress: Progress) -> int:
        """Gives the number of lists that changed."""
        changed = self._changed()
        sizes = np.diff(self.starts)
        with progress.stage("Writing edges", int(sizes[changed].sum())) as advance:
            # New words first, so that no list leads to a word whose own is still empty.
            for known in (False, True):
                groups = list(self._groups([w for w in changed if self.known[w] == known]))
                for done in Workers(WRITERS).threads(self._write, groups):
                    advance(done)
        return len(changed)

    def _changed(self) -> list[int]:
        stored = {}
        for words in batches([word for word, known in enumerate(self.known) if known]):
            rows = self.writer.database.read("internal/stamps", ids=[self.ids[w] for w in words])
            stored.update((element, rest) for element, *rest in rows[0]["stamps"])
        sizes = np.diff(self.starts).tolist()
        return [
            word
            for word, (size, stamp) in enumerate(zip(sizes, self.stamps, strict=True))
            if stored.get(self.ids[word]) != ([size, stamp, stamp] if size else None)
        ]

    def _groups(self, words: list[int]) -> Iterator[list[int]]:
        group: list[int] = []
        edges = 0
        for word in words:
            size = max(10, self.starts[word + 1] - self.starts[word])
            if group and edges + size > BATCH:
                yield group
                group, edges = [], 0
            group.append(word)
            edges += size
        if group:
            yield group

    def _write(self, words: list[int]) -> int:
        ids = self.ids
        stored = stored_edges(self.writer, [ids[word] for word in words if self.known[word]])
        update, create = [], []
        for word in words:
            span = slice(self.starts[word], self.starts[word + 1])
            source, stamp = ids[word], self.stamps[word]
            targets = map(ids.__getitem__, self.lists.targets[span].tolist())
            rows = zip(targets, self.lists.values[span].tolist(), strict=True)
            for rank, (target, (score, chi2, count, similarity, sense)) in enumerate(rows, 1):
                values = (
                    *(stamp, rank, score, chi2, int(count)),
                    similarity if similarity == similarity else None,
                    int(sense) if sense == sense else None,
                )
                if stored and (edge := stored.pop((source, target), None)):
                    update.append((edge, values))
                else:
                    create.append((source, target, values))
        steps: list[Step] = [
            *(("internal/edges_update", {"rows": rows}) for rows in batches(update, BATCH)),
            *(("internal/edges_create", {"rows": rows}) for rows in batches(create, BATCH)),
            *removals(list(stored.values())),
        ]
        whole = len(update) + len(create) <= BATCH and len(stored) <= BATCH
        for transaction in [steps] if whole else ([step] for step in steps):
            self.writer.together(transaction)
        return len(update) + len(create)


def stored_edges(writer: Writer, ids: Sequence[str]) -> dict[tuple[str, str], str]:
    """kgt's edges from these words, by their two ends."""
    rows = writer.database.read("internal/links", ids=ids, type="RELATED_TO") if ids else []
    return {(start, end): edge for row in rows for start, end, edge, _ in row["links"]}


def removals(edges: Sequence[str]) -> list[Step]:
    return [("internal/links_remove", {"ids": ids, "keys": KEYS}) for ids in batches(edges, BATCH)]
