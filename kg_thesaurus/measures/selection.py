"""Rank each word's candidates, and choose the ones that become its edges."""

from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.measures import association
from kg_thesaurus.measures.evidence import Evidence
from kg_thesaurus.measures.registry import Measure
from kg_thesaurus.measures.space import Cooccurrence

# A word's list keeps its best candidates by each stored measure, and the best of each sense.
BY_SCORE, BY_SIMILARITY, BY_CHI2, BY_SENSE = 15, 10, 10, 4
# A pair that χ² does not support needs this similarity, and this share of the word's third best.
LEAST_SIMILARITY, LEAST_SHARE = 0.02, 0.2
ROWS = 512  # in one task


class Ranked(NamedTuple):
    """A row for each word, from its best candidate on. A score of 0 marks a gap."""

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
    order = np.argsort(others, axis=1)
    others, both = np.take_along_axis(others, order, 1), np.take_along_axis(both, order, 1)
    real = np.diff(others, prepend=-1) > 0
    score, chi2, similarity = np.zeros((3, *others.shape))
    words, total = evidence.space, evidence.sums.sum()

    def fill(low: int) -> None:
        rows, columns = np.nonzero(real[low : low + ROWS])
        at = (a := rows + low), columns
        b, n = others[at], both[at]
        expectation = evidence.expectation(a, b)
        similarity[at] = alike = words.similarity(a, b)
        chi2[at] = attracted = np.nan_to_num(association.chi2(n, expectation))
        third = np.sort(similarity[low : low + ROWS], axis=1)[:, -3][rows]
        supported = alike >= np.maximum(LEAST_SIMILARITY, LEAST_SHARE * third)
        supported |= (attracted > 0) & (n >= least)
        score[at] = words.score(a, b, alike, Cooccurrence(n, expectation, total)) * supported

    list(workers.threads(fill, range(0, len(others), ROWS)))
    if measure.name != "score":
        values = measure.closeness(evidence, np.nonzero(real)[0], others[real])
        score[real] = as_scores(measure, values)
    order = np.argsort(-score, axis=1, kind="stable")
    return Ranked(
        *(np.take_along_axis(c, order, 1) for c in (others, score, chi2, both, similarity))
    )


def as_scores(measure: Measure, values: np.ndarray) -> np.ndarray:
    """Any measure's values from 0 to 1, with 0 where it cannot score or is against the pair."""
    values = np.maximum(np.nan_to_num(values), 0)
    return values if measure.name == "score" else values / max(1, values.max(initial=0))


def choose(ranked: Ranked, senses: np.ndarray) -> np.ndarray:
    """A mask of the candidates that are kept. `senses` numbers each one's sense from 1."""
    kept = np.zeros(senses.shape, bool)
    kept[:, :BY_SCORE] = True
    for values, most in ((ranked.similarity, BY_SIMILARITY), (ranked.chi2, BY_CHI2)):
        best = np.argsort(-values, axis=1, kind="stable")[:, :most]
        rows = np.arange(len(best))[:, None]
        kept[rows, best] |= values[rows, best] > 0
    for sense in range(1, senses.max() + 1):
        kept |= (senses == sense) & (np.cumsum(senses == sense, axis=1) <= BY_SENSE)
    return kept & (ranked.score > 0)
