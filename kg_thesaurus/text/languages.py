"""The `Language` protocol, and the language for each tag.

Indexing and lookup both get their language from `get`, so they give a word the same key. To add a
language, write a module with a class that fits the protocol, and name it in `get` and `detect`.
Importing this module loads no dictionary.
"""

from functools import cache
from typing import Protocol

from kg_thesaurus.text import english, japanese
from kg_thesaurus.text.lemmas import NO_CORPUS, Analysis, CorpusUsage, CueWords
from kg_thesaurus.text.normalise import language_of
from kg_thesaurus.text.surface import SurfaceForms

DEFAULT = english.TAG
UNDETERMINED = "und"  # the tag of text that `detect` does not recognise

# Text is split into sentences and tokens before its language is known, so these always apply.
ABBREVIATIONS = english.ABBREVIATIONS
CLITIC_PATTERN = english.CLITIC_PATTERN


class Language(Protocol):
    """What indexing and lookup need to know about a language."""

    tag: str  # BCP 47, as the user gave it
    cues: CueWords  # its function words, determiners, coordinators and the like

    def analyse(self, word: str, corpus: CorpusUsage = NO_CORPUS) -> Analysis:
        """The lemma, key and part of speech of a folded word, given how a corpus uses words."""

    def is_function_word(self, folded: str) -> bool:
        """Whether the word is known to be a function word, without the help of a corpus."""

    def is_common_word(self, folded: str) -> bool:
        """Whether the language's dictionary has the word, and not just as a name."""


@cache
def get(tag: str) -> Language:
    """The language for a tag. The region is ignored: `en-GB` is English, and keeps its tag.

    A language without a module gets surface forms. It borrows the default language's cue words,
    which text in any language has in its names, titles and quotations.
    """
    primary = tag.partition("-")[0].lower()
    if primary == english.TAG:
        return english.English(tag)
    if primary == japanese.TAG:
        return japanese.Japanese(tag, get(DEFAULT).cues)
    return SurfaceForms(tag, get(DEFAULT).cues)


def detect(corpus: CorpusUsage, morphemes: float) -> Language:
    """The language of a corpus's words that are not Japanese.

    If they are very few, or fewer than its Japanese `morphemes`, it is the default language.
    """
    counts = {
        word: usage.total
        for word, usage in corpus.words.items()
        if word.isalpha() and language_of(word) != japanese.TAG
    }
    if sum(counts.values()) < max(20, morphemes):
        return get(DEFAULT)
    return get(english.TAG if english.recognises(counts) else UNDETERMINED)


def in_corpus(tag: str) -> tuple[Language, Language]:
    """The languages of a corpus with this tag. Any corpus may also hold Japanese."""
    return get(tag), get(japanese.TAG)
