"""Rejoin the words that only their capitals, or a plural ending, set apart.

Capitals keep Windows from window and CAT from cat. But a manual also writes Filters for its menu of
filters, and jpeg for JPEG. Two such words mean the same if they are used in the same passages.
"""

from collections.abc import Mapping

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.text.base_language import Language

PASSAGE = 30  # sentences
LEAST_PASSAGES = 2
# The share of the rarer word's passages that must have the other too, beyond chance: if the two
# differ in case, and if only in the ending.
AGREEMENT_OF_CASES, AGREEMENT_OF_ENDINGS = 0.45, 0.2


def plain_form(key: str, word: str, language: Language) -> str:
    """The key that a folded word would have without its capitals and its plural ending."""
    if language.is_function_word(word):
        return key
    plain = language.analyse(word).key
    if key.isupper():  # LED is not lead, nor AIDS aid
        return plain if plain == word else key
    is_unknown = not (language.is_common_word(word) or word.endswith(("ss", "us", "is")))
    return plain[:-1] if is_unknown and plain == key else plain


def same_words(
    pairs: Mapping[int, int],
    entry: np.ndarray,
    is_name: np.ndarray,
    tokens: np.ndarray,
    sentences: np.ndarray,
) -> dict[int, int]:
    """The pairs of entries that share passages. `entry` is by type, and `is_name` by entry."""
    involved = sorted({*pairs, *pairs.values()})
    places = np.full(entry.max() + 1, -1, np.int32)
    places[involved] = np.arange(len(involved))
    partners = np.full(len(involved), -1, np.int32)
    partners[places[list(pairs)]] = places[list(pairs.values())]
    starts = np.append(sentences[:-1:PASSAGE], sentences[-1])
    alone, both = _passages(tokens, starts, places[entry], partners)

    def agree(one: int, other: int) -> bool:
        rare, usual = sorted((alone[places[one]], alone[places[other]]))
        chance = min(usual / (len(starts) - 1), 0.9)
        beyond = (both[places[one]] / max(rare, 1) - chance) / (1 - chance)
        least = AGREEMENT_OF_ENDINGS if is_name[one] == is_name[other] else AGREEMENT_OF_CASES
        return bool(rare >= LEAST_PASSAGES and beyond >= least)

    return {one: other for one, other in pairs.items() if other not in pairs and agree(one, other)}


@kernel
def _passages(
    tokens: np.ndarray, starts: np.ndarray, word_of: np.ndarray, partners: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """By word: the number of passages that have it, and of those that have its partner too."""
    alone, both = np.zeros(len(partners), np.int64), np.zeros(len(partners), np.int64)
    last, present = np.full(len(partners), -1), np.empty(len(partners), np.int32)
    for passage in range(len(starts) - 1):
        size = 0
        for i in range(starts[passage], starts[passage + 1]):
            word = word_of[tokens[i]]
            if word >= 0 and last[word] != passage:
                last[word], present[size] = passage, word
                size += 1
        for word in present[:size]:
            alone[word] += 1
            both[word] += partners[word] >= 0 and last[partners[word]] == passage
    return alone, both
