"""Where words occur in a stream of tokens.

Counting goes word by word, not document by document: a word's whole row of counts is built in
one dense buffer and cut down to what is kept before the next begins. So no table of all pairs
ever exists, and a task is simply a range of words.
"""

from typing import NamedTuple

import numpy as np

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


def blocks(text: Text) -> list[tuple[int, int]]:
    """Ranges of words with about as many occurrences each."""
    mass = np.cumsum(text.counts[: text.size] + WORD_COST)
    number = min(MOST_BLOCKS, 1 + int(mass[-1]) // BLOCK_TOKENS)
    ends = np.unique([*np.searchsorted(mass, mass[-1] * np.arange(1, number) / number), text.size])
    return [
        (int(low), int(high)) for low, high in zip([0, *ends], ends, strict=False) if low < high
    ]


@kernel
def occurrences(text: Text, low: int, high: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Index the occurrences of the words from `low` up to `high`.

    Gives (starts, positions, sentences). Word `low + i` has the items from starts[i] up to starts[i
    + 1] of the other two: its places in the stream, and the sentences that hold them.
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
        if word < width:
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
