"""The last tree of communities, and which of them a new community continues."""

from collections.abc import Hashable, Sequence

import numpy as np

LEAST_LIKENESS = 0.2  # the Jaccard index below which two communities are not the same one


class History:
    """Where each word was in the last tree. A new word has an empty path."""

    def __init__(self, paths: Sequence[tuple[Hashable, ...]]) -> None:
        rows = {path: row for row, path in enumerate(dict.fromkeys(paths))}
        self.ids = list(dict.fromkeys(id_ for path in rows for id_ in path))
        numbers = {id_: number for number, id_ in enumerate(self.ids)}
        table = np.full((len(rows), max(map(len, rows), default=0) + 1), -1)
        for path, row in rows.items():
            table[row, : len(path)] = [numbers[id_] for id_ in path]
        self.table = table[[rows[path] for path in paths]]  # by word and level; -1 below its leaf
        self.sizes = np.bincount(self.table[self.table >= 0], minlength=len(self.ids))
        self.divided = np.zeros(len(self.ids), bool)
        self.divided[table[:, :-1][table[:, 1:] >= 0]] = True

    @property
    def tops(self) -> np.ndarray:
        """Each word's top community, or -1."""
        return self.table[:, 0]

    def likeness(self, labels: np.ndarray) -> float:
        """The Jaccard index of a word's new community and the likest old one, on average."""
        new, _, _, likeness, _ = self._overlaps(np.arange(len(labels)), labels)
        best = np.zeros(labels.max() + 1)
        np.maximum.at(best, new, likeness)
        return float(best[labels].mean())

    def parts(self, words: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How the new communities that `labels` make of `words` were divided in the last tree.

        A part is an old community that lies mostly inside the new one, and is smaller than the
        old one most like it. Gives each word's highest part, or -1; and for each word, 1 if that
        likest community was divided, -1 if it was not, and 0 if there is none.
        """
        new, old, shared, _, cells = self._overlaps(words, labels)
        _, best = np.unique(new, return_index=True)
        limit, divided = np.zeros((2, labels.max() + 1), int)
        limit[new[best]], divided[new[best]] = shared[best], 2 * self.divided[old[best]] - 1
        fits = np.append((2 * shared > self.sizes[old]) & (shared < limit[new]), False)[cells]
        highest = self.table[words, fits.argmax(axis=1)]
        return np.where(fits.any(axis=1), highest, -1), divided[labels]

    def continued(self, communities: Sequence[np.ndarray]) -> list[Hashable | None]:
        """For each of these sets of words, the id that it inherits, if any. The likest go first."""
        labels = np.repeat(np.arange(len(communities)), list(map(len, communities)))
        new, old, _, likeness, _ = self._overlaps(np.concatenate(communities), labels)
        order = np.argsort(-likeness, kind="stable")[: (likeness >= LEAST_LIKENESS).sum()]
        heirs: list[Hashable | None] = [None] * len(communities)
        free = set(range(len(self.ids)))
        for heir, number in zip(new[order].tolist(), old[order].tolist(), strict=True):
            if heirs[heir] is None and number in free:
                heirs[heir] = self.ids[number]
                free.remove(number)
        return heirs

    def _overlaps(self, words: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, ...]:
        """The pairs of a new and an old community that share words, each new one's likest first.

        Gives the two, the number shared, their Jaccard index, and the pair of each cell of the
        words' rows in the table, or -1.
        """
        rows, width = self.table[words], len(self.ids) + 1
        codes = (labels[:, None].astype(np.int64) * width + rows)[rows >= 0]
        pairs, inverse, shared = np.unique(codes, return_inverse=True, return_counts=True)
        new, old = np.divmod(pairs, width)
        likeness = shared / (np.bincount(labels)[new] + self.sizes[old] - shared)
        order = np.lexsort((-likeness, new))
        cells = np.full(rows.shape, -1)
        cells[rows >= 0] = np.argsort(order)[inverse]
        return new[order], old[order], shared[order], likeness[order], cells
