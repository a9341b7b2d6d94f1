"""Senses: cluster a word's uses by the words that they are found with.

Each use is a vector, the sum of its sentence's collocates. Spherical k-means parts the uses, and
parts whose topics are alike merge again. What remains is a sense only if it has enough uses, in
several documents, and collocates of its own that are strongly tied to the word.
"""

from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel

LEAST_USES, MOST_USES = 20, 600  # sentences; more are sampled
PER_DOCUMENT = 4
COLLOCATES = 100  # kept for each word
PARTS, ROUNDS = 6, 5  # of k-means
MOST_SENSES, CLUES = 3, 5  # and the best collocates that are kept for each


class Rules(NamedTuple):
    """What a part of the uses needs to be a sense."""

    same_topic: float = 0.35  # the cosine above which two parts are one sense
    share: float = 0.04  # of the uses
    tie: float = 0.01  # n(a, b) / √(n(a) n(b)) of its third collocate
    documents: int = 3


class Senses(NamedTuple):
    """By word and sense, from the most used. A word with one meaning has none."""

    clues: np.ndarray  # each sense's best collocates, with -1 for gaps
    centres: np.ndarray  # by word that has senses, in order: each sense's unit vector


def sense_of(others: np.ndarray, senses: Senses, vectors: np.ndarray) -> np.ndarray:
    """For each word's row of other words: the sense, from 1, that each is nearest to."""
    found = np.ones(others.shape, np.int8)
    for word, centres in zip(
        np.flatnonzero(senses.clues[:, 0, 0] >= 0), senses.centres, strict=True
    ):
        nearness = np.where(senses.clues[word, :, 0] >= 0, vectors[others[word]] @ centres.T, -2)
        nearness += (others[word, :, None, None] == senses.clues[word]).any(axis=2) * 2
        found[word] = nearness.argmax(axis=1) + 1
    return found


@kernel
def induce(
    tokens: np.ndarray,
    sentences: np.ndarray,
    first_sentences: np.ndarray,
    singles: np.ndarray,
    vectors: np.ndarray,
    uses: tuple[np.ndarray, np.ndarray],
    words: np.ndarray,
    rules: Rules,
) -> tuple[np.ndarray, np.ndarray]:
    """The arrays of `Senses` for some `words`; a word of -1 is left whole.

    `singles` is n(a) and `vectors` has each word's topic. `uses` is (starts, sentences): those
    that hold each of the words.
    """
    size, total = len(singles), len(sentences) - 1
    clues = np.full((len(words), MOST_SENSES, CLUES), -1, np.int32)
    centres = np.zeros((len(words), MOST_SENSES, vectors.shape[1]), np.float32)
    tally, place = np.zeros(size, np.int32), np.full(size, -1, np.int32)
    for row, word in enumerate(words):
        own = np.unique(uses[1][uses[0][row] : uses[0][row + 1]])
        if word < 0 or len(own) < LEAST_USES:
            continue
        homes = np.searchsorted(first_sentences, own, side="right")
        turns = np.arange(len(own)) - np.searchsorted(homes, homes)
        if (turns < PER_DOCUMENT).sum() >= LEAST_USES:  # one long story must not make a sense
            own = own[turns < PER_DOCUMENT]
        own = own[:: -(-len(own) // MOST_USES)]
        met = []
        for s in own:
            for token in tokens[sentences[s] : sentences[s + 1]]:
                if token < size and token != word:
                    if not tally[token]:
                        met.append(token)
                    tally[token] += 1
        merits, weights = np.zeros(len(met)), np.zeros(len(met), np.float32)
        for k, token in enumerate(met):
            if tally[token] > 1:
                weights[k] = max(0, np.log(tally[token] * total / (len(own) * singles[token])))
                merits[k] = weights[k] * np.sqrt(tally[token] - 1)
            tally[token] = 0
        best = np.argsort(-merits, kind="mergesort")[: min(COLLOCATES, (merits > 0).sum())]
        collocates = np.array(met, np.int32)[best]
        place[collocates] = np.arange(len(best))
        holds = np.zeros((len(own), len(best)), np.float32)
        for use, s in enumerate(own):
            for token in tokens[sentences[s] : sentences[s + 1]]:
                if token < size and place[token] >= 0:
                    holds[use, place[token]] = 1
        place[collocates] = -1
        known = holds.sum(axis=1) > 0
        if known.sum() >= LEAST_USES // 2:
            points = _unit(holds[known] @ (vectors[collocates] * weights[best][:, None]))
            documents = np.searchsorted(first_sentences, own[known], side="right")
            scale = np.sqrt(singles[word] / singles[collocates]) / len(own)
            labels = _merged(points, _k_means(points), rules.same_topic)
            _keep(
                points,
                labels,
                holds[known],
                documents,
                scale,
                collocates,
                rules,
                clues[row],
                centres[row],
            )
    return clues, centres[clues[:, 0, 0] >= 0]


@kernel
def _unit(rows: np.ndarray) -> np.ndarray:
    for i in range(len(rows)):
        rows[i] /= np.sqrt((rows[i] * rows[i]).sum()) + np.float32(1e-9)
    return rows


@kernel
def _sums(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((PARTS, points.shape[1]), np.float32)
    for i in range(len(points)):
        for d in range(points.shape[1]):
            sums[labels[i], d] += points[i, d]
    return sums


@kernel
def _k_means(points: np.ndarray) -> np.ndarray:
    """Each start is the point, of an even sample, that does most for those not yet served."""
    sample = points[:: 1 + len(points) // 48].copy()
    cosines, served = sample @ sample.T, np.zeros(len(sample), np.float32)
    centres = np.zeros((PARTS, points.shape[1]), np.float32)
    for part in range(PARTS):
        start = np.maximum(cosines - served, 0).sum(axis=1).argmax()
        centres[part], served = sample[start], np.maximum(served, cosines[start])
    labels = np.zeros(len(points), np.int64)
    for _ in range(ROUNDS):
        labels = (points @ centres.T).argmax(axis=1)
        centres = _unit(_sums(points, labels))
    return labels


@kernel
def _merged(points: np.ndarray, labels: np.ndarray, same_topic: float) -> np.ndarray:
    sums = _sums(points, labels)
    while True:
        centres = _unit(sums.copy())
        cosines = np.triu(centres @ centres.T, 1)
        kept, absorbed = divmod(cosines.argmax(), PARTS)
        if cosines[kept, absorbed] <= same_topic:
            return labels
        labels[labels == absorbed] = kept
        sums[kept] += sums[absorbed]
        sums[absorbed] = 0


@kernel
def _keep(
    points: np.ndarray,
    labels: np.ndarray,
    holds: np.ndarray,
    documents: np.ndarray,
    scale: np.ndarray,
    collocates: np.ndarray,
    rules: Rules,
    clues: np.ndarray,
    centres: np.ndarray,
) -> None:
    """Fill one word's `clues` and `centres`, if two or more parts of its uses are senses."""
    sizes, every, found = np.bincount(labels), holds.sum(axis=0), 0
    directions = _unit(_sums(points, labels))
    for part in np.argsort(-sizes, kind="mergesort"):
        inside = holds[labels == part].sum(axis=0)
        ties = inside * scale * (inside > 0.7 * every) * (inside > 2)
        best = np.argsort(-ties, kind="mergesort")[: min(CLUES, (ties > 0).sum())]
        wide = len(np.unique(documents[labels == part])) >= min(
            rules.documents, documents[-1] - documents[0] + 1
        )
        strong = len(best) > 2 and ties[best[2]] >= rules.tie
        if found < MOST_SENSES and wide and strong and sizes[part] >= rules.share * len(labels):
            clues[found, : len(best)], centres[found] = collocates[best], directions[part]
            found += 1
    if found < 2:
        clues[:] = -1
