"""Mend typing errors against the words that a corpus has."""

import re
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kg_thesaurus.lookups.search.index import Index
from kg_thesaurus.text import frequent
from kg_thesaurus.text.normalise import CJK, fold
from kg_thesaurus.text.stems import stem_of

WORD = re.compile(r"(?<![\w'./@-])[^\W\d_]{4,30}(?![\w'/@-]|\.\w)")
REAL = 2.6  # from this Zipf frequency in the language, a word is no typing error
LONG = 8  # letters, from which a word may have two errors


class Speller:
    """`forms` are more spellings of the index's stems, such as plurals."""

    def __init__(self, index: Index, forms: list[list[str]]) -> None:
        self.index, self._forms = index, forms

    @cached_property
    def _words(self) -> list[str]:
        forms = (form.lower() for own in self._forms for form in own if form.isalpha())
        return list(dict.fromkeys([*filter(None, self.index.words), *forms]))

    def lacks(self, word: str) -> bool:
        """Whether it is a content word, and no document has it in any form."""
        return any(not self.uses(stem) for stem in self.index.stems_in([word])[0])

    def alike(self, word: str, long: int = LONG) -> list[tuple[str, int]]:
        """The corpus's words within an error or two, with how many: the likeliest first."""
        word, language = fold(word), self.index.language
        most = 2 if len(word) >= long else 1
        close = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=most, limit=20)
        uses = {other: self.uses(stem_of(other, language)) for other, *_ in close}
        found = [(other, int(errors)) for other, errors, _ in close if uses[other]]
        return sorted(found, key=lambda own: (own[1], own[0][0] != word[0], -uses[own[0]], own[0]))

    def is_real(self, word: str) -> bool:
        """Whether the language at large has it."""
        return fold(word) in frequent.zipf(self.index.language, REAL, large=True)

    def mended(self, text: str) -> dict[str, str]:
        """For each word of a text that seems mistyped, what was meant. No acronym seems so."""
        words = (word for word in WORD.findall(text) if not (word.isupper() or CJK.search(word)))
        doubtful = (word for word in words if self.lacks(word) and not self.is_real(word))
        return {word: own[0][0] for word in doubtful if (own := self.alike(word))}

    def uses(self, stem: str) -> int:
        """The number of documents that have a stem."""
        number = self.index.numbers.get(stem)
        return 0 if number is None else int(self.index.frequencies[number])
