"""The pairs of words that a corpus defines as forms of one term."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from kg_thesaurus.text.abbreviations.model import FormPair, Kind

PAIR = np.dtype(
    [
        ("short", "i4"),
        ("long", "i4"),
        ("kind", "i1"),  # the best of its definitions
        ("count", "i4"),
        ("wordings", "i4"),  # the count without copies of one sentence
        ("sentence", "i8"),
    ]
)

LocatedPair = tuple[int, int, FormPair]  # after its sentence's number and checksum


def forms(form_pairs: Sequence[LocatedPair]) -> list[str]:
    """The forms that must be words. A reading counts only if the text uses it as a word too."""
    kept = (one for _, _, one in form_pairs if one.kind != Kind.READING)
    return sorted({form for one in kept for form in (one.short, one.long)})


def pairs(form_pairs: Sequence[LocatedPair], words: Mapping[str, int]) -> np.ndarray:
    """An array of PAIR. `words` has each form's word, or -1."""
    groups = defaultdict(list)
    for sentence, checksum, (short, long, kind) in form_pairs:
        a, b = words[short], words[long]
        if a != b and min(a, b) >= 0:
            groups[a, b].append((kind, sentence, checksum))
    rows = [
        (*pair, min(own)[0], len(own), len({row[2] for row in own}), min(own)[1])
        for pair, own in sorted(groups.items())
    ]
    return np.array(rows, PAIR)
