"""Units: the entries and multi-word terms that could become words, with their counts."""

import numpy as np

from kg_thesaurus.corpus.rewriting import count_singles
from kg_thesaurus.corpus.stream import Stream
from kg_thesaurus.corpus.word_lists import Pattern, WordLists
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.matching import match
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech


class Units:
    """Arrays are by unit unless named otherwise. An entry and a term with one key are one unit."""

    def __init__(
        self,
        stream: Stream,
        repeats: np.ndarray,
        lexicon: Lexicon,
        word_lists: WordLists,
        patterns: list[Pattern],
    ) -> None:
        self.matches = matches = match(stream.tokens, stream.sentences, lexicon.entry, patterns)
        self.numbers = numbers = dict(lexicon.numbers)
        keys = ("".join(lexicon.keys[entry] for entry in pattern) for pattern in patterns)
        of_pattern = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
        for key in word_lists.preferred.values():
            numbers.setdefault(key, len(numbers))
        self.keys, size = list(numbers), len(numbers)

        self.preferred = np.arange(size, dtype=np.int32)
        for variant in word_lists.preferred.keys() & numbers.keys():
            self.preferred[numbers[variant]] = numbers[word_lists.preferred[variant]]
        self.of_type = self.preferred[lexicon.entry]
        self.of_match = self.preferred[of_pattern][matches.patterns]

        self.alone_by_type, fresh = count_singles(
            stream.tokens, repeats, tuple(matches), len(lexicon.entry)
        )
        self.counts = sum_by(self.of_type, self.alone_by_type, size)
        self.counts += np.bincount(self.of_match, minlength=size)
        self.evidence = sum_by(self.of_type, fresh, size)  # the counts without repeated text
        self.evidence += sum_by(self.of_match, ~repeats[matches.starts], size)

        self.pos = np.zeros(size, np.int8)
        names = set(np.flatnonzero(lexicon.pos == PartOfSpeech.NAME).tolist())
        self.pos[of_pattern] = [
            PartOfSpeech.NOUN if names.isdisjoint(p) else PartOfSpeech.NAME for p in patterns
        ]
        self.pos[: len(lexicon.pos)] = lexicon.pos
        self.pos[[numbers[key] for key in word_lists.stopped if key in numbers]] = (
            PartOfSpeech.FUNCTION
        )
        wanted = self.preferred[[numbers[key] for key in word_lists.texts if key in numbers]]
        self.wanted = wanted[self.counts[wanted] > 0]  # words, however rare
        self.pos[self.wanted[self.pos[self.wanted] > LAST_CONTENT]] = PartOfSpeech.NOUN

    def by_frequency(self, chosen: np.ndarray) -> list[int]:
        """The units that the mask `chosen` marks, the most frequent first, with ties by key."""
        units = np.flatnonzero(chosen).tolist()
        keys = map(self.keys.__getitem__, units)
        return [
            row[2]
            for row in sorted(zip((-self.evidence[units]).tolist(), keys, units, strict=True))
        ]


def sum_by(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """The sum of `values` for each of `size` groups, as integers."""
    return np.bincount(groups, values, size).astype(np.int64)
