"""Find given sequences of entries, such as multi-word terms, in a corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.workers import Workers


class SequenceMatches(NamedTuple):
    """By match: its first token, its length in tokens, and the number of its pattern."""

    starts: np.ndarray
    lengths: np.ndarray
    patterns: np.ndarray


def match(
    tokens: np.ndarray,
    sentences: np.ndarray,
    entry: np.ndarray,
    patterns: Sequence[Sequence[int]],
    workers: Workers,
) -> SequenceMatches:
    """Every occurrence of every pattern, by start and then from the shortest. They may overlap.

    `entry` maps tokens to the numbers that the patterns, which are distinct, are made of.
    """
    size = int(entry.max()) + 1
    steps: dict[int, int] = {}  # a trie: node * size + entry -> node
    ends = {}
    for number, pattern in enumerate(patterns):
        node = 0
        for item in pattern:
            node = steps.setdefault(node * size + item, len(steps) + 1)
        ends[node] = number
    keys = np.array(sorted(steps), np.int64)
    targets = np.array([steps[key] for key in keys.tolist()], np.int32)
    first = np.zeros(size, np.int32)
    first[keys[keys < size]] = targets[keys < size]
    children = np.searchsorted(keys, np.arange(len(steps) + 2) * size)
    pattern_at = np.full(len(steps) + 1, -1, np.int32)
    pattern_at[list(ends)] = list(ends.values())
    trie = (first, children, (keys % size).astype(np.int32), targets, pattern_at)
    parts = workers.spans(lambda span: _match(tokens, span, entry, trie), sentences)
    return SequenceMatches(*np.concatenate(parts, axis=1))


@kernel
def _match(
    tokens: np.ndarray,
    sentences: np.ndarray,
    entry: np.ndarray,
    trie: tuple[np.ndarray, ...],
) -> np.ndarray:
    first, children, labels, targets, pattern_at = trie
    found = []
    for s in range(len(sentences) - 1):
        i, end = sentences[s], sentences[s + 1]
        while i < end:
            node, j = first[entry[tokens[i]]], i + 1
            while node:
                if pattern_at[node] >= 0:
                    found.append((i, j - i, pattern_at[node]))
                if j == end:
                    break
                low, high, item = children[node], children[node + 1], entry[tokens[j]]
                while high - low > 1:
                    middle = (low + high) // 2
                    low, high = (middle, high) if labels[middle] <= item else (low, middle)
                node = targets[low] if low < high and labels[low] == item else 0
                j += 1
            i += 1
    table = np.empty((3, len(found)), np.int64)
    for number, (start, length, pattern) in enumerate(found):
        table[0, number], table[1, number], table[2, number] = start, length, pattern
    return table
