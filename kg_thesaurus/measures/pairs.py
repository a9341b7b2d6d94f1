"""Measure many pairs of words: each pair once, in an order that suits the kernels."""

from collections.abc import Callable

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.workers import Workers

PAIRS = 30_000  # in one task


def by_pairs(
    measure: Callable[..., np.ndarray], workers: Workers, *columns: np.ndarray
) -> np.ndarray:
    """`measure(*columns)`, on every core. The columns and the result have a row a pair."""

    def block(low: int) -> np.ndarray:
        return measure(*(column[low : low + PAIRS] for column in columns))

    return np.concatenate(list(workers.threads(block, range(0, len(columns[0]) or 1, PAIRS))))


def distinct_pairs(others: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`unordered`, for each word's row of other words. The places have the shape of `others`."""
    words = np.repeat(np.arange(len(others), dtype=np.int32), others.shape[1])
    a, b, places = unordered(words, others.ravel(), len(others))
    return a, b, places.reshape(others.shape)


def unordered(one: np.ndarray, other: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    """The distinct pairs (a, b), whichever way round they are given, and each given one's place.

    `a` is the more frequent word, which has the longer sparse rows, and it rises. A pair with a -1
    has the place -1.
    """
    return _unordered(one.astype(np.int32, copy=False), other.astype(np.int32, copy=False), size)


@kernel
def _unordered(one: np.ndarray, other: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    ends = np.zeros(size + 2, np.int64)  # a counting sort by `a`, with the gaps first
    for i in range(len(one)):
        ends[min(one[i], other[i]) + 2] += 1
    for word in range(size + 1):
        ends[word + 1] += ends[word]
    given = np.empty((len(one), 2), np.int32)  # a pair's number and its `b`
    for i in range(len(one)):
        group = min(one[i], other[i]) + 1
        given[ends[group], 0], given[ends[group], 1] = i, max(one[i], other[i])
        ends[group] += 1
    a, b = np.empty(len(one), np.int32), np.empty(len(one), np.int32)
    places, latest, n = np.full(len(one), -1, np.int32), np.full(size, -1, np.int32), 0
    for word in range(size):
        first = n
        for k in range(ends[word], ends[word + 1]):
            if latest[given[k, 1]] < first:
                a[n], b[n], latest[given[k, 1]] = word, given[k, 1], n
                n += 1
            places[given[k, 0]] = latest[given[k, 1]]
    return a[:n], b[:n], places
