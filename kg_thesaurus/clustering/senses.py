"""Senses: cluster the graph among a word's neighbours, without the word itself.

Newman's method splits any such graph, even for a word with one meaning. So a cluster is a sense of
its own only if it has several good neighbours, and another topic than every stronger sense.
"""

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.clustering.merging import labels_after, merge

RESOLUTION = 0.5  # clusters merge while they have this share of the weight expected between them
SAME_TOPIC = 0.2  # the cosine between two clusters' topics above which they are one sense
GOOD_SCORE, GOOD_WORDS = 0.07, 3  # a sense has this many neighbours with such a score
ROWS = 512  # in one task


def find_senses(
    others: np.ndarray, scores: np.ndarray, topics: np.ndarray, workers: Workers
) -> np.ndarray:
    """The sense of each neighbour, numbered from 1 by total score.

    Row i has word i's neighbours from the best on, and a score of 0 marks a gap.
    """
    senses = np.ones(others.shape, np.int8)
    graph = (others, scores.astype(np.float32), topics - topics.mean(axis=0))
    starts = range(0, len(others), ROWS)
    list(workers.threads(lambda low: _senses(*graph, low, senses[low : low + ROWS]), starts))
    return senses


@kernel
def _senses(
    others: np.ndarray, scores: np.ndarray, topics: np.ndarray, low: int, senses: np.ndarray
) -> None:
    """Fill `senses`, whose row i is for word `low + i`, by clustering each word's neighbours."""
    place = np.full(len(others), -1, np.int32)
    for row in range(len(senses)):
        word, n = low + row, 0
        while n < others.shape[1] and scores[word, n] > 0:
            place[others[word, n]] = n
            n += 1
        ties, degrees = np.zeros((n, n)), np.zeros(n)
        for i in range(n):
            near = others[word, i]
            for k in range(others.shape[1]):
                j = place[others[near, k]]
                if j >= 0 and scores[near, k] > 0 and ties[i, j] == 0:
                    ties[i, j] = ties[j, i] = scores[near, k]
                    degrees[i] += ties[i, j]
                    degrees[j] += ties[i, j]
        for i in range(n):
            place[others[word, i]] = -1
        if n >= 2 * GOOD_WORDS and scores[word, 2 * GOOD_WORDS - 1] >= GOOD_SCORE:
            no_rows = (np.zeros(n + 1, np.int64), np.zeros(0, np.int32), np.zeros(0))
            merges = merge(no_rows, ties, degrees, degrees.sum() / RESOLUTION, np.int64(0), n > 0)
            _assign_senses(labels_after(merges, n), others[word], scores[word], topics, senses[row])


@kernel
def _assign_senses(
    labels: np.ndarray,
    others: np.ndarray,
    scores: np.ndarray,
    topics: np.ndarray,
    senses: np.ndarray,
) -> None:
    """From the strongest cluster down, each joins the sense nearest in topic or founds one."""
    count = labels.max() + 1
    mass, good = np.zeros(count), np.zeros(count, np.int64)
    centres = np.zeros((count, topics.shape[1]), np.float32)
    for i in range(len(labels)):
        mass[labels[i]] += scores[i]
        good[labels[i]] += scores[i] >= GOOD_SCORE
        centre, topic = centres[labels[i]], topics[others[i]]
        for d in range(len(centre)):
            centre[d] += topic[d]
    founders, sense_of = np.empty(count, np.int64), np.empty(count, np.int64)
    founded = 0
    for _ in range(count):
        cluster, nearest, closest = mass.argmax(), 0, -1.0
        mass[cluster] = -1
        for sense in range(founded):
            a, b = centres[cluster], centres[founders[sense]]
            cosine = np.dot(a, b) / np.sqrt(np.dot(a, a) * np.dot(b, b) + 1e-12)
            if cosine > closest:
                nearest, closest = sense, cosine
        if not founded or (closest < SAME_TOPIC and good[cluster] >= GOOD_WORDS):
            nearest, founders[founded] = founded, cluster
            founded += 1
        sense_of[cluster] = nearest
    for i in range(len(labels)):
        senses[i] = sense_of[labels[i]] + 1
