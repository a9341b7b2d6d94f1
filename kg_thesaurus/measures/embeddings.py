"""An encoder's vectors, corrected by the corpus.

The encoder knows the language, and the corpus knows its own jargon. A word that the text uses
often, and among other words than the encoder expects, takes its vector from its neighbours in the
text.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.measures.nearest import nearest
from kg_thesaurus.measures.pairs import by_pairs
from kg_thesaurus.measures.rows import dots
from kg_thesaurus.measures.topics import principal, sparse_times, unit_rows

NEIGHBOURS = 20  # the candidates that the encoder adds for each word
TARGETS = 40_000  # they are sought among this many frequent words
SEARCH_DIMENSIONS = 128
AGREEMENT = (0.06, 0.2)  # between a word's vector and its neighbours': no trust, and full trust
HALF_COUNT = 15  # with so many uses, the text's doubt counts by half
SMOOTHING = 0.25  # the share of its neighbours' vector that every well-attested word takes
ROWS = 2048  # in one task


@dataclass(frozen=True)
class Embeddings:
    """Each field has a row for each word."""

    vectors: np.ndarray  # unit vectors; zero for a word that the encoder does not serve
    neighbours: np.ndarray  # the nearest words, with -1 for gaps
    hubness: np.ndarray  # the mean cosine with those; NaN for a word that is not served


def corrected(
    encoded: np.ndarray,
    others: np.ndarray,
    similarity: np.ndarray,
    counts: np.ndarray,
    workers: Workers,
) -> Embeddings:
    """`others` has each word's likely neighbours in the text, and `similarity` their weights."""
    served = np.asarray(encoded.any(axis=1))
    mean = served.astype(np.float32) @ encoded / np.float32(served.sum())
    own, vectors = np.empty_like(encoded), np.empty_like(encoded)
    weights = (similarity * (others >= 0)).astype(np.float32).ravel()
    starts = np.arange(len(others) + 1) * others.shape[1]
    near = sparse.csr_array((weights, np.maximum(others, 0).ravel(), starts), (len(own),) * 2)
    attested = counts / (counts + HALF_COUNT)

    def centre(rows: slice) -> None:
        own[rows] = unit_rows((encoded[rows] - mean) * served[rows, None])

    def correct(rows: slice) -> None:
        around = unit_rows(sparse_times(near[rows], own))
        agreement = np.einsum("ij,ij->i", own[rows], around)
        doubt = np.interp(agreement, AGREEMENT, (1, SMOOTHING)) * attested[rows]
        share = doubt.astype(np.float32)[:, None]
        vectors[rows] = unit_rows(((1 - share) * own[rows] + share * around) * served[rows, None])

    for step in (centre, correct):
        list(workers.threads(step, [slice(low, low + ROWS) for low in range(0, len(own), ROWS)]))
    short = principal(vectors, TARGETS, SEARCH_DIMENSIONS, workers)
    neighbours = nearest(short, np.flatnonzero(served)[:TARGETS], NEIGHBOURS, workers)
    words = np.repeat(np.arange(len(vectors)), NEIGHBOURS)
    cosines = by_pairs(partial(dots, vectors), workers, words, neighbours.ravel())
    hubness = (cosines.reshape(neighbours.shape) * (neighbours >= 0)).mean(axis=1)
    return Embeddings(
        vectors, np.where(served[:, None], neighbours, -1), np.where(served, hubness, np.nan)
    )
