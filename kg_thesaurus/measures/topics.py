"""Dense vectors from sparse profiles, by randomised SVD (Halko, Martinsson and Tropp 2011)."""

from collections.abc import Sequence
from functools import reduce
from hashlib import blake2b
from itertools import pairwise

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.loops import add_row
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.measures.rows import arrays

DIMENSIONS = 192
SPECTRUM = 0.3  # singular values are raised to this, so that the weaker directions count too
PARTS = 6  # tasks, in a product of matrices


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """The rows scaled to length 1, as float32. A row of zeros stays so."""
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return (vectors / np.maximum(norms, 1e-12)).astype(np.float32, copy=False)


def principal(vectors: np.ndarray, sample: int, dimensions: int, workers: Workers) -> np.ndarray:
    """Shorter unit vectors, along the main axes of the first `sample` rows."""
    axes = _eigen(_pieces(vectors[:sample]), workers)[1][:, -dimensions:].astype(np.float32)
    return _turned(_pieces(vectors), axes, workers)


def sparse_times(matrix: sparse.csr_array, dense: np.ndarray) -> np.ndarray:
    """matrix @ dense, in float32, and quicker than scipy's."""
    return _times(arrays(matrix), 0, matrix.shape[0], dense)


def fingerprints(keys: Sequence[str]) -> np.ndarray:
    """Random bits for each word, one for each dimension.

    They follow the word, not its number, so a small change of the text moves the vectors little.
    """
    digests = (blake2b(key.encode(), digest_size=DIMENSIONS // 8).digest() for key in keys)
    return np.frombuffer(b"".join(digests), np.uint8).reshape(len(keys), -1)


def embed(matrix: sparse.csr_array, bits: np.ndarray, workers: Workers) -> np.ndarray:
    """A unit vector for each row. `bits` has the fingerprints of the columns."""
    rows = arrays(matrix)
    cuts = np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, PARTS + 1)[1:-1]).tolist()
    parts = list(pairwise([0, *cuts, matrix.shape[0]]))

    def there_and_back(dense: np.ndarray) -> np.ndarray:
        return reduce(np.add, workers.threads(lambda part: _gram(rows, *part, dense), parts))

    def axes(pieces: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Principal axes, and the singular values, leaving out those that are only rounding."""
        squares, directions = _eigen(pieces, workers)
        real = squares > 1e-5 * squares[-1]
        return directions[:, real].astype(np.float32), np.sqrt(squares[real]).astype(np.float32)

    def orthonormal(vectors: np.ndarray) -> np.ndarray:
        directions, singular = axes(_pieces(vectors))
        return vectors @ (directions / singular)

    if not matrix.nnz:
        return np.zeros((matrix.shape[0], 1), np.float32)
    random = np.unpackbits(bits, axis=1) - np.float32(0.5)
    basis = orthonormal(there_and_back(orthonormal(there_and_back(random))))
    projected = list(workers.threads(lambda part: _times(rows, *part, basis), parts))
    directions, singular = axes(projected)
    return _turned(projected, directions * singular ** (SPECTRUM - 1), workers)


def _pieces(vectors: np.ndarray) -> list[np.ndarray]:
    return np.array_split(vectors, PARTS)


def _eigen(pieces: list[np.ndarray], workers: Workers) -> tuple[np.ndarray, np.ndarray]:
    """The squared singular values, rising, and the axes of the matrix that has these rows."""
    products = reduce(np.add, workers.threads(lambda piece: piece.T @ piece, pieces))
    return np.linalg.eigh(products.astype(np.float64))


def _turned(pieces: list[np.ndarray], axes: np.ndarray, workers: Workers) -> np.ndarray:
    return np.concatenate(list(workers.threads(lambda piece: unit_rows(piece @ axes), pieces)))


@kernel
def _times(rows: tuple[np.ndarray, ...], low: int, high: int, dense: np.ndarray) -> np.ndarray:
    """A @ dense, where A is the sparse rows from `low` up to `high`."""
    starts, columns, values = rows
    product = np.zeros((high - low, dense.shape[1]), np.float32)
    for row in range(low, high):
        own, k, end = product[row - low], starts[row], starts[row + 1]
        while k + 4 <= end:  # four at a time, as storing the sums costs more than making them
            a, b, c, d = columns[k], columns[k + 1], columns[k + 2], columns[k + 3]
            p, q, r, s = values[k], values[k + 1], values[k + 2], values[k + 3]
            for i in range(len(own)):
                own[i] += p * dense[a, i] + q * dense[b, i] + r * dense[c, i] + s * dense[d, i]
            k += 4
        for rest in range(k, end):
            add_row(product, row - low, values[rest], dense, columns[rest])
    return product


@kernel
def _gram(rows: tuple[np.ndarray, ...], low: int, high: int, dense: np.ndarray) -> np.ndarray:
    """Aᵀ @ A @ dense, for the same A."""
    starts, columns, values = rows
    halfway, product = _times(rows, low, high, dense), np.zeros_like(dense)
    for row in range(low, high):
        for k in range(starts[row], starts[row + 1]):
            add_row(product, columns[k], values[k], halfway, row - low)
    return product
