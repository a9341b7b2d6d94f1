"""An encoder's vectors, corrected by the corpus.

The encoder knows the language, and the corpus knows its own jargon. A word that the text uses
often, and among other words than the encoder expects, takes its vector from its neighbours in the
text.
"""

from dataclasses import dataclass

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.measures.occurrences import nearest
from kg_thesaurus.measures.rows import dots
from kg_thesaurus.measures.topics import unit_rows

NEIGHBOURS = 20  # the candidates that the encoder adds for each word
TARGETS = 40_000  # they are sought among this many frequent words
SEARCH_DIMENSIONS = 128
AGREEMENT = (0.06, 0.2)  # between a word's vector and its neighbours': no trust, and full trust
HALF_COUNT = 15  # with so many uses, the text's doubt counts by half
SMOOTHING = 0.25  # the share of its neighbours' vector that every well-attested word takes
ROWS = 256  # in one task


@dataclass(frozen=True)
class Meanings:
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
) -> Meanings:
    """`others` has each word's likely neighbours in the text, and `similarity` their weights."""
    served = np.count_nonzero(encoded, axis=1) > 0
    own = unit_rows((encoded - encoded[served].mean(axis=0)) * served[:, None])
    around = np.zeros_like(own)
    for column, weights in zip(others.T, similarity.T.astype(np.float32), strict=True):
        around += own[column] * (weights * (column >= 0))[:, None]
    around = unit_rows(around)
    attested = counts / (counts + HALF_COUNT)
    doubt = np.interp(np.einsum("ij,ij->i", own, around), AGREEMENT, (1, SMOOTHING)) * attested
    share = doubt.astype(np.float32)[:, None]
    vectors = unit_rows(((1 - share) * own + share * around) * served[:, None])

    sample = vectors[:TARGETS]
    axes = np.linalg.eigh((sample.T @ sample).astype(np.float64))[1][:, -SEARCH_DIMENSIONS:]
    short = unit_rows(vectors @ axes.astype(np.float32))
    targets, bias = short[:TARGETS].T.copy(), np.where(served, 0, -np.inf).astype(np.float32)

    def block(low: int) -> tuple[np.ndarray, np.ndarray]:
        found = np.full((min(ROWS, len(short) - low), NEIGHBOURS), -1, np.int32)
        nearest(short[low : low + ROWS] @ targets, bias, low, found)
        words = np.repeat(np.arange(low, low + len(found)), NEIGHBOURS)
        return found, (
            dots(vectors, words, found.ravel()).reshape(found.shape) * (found >= 0)
        ).mean(axis=1)

    neighbours, hubness = map(
        np.concatenate, zip(*workers.threads(block, range(0, len(short), ROWS)), strict=True)
    )
    return Meanings(
        vectors, np.where(served[:, None], neighbours, -1), np.where(served, hubness, np.nan)
    )
