"""Languages without a module of their own: each spelling is a word, whatever its inflection."""

from kg_thesaurus.text.lemmas import (
    NO_CORPUS,
    Analysis,
    CorpusUsage,
    CueWords,
    as_written,
    surface_pos,
)

_LONGEST_FUNCTION_WORD = 5  # characters


class SurfaceForms:
    """A `Language` with no dictionary. Its function words are the short and very frequent ones."""

    def __init__(self, tag: str, borrowed: CueWords) -> None:
        self.tag = tag
        self.cues = borrowed

    def analyse(self, word: str, corpus: CorpusUsage = NO_CORPUS) -> Analysis:
        """The word is its own lemma."""
        usage = corpus.of(word)
        frequent = len(word) <= _LONGEST_FUNCTION_WORD and usage.total > corpus.very_frequent
        pos = surface_pos(word, usage, self.cues, function=frequent and not usage.is_name)
        return as_written(word, pos)

    def is_function_word(self, folded: str) -> bool:
        """Without a corpus, only the borrowed function words are known."""
        return folded in self.cues.function_words

    def is_common_word(self, folded: str) -> bool:
        """Always false, since there is no dictionary."""
        return False
