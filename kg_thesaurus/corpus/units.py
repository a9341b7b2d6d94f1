"""Units: the entries and multi-word terms that could become words, with their counts."""

from collections.abc import Sequence

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.corpus import stream_passes
from kg_thesaurus.corpus.phrases import Tagged
from kg_thesaurus.corpus.stream import Stream
from kg_thesaurus.corpus.word_lists import Pattern, WordLists
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech
from kg_thesaurus.text.sequence_search import match


class Units:
    """Arrays are by unit unless named otherwise. An entry and a term with one key are one unit.

    `counts` has every use, also inside a longer term. `evidence` leaves out repeated text, and
    `outside` also the uses inside terms.
    """

    def __init__(
        self,
        stream: Stream,
        repeats: np.ndarray,
        tagged: Tagged,
        word_lists: WordLists,
        patterns: Sequence[Pattern],
        workers: Workers,
    ) -> None:
        lexicon, self.patterns = tagged.lexicon, patterns
        matches = match(stream.tokens, stream.sentences, lexicon.entry, patterns, workers)
        self.matches = matches
        self.numbers = numbers = dict(lexicon.numbers)
        keys = ("".join(map(lexicon.keys.__getitem__, pattern)) for pattern in patterns)
        of_pattern = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
        for key in word_lists.preferred.values():
            numbers.setdefault(key, len(numbers))
        self.keys, size = list(numbers), len(numbers)
        self.preferred = np.arange(size, dtype=np.int32)
        for variant in word_lists.preferred.keys() & numbers.keys():
            self.preferred[numbers[variant]] = numbers[word_lists.preferred[variant]]
        self.of_type, self.of_pattern = self.preferred[lexicon.entry], self.preferred[of_pattern]
        self.of_match = self.of_pattern[matches.patterns]

        fresh, outside = stream_passes.count_types(
            stream.tokens, repeats, tuple(matches), len(lexicon.entry)
        )
        self.counts = sum_by(self.of_type, lexicon.counts, size)
        self.counts += np.bincount(self.of_match, minlength=size)
        in_terms = sum_by(self.of_match, ~repeats[matches.starts], size)
        self.evidence = sum_by(self.of_type, fresh, size) + in_terms
        self.outside = sum_by(self.of_type, outside, size) + in_terms

        self.pos = np.zeros(size, np.int8)
        self.pos[: len(tagged.pos)] = tagged.pos
        is_name = (tagged.pos == PartOfSpeech.NAME).tolist()
        mainly = in_terms[of_pattern] * 2 >= self.evidence[of_pattern]  # not as one token
        names = np.array([is_name[pattern[-1]] for pattern in patterns], bool)
        self.pos[of_pattern[mainly]] = np.where(names[mainly], PartOfSpeech.NAME, PartOfSpeech.NOUN)
        stopped = [numbers[key] for key in word_lists.stopped if key in numbers]
        self.pos[stopped] = PartOfSpeech.FUNCTION
        wanted = self.preferred[[numbers[key] for key in word_lists.texts if key in numbers]]
        self.pos[wanted[self.pos[wanted] > LAST_CONTENT]] = PartOfSpeech.NOUN
        pinned = self.preferred[[numbers[key] for key in word_lists.pinned if key in numbers]]
        wanted = np.concatenate([wanted, pinned[self.pos[pinned] <= LAST_CONTENT]])
        self.wanted = wanted[self.counts[wanted] > 0]  # words, however rare

    def word(self, key: str, word_of: np.ndarray) -> int:
        """The number of the word that a key leads to, or -1. `word_of` is by unit."""
        return int(word_of[self.preferred[self.numbers[key]]]) if key in self.numbers else -1

    def by_frequency(self, chosen: np.ndarray) -> list[int]:
        """The units that the mask `chosen` marks, the most frequent first, with ties by key."""
        units = np.array(sorted(np.flatnonzero(chosen).tolist(), key=self.keys.__getitem__), int)
        return units[np.argsort(-self.evidence[units], kind="stable")].tolist()


def sum_by(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """The sum of `values` for each of `size` groups, as integers."""
    return np.bincount(groups, values, size).astype(np.int64)
