"""Find boilerplate and copied text."""

import numpy as np

from kg_thesaurus._runtime.compiled import kernel

SHINGLE = 12  # a run of this many tokens is seldom written twice by chance
_PRIME = np.uint64(0x9E3779B97F4A7C15)
_OUTGOING = np.uint64(pow(int(_PRIME), SHINGLE, 2**64))


def repeated(tokens: np.ndarray, sentences: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """Mark each token of a sentence, or of a long run, that has been seen before.

    Tokens are compared by `shapes`, so a footer with another date in it is still a repeat.
    """
    words = 1 << max(18, int(len(tokens) // 4).bit_length())
    codes = np.random.default_rng(0).integers(2**64, size=shapes.max() + 1, dtype=np.uint64)
    return _mark(tokens, sentences, codes[shapes], np.zeros(words, np.uint64))


@kernel
def _seen(bloom: np.ndarray, code: np.uint64) -> bool:
    """Add to a Bloom filter with five bits in one word. It errs about once in 3,000 times."""
    code = (code ^ (code >> np.uint64(31))) * _PRIME
    code ^= code >> np.uint64(29)
    bits = np.uint64(0)
    for shift in range(0, 30, 6):
        bits |= np.uint64(1) << ((code >> np.uint64(shift)) & np.uint64(63))
    slot = (code >> np.uint64(32)) & np.uint64(len(bloom) - 1)
    before = bloom[slot]
    bloom[slot] = before | bits
    return bool(before & bits == bits)


@kernel
def _mark(
    tokens: np.ndarray, sentences: np.ndarray, codes: np.ndarray, bloom: np.ndarray
) -> np.ndarray:
    marks = np.zeros(len(tokens), np.bool_)
    for s in range(len(sentences) - 1):
        start, end = sentences[s], sentences[s + 1]
        rolling = np.uint64(0)
        hits = 0
        for i in range(start, end):
            rolling = rolling * _PRIME + codes[tokens[i]]
            if i - start >= SHINGLE:
                rolling -= codes[tokens[i - SHINGLE]] * _OUTGOING
            if i - start >= SHINGLE - 1 or i == end - 1:
                hits = hits + 1 if _seen(bloom, rolling) else 0
                if hits > 1 or (hits and end - start <= SHINGLE):  # a lone hit may be an error
                    for j in range(max(start, i - SHINGLE), i + 1):
                        marks[j] = True
    return marks
