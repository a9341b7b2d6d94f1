"""Vectors of spelling. Words that share a kanji often share a meaning; shared letters say less."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

_KANJI = re.compile("[\u3400-\u9fff]")
KANA_SHARE, LETTER_SHARE = 0.3, 0.12  # of the weight that kanji have


def spelling_vectors(texts: Sequence[str]) -> sparse.csr_array:
    """A sparse row for each word, of the parts of its spelling weighted by their rarity.

    The parts are its kanji, with a final one counted again as the head of a compound. A word
    without kanji has its character n-grams instead, at a lower weight.
    """
    numbers: dict[str, int] = {}
    columns: list[int] = []
    starts, shares = [0], []
    for text in texts:
        if kanji := _KANJI.findall(text):
            parts = [*kanji, f"{text[-1]}$"] if text[-1] == kanji[-1] else kanji
        else:
            marked, run = f"^{text.lower()}$", 5 if text.isascii() else 3
            parts = [marked[i : i + run] for i in range(len(marked) - run + 1)]
        columns += [numbers.setdefault(part, len(numbers)) for part in dict.fromkeys(parts)]
        starts.append(len(columns))
        shares.append(1 if kanji else LETTER_SHARE if text.isascii() else KANA_SHARE)
    indices = np.array(columns, np.int32)
    rarity = np.log((len(texts) + 1) / np.bincount(indices))[indices]
    rows = np.repeat(np.arange(len(texts)), np.diff(starts))
    values = rarity * np.sqrt(np.array(shares)[rows] / np.bincount(rows, rarity**2)[rows])
    shape = (len(texts), len(numbers))
    return sparse.csr_array((values.astype(np.float32), indices, np.array(starts, np.int32)), shape)
