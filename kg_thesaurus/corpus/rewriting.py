"""Passes over a stream of tokens in which some runs are matched as multi-word terms."""

import numpy as np

from kg_thesaurus._runtime.compiled import kernel


@kernel
def count_singles(
    tokens: np.ndarray, repeats: np.ndarray, matches: tuple[np.ndarray, ...], types: int
) -> tuple[np.ndarray, np.ndarray]:
    """By type, outside the matches: all occurrences, and those that are not repeats."""
    every, fresh = np.zeros(types, np.int64), np.zeros(types, np.int64)
    starts, lengths = matches[0], matches[1]
    i = 0
    for m in range(len(starts) + 1):
        for j in range(i, starts[m] if m < len(starts) else len(tokens)):
            every[tokens[j]] += 1
            fresh[tokens[j]] += not repeats[j]
        if m < len(starts):
            i = starts[m] + lengths[m]
    return every, fresh


@kernel
def rewrite(
    tokens: np.ndarray,
    sentences: np.ndarray,
    repeats: np.ndarray,
    token_of_type: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    joined: np.ndarray,
) -> int:
    """In place: renumber, join the matches and drop the repeats. Returns the new length."""
    size = i = m = 0
    for s in range(1, len(sentences)):
        while i < sentences[s]:
            token, length = token_of_type[tokens[i]], 1
            if m < len(starts) and starts[m] == i:
                token, length = joined[m], lengths[m]
                m += 1
            if not repeats[i]:
                tokens[size] = token
                size += 1
            i += length
        sentences[s] = size
    return size
