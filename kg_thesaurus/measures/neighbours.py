"""Candidates for each word's list, in time linear in the vocabulary.

Frequent words have broad profiles, which dense vectors capture, so every word is compared with all
of those. Rare words are found instead through the uncommon contexts and kanji that they share.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.measures.meanings import corrected
from kg_thesaurus.measures.occurrences import nearest, offer
from kg_thesaurus.measures.rows import arrays
from kg_thesaurus.measures.space import Space

FREQUENT = 12_000  # the words that every word is compared with
BY_VECTOR, BY_CONTEXT = 30, 24  # the candidates found in each way
UNCOMMON = 200  # a context that more words have is not followed
# Rough stand-ins for the weights of `similarity`, which then judges every candidate.
FRAME_WEIGHT, FREQUENCY_WEIGHT, HUBNESS_WEIGHT, SPELLING_WEIGHT = 0.8, 0.02, 0.5, 0.05
CONSULTED = 10  # of the best by vector, and half as many by context, judge an encoder's vector
ROWS = 256  # in one task


def candidates(space: Space, workers: Workers) -> np.ndarray:
    """Each word's likely neighbours, with shape (words, BY_VECTOR + BY_CONTEXT); -1 fills gaps."""
    size = len(space.topics)
    dense = np.hstack([space.topics, space.frames * np.float32(FRAME_WEIGHT**0.5)])
    frequent = np.ascontiguousarray(dense[:FREQUENT].T)
    bias = (FREQUENCY_WEIGHT * space.log_frequency - HUBNESS_WEIGHT * space.hubness).astype(
        np.float32
    )
    spelling = space.spelling * np.float32(SPELLING_WEIGHT**0.5)
    sparse_parts = [(arrays(m), _postings(m)) for m in (space.profiles, spelling)]

    def block(low: int) -> np.ndarray:
        found = np.full((min(ROWS, size - low), BY_VECTOR + BY_CONTEXT), -1, np.int32)
        nearest(dense[low : low + ROWS] @ frequent, bias, low, found[:, :BY_VECTOR])
        _sharing(tuple(sparse_parts), low, size, found)
        return found

    return np.concatenate(list(workers.threads(block, range(0, size, ROWS))))


def _postings(matrix: sparse.csr_array) -> tuple[np.ndarray, ...]:
    return _transpose(arrays(matrix), np.bincount(matrix.indices, minlength=matrix.shape[1]))


@kernel
def _transpose(rows: tuple[np.ndarray, ...], spread: np.ndarray) -> tuple[np.ndarray, ...]:
    """An inverted index, as CSR, of the columns that 2 to UNCOMMON words have (`spread`)."""
    starts, columns, values = rows
    heads = np.zeros(len(spread) + 1, np.int64)
    heads[1:] = np.cumsum(spread * ((spread > 1) & (spread <= UNCOMMON)))
    free = heads[:-1].copy()
    words, weights = np.empty(heads[-1], np.uint32), np.empty(heads[-1], np.float32)
    for word in range(len(starts) - 1):
        for k in range(starts[word], starts[word + 1]):
            column = columns[k]
            if free[column] < heads[column + 1]:
                words[free[column]], weights[free[column]] = word, values[k]
                free[column] += 1
    return heads, words, weights


@kernel
def _sharing(parts: Any, low: int, size: int, found: np.ndarray) -> None:
    """Fill the rest of each row of `found` with the words that share most uncommon columns."""
    sums, touched = np.zeros(size, np.float32), np.empty(size + 1, np.uint32)
    for row in range(len(found)):
        n, word = 0, low + row
        for (starts, columns, values), (heads, words, weights) in parts:
            for k in range(starts[word], starts[word + 1]):
                value = values[k]
                for j in range(np.uint64(heads[columns[k]]), np.uint64(heads[columns[k] + 1])):
                    other = words[j]
                    touched[n] = other
                    n += sums[other] == 0
                    sums[other] += value * weights[j]
        sums[word] = 0
        for other in found[row, :BY_VECTOR]:
            if other >= 0:
                sums[other] = 0
        best = np.zeros(BY_CONTEXT, np.float32)
        for k in range(n):
            value, sums[touched[k]] = sums[touched[k]], 0
            if value > best[-1]:
                offer(best, found[row, BY_VECTOR:], value, touched[k])


def with_encoder(
    space: Space, encoded: np.ndarray, found: np.ndarray, counts: np.ndarray, workers: Workers
) -> Space:
    """The space with an encoder's vectors in it. `found` is what `candidates` gave without them."""
    others = np.hstack([found[:, :CONSULTED], found[:, BY_VECTOR : BY_VECTOR + CONSULTED // 2]])

    def block(low: int) -> np.ndarray:
        own = others[low : low + ROWS]
        words = np.repeat(np.arange(low, low + len(own)), own.shape[1])
        return space.similarity(words, np.maximum(own.ravel(), 0)).reshape(own.shape)

    similarity = np.concatenate(list(workers.threads(block, range(0, len(others), ROWS))))
    return replace(space, meanings=corrected(encoded, others, similarity**2, counts, workers))
