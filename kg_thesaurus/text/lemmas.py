"""What all languages share in analysing a word: the evidence, the result and the first steps."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kg_thesaurus.text.normalise import CJK, fold
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech

_INITIALS = re.compile(r"(?:[a-z]\.){2,}")
_JOINERS = str.maketrans("", "", "-\u200c\u200d")
_SHORT_KANA = re.compile("[ぁ-ゖ]{1,2}")
# Words that lose a vowel and join the next word, in French, Italian and Catalan.
ELISION_PATTERN = "(?i:[cdjlmnst]|(?:jus|lors|puis)?qu|(?:de|ne|da|su|a)ll|un)'"
_ELISION = re.compile(ELISION_PATTERN)
_POS_BY_DIGIT = {f"{pos:d}": pos for pos in PartOfSpeech}


class Analysis(NamedTuple):
    """What a language makes of one word."""

    lemma: str  # its dictionary form, folded
    key: str  # shared by all its forms and spellings, and never shown
    pos: PartOfSpeech


@dataclass(frozen=True)
class CueWords:
    """A language's closed classes of words, folded, which tell about the words around them."""

    function_words: frozenset[str]
    letters: frozenset[str]  # function words of one letter, even as capitals
    pronouns: frozenset[str]  # stand where a noun can, so in capitals they may be acronyms
    determiners: frozenset[str]
    articles: frozenset[str]  # the indefinite ones, which show that a noun is countable
    coordinators: frozenset[str]  # join the items of a list
    inside_lists: frozenset[str]  # may stand between items without ending the list
    name_links: frozenset[str]  # may stand inside a name
    clitics: frozenset[str]  # tokens that are written with no space before them
    number: re.Pattern[str]  # a number, with any ordinal ending or unit


@dataclass(frozen=True)
class Usage:
    """How often a corpus uses one folded word."""

    total: float = 0
    inner: float = 0  # not at the start of a sentence
    capitalised: float = 0  # of the inner ones
    after_determiner: float = 0
    after_article: float = 0  # an indefinite one

    @cached_property
    def is_name(self) -> bool:
        """Whether the word mostly has a capital inside sentences."""
        return self.capitalised > 0.7 * self.inner


UNSEEN = Usage()


@dataclass(frozen=True)
class CorpusUsage:
    """How a corpus uses its words, and which of them the user wants left as they are."""

    words: Mapping[str, Usage]  # by folded word
    protected: Collection[str] = ()  # folded words that are their own lemmas
    lemmatise: bool = True  # false for text that is tokenised already

    def of(self, word: str) -> Usage:
        """The counts of a folded word; all zero if the corpus lacks it."""
        return self.words.get(word, UNSEEN)

    @cached_property
    def very_frequent(self) -> float:
        """The count above which a word is as frequent as a function word."""
        return max(20, sum(usage.total for usage in self.words.values()) / 500)


NO_CORPUS = CorpusUsage({})  # for a word that is looked up by itself


def is_morpheme(token: str) -> bool:
    """Whether the token was cut from unspaced text, and so carries its own analysis."""
    return "\t" in token


def analyse_morpheme(token: str) -> Analysis:
    """Read a morpheme token: its part of speech, normal form and dictionary form, between tabs."""
    pos, normal, written = token.split("\t")
    lemma = fold(written)
    return Analysis(lemma, lemma if normal == written else fold(normal), _POS_BY_DIGIT[pos])


def is_elision(token: str) -> bool:
    """Whether the token is like l' or qu', which is written with no space after it."""
    return token.endswith("'") and bool(_ELISION.fullmatch(token))


def is_plural_acronym(token: str) -> bool:
    """Whether the token is written like APIs or LEDs."""
    return len(token) > 2 and token[-1] == "s" and token[:-1].isupper() and token.isalnum()


def plain_key(lemma: str) -> str:
    """The lemma without hyphens or the dots of initials, which do not tell words apart."""
    if lemma.isalpha():
        return lemma
    if _INITIALS.fullmatch(lemma):
        return lemma.replace(".", "").upper()
    if not any(map(str.isalpha, lemma)):
        return lemma
    return lemma.translate(_JOINERS) + ("-" if lemma.endswith("-") else "")  # CD4- is not CD4


def surface_pos(word: str, usage: Usage, cues: CueWords, *, function: bool) -> PartOfSpeech:
    """What a folded word is as it is written: a number, a function word, a name or a noun.

    `function` is the language's own verdict. Punctuation, single letters and the CJK words
    of tokenised text are judged here instead.
    """
    if not word.isalpha():
        if cues.number.fullmatch(word):
            return PartOfSpeech.NUMBER
        if is_elision(word) or not any(map(str.isalnum, word)):
            return PartOfSpeech.FUNCTION
    if not word.isascii() and CJK.search(word):
        function = bool(_SHORT_KANA.fullmatch(word))
    elif len(word) == 1:  # C is a word; x is not
        function = word in cues.letters or usage.capitalised < 0.7 * usage.inner
    if function:
        return PartOfSpeech.FUNCTION
    return PartOfSpeech.NAME if usage.is_name else PartOfSpeech.NOUN


def as_written(word: str, pos: PartOfSpeech) -> Analysis:
    """The analysis of a folded word that is its own lemma."""
    return Analysis(word, word if pos > LAST_CONTENT else plain_key(word), pos)
