"""Group a corpus's distinct tokens into entries: one for all forms and spellings of a word."""

from collections.abc import Collection

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.text import japanese, languages
from kg_thesaurus.text.lemmas import Analysis, CorpusUsage, CueWords, Usage
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.parts_of_speech import PartOfSpeech


class Lexicon:
    """A corpus's types (distinct tokens) and its entries (the types that share a key).

    By type: `written`, `counts`, `inner` (counts inside sentences), `entry`, `type_pos` and
    `is_lemma`. By entry: `keys`, `pos` and `is_japanese`. `language` is that of the words that are
    not Japanese; it is detected if no tag is given.
    """

    def __init__(
        self,
        types: list[str],
        tokens: np.ndarray,
        sentences: np.ndarray,
        language: str | None,
        protected: Collection[str],
        *,
        lemmas: bool,
    ) -> None:
        self.written = [token.rpartition("\t")[2] for token in types]
        folded = list(map(fold, self.written))
        spaced = np.array([not japanese.is_morpheme(token) for token in types], bool)
        capital = np.array([word != word.lower() for word in self.written], bool)

        def count(cues: CueWords) -> tuple[np.ndarray, CorpusUsage]:
            counts = _contexts(tokens, sentences, _cue_levels(folded, cues))
            usages = _usages(folded, spaced, np.insert(counts, 2, counts[1] * capital, axis=0))
            return counts, CorpusUsage(usages, protected, lemmas)

        self.language = assumed = languages.get(language or languages.DEFAULT)
        counts, self._usage = count(assumed.cues)
        if not language:
            self.language = languages.detect(self._usage, float(counts[0][~spaced].sum()))
        cues = self.language.cues
        if (cues.determiners, cues.articles) != (assumed.cues.determiners, assumed.cues.articles):
            counts, self._usage = count(cues)
        self.counts, self.inner = counts[0], counts[1]
        self._analysed = {w: self.language.analyse(w, self._usage) for w in self._usage.words}
        self._acronyms = {
            word
            for word, lower, seen, determined in zip(
                self.written, folded, self.counts.tolist(), counts[2].tolist(), strict=True
            )
            if seen > 2 and word.isupper() and len(word) > 1 and lower in cues.function_words
            if seen > 0.2 * self._usage.of(lower).total or determined > 0.1 * seen + 1
        }

        self.numbers: dict[str, int] = {}  # by key
        entries, pos, is_lemma = [], [], []
        for token, lower in zip(types, folded, strict=True):
            lemma, key, part_of_speech = self._analyse(token, lower)
            entries.append(self.numbers.setdefault(key, len(self.numbers)))
            pos.append(part_of_speech)
            is_lemma.append(lemma == lower)
        self.keys = list(self.numbers)
        self.entry = np.array(entries, np.int32)
        self.type_pos = np.array(pos, np.int8)
        self.is_lemma = np.array(is_lemma, bool)
        self.is_japanese = np.zeros(len(self.keys), bool)
        self.is_japanese[self.entry[~spaced]] = True
        votes = np.zeros((len(self.keys), len(PartOfSpeech)), np.float32)
        np.add.at(votes, (self.entry, self.type_pos), self.counts)
        votes[:, PartOfSpeech.VERB] *= 2  # an uninflected verb is taken for a noun
        # 寺 is a word, though it is more often a suffix.
        votes[:, [PartOfSpeech.PREFIX, PartOfSpeech.SUFFIX]] /= 8
        self.pos = votes.argmax(axis=1).astype(np.int8)

    def key(self, token: str) -> str:
        """The key of any token, whether or not the corpus has it."""
        return self._analyse(token, fold(token))[1]

    def _analyse(self, token: str, folded: str) -> Analysis:
        if japanese.is_morpheme(token):
            return japanese.analyse_morpheme(token)
        if token in self._acronyms:  # US, IT and WHO, apart from us, it and who
            return Analysis(folded, token, PartOfSpeech.NAME)
        return self._analysed.get(folded) or self.language.analyse(folded, self._usage)


def _cue_levels(folded: list[str], cues: CueWords) -> np.ndarray:
    """By type: 2 for an indefinite article, 1 for another determiner, and otherwise 0."""
    return np.array([(w in cues.determiners) + (w in cues.articles) for w in folded], np.int8)


def _usages(folded: list[str], spaced: np.ndarray, counts: np.ndarray) -> dict[str, Usage]:
    numbers: dict[str, int] = {}
    chosen = np.flatnonzero(spaced)
    groups = np.array([numbers.setdefault(folded[i], len(numbers)) for i in chosen.tolist()], int)
    sums = [np.bincount(groups, column[chosen]).tolist() for column in counts]
    return dict(zip(numbers, map(Usage, *sums), strict=True))


@kernel
def _contexts(tokens: np.ndarray, sentences: np.ndarray, cues: np.ndarray) -> np.ndarray:
    """By type: its count in all, inside a sentence, after a determiner and after an article."""
    counts = np.zeros((len(cues), 4), np.int64)
    for s in range(len(sentences) - 1):
        for i in range(sentences[s], sentences[s + 1]):
            counts[tokens[i], 0] += 1
            if i > sentences[s]:
                for column in range(1, 2 + cues[tokens[i - 1]]):
                    counts[tokens[i], column] += 1
    return counts.T
