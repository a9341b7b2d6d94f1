"""Rank documents by words and meaning together, and find the words that would rank them so.

The ranking joins BM25, for the query with its nearest terms and the words of its best documents,
with the closeness of each document's best passage. A search engine has no vectors, so the weights
of an expansion are then fitted, by ridge regression, to give as nearly that ranking as words can.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from kg_thesaurus.lookups.search.engine_queries import HEAVIEST
from kg_thesaurus.lookups.search.feedback import is_telling, telling_stems
from kg_thesaurus.lookups.search.index import Index, best_of
from kg_thesaurus.lookups.search.meaning import Closeness, Meanings, standard


@dataclass(frozen=True)
class Settings:
    """`benchmarks/expansion.py` chooses among these."""

    nearest: int = 20  # terms of the thesaurus
    nearness: float = 0.5  # what they weigh together, times the root of the query's length
    words: float = 1.4  # BM25's weight, in deviations of closeness, for a query of one word
    growth: float = 0.6  # the power of the query's length by which that grows
    documents: int = 20  # the best, which give feedback
    strength: float = 2.0  # what their words weigh together, against the typed ones
    relevance: float = 0.35  # how much more one weighs for each deviation of its own closeness
    likeness: float = 0.45  # the weight of a document's closeness to those best ones
    terms: int = 40  # added at most; and at most `per_word` for each typed word, and one more
    per_word: int = 3
    pool: int = 400  # documents that the weights are fitted on
    candidates: int = 150  # stems
    steepness: float = 0.8  # the power of its rank by which a document counts less there
    ridge: float = 0.3
    # The deviations of closeness that an added word needs, for queries of 3 and of 7 stems. A
    # short one would get its best pages' boilerplate, which ranks well and means nothing.
    least: tuple[float, float] = (1.5, -3)
    reach: float = 0.9  # the spread of the fitted scores, against that before fitting


@dataclass
class Ranking:
    """`typed` has the counts of the query's stems, and `stated` the weights of its equivalents'."""

    index: Index
    meanings: Meanings
    close: Closeness
    typed: Mapping[int, float]
    stated: Mapping[int, float]
    is_barred: Callable[[str], bool]  # of a term
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        own, self._length = self.settings, max(1, sum(self.typed.values()))
        self.near = self._nearest()
        self._given = _sum(self.typed, self.stated)
        words = self.index.scores(_sum(self._given, self.near))
        documents = self._filled(self.close.documents, words)
        best = best_of(merit := self._joined(documents, words), own.documents)
        shares = np.exp(merit[best] - merit.max())
        self._stems, self._values = self._feedback(best, shares)
        self._added = _sum(self.near, self._weighted())
        words = self.index.scores(_sum(self._given, self._added))
        alike = self._filled(self.meanings.likeness(best, shares), words)
        self.scores = self._joined(standard(documents + own.likeness * alike), words)
        self._words = words

    def additions(self, allowed: Callable[[int], bool]) -> dict[int, float]:
        """The weights to add for some `allowed` stems. The query's own may be among them."""
        own = self.settings
        offered = self._stems[best_of(self._values, own.candidates)].tolist()
        usable = np.array([*self._added, *offered, *self.typed], int)
        least = np.interp(len(self.typed), (3, 7), own.least)
        usable = usable[is_telling(self.index, usable) & ~(self._closeness(usable) < least)]
        free = set(filter(allowed, usable.tolist()))
        pool = best_of(self.scores + _scaled(self._words), own.pool)
        if not free or len(pool) < 2:
            return {}
        stems = sorted(free.union(self._given))
        floor, start = (
            np.array([w.get(s, 0.0) for s in stems]) for w in (self._given, self._added)
        )
        chosen = np.isin(stems, [*free])
        matrix = self.index.weights[pool][:, stems].toarray()
        rarity = self.index.idf(stems)
        added = self._fitted(matrix, self.scores[pool], floor, start * chosen, chosen, rarity)
        return {stems[i]: min(HEAVIEST, added[i].item()) for i in best_of(added, len(stems))}

    def _fitted(
        self,
        matrix: np.ndarray,
        target: np.ndarray,
        floor: np.ndarray,
        start: np.ndarray,
        free: np.ndarray,
        rarity: np.ndarray,
    ) -> np.ndarray:
        """Weights to add to `floor`, near `start`, by which `matrix` gives scores like `target`."""
        own = self.settings
        counts = (np.arange(len(target)) + 5.0) ** -own.steepness
        counts /= counts.sum()
        matrix, target = matrix - counts @ matrix, target - counts @ target
        spread = counts @ (matrix @ (floor + start)) ** 2 / (counts @ target**2 + 1e-12)
        wanted = own.reach * spread**0.5 * target - matrix @ floor
        products = (matrix.T * counts) @ matrix
        ridge = own.ridge * products.diagonal().mean() * rarity / rarity.mean() + 1e-9
        products, pull = products + np.diag(ridge), (matrix.T * counts) @ wanted + ridge * start
        most = min(own.terms, own.per_word * (int(self._length) + 1))
        chosen = np.flatnonzero(free)
        for _ in range(2):  # the second time, among those that the first has left
            added = np.zeros(len(floor))
            added[chosen] = np.linalg.solve(products[np.ix_(chosen, chosen)], pull[chosen])
            chosen = best_of(added, most)
        return np.asarray(np.maximum(added, 0) * self.close.fit)

    def _nearest(self) -> dict[int, float]:
        """The stems of the terms that are closest to the whole query."""
        own, texts = self.settings, self.meanings.texts
        rows = best_of(self.close.terms, own.nearest)
        leads = self.close.terms[rows] - self.close.terms[rows[-1:]].sum()
        leads *= own.nearness * self._length**0.5 / (leads.sum() + 1e-9)
        terms = zip((texts[row] for row in rows), leads.tolist(), strict=True)
        return self.index.weighted(
            [(t, lead / len(t.split())) for t, lead in terms if lead and not self.is_barred(t)]
        )

    def _feedback(self, best: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        stems, values = telling_stems(self.index, best, shares)
        closeness = np.nan_to_num(self._closeness(stems)).clip(-1, 4)
        return stems, values * np.exp(self.settings.relevance * closeness)

    def _closeness(self, stems: np.ndarray) -> np.ndarray:
        """That of each stem's word to the query, or NaN if it is no term."""
        rows = np.array([self.meanings.rows.get(self.index.words[s], -1) for s in stems], int)
        return np.where(rows >= 0, self.close.terms[rows], np.nan)

    def _weighted(self) -> dict[int, float]:
        own = self.settings
        chosen = best_of(self._values, min(own.terms, own.per_word * max(1, len(self.typed))))
        values = self._values[chosen]
        weights = np.minimum(
            values * own.strength * self._length / (values.sum() + 1e-12), HEAVIEST
        )
        return dict(zip(self._stems[chosen].tolist(), weights.tolist(), strict=True))

    def _joined(self, closeness: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Above 0 for every document that is still there. A long query's words say more."""
        weight = self.settings.words * max(1, len(self.typed)) ** self.settings.growth
        scores = closeness + weight * _scaled(words)
        return np.asarray((scores - scores.min() + 1e-3) * self.index.is_present)

    def _filled(self, closeness: np.ndarray, words: np.ndarray) -> np.ndarray:
        """A document without a vector is taken to be as close as others that match as well."""
        known = ~np.isnan(closeness)
        if known.all():
            return closeness
        best = best_of(words * known, 50)
        slope = max(0, closeness[best] @ words[best]) / (words[best] @ words[best] + 1e-9)
        return np.where(known, closeness, np.minimum(slope * words, np.nanmax(closeness)))


def _scaled(scores: np.ndarray) -> np.ndarray:
    return np.asarray(scores / (scores.max() + 1e-9))


def _sum(first: Mapping[int, float], second: Mapping[int, float]) -> dict[int, float]:
    return {stem: first.get(stem, 0) + second.get(stem, 0) for stem in (*first, *second)}
