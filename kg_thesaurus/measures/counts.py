"""Counts for a word group: n(a) and n(a, b)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Counts:
    """In how many documents each word of a group occurs, alone and with each other word."""

    pairs: sparse.csr_array  # n(a, b): symmetric, with an empty diagonal
    singles: np.ndarray  # n(a); NaN where it is not known
    total: float  # N, the number of documents; NaN where it is not known

    @classmethod
    def from_pairs(cls, rows: np.ndarray, singles: Sequence[float], total: float = np.nan) -> Self:
        """From rows (a, b, count) that list each pair once."""
        a, b, n = np.asarray(rows, np.float64).reshape(-1, 3).T
        half = sparse.csr_array((n, (a.astype(int), b.astype(int))), (len(singles), len(singles)))
        return cls(half + half.T, np.asarray(singles, np.float64), total)

    @classmethod
    def from_incidence(cls, holds: sparse.csr_array) -> Self:
        """From a matrix of documents by words, in which any entry above 0 is a hit."""
        holds = (holds > 0).astype(np.float64)
        pairs = sparse.csr_array(holds.T @ holds)
        singles = pairs.diagonal()
        return cls(pairs - sparse.diags_array(singles, format="csr"), singles, holds.shape[0])
