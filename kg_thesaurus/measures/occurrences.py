"""Where words occur in a stream of tokens.

Counting goes word by word, not document by document: a word's whole row of counts is built in
one dense buffer and cut down to what is kept before the next begins. So no table of all pairs
ever exists, and a task is simply a range of words.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel

MOST_BLOCKS = 32  # each block scans the whole stream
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
    is_word = tokens < size
    ends = np.concatenate([[0], np.cumsum(is_word, dtype=np.int32)])[starts].astype(np.int32)
    words = tokens[is_word]
    shape = (size, len(starts) - 1)
    matrix = sparse.csc_array((np.ones(len(words), np.float32), words, ends), shape).tocsr()
    matrix.sum_duplicates()  # quick, as changing the format has sorted each row
    return matrix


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


@kernel
def offer(values: np.ndarray, items: np.ndarray, value: float, item: int) -> None:
    """Insert an item into a top-k list sorted from the best, dropping the last.

    The caller checks that `value` beats the last one. Ties keep their order.
    """
    place = len(values) - 1
    while place and values[place - 1] < value:
        values[place], items[place] = values[place - 1], items[place - 1]
        place -= 1
    values[place], items[place] = value, item


@kernel
def spread(uses: Uses, starts: np.ndarray) -> np.ndarray:
    """For each word, how many of the spans that begin at `starts` use it."""
    counts, last = np.zeros(uses.size, np.int64), np.full(uses.size, -1)
    for span in range(len(starts) - 1):
        for token in uses.tokens[starts[span] : starts[span + 1]]:
            if token < uses.size and last[token] != span:
                counts[token], last[token] = counts[token] + 1, span
    return counts


@kernel
def nearest(products: np.ndarray, bias: np.ndarray, low: int, found: np.ndarray) -> None:
    """Fill each row of `found` with the columns of highest product plus bias, but not itself."""
    for row in range(len(products)):
        best, line = np.full(found.shape[1], -np.inf, np.float32), products[row]
        for other in range(len(line)):
            value = line[other] + bias[other]
            if value > best[-1] and other != low + row:
                offer(best, found[row], value, other)
