"""The nearest vectors to each of many, by an inverted file (Sivic and Zisserman 2003).

The targets are parted into cells by k-means, and a vector is compared with those in its most
promising cells, and then with what its best finds have found. A small search is exact.
"""

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.loops import AHEAD, dot, offer, prefetch_row
from kg_thesaurus._runtime.workers import Workers

EXACT = 200_000_000  # so few products are all made. They fit in PROBES large cells
CELL = 128  # targets, on average
PROBES, PROBED_SHARE = 32, 0.2  # the least number and share of the cells searched for each vector
FOLLOWED = 6  # of its best finds
ROUNDS = 3  # of k-means
ROWS = 2048  # in one task


def nearest(
    vectors: np.ndarray,
    targets: np.ndarray,
    most: int,
    workers: Workers,
    bias: np.ndarray | None = None,
) -> np.ndarray:
    """For each row, the `most` other rows among `targets` of highest product plus their `bias`.

    The best comes first, and -1 fills gaps.
    """
    bias = np.zeros(len(vectors), np.float32) if bias is None else bias
    if len(vectors) * len(targets) <= EXACT:
        members = np.array_split(targets, -(-len(targets) // 1024))
    else:
        members = [targets[own] for own in _cells(vectors[targets], workers)]
    cells = [vectors[own] for own in members]
    centres = np.array([cell.mean(axis=0) for cell in cells])
    mean_bias = np.array([bias[own].mean() for own in members])
    skipped = max(0, len(cells) - max(PROBES, int(PROBED_SHARE * len(cells))))

    best = np.full((len(vectors), most), -np.inf, np.float32)
    found = np.full(best.shape, -1, np.int32)

    def probe(low: int) -> None:
        own = vectors[low : low + ROWS]
        promise = own @ centres.T + mean_bias
        probed = promise >= np.partition(promise, skipped)[:, skipped, None]
        for cell, others, asking in zip(cells, members, probed.T, strict=True):
            rows = low + np.flatnonzero(asking)
            _offer_all(vectors[rows] @ cell.T, bias[others], rows, others, best, found)

    def follow(low: int) -> None:
        _follow(vectors, bias, low, min(low + ROWS, len(vectors)), first, best, found)

    list(workers.threads(probe, range(0, len(vectors), ROWS)))
    if skipped:
        first = found.copy()
        list(workers.threads(follow, range(0, len(vectors), ROWS)))
    return found


def _cells(points: np.ndarray, workers: Workers) -> list[np.ndarray]:
    """The numbers of the points in each cell. No cell is empty."""
    parts = [points[low : low + ROWS] for low in range(0, len(points), ROWS)]

    def grouped(centres: np.ndarray) -> sparse.csr_array:
        halves = np.square(centres).sum(axis=1) / 2
        labels = workers.threads(lambda part: (part @ centres.T - halves).argmax(axis=1), parts)
        places = np.unique(np.concatenate(list(labels)), return_inverse=True)[1]
        return sparse.csr_array(
            (np.ones(len(points), np.float32), (places, np.arange(len(points))))
        )

    cells = grouped(points[::CELL])
    for _ in range(ROUNDS):
        cells = grouped(cells @ points / cells.sum(axis=1)[:, None])
    return np.split(cells.indices, cells.indptr[1:-1])


@kernel
def _offer_all(
    products: np.ndarray,
    bias: np.ndarray,
    rows: np.ndarray,
    others: np.ndarray,
    best: np.ndarray,
    found: np.ndarray,
) -> None:
    """Offer the `others` to these `rows` of the lists."""
    for i, row in enumerate(rows):
        values, items = best[row], found[row]
        least = values[-1]
        for k in range(len(others)):
            value = products[i, k] + bias[k]
            if value > least and others[k] != row:
                offer(values, items, value, others[k])
                least = values[-1]


@kernel
def _follow(
    vectors: np.ndarray,
    bias: np.ndarray,
    low: int,
    high: int,
    first: np.ndarray,
    best: np.ndarray,
    found: np.ndarray,
) -> None:
    """Improve these rows' lists with the neighbours of their neighbours in the `first` search."""
    last = np.full(len(vectors) + 1, -1, np.int32)  # the row that met each, and the gap
    others = np.empty(FOLLOWED * first.shape[1] + 1, np.int32)
    for row in range(low, high):
        n, last[row], last[-1] = 0, row, row
        for other in first[row]:
            last[other] = row
        for find in first[row, :FOLLOWED]:
            for k in range(first.shape[1] * (find >= 0)):
                others[n] = other = first[find, k]
                n += last[other] != row
                last[other] = row
        values, items = best[row], found[row]
        for k in range(n):
            prefetch_row(vectors, others[min(k + AHEAD // 2, n - 1)])
            value = dot(vectors, row, vectors, others[k]) + bias[others[k]]
            if value > values[-1]:
                offer(values, items, value, others[k])
