"""Where words occur in a stream of tokens.

Counting goes word by word, not document by document: a word's whole row of counts is built in
one dense buffer and cut down to what is kept before the next begins. So no table of all pairs
ever exists, and a task is simply a range of words.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import formula, kernel
from kg_thesaurus._runtime.loops import AHEAD, LINE, prefetch

MOST_BLOCKS = 16  # each block scans the whole stream
BLOCK_TOKENS = 250_000
WORD_COST = 50  # the fixed work for a word, as a number of occurrences


class Text(NamedTuple):
    """The arrays of a corpus that the kernels read. Tokens below `size` are words."""

    tokens: np.ndarray
    sentences: np.ndarray
    counts: np.ndarray
    size: int


class Uses(NamedTuple):
    """A text with every use of every word, also inside longer terms and in repeated text.

    It has each single token, and before it each term that starts there. A width is the number of
    single tokens that an item covers, and is negative in repeated text.
    """

    tokens: np.ndarray
    widths: np.ndarray
    sentences: np.ndarray
    counts: np.ndarray  # by token, outside repeated text
    size: int


def incidence(tokens: np.ndarray, size: int, starts: np.ndarray) -> sparse.csr_array:
    """Words by the spans of `tokens` that begin at `starts`: occurrences."""
    heads, spans, counts = _incidence(tokens, size, starts)
    return sparse.csr_array((counts, spans, heads), (size, len(starts) - 1))


@kernel
def _incidence(tokens: np.ndarray, size: int, starts: np.ndarray) -> tuple[np.ndarray, ...]:
    holding = _holding(tokens, size, starts)
    heads = np.zeros(size + 1, np.int32)
    for word in range(size):
        heads[word + 1] = heads[word] + holding[word]
    free, last = heads.copy(), np.full(size, -1, np.int32)
    spans, counts = np.empty(heads[size], np.int32), np.zeros(heads[size], np.float32)
    for span in range(len(starts) - 1):
        for i in range(np.uint64(starts[span]), np.uint64(starts[span + 1])):
            token = np.uint32(tokens[i])
            if token < size:
                free[token] += last[token] != span
                last[token] = spans[free[token] - 1] = span
                counts[free[token] - 1] += 1
    return heads, spans, counts


@kernel
def _holding(tokens: np.ndarray, size: int, starts: np.ndarray) -> np.ndarray:
    counts, last = np.zeros(size + 1, np.int64), np.full(size + 1, -1, np.int32)
    for span in range(len(starts) - 1):
        for i in range(np.uint64(starts[span]), np.uint64(starts[span + 1])):
            word = np.uint32(min(tokens[i], size))
            counts[word] += last[word] != span
            last[word] = span
    return counts[:size]


def blocks(text: Text | Uses) -> list[tuple[int, int]]:
    """Ranges of words with about as many occurrences each."""
    mass = np.cumsum(text.counts[: text.size] + WORD_COST)
    number = min(MOST_BLOCKS, 1 + int(mass[-1]) // BLOCK_TOKENS)
    ends = np.unique([*np.searchsorted(mass, mass[-1] * np.arange(1, number) / number), text.size])
    return [
        (int(low), int(high)) for low, high in zip([0, *ends], ends, strict=False) if low < high
    ]


@kernel
def occurrences(
    text: Text | Uses, low: int, high: int, widths: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Index the occurrences of the words from `low` up to `high`.

    Gives (starts, positions, sentences). The items of word `low + i` in the other two begin at
    starts[i]: its places in the stream, and their sentences. With `widths`, repeats are left out.
    """
    tokens, sentences = text.tokens, text.sentences
    starts = np.zeros(high - low + 1, np.int64)
    for row in range(high - low):
        starts[row + 1] = starts[row] + text.counts[low + row]
    free = starts[:-1].copy()
    positions, within = np.empty(starts[-1], np.int64), np.empty(starts[-1], np.int32)
    s, width = 0, np.uint32(high - low)
    for i in range(len(tokens)):
        word = np.uint32(tokens[i] - low)
        if word < width and (widths is None or widths[i] > 0):
            while sentences[s + 1] <= i:
                s += 1
            positions[free[word]], within[free[word]] = i, s
            free[word] += 1
    return starts, positions, within


def spread(uses: Uses, starts: np.ndarray) -> np.ndarray:
    """For each word, how many of the spans that begin at `starts` use it."""
    return _holding(uses.tokens, uses.size, starts)


@formula
def prefetch_sentence(
    tokens: np.ndarray, sentences: np.ndarray, within: np.ndarray, k: int
) -> None:
    """At step `k` of a loop over the sentences `within`, ask for those of later steps."""
    if k + 2 * AHEAD < len(within):
        prefetch(sentences, within[k + 2 * AHEAD])
    if k + AHEAD < len(within):
        for line in range(3):
            prefetch(tokens, sentences[within[k + AHEAD]] + line * LINE)
