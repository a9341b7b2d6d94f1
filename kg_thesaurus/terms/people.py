"""Tell the names of people from other names."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib import resources

import numpy as np

from kg_thesaurus.text import japanese
from kg_thesaurus.text.normalise import JAPANESE

SURNAME_SHARE = 0.15  # of a name's uses that must be in people's names, for it to be one


@cache
def _given_names() -> frozenset[str]:
    file = resources.files("kg_thesaurus.terms") / "given_names.txt"
    return frozenset(file.read_text(encoding="utf-8").split())


def find_people(
    texts: Sequence[str], counts: Sequence[int], is_name: np.ndarray, titled: np.ndarray
) -> np.ndarray:
    """A mask of the words that name a person.

    That is a given name, a short name that starts with one, the surname in such a name, or what
    Sudachi's dictionary calls a person. `titled` marks the words whose last part follows a title.
    """
    people = np.zeros(len(texts), bool)
    surnames: Counter[str] = Counter()
    for word, text in enumerate(texts):
        if JAPANESE.search(text):
            people[word] = is_name[word] and japanese.names_a_person(text)
        elif (parts := text.split())[0] in _given_names() and len(parts) <= 3:
            people[word] = all(part.istitle() or is_name[word] for part in parts)
            surnames[parts[-1]] += counts[word] * people[word]
    shares = np.array([surnames[text] for text in texts]) / np.maximum(counts, 1)
    return people | (is_name & ((shares >= SURNAME_SHARE) | titled))
