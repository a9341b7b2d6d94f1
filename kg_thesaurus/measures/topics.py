"""Dense vectors from sparse profiles, by randomised SVD (Halko, Martinsson and Tropp 2011)."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.workers import Workers

DIMENSIONS = 192
SPECTRUM = 0.3  # singular values are raised to this, so that the weaker directions count too


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """The rows scaled to length 1, as float32. A row of zeros stays so."""
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return (vectors / np.maximum(norms, 1e-12)).astype(np.float32, copy=False)


def fingerprints(keys: Sequence[str]) -> np.ndarray:
    """Random bits for each word, one for each dimension.

    They follow the word, not its number, so a small change of the text moves the vectors little.
    """
    digests = (blake2b(key.encode(), digest_size=DIMENSIONS // 8).digest() for key in keys)
    return np.frombuffer(b"".join(digests), np.uint8).reshape(len(keys), -1)


def embed(matrix: sparse.csr_array, bits: np.ndarray, workers: Workers) -> np.ndarray:
    """A unit vector for each row. `bits` has the fingerprints of the columns."""

    def split(whole: sparse.csr_array) -> list[sparse.csr_array]:
        cuts = np.searchsorted(whole.indptr, np.linspace(0, whole.nnz, 9)[1:-1]).tolist()
        return [whole[a:b] for a, b in zip([0, *cuts], [*cuts, whole.shape[0]], strict=True)]

    def times(parts: list[sparse.csr_array], dense: np.ndarray) -> np.ndarray:
        return np.concatenate(list(workers.threads(lambda part: part @ dense, parts)))

    def axes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Principal axes, and the singular values, leaving out those that are only rounding."""
        squares, directions = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
        real = squares > 1e-5 * squares[-1]
        return directions[:, real].astype(np.float32), np.sqrt(squares[real]).astype(np.float32)

    def orthonormal(vectors: np.ndarray) -> np.ndarray:
        directions, singular = axes(vectors)
        return vectors @ (directions / singular)

    if not matrix.nnz:
        return np.zeros((matrix.shape[0], 1), np.float32)
    rows, columns = split(matrix), split(sparse.csr_array(matrix.T))
    random = np.unpackbits(bits, axis=1) - np.float32(0.5)
    basis = orthonormal(times(columns, times(rows, random)))
    basis = orthonormal(times(columns, times(rows, basis)))
    projected = times(rows, basis)
    directions, singular = axes(projected)
    return unit_rows(projected @ (directions * singular ** (SPECTRUM - 1)))
