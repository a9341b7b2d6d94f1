"""Score documents for categories that are known only by the words of their names."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from kg_thesaurus.measures import registry
from kg_thesaurus.measures.evidence import Evidence
from kg_thesaurus.measures.registry import Measure

PAPER_WORDS = 5
RELATED_WORDS = 50
ROUNDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)  # the share of a category's documents that each learns from
ANCHOR = 0.3  # the weight of the name's own vector, beside 1 for the learnt one

Names = Sequence[Sequence[int]]  # the words of each category's name


def paper_scores(
    evidence: Evidence, documents: sparse.csr_array, names: Names, measure: Measure
) -> np.ndarray:
    """Nagamatsu and Tanaka's method, as documents by categories.

    A category is the five words most often seen with its name, and a document its five words of
    highest idf. The score is the sum of the 25 similarities.
    """
    cooccurrences = (evidence.cooccurring(np.array(name)).sum(axis=0) for name in names)
    stand_ins = [np.argsort(-counts, kind="stable")[:PAPER_WORDS] for counts in cooccurrences]
    rarest = _row_best(documents.sign() * evidence.idf, PAPER_WORDS)
    words = np.unique(rarest.indices)
    a = np.repeat(np.concatenate(stand_ins), len(words))
    values = measure.closeness(evidence, a, np.resize(words, len(a)))
    by_word = np.nan_to_num(values).reshape(len(names), -1, len(words)).sum(axis=1)
    return rarest[:, words] @ by_word.T


def default_scores(
    evidence: Evidence, documents: sparse.csr_array, names: Names, expanded: np.ndarray
) -> np.ndarray:
    """Cosines of tf-idf vectors, as documents by categories.

    A category starts as its row of `expanded`, weights by word, and its name's related words. It
    then learns, in rounds, from the documents of the corpus that most clearly belong to it.
    """
    size, idf = evidence.corpus.size, evidence.idf
    corpus = _tf_idf(sparse.csr_array(evidence.documents_of.T), idf)
    seeds = expanded.astype(np.float64)
    for seed, name in zip(seeds, names, strict=True):
        for word in name:
            scores = registry.measure("score")(evidence, np.full(size, word), np.arange(size))
            best = np.argsort(-scores, kind="stable")[:RELATED_WORDS]
            seed[best] += scores[best]
    centres = seeds = _unit(seeds)
    mean = corpus.mean(axis=0)
    for share in ROUNDS:
        scores = corpus @ centres.T
        learnt = np.zeros_like(seeds)
        for category, own in enumerate(scores.T):
            rivals = np.delete(scores, category, axis=1).max(axis=1, initial=0)
            lead = own - rivals
            held = np.count_nonzero(lead > 0)
            if held:
                clearest = np.argsort(-lead, kind="stable")[: max(1, int(share * held))]
                learnt[category] = corpus[clearest].mean(axis=0) - mean
        centres = _unit(_unit(learnt) + ANCHOR * seeds)
    return _tf_idf(documents, idf) @ centres.T


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


def _tf_idf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    weights = sparse.csr_array(counts.log1p() * idf)
    norms = np.sqrt(weights.power(2).sum(axis=1))
    return sparse.csr_array(weights / np.maximum(norms, 1e-12)[:, None])


def _row_best(matrix: sparse.sparray, most: int) -> sparse.csr_array:
    """1 at the highest entries of each row."""
    entries = sparse.coo_array(matrix)
    order = np.lexsort((entries.col, -entries.data, entries.row))
    rows, columns = entries.row[order], entries.col[order]
    best = np.arange(len(rows)) - np.searchsorted(rows, rows) < most
    return sparse.csr_array((np.ones(best.sum()), (rows[best], columns[best])), matrix.shape)
