"""The synonym groups of the installed Sudachi dictionary."""

from typing import NamedTuple

import numpy as np

from kg_thesaurus.corpus.model import Vocabulary
from kg_thesaurus.relations.synonyms.pairs import sharing


class Grouped(NamedTuple):
    """Pairs of words, in order."""

    pairs: np.ndarray  # they share a group
    plain: np.ndarray  # they share all their groups, so neither has a known meaning of its own


def grouped(vocabulary: Vocabulary, *, wanted: bool = True) -> Grouped:
    """The pairs that share a group. There are none unless `wanted`, or without Japanese words."""
    import sudachipy

    groups = []
    if wanted and "ja" in vocabulary.languages:
        dictionary = sudachipy.Dictionary(dict="core")
        for word, text in enumerate(vocabulary.texts):
            entries = dictionary.lookup(text) if vocabulary.languages[word] == "ja" else ()
            if own := frozenset(group for entry in entries for group in entry.synonym_group_ids()):
                groups.append((own, word))
    return Grouped(sharing((group, word) for own, word in groups for group in own), sharing(groups))
