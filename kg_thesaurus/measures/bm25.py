"""Okapi BM25 (Robertson and Zaragoza 2009), with the constants that Lucene uses."""

import numpy as np

K1, B = 1.2, 0.75


def idf(holding: np.ndarray, documents: int) -> np.ndarray:
    """How rare each term is, from the number of documents that hold it."""
    return np.log1p((documents - holding + 0.5) / (holding + 0.5))


def saturation(counts: np.ndarray, relative_lengths: np.ndarray) -> np.ndarray:
    """From 0 to 1, for each count of a term in a document of so many times the mean length."""
    return counts / (counts + K1 * (1 - B + B * relative_lengths))
