"""The `Language` protocol, and the language for each tag.

Indexing and lookup both get their language from `get`, so they give a word the same key. To add a
language, write a module with a class that fits the protocol, and name it in `get` and `detect`.
Importing this module loads no dictionary.
"""

from collections.abc import Mapping
from functools import cache
from typing import Protocol

from kg_thesaurus.text import detection, english, japanese
from kg_thesaurus.text.inflected import Inflected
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

    A language without a module gets what lemmas and function words the libraries have for it. It
    borrows the default language's, which text in any language has in its names and quotations.
    """
    primary = tag.partition("-")[0].lower()
    if primary == english.TAG:
        return english.English(tag)
    if primary == japanese.TAG:
        return japanese.Japanese(tag, get(DEFAULT).cues)
    kind = SurfaceForms if primary == UNDETERMINED else Inflected
    return kind(tag, get(DEFAULT).cues)


def detect(words: Mapping[str, float], recognised: Mapping[str, float], morphemes: float) -> str:
    """The tag for the documents of a corpus that were not recognised one by one.

    `words` counts their folded words, and `recognised` the other documents' words by tag. If the
    words are fewer than the corpus's Japanese `morphemes`, they are in the default language.
    """
    counts = {
        word: count
        for word, count in words.items()
        if word[:1].isalpha() and (word.isascii() or language_of(word) != japanese.TAG)
    }
    total = sum(counts.values())
    if total < morphemes or english.recognises(counts):
        return DEFAULT
    top = sorted(counts, key=lambda word: (-counts[word], word))[:100]
    if tag := detection.identify_text(" ".join(top)):
        return tag
    if sum(recognised.values()) > total:
        return max(sorted(recognised), key=recognised.__getitem__)
    return DEFAULT if total < 20 else UNDETERMINED


def in_corpus(tag: str) -> tuple[Language, Language]:
    """The languages of a corpus with this tag. Any corpus may also hold Japanese."""
    return get(tag), get(japanese.TAG)
