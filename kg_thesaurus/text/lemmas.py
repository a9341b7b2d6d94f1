"""Decide each spaced word's lemma and kind, from a dictionary and from how the corpus uses it."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from kg_thesaurus.text import english
from kg_thesaurus.text.normalise import language_of
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

_NUMBER = re.compile(r"(?:[a-z]\.)?[\d.,-]*\d(?:st|nd|rd|th|s|m|bn|k|am|pm)?")
_INITIALS = re.compile(r"(?:[a-z]\.){2,}")
_SHORT_KANA = re.compile("[ぁ-ゖ]{1,2}")


class Usage(NamedTuple):
    """Counts for one folded word."""

    total: float = 0
    inner: float = 0  # not at the start of a sentence
    capitalised: float = 0  # of the inner ones
    determined: float = 0  # after a determiner
    counted: float = 0  # after a or an

    @property
    def is_name(self) -> bool:
        return self.capitalised > 0.7 * self.inner


_UNSEEN = Usage()


def identity(lemma: str) -> str:
    """The key of a lemma. Hyphens and the dots of initials do not tell words apart."""
    if lemma.isalpha():
        return lemma
    if _INITIALS.fullmatch(lemma):
        return lemma.replace(".", "").upper()
    return lemma.replace("-", "") if any(map(str.isalpha, lemma)) else lemma


class Lemmatiser:
    """For English, or, with another `language`, for surface forms."""

    def __init__(
        self, usages: Mapping[str, Usage], language: str, fixed: Collection[str], *, lemmas: bool
    ) -> None:
        self._usages = usages
        self._english = language == "en"
        self._lemmas = lemmas and self._english
        self._fixed = fixed
        # Other languages have no list here. Their function words are short and very frequent.
        total = sum(usage.total for usage in usages.values())
        self._frequent = max(20, total / 500)

    def __call__(self, word: str) -> tuple[str, str, PartOfSpeech]:
        """The lemma, key and kind of a folded word."""
        usage = self._usages.get(word, _UNSEEN)
        if not word.isalpha():
            if _NUMBER.fullmatch(word):
                return word, word, PartOfSpeech.NUMBER
            if not any(map(str.isalnum, word)):
                return word, word, PartOfSpeech.FUNCTION
        if self._is_function(word, usage):
            return word, word, PartOfSpeech.FUNCTION
        if not self._lemmas:
            return word, identity(word), PartOfSpeech.NAME if usage.is_name else PartOfSpeech.NOUN
        if "-" in word.strip("-") and word not in self._fixed:  # as if its parts were apart
            lemmas, keys, _ = zip(*map(self, word.split("-")), strict=True)
            key = "".join(keys)
            key = word if english.is_function_word(key) else key
            lemma = f"{word.rpartition('-')[0]}-{lemmas[-1]}" if word.endswith("s") else word
            return lemma, key, PartOfSpeech.NAME if usage.is_name else PartOfSpeech.NOUN
        lemma = word if word in self._fixed else self._lemma(word, usage)
        return lemma, english.one_spelling(identity(lemma)), self._kind(word, lemma, usage)

    def _is_function(self, word: str, usage: Usage) -> bool:
        if language_of(word) == "ja":  # only in tokenised text
            return bool(_SHORT_KANA.fullmatch(word))
        if len(word) == 1:  # C is a word; x is not
            return word in "ai" or usage.capitalised < 0.7 * usage.inner
        if self._english:
            return english.is_function_word(word)
        return len(word) <= 5 and usage.total > self._frequent and not usage.is_name

    def _lemma(self, word: str, usage: Usage) -> str:
        singular = self._usages.get(word[:-1], _UNSEEN) if word.endswith("s") else _UNSEEN
        if usage.is_name:  # Romans and APIs are plurals; Mars and Williams are not
            countable = singular.is_name and singular.counted > 0.04 * singular.total
            return word[:-1] if countable else word
        if (
            usage.capitalised > 0.4 * usage.inner + 5
            and singular.capitalised < 0.25 * singular.inner
        ):
            return word  # Windows, beside window
        lemma = english.dictionary_lemma(word)
        if lemma is None:
            regular = len(word) > 3 and not word.endswith(("ss", "us"))
            return word[:-1] if regular and singular.total >= max(1, usage.total / 2) else word
        if word.endswith("ing"):  # a painting, paintings
            plural = self._usages.get(word + "s", _UNSEEN)
            if usage.determined > 0.25 * usage.total + 1 or plural.total > 0.05 * usage.total:
                return word
        elif word.endswith("ves") and usage.determined > 0.15 * usage.total:  # the leaves
            return next(
                (s for s in (word[:-3] + "f", word[:-3] + "fe") if s in self._usages), lemma
            )
        elif word.endswith("a") and usage.total > 2 * self._usages.get(lemma, _UNSEEN).total:
            return word  # media, bacteria
        return word if english.is_function_word(lemma) else lemma

    @staticmethod
    def _kind(word: str, lemma: str, usage: Usage) -> PartOfSpeech:
        if usage.is_name:
            return PartOfSpeech.NAME
        if word != lemma and not word.endswith("s"):
            if word.endswith(("er", "est")):
                return PartOfSpeech.ADJECTIVE
            if word.endswith(("ed", "ing")) or usage.determined < 0.1 * usage.total:
                return PartOfSpeech.VERB
        if word.endswith("ly") and usage.determined < 0.15 * usage.total:
            return PartOfSpeech.ADVERB
        return PartOfSpeech.NOUN
