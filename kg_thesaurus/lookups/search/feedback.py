"""Pseudo-relevance feedback: the terms of a query's best documents (after Rocchio 1971)."""

from collections.abc import Mapping

import numpy as np

from kg_thesaurus.lookups.search.index import Index, best_of
from kg_thesaurus.lookups.search.meaning import standard

COMMON = 0.3  # a word in over this share of the documents, and over 20, tells nothing
POOL, DOCUMENTS, TERMS = 30, 10, 40  # the terms come from the best few documents of a pool
SHARPNESS = 0.5  # how much more a document counts for each deviation of score
LEAD = 2  # the power of its share of the best score, by which it also counts
CONTRAST = 0.5  # the share of the rest of the pool that is taken off
STRENGTH = 3.2  # the most that all the terms weigh, against the typed words
RESTRAINT = 2.5  # how much less is added as the best document leads by more


def telling_stems(
    index: Index, documents: np.ndarray, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The stems of a blend of documents, and their weights in it.

    That is 0 for a stem that is too rare or too common to add, or has no word to search for it by.
    """
    rows = index.weights[documents]
    stems, places = np.unique(rows.indices, return_inverse=True)
    owners = np.repeat(np.arange(len(documents)), np.diff(rows.indptr))
    norms = np.sqrt(np.bincount(owners, rows.data**2, len(documents))) + 1e-9
    values = np.bincount(places, rows.data * (shares / norms)[owners])
    return stems, values * is_telling(index, stems) * (index.frequencies[stems] > 1)


def is_telling(index: Index, stems: np.ndarray) -> np.ndarray:
    """A mask of the stems that have a word to search for them by, and are not too common."""
    return index.has_word[stems] & (index.frequencies[stems] <= max(20, COMMON * index.size))


def by_words(index: Index, query: Mapping[int, float]) -> dict[int, float]:
    """A weight for each stem to add, the highest first. The query's own stems may be among them."""
    scores = index.scores(query)
    if not len(pool := best_of(scores, POOL)):
        return {}
    best = scores[pool]
    shares = np.exp(SHARPNESS * standard(best)) * (best / best[0]) ** LEAD
    shares[:DOCUMENTS] /= shares[:DOCUMENTS].sum()
    shares[DOCUMENTS:] = -CONTRAST / max(len(pool) - DOCUMENTS, DOCUMENTS)
    stems, values = telling_stems(index, pool, shares)
    chosen = best_of(values, TERMS)
    total = STRENGTH * sum(query.values()) / max(values[chosen].sum(), 1e-12)
    # Where one document stands far above the rest, the query has found what it was after.
    total *= (best[min(len(pool) - 1, DOCUMENTS)] / best[0]) ** RESTRAINT
    return dict(zip(stems[chosen].tolist(), (total * values[chosen]).tolist(), strict=True))
