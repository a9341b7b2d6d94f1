"""Pseudo-relevance feedback: the terms of a query's best documents (after Rocchio 1971)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from kg_thesaurus.lookups.search.index import Index, best_of

Cosines = Callable[[np.ndarray], np.ndarray]  # from documents to their closeness to the query
COMMON = 0.3  # a word in over this share of the documents, and over 20, tells nothing


@dataclass(frozen=True)
class Settings:
    """`benchmarks/expansion.py` chooses among these."""

    pool: int = 30  # the best documents by BM25, which an encoder puts in a new order
    documents: int = 10  # that the terms come from
    terms: int = 40
    encoder: float = 1.5  # the weight of its standardised cosine, against BM25's 1
    sharpness: float = 0.5  # how much more a document counts for each deviation of score
    lead: float = 2  # the power of its share of the best score, by which it also counts
    restraint: float = 2.5  # how much less is added as the best document leads by more
    contrast: float = 0.5  # the share of the rest of the pool that is taken off
    strength: float = 3.2  # the most that all the terms weigh, against the typed words


def feedback(
    index: Index, query: Mapping[int, float], cosines: Cosines | None, settings: Settings
) -> dict[int, float]:
    """A weight for each stem to add, the highest first. The query's own stems may be among them."""
    scores = index.scores(query)
    if not len(pool := best_of(scores, settings.pool)):
        return {}
    merit = _standard(scores[pool])
    if cosines:
        merit = _standard(merit + settings.encoder * _standard(cosines(pool)))
    order = np.argsort(-merit, kind="stable")
    best, rest = order[: settings.documents], order[settings.documents :]
    shares = np.zeros(len(pool))
    shares[best] = np.exp(settings.sharpness * merit[best])
    shares[best] *= (scores[pool[best]] / scores[pool[0]]) ** settings.lead
    shares /= shares.sum()
    shares[rest] = -settings.contrast / max(len(rest), settings.documents)

    rows = index.weights[pool]
    stems, places = np.unique(rows.indices, return_inverse=True)
    documents = np.repeat(np.arange(len(pool)), np.diff(rows.indptr))
    norms = np.sqrt(np.bincount(documents, rows.data**2))
    values = np.bincount(places, rows.data * (shares / norms)[documents])
    holding = index.frequencies[stems]
    values *= (holding > 1) & (holding <= max(20, COMMON * len(scores)))
    values *= [bool(index.words[stem]) for stem in stems.tolist()]
    chosen = best_of(values, settings.terms)
    total = settings.strength * sum(query.values()) / max(values[chosen].sum(), 1e-12)
    # Where one document stands far above the rest, the query has found what it was after.
    total *= (
        scores[pool[min(len(pool) - 1, settings.documents)]] / scores[pool[0]]
    ) ** settings.restraint
    return dict(zip(stems[chosen].tolist(), (total * values[chosen]).tolist(), strict=True))


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-9)
