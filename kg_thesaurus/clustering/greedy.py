"""Newman's method as the paper uses it: the exact greedy merge."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.clustering import greedy_kernel
from kg_thesaurus.errors import InputError, UsageError

DENSE_SHARE = 0.2  # with more of its cells filled, a matrix is faster than rows of neighbours
NO_MATRIX = np.empty((0, 0))


@dataclass(frozen=True)
class Clustering:
    """The result of `newman`: the clusters, their modularity, and the merges that made them."""

    labels: np.ndarray  # each node's cluster, numbered in the order of their lowest members
    modularity: float
    merges: np.ndarray  # rows (i, j), i < j: the clusters whose lowest members are i and j merged


def newman(adjacency: Any, clusters: int | None = None) -> Clustering:
    """Merge the two joined clusters with the largest gain in modularity, until none gains.

    `adjacency` is a symmetric scipy or numpy matrix of weights that are not negative. With
    `clusters`, merging goes on until that many remain or no two are joined. Of equal gains, the
    pair with the lowest numbers wins.

    >>> newman([[0, 1, 0, 9], [1, 0, 9, 0], [0, 9, 0, 1], [9, 0, 1, 0]]).labels.tolist()
    [0, 1, 1, 0]
    """
    if clusters is not None and clusters < 1:
        raise UsageError(f"The number of clusters must be 1 or more, not {clusters}.")
    matrix = _checked(adjacency)
    n = matrix.shape[0]
    degrees = np.asarray(matrix.sum(axis=1), np.float64)
    total = float(degrees.sum())
    if sparse.issparse(matrix):
        graph, dense = arrays(matrix), NO_MATRIX
    else:
        graph, dense = arrays(sparse.csr_array((n, n))), matrix.copy()
        np.fill_diagonal(dense, 0)
    merges = greedy_kernel.merge(graph, dense, degrees, total, clusters or 0, False)
    labels = greedy_kernel.labels_after(merges, n)
    return Clustering(labels, modularity(matrix, labels), merges)


def modularity(matrix: Any, labels: np.ndarray) -> float:
    """Newman's Q: the share of edge weight inside clusters, less the share expected by chance.

    It is 0 for a graph without edges.
    """
    degrees = np.bincount(labels, np.asarray(matrix.sum(axis=1)).ravel())
    if not (total := degrees.sum()):
        return 0.0
    if sparse.issparse(matrix):
        inside = matrix.data[np.repeat(labels, np.diff(matrix.indptr)) == labels[matrix.indices]]
        within = inside.sum()
    else:
        within = matrix.sum(where=labels[:, None] == labels)
    return float(within / total - ((degrees / total) ** 2).sum())


def arrays(matrix: sparse.csr_array) -> greedy_kernel.Arrays:
    """A CSR matrix in the types that the kernels are compiled for."""
    return (
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float64, copy=False),
    )


def _checked(adjacency: Any) -> Any:
    matrix: Any = adjacency if sparse.issparse(adjacency) else np.asarray(adjacency, np.float64)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"An adjacency matrix must be square; this one is {matrix.shape}.")
    filled = matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)
    if filled > DENSE_SHARE * matrix.shape[0] ** 2:
        matrix = matrix.toarray() if sparse.issparse(matrix) else matrix
        weights = matrix = np.ascontiguousarray(matrix, np.float64)
    else:
        matrix = sparse.csr_array(matrix, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        weights = matrix.data
    if weights.size and not 0 <= weights.min() <= weights.max() < np.inf:
        bad = weights.min() if weights.max() < np.inf else weights.max()
        raise InputError(f"Weights must be finite and not negative; this matrix has {bad}.")
    gap = abs(matrix - matrix.T).data.max(initial=0) if sparse.issparse(matrix) else _skew(matrix)
    if gap > 1e-6 * weights.max(initial=0):
        raise InputError(f"The matrix must be symmetric; a cell and its mirror differ by {gap:g}.")
    return matrix


@kernel
def _skew(matrix: np.ndarray) -> float:
    """The largest difference between a cell and its mirror."""
    gap, n = 0.0, len(matrix)
    for block in range(0, n, 32):  # in strips, for the cache
        for j in range(block, n):
            for i in range(block, min(block + 32, n)):
                gap = max(gap, abs(matrix[i, j] - matrix[j, i]))
    return gap
