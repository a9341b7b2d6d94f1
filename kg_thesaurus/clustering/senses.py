"""Senses: cluster a word's uses by the words that they are found with.

Each use is a vector, the sum of its sentence's collocates. Spherical k-means parts the uses, and
parts whose topics are alike merge again. What remains is a sense only if it has enough uses, in
several documents, and collocates of its own that are strongly tied to the word.
"""

from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.loops import add_row, dot, offer, plus, prefetch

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


@kernel
def sense_of(others: np.ndarray, senses: Senses, vectors: np.ndarray) -> np.ndarray:
    """For each word's row of other words: the sense, from 1, that each is nearest to."""
    found, split = np.ones(others.shape, np.int8), 0
    for word, clues in enumerate(senses.clues):
        if clues[0, 0] < 0:
            continue
        centres = senses.centres[split]
        for k, other in enumerate(others[word]):
            best = -np.inf
            for sense in range(MOST_SENSES):
                if other >= 0 and clues[sense, 0] >= 0:
                    nearness = dot(vectors, other, centres, sense)
                    for clue in clues[sense]:
                        nearness += 2 * (clue == other)
                    if nearness > best:
                        best, found[word, k] = nearness, sense + 1
        split += 1
    return found


@kernel
def induce(
    tokens: np.ndarray,
    sentences: np.ndarray,
    documents: np.ndarray,
    singles: np.ndarray,
    vectors: np.ndarray,
    uses: tuple[np.ndarray, np.ndarray],
    words: np.ndarray,
    rules: Rules,
) -> tuple[np.ndarray, np.ndarray]:
    """The arrays of `Senses` for some `words`; a word of -1 is left whole.

    `documents` has each sentence's, `singles` is n(a) and `vectors` has each word's topic. `uses`
    is (starts, sentences): those that hold each of the words, in order.
    """
    size, total, split = len(singles), len(sentences) - 1, 0
    clues = np.full((len(words), MOST_SENSES, CLUES), -1, np.int32)
    centres = np.zeros((len(words), MOST_SENSES, vectors.shape[1]), np.float32)
    tally, place = np.zeros(size + 1, np.int32), np.full(size + 1, -1, np.int32)
    for row, word in enumerate(words):
        if word < 0 or singles[word] < LEAST_USES:
            continue
        own = _sample(uses[1][uses[0][row] : uses[0][row + 1]], documents)
        company = _company(tokens, sentences, own, word, size)
        collocates, weights = _collocates(company, singles, total, tally)
        holds, every = _holds(company, collocates, place)
        scale, tied = np.empty(len(collocates)), 0
        for k, collocate in enumerate(collocates):
            scale[k] = np.sqrt(singles[word] / singles[collocate]) / len(own)
            tied += every[k] > 2 and every[k] * scale[k] >= rules.tie
        if tied < 6 or len(holds.uses) < LEAST_USES // 2:  # two senses need three of these each
            continue
        points = np.zeros((len(holds.uses), vectors.shape[1]), np.float32)
        for i in range(len(points)):
            for k in holds.words[holds.starts[i] : holds.starts[i + 1]]:
                add_row(points, i, weights[k], vectors, collocates[k])
        labels = _merged(_unit(points), _k_means(points), rules.same_topic)
        homes = documents[own[holds.uses]]
        found = Senses(clues[row], centres[split])
        split += _keep(points, labels, holds, homes, scale, collocates, rules, found)
    return clues, centres[:split].copy()


class _Words(NamedTuple):
    """A list of words for each of some uses."""

    uses: np.ndarray  # their places in the word's sample
    starts: np.ndarray
    words: np.ndarray


@kernel
def _sample(within: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """An even sample of a word's sentences, in which one long story does not make a sense."""
    every, spread = np.empty_like(within), np.empty_like(within)
    n = few = turn = 0
    for s in within:
        if n == 0 or s != every[n - 1]:
            turn = turn + 1 if n and documents[s] == documents[every[n - 1]] else 0
            every[n] = spread[few] = s
            n, few = n + 1, few + (turn < PER_DOCUMENT)
    own = spread[:few] if few >= LEAST_USES else every[:n]
    return own[:: -(-len(own) // MOST_USES)].copy()


@kernel
def _company(
    tokens: np.ndarray, sentences: np.ndarray, own: np.ndarray, word: int, size: int
) -> _Words:
    """The other words of each of a word's sentences."""
    room = 0
    for s in own:
        room += sentences[s + 1] - sentences[s]
        prefetch(tokens, sentences[s])
        prefetch(tokens, sentences[s + 1] - 1)
    starts, words, n = np.zeros(len(own) + 1, np.int64), np.empty(room, np.uint32), 0
    for use, s in enumerate(own):
        for token in tokens[sentences[s] : sentences[s + 1]]:
            words[n] = token
            n += (token < size) & (token != word)
        starts[use + 1] = n
    return _Words(np.arange(len(own)), starts, words[:n])


@kernel
def _collocates(
    company: _Words, singles: np.ndarray, total: int, tally: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The words that go best with these uses, and their PMI. `tally` is left as zeros."""
    met, n = np.empty(len(company.words) + 1, np.uint32), 0
    for token in company.words:
        met[n] = token
        n += tally[token] == 0
        tally[token] += 1
    twice = 0
    for token in met[:n]:
        met[twice] = token
        twice += tally[token] > 1
    merits, best = np.zeros(COLLOCATES), np.full(COLLOCATES, -1, np.int32)
    weights, found = np.empty(twice, np.float32), 0
    for k, token in enumerate(met[:twice]):
        weights[k] = np.log(tally[token] * total / (len(company.uses) * singles[token]))
        merit = weights[k] * np.sqrt(tally[token] - 1)
        if merit > merits[-1]:
            offer(merits, best, merit, k)
            found += 1
    for token in company.words:
        tally[token] = 0
    return met[best[:found]], weights[best[:found]]


@kernel
def _holds(company: _Words, collocates: np.ndarray, place: np.ndarray) -> tuple[_Words, np.ndarray]:
    """The sample as an index in both directions: each use's collocates, and each one's uses."""
    uses, starts = np.empty_like(company.uses), np.zeros_like(company.starts)
    words, n, known = np.empty_like(company.words), 0, 0
    every, last = np.zeros(len(collocates), np.int64), np.full(len(collocates), -1)
    for k, token in enumerate(collocates):
        place[token] = k
    for use in company.uses:
        for token in company.words[company.starts[use] : company.starts[use + 1]]:
            k = place[token]
            if k >= 0 and last[k] != use:
                words[n], last[k], every[k] = k, use, every[k] + 1
                n += 1
        uses[known], starts[known + 1] = use, n
        known += n > starts[known]
    for token in collocates:
        place[token] = -1
    return _Words(uses[:known], starts[: known + 1], words[:n]), every


@kernel
def _unit(rows: np.ndarray) -> np.ndarray:
    for i in range(len(rows)):
        length = np.sqrt(dot(rows, i, rows, i)) + np.float32(1e-9)
        for d in range(rows.shape[1]):
            rows[i, d] /= length
    return rows


@kernel
def _sums(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((PARTS, points.shape[1]), np.float32)
    for i, label in enumerate(labels):
        for d in range(points.shape[1]):
            sums[label, d] += points[i, d]
    return sums


@kernel
def _k_means(points: np.ndarray) -> np.ndarray:
    """Spherical k-means, from starts that are chosen greedily to cover the points."""
    sample = points[:: 1 + len(points) // 48].copy()
    cosines, served = sample @ sample.T, np.zeros(len(sample), np.float32)
    centres = np.zeros((PARTS, points.shape[1]), np.float32)
    for part in range(PARTS):
        start, most = 0, np.float32(-1)
        for i in range(len(sample)):
            gain = np.float32(0)
            for k in range(len(sample)):
                gain = plus(gain, max(cosines[i, k] - served[k], np.float32(0)))
            if gain > most:
                start, most = i, gain
        add_row(centres, part, np.float32(1), sample, start)
        for k in range(len(sample)):
            served[k] = max(served[k], cosines[start, k])
    labels = np.full(len(points), -1)
    for _ in range(ROUNDS):
        cosines, moved = points @ centres.T, False
        for i in range(len(points)):
            label, most = 0, cosines[i, 0]
            for part in range(1, PARTS):
                label, most = (
                    part if cosines[i, part] > most else label,
                    max(most, cosines[i, part]),
                )
            moved |= label != labels[i]
            labels[i] = label
        if not moved:
            break
        centres = _unit(_sums(points, labels))
    return labels


@kernel
def _merged(points: np.ndarray, labels: np.ndarray, same_topic: float) -> np.ndarray:
    sums = _sums(points, labels)
    while True:
        centres = _unit(sums.copy())
        kept, absorbed, most = 0, 0, same_topic
        for one in range(PARTS):
            for other in range(one + 1, PARTS):
                cosine = dot(centres, one, centres, other)
                if cosine > most:
                    kept, absorbed, most = one, other, cosine
        if kept == absorbed:
            return labels
        for i, label in enumerate(labels):
            labels[i] = kept if label == absorbed else label
        add_row(sums, kept, np.float32(1), sums, absorbed)
        sums[absorbed] = 0


@kernel
def _keep(
    points: np.ndarray,
    labels: np.ndarray,
    holds: _Words,
    documents: np.ndarray,
    scale: np.ndarray,
    collocates: np.ndarray,
    rules: Rules,
    senses: Senses,
) -> bool:
    """Fill one word's `senses`, and say so, if two or more parts of its uses are senses."""
    inside = np.zeros((PARTS + 1, len(collocates)))  # by part, and then in all
    sizes, homes, last = np.zeros(PARTS), np.zeros(PARTS, np.int64), np.full(PARTS, -1)
    for i, part in enumerate(labels):
        sizes[part] += 1
        homes[part], last[part] = homes[part] + (last[part] != documents[i]), documents[i]
        for k in holds.words[holds.starts[i] : holds.starts[i + 1]]:
            inside[part, k] += 1
            inside[PARTS, k] += 1
    directions, found = _unit(_sums(points, labels)), 0
    for _ in range(PARTS):
        part = sizes.argmax()
        large, sizes[part] = sizes[part] >= rules.share * len(labels), -1
        ties, clues = np.zeros(CLUES), np.full(CLUES, -1, np.int32)
        for k, count in enumerate(inside[part]):
            if count > max(2, 0.7 * inside[PARTS, k]) and count * scale[k] > ties[-1]:
                offer(ties, clues, count * scale[k], collocates[k])
        wide = homes[part] >= min(rules.documents, documents[-1] - documents[0] + 1)
        if found < MOST_SENSES and wide and large and clues[2] >= 0 and ties[2] >= rules.tie:
            for k, clue in enumerate(clues):
                senses.clues[found, k] = clue
            add_row(senses.centres, found, np.float32(1), directions, part)
            found += 1
    if found < 2:
        senses.clues[:], senses.centres[:] = -1, 0
    return found >= 2
