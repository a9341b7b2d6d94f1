"""Rank each word's candidates, and choose the ones that become its edges."""

from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.loops import offer, prefetch
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.measures import association
from kg_thesaurus.measures.evidence import Evidence
from kg_thesaurus.measures.pairs import by_pairs, distinct_pairs
from kg_thesaurus.measures.registry import Measure
from kg_thesaurus.measures.space import Cooccurrence

# A word's list keeps its best candidates by each stored measure, and the best of each sense.
BY_SCORE, BY_SIMILARITY, BY_CHI2, BY_SENSE = 15, 10, 10, 4
# A pair that χ² does not support needs this similarity, and this share of the word's third best.
LEAST_SIMILARITY, LEAST_SHARE = 0.02, 0.2
ROWS = 2048  # in one task


class Ranked(NamedTuple):
    """A row for each word, from its best candidate on. A score of 0 marks a gap, or a weak pair."""

    others: np.ndarray
    score: np.ndarray
    chi2: np.ndarray
    both: np.ndarray
    similarity: np.ndarray


def rank(
    evidence: Evidence,
    others: np.ndarray,
    both: np.ndarray,
    least: int,
    measure: Measure,
    workers: Workers,
) -> Ranked:
    """Score each word's candidates, and sort them from the best.

    `others` is words by candidates; it may have repeats, and -1 marks a gap. `both` is n(a, b) in
    the same shape. χ² supports a pair only if it was seen at least `least` times.
    """
    a, b, places = distinct_pairs(others)
    counts = np.zeros(len(a) + 1, both.dtype)
    counts[places] = both
    words, total = evidence.space, evidence.sums.sum()

    def measured(a: np.ndarray, b: np.ndarray, n: np.ndarray) -> np.ndarray:
        expectation, alike = evidence.expectation(a, b), words.similarity(a, b)
        score = words.score(a, b, alike, Cooccurrence(n, expectation, total))
        return np.column_stack([score, np.nan_to_num(association.chi2(n, expectation)), n, alike])

    values = by_pairs(measured, workers, a, b, counts[:-1])
    if measure.name != "score":
        values[:, 0] = as_scores(measure, measure.closeness(evidence, a, b))
    score, chi2, similarity = np.zeros((3, *others.shape))
    ranked = Ranked(np.full_like(others, -1), score, chi2, np.zeros_like(both), similarity)

    def fill(low: int) -> None:
        rows = slice(low, low + ROWS)
        own = Ranked(*(column[rows] for column in ranked))
        _sort(others[rows], places[rows], values, least, measure.name == "score", own)

    list(workers.threads(fill, range(0, len(others), ROWS)))
    return ranked


@kernel
def _sort(
    others: np.ndarray,
    places: np.ndarray,
    values: np.ndarray,
    least: int,
    strict: bool,
    ranked: Ranked,
) -> None:
    """Fill `ranked` from the pairs' values, which are in the order of its fields.

    Of equal scores the lower-numbered word comes first. If `strict`, a weak pair scores 0.
    """
    width = others.shape[1]
    own, words, scores = np.empty((width, 4)), np.empty(width, np.int32), np.empty(width)
    last = np.full(others.max() + 1, -1, np.int32)
    for row in range(len(others)):
        n, best, unused = 0, np.zeros(3), np.zeros(3, np.int32)
        for k in range(width):
            prefetch(values, 4 * places[min(row + 1, len(places) - 1), k])
            if places[row, k] >= 0 and last[others[row, k]] != row:
                words[n], last[others[row, k]] = others[row, k], row
                for column in range(4):
                    own[n, column] = values[places[row, k], column]
                n += 1
        for k in range(n):
            if own[k, 3] > best[-1]:
                offer(best, unused, own[k, 3], k)
        for k in range(n):
            supported = own[k, 3] >= max(LEAST_SIMILARITY, LEAST_SHARE * best[-1])
            supported |= own[k, 1] > 0 and own[k, 2] >= least
            scores[k] = own[k, 0] if supported or not strict else 0
        for k in range(n):
            place, score, word = 0, scores[k], words[k]
            for j in range(n):
                place += (scores[j] > score) | ((scores[j] == score) & (words[j] < word))
            ranked.others[row, place], ranked.score[row, place] = word, score
            ranked.chi2[row, place], ranked.both[row, place] = own[k, 1], own[k, 2]
            ranked.similarity[row, place] = own[k, 3]


def as_scores(measure: Measure, values: np.ndarray) -> np.ndarray:
    """Any measure's values from 0 to 1, with 0 where it cannot score or is against the pair."""
    values = np.maximum(np.nan_to_num(values), 0)
    return values if measure.name == "score" else values / max(1, values.max(initial=0))


@kernel
def choose(ranked: Ranked, senses: np.ndarray) -> np.ndarray:
    """A mask of the candidates that are kept. `senses` numbers each one's sense from 1."""
    kept = np.zeros(senses.shape, np.bool_)
    taken = np.zeros(senses.max() + 1, np.int64)
    for row in range(len(kept)):
        for values, most in ((ranked.similarity, BY_SIMILARITY), (ranked.chi2, BY_CHI2)):
            best, places = np.zeros(most), np.full(most, -1, np.int32)
            for k in range(senses.shape[1]):
                if values[row, k] > best[-1]:
                    offer(best, places, values[row, k], k)
            for place in places:
                kept[row, place] |= place >= 0
        taken[:] = 0
        for k in range(senses.shape[1]):
            taken[senses[row, k]] += 1
            leading = k < BY_SCORE or taken[senses[row, k]] <= BY_SENSE
            kept[row, k] = (kept[row, k] or leading) and ranked.score[row, k] > 0
    return kept
