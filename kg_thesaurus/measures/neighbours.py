"""Candidates for each word's list, in time linear in the vocabulary.

Frequent words have broad profiles, which dense vectors capture, so those are searched for every
word. Rare words are found instead through the uncommon contexts and kanji that they share.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.loops import AHEAD, LINE, offer, prefetch
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.measures.embeddings import corrected
from kg_thesaurus.measures.nearest import nearest
from kg_thesaurus.measures.pairs import by_pairs, distinct_pairs
from kg_thesaurus.measures.rows import arrays
from kg_thesaurus.measures.space import Space

FREQUENT = 12_000  # the words that are searched by vector
BY_VECTOR, BY_CONTEXT = 30, 24  # the candidates found in each way
UNCOMMON = 200  # a context that more words have is not followed
# Rough stand-ins for the weights of `similarity`, which then judges every candidate.
FRAME_WEIGHT, FREQUENCY_WEIGHT, HUBNESS_WEIGHT, SPELLING_WEIGHT = 0.8, 0.02, 0.5, 0.05
CONSULTED = 10  # of the best by vector, and half as many by context, judge an encoder's vector
ROWS = 1024  # in one task


def candidates(space: Space, workers: Workers) -> np.ndarray:
    """Each word's likely neighbours, with shape (words, BY_VECTOR + BY_CONTEXT); -1 fills gaps."""
    size = len(space.topics)
    dense = np.hstack([space.topics, space.frames * np.float32(FRAME_WEIGHT**0.5)])
    bias = (FREQUENCY_WEIGHT * space.log_frequency - HUBNESS_WEIGHT * space.hubness).astype(
        np.float32
    )
    spelling = space.spelling * np.float32(SPELLING_WEIGHT**0.5)
    found = np.full((size, BY_VECTOR + BY_CONTEXT), -1, np.int32)
    found[:, :BY_VECTOR] = nearest(dense, np.arange(min(size, FREQUENT)), BY_VECTOR, workers, bias)
    parts = tuple(
        workers.threads(lambda m: _indexed(arrays(m), m.shape[1]), [space.profiles, spelling])
    )

    def block(low: int) -> None:
        _sharing(parts, low, size, found[low : low + ROWS])

    list(workers.threads(block, range(0, size, ROWS)))
    return found


@kernel
def _indexed(rows: tuple[np.ndarray, ...], width: int) -> tuple[Any, ...]:
    """The rows, and an inverted index, as CSR, of the columns that 2 to UNCOMMON words have."""
    starts, columns, values = rows
    heads = np.zeros(width + 1, np.uint32)
    for column in columns:
        heads[column + 1] += 1
    for column in range(width):
        heads[column + 1] = heads[column] + heads[column + 1] * (1 < heads[column + 1] <= UNCOMMON)
    free = heads[:-1].copy()
    words, weights = np.empty(heads[-1], np.uint32), np.empty(heads[-1], np.float32)
    for word in range(len(starts) - 1):
        for k in range(starts[word], starts[word + 1]):
            column = columns[k]
            if free[column] < heads[column + 1]:
                words[free[column]], weights[free[column]] = word, values[k]
                free[column] += 1
    return rows, (heads, words, weights)


@kernel
def _sharing(parts: Any, low: int, size: int, found: np.ndarray) -> None:
    """Fill the rest of each row of `found` with the words that share most uncommon columns."""
    sums, touched = np.zeros(size, np.float32), np.empty(size + 1, np.uint32)
    for row in range(len(found)):
        n, word = np.uint64(0), low + row
        for (starts, columns, values), (heads, words, weights) in parts:
            for k in range(starts[word], starts[word + 1]):
                if k + 2 * AHEAD < len(columns):
                    prefetch(heads, columns[k + 2 * AHEAD])
                    later = columns[k + AHEAD]
                    for line in range(heads[later], heads[later + 1], LINE):
                        prefetch(words, line)
                        prefetch(weights, line)
                value = values[k]
                for j in range(np.uint64(heads[columns[k]]), np.uint64(heads[columns[k] + 1])):
                    touched[n] = other = words[j]
                    before = sums[other]
                    n += np.uint64(before == 0)
                    sums[other] = before + value * weights[j]
        sums[word] = 0
        for other in found[row, :BY_VECTOR]:
            if other >= 0:
                sums[other] = 0
        best, chosen, least = np.zeros(BY_CONTEXT, np.float32), found[row, BY_VECTOR:], 0.0
        for other in touched[:n]:
            value, sums[other] = sums[other], 0
            if value > least:
                offer(best, chosen, value, other)
                least = best[-1]


def with_encoder(
    space: Space, encoded: np.ndarray, found: np.ndarray, counts: np.ndarray, workers: Workers
) -> Space:
    """The space with an encoder's vectors in it. `found` is what `candidates` gave without them."""
    others = np.hstack([found[:, :CONSULTED], found[:, BY_VECTOR : BY_VECTOR + CONSULTED // 2]])
    a, b, places = distinct_pairs(others)
    similarity = np.append(by_pairs(space.similarity, workers, a, b), 0)[places]
    return replace(space, embeddings=corrected(encoded, others, similarity**2, counts, workers))
