"""What every language provides, with the defaults for one that has no dictionary."""

from typing import NamedTuple

from kg_thesaurus.text.grammar import Grammar
from kg_thesaurus.text.lemmas import (
    NO_CORPUS,
    Analysis,
    CorpusUsage,
    CueWords,
    as_written,
    surface_pos,
)

_LONGEST_FUNCTION_WORD = 5  # characters


class EngineFilters(NamedTuple):
    """How search engines should analyse a language's text, in the names of Lucene's factories."""

    stop_words: tuple[str, ...] = ()
    tokenizer: str = ""  # in Solr, unless the standard one will do
    before_rules: tuple[str, ...] = ()  # Solr's filters, on each side of the synonym rules
    after_rules: tuple[str, ...] = ()
    stemmers: tuple[tuple[str, str], ...] = ()  # OpenSearch's: a name, and its `language`


class Language:
    """How a language's words are analysed. Indexing and lookup share it, so their keys agree.

    By default each spelling is a word, and the function words are the short, very frequent ones.
    The cue words and the grammar are those of the `fallback` language.
    """

    has_tagger = False  # whether `grammar.tag` works on this language's text
    engine_filters = EngineFilters()
    capitalises_headings = False  # As Some Languages Do

    def __init__(self, tag: str, fallback: "Language") -> None:
        self.tag, self._fallback = tag, fallback  # BCP 47, as the user gave it
        self.stemmer = tag.partition("-")[0]  # the name of its Snowball algorithm
        self.cues: CueWords = fallback.cues

    @property
    def grammar(self) -> Grammar:
        """How its words combine. Import it on first use, as lookups do not need it."""
        return self._fallback.grammar

    def analyse(self, word: str, corpus: CorpusUsage = NO_CORPUS) -> Analysis:
        """The lemma, key and part of speech of a folded word, given how a corpus uses words."""
        usage = corpus.of(word)
        frequent = len(word) <= _LONGEST_FUNCTION_WORD and usage.total > corpus.very_frequent
        pos = surface_pos(word, usage, self.cues, function=frequent and not usage.is_name)
        return as_written(word, pos)

    def parts_of(self, word: str) -> list[str]:
        """The pieces of a compound, by which its frequency in the language can be estimated."""
        return word.split("-")

    def is_function_word(self, folded: str) -> bool:
        """Whether the word is known to be a function word, without the help of a corpus."""
        return folded in self.cues.function_words

    def is_common_word(self, folded: str) -> bool:
        """Whether the language's dictionary has the word, and not just as a name."""
        return False

    def regular_plural(self, text: str) -> str | None:
        """The plural that a term would have by rule, if there is such a rule."""
        return None
