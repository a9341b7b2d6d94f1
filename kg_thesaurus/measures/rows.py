"""Sums over what two rows of a matrix share, for many pairs of rows at once."""

from enum import IntEnum

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.loops import AHEAD, LINE, dot, plus, prefetch, prefetch_row


class Combine(IntEnum):
    """What a column that both rows have adds to the sum."""

    PRODUCT = 0
    MINIMUM = 1
    SUM = 2
    LEAST_SUM = 3  # not added up: the least sum of the two values, or 0 if nothing is shared


def shared(matrix: sparse.csr_array, a: np.ndarray, b: np.ndarray, term: Combine) -> np.ndarray:
    """For each pair of rows (a[i], b[i]), add up `term` over the columns that both have.

    The matrix's values must be above 0. It is fastest with `a` sorted, and the shorter rows in `b`.
    """
    return _shared(arrays(matrix), matrix.shape[1], *_numbers(a, b), int(term))


def dots(vectors: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The dot product of each pair of dense rows, (a[i], b[i])."""
    return _dots(np.ascontiguousarray(vectors, np.float32), *_numbers(a, b))


def cells(matrix: sparse.csr_array, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The values matrix[a[i], b[i]]."""
    return np.asarray(matrix[a, b], np.float64) if len(a) else np.zeros(0)


def arrays(matrix: sparse.csr_array) -> tuple[np.ndarray, ...]:
    """(indptr, indices, data) for a kernel. Unsigned indices spare it the check for negatives."""
    columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return matrix.indptr.astype(np.int64, copy=False), columns, matrix.data


def _numbers(*sides: np.ndarray) -> list[np.ndarray]:
    """Row numbers in one type, so that a kernel is compiled and loaded once."""
    return [np.ascontiguousarray(side, np.int32) for side in sides]


@kernel
def _shared(
    rows: tuple[np.ndarray, ...], width: int, a: np.ndarray, b: np.ndarray, term: int
) -> np.ndarray:
    starts, columns, values = rows
    spread, sums = np.zeros(width, values.dtype), np.zeros(len(a))
    for i in range(len(a)):
        if i + 1 < len(a):
            for k in range(starts[b[i + 1]], starts[b[i + 1] + 1], LINE):
                prefetch(columns, k)
                prefetch(values, k)
        if i == 0 or a[i] != a[i - 1]:
            for k in range(starts[a[i]], starts[a[i] + 1]):
                spread[columns[k]] = values[k]
        low, high = starts[b[i]], starts[b[i] + 1]
        theirs, amounts = columns[low:high], values[low:high]
        total = 0.0
        if term == Combine.PRODUCT:
            for k in range(len(theirs)):
                total = plus(total, spread[theirs[k]] * amounts[k])
        elif term == Combine.MINIMUM:
            for k in range(len(theirs)):
                total = plus(total, min(spread[theirs[k]], amounts[k]))
        else:
            for k in range(len(theirs)):
                own, other = spread[theirs[k]], amounts[k]
                if own > 0 and term == Combine.LEAST_SUM:
                    total = own + other if total == 0 else min(total, own + other)
                elif own > 0:
                    total += own + other
        sums[i] = total
        if i + 1 == len(a) or a[i] != a[i + 1]:
            for k in range(starts[a[i]], starts[a[i] + 1]):
                spread[columns[k]] = 0
    return sums


@kernel
def _dots(vectors: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    sums = np.empty(len(a))
    for i in range(len(a)):
        if i + AHEAD < len(a):
            prefetch_row(vectors, b[i + AHEAD])
        sums[i] = dot(vectors, a[i], vectors, b[i])
    return sums
