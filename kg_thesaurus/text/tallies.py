"""Count and group long arrays in one pass, where numpy would copy or sort them."""

import numpy as np

from kg_thesaurus._runtime.compiled import kernel

_PRIME = np.uint64(0x9E3779B97F4A7C15)


@kernel
def tally(tokens: np.ndarray, size: int) -> np.ndarray:
    """How often each number below `size` is among the tokens."""
    counts = np.zeros(size, np.int64)
    for token in tokens:
        counts[token] += 1
    return counts


@kernel
def grouped(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct uint64 codes as they come: where each first is, and each code's group."""
    slots = 2
    while slots < 1.5 * len(codes):
        slots *= 2
    table = np.full(slots, -1, np.int32)  # a hash table of groups
    distinct, first = np.empty_like(codes), np.empty(len(codes), np.int64)
    groups, size = np.empty(len(codes), np.int32), 0
    for i, code in enumerate(codes):
        slot = np.int64(code * _PRIME >> np.uint64(32)) & (slots - 1)
        while table[slot] >= 0 and distinct[table[slot]] != code:
            slot = (slot + 1) & (slots - 1)
        if table[slot] < 0:
            table[slot], distinct[size], first[size] = size, code, i
            size += 1
        groups[i] = table[slot]
    return first[:size].copy(), groups
