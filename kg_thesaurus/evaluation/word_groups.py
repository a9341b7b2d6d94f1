"""The first paper's gold sets: word groups drawn from a labelled corpus or from a thesaurus."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus.errors import InputError
from kg_thesaurus.measures.counts import Counts
from kg_thesaurus.measures.evidence import Evidence

FOLDS = 5
SETS, HEADWORDS = 10, 10
GROUP_WORDS, FEWEST_WORDS = 10, 5


class GoldSet(NamedTuple):
    """Words to cluster, the right group of each, and the counts to cluster them by."""

    words: np.ndarray  # of the corpus, in an order that tells nothing of their groups
    groups: np.ndarray
    evidence: Evidence  # for these words alone, counted in documents


def from_categories(
    documents_of: sparse.csr_array, labels: Sequence[str], nouns: np.ndarray
) -> Iterator[GoldSet]:
    """Five gold sets, whose groups are the nouns most typical of each category by tf-idf.

    Each takes its words from one fifth of the documents, and its counts from the rest.
    `documents_of` is words by documents, and `labels` has each document's category.
    """
    names, categories = np.unique(labels, return_inverse=True)
    labelled = names[categories] != ""
    if len(set(names) - {""}) < 2:
        raise InputError("This needs a corpus whose documents have a `category`, of two or more.")
    holds = sparse.csr_array(documents_of[nouns].T).sign()
    for fold in range(FOLDS):
        drawn = np.arange(len(labels)) % FOLDS == fold  # documents are in the order of hashes
        by_category = np.array(
            [holds[drawn & labelled & (categories == c)].sum(axis=0) for c in range(len(names))]
        )
        spread = np.maximum(by_category.sum(axis=0), 1)
        merit = by_category * np.log(max(1, (drawn & labelled).sum()) / spread)
        merit[np.arange(len(names))[:, None] != merit.argmax(axis=0)] = 0  # one category a word
        best = np.argsort(-merit, axis=1, kind="stable")[:, :GROUP_WORDS]
        groups = [nouns[words[row[words] > 0]] for row, words in zip(merit, best, strict=True)]
        yield _gold_set(groups, documents_of[:, np.flatnonzero(~drawn)], fold)


def from_groups(
    documents_of: sparse.csr_array, groups: Sequence[Sequence[int]]
) -> Iterator[GoldSet]:
    """Ten gold sets, each of ten random `groups` cut to ten words at most."""
    usable = [group for group in groups if len(group) >= FEWEST_WORDS]
    if len(usable) < 2:
        raise InputError(f"The gold needs two groups with {FEWEST_WORDS} words of the corpus each.")
    for number in range(SETS):
        random = np.random.default_rng(number)
        taken: list[np.ndarray] = []
        for choice in random.permutation(len(usable))[:HEADWORDS]:
            free = np.setdiff1d(usable[choice], np.concatenate([[], *taken]))
            taken.append(random.permutation(free)[:GROUP_WORDS])
        yield _gold_set(taken, documents_of, number)


def _gold_set(groups: Sequence[np.ndarray], documents_of: sparse.csr_array, seed: int) -> GoldSet:
    groups = [group for group in groups if len(group) > 1]
    if len(groups) < 2:
        raise InputError("The corpus is too small to draw two groups of words from.")
    order = np.random.default_rng(seed).permutation(sum(map(len, groups)))
    words = np.concatenate(groups)[order]
    evidence = Evidence(Counts.from_incidence(documents_of[words].T))
    evidence.documents_of = documents_of[words]
    return GoldSet(
        words, np.repeat(np.arange(len(groups)), list(map(len, groups)))[order], evidence
    )
