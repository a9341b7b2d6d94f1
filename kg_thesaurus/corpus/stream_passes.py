"""Passes over a stream of tokens in which some runs are matched as multi-word terms.

Matches may overlap. They come in the order of their starts, and then from the shortest.
"""

import numpy as np

from kg_thesaurus._runtime.compiled import kernel


@kernel
def count_types(
    tokens: np.ndarray, repeats: np.ndarray, matches: tuple[np.ndarray, ...], types: int
) -> tuple[np.ndarray, np.ndarray]:
    """By type: its uses outside repeated text, and those of them that are in no match."""
    fresh, outside = np.zeros(types, np.int64), np.zeros(types, np.int64)
    starts, lengths = matches[0], matches[1]
    m = covered = 0
    for i in range(len(tokens)):
        while m < len(starts) and starts[m] == i:
            covered, m = max(covered, i + lengths[m]), m + 1
        if not repeats[i]:
            fresh[tokens[i]] += 1
            outside[tokens[i]] += i >= covered
    return fresh, outside


@kernel
def rewrite(
    tokens: np.ndarray,
    sentences: np.ndarray,
    repeats: np.ndarray,
    token_of_type: np.ndarray,
    matches: tuple[np.ndarray, ...],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Renumber the tokens, and write the text twice. `matches` is (starts, lengths, tokens).

    `tokens` and `sentences` are overwritten by the text with its longest terms joined and its
    repeats dropped. The result is the arrays of `occurrences.Uses`: tokens, widths and sentences.
    """
    starts, lengths, terms = matches
    every = np.empty(len(tokens) + len(starts), np.int32)
    widths, bounds = np.empty(len(every), np.int8), np.zeros(len(sentences), np.int64)
    size = n = i = m = covered = 0
    for s in range(1, len(sentences)):
        while i < sentences[s]:
            longest = own = token_of_type[tokens[i]]
            length, sign = 1, -1 if repeats[i] else 1
            while m < len(starts) and starts[m] == i:
                every[n], widths[n] = terms[m], sign * lengths[m]
                longest, length = terms[m], lengths[m]
                n, m = n + 1, m + 1
            every[n], widths[n] = own, sign
            n += 1
            if i >= covered:
                covered = i + length
                if not repeats[i]:
                    tokens[size] = longest
                    size += 1
            i += 1
        sentences[s], bounds[s] = size, n
    return every, widths, bounds
