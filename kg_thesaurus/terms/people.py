"""Tell the names of people from other names."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kg_thesaurus.text import languages
from kg_thesaurus.text.grammar import Grammar, WordClass, words_of
from kg_thesaurus.text.normalise import CJK

SURNAME_SHARE = 0.15  # of a name's uses that must be in people's names, for it to be one


def find_people(
    texts: Sequence[str],
    counts: Sequence[int],
    is_name: np.ndarray,
    titled: np.ndarray,
    grammars: tuple[Grammar, ...],
) -> np.ndarray:
    """A mask of the words that name a person.

    That is a given name, a short name that starts with one, the surname in such a name, or what
    the segmenter's dictionary calls a person. `titled` marks words that follow a title.
    """
    people = np.zeros(len(texts), bool)
    given_names = words_of(grammars, WordClass.GIVEN_NAME)
    segmented = languages.get(languages.SEGMENTED).grammar
    surnames: Counter[str] = Counter()
    for word, text in enumerate(texts):
        if CJK.search(text):
            people[word] = is_name[word] and segmented.names_a_person(text)
        elif (parts := text.split())[0] in given_names and len(parts) <= 3:
            people[word] = all(part.istitle() or is_name[word] for part in parts)
            surnames[parts[-1]] += counts[word] * people[word]
    shares = np.array([surnames[text] for text in texts]) / np.maximum(counts, 1)
    return people | (is_name & ((shares >= SURNAME_SHARE) | titled))
