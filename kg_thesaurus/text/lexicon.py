"""Group a corpus's distinct tokens into entries: one for all forms and spellings of a word."""

from collections.abc import Collection

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.text import english, japanese
from kg_thesaurus.text.lemmas import Lemmatiser, Usage
from kg_thesaurus.text.normalise import fold, language_of
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

UNDETERMINED = "und"  # the language tag of spaced text that is not English


class Lexicon:
    """Arrays by type (a distinct token) and by entry."""

    def __init__(
        self,
        types: list[str],
        tokens: np.ndarray,
        sentences: np.ndarray,
        language: str | None,
        fixed: Collection[str],
        *,
        lemmas: bool,
    ) -> None:
        self.written = [token.rpartition("\t")[2] for token in types]
        folded = list(map(fold, self.written))
        spaced = np.array([not japanese.is_morpheme(token) for token in types], bool)
        counts = _contexts(tokens, sentences, np.array(list(map(_cue, folded)), np.int8))
        self.counts, self.inner = counts[0], counts[1]
        capital = np.array([word != word.lower() for word in self.written], bool)
        usages = _usages(folded, spaced, np.insert(counts, 2, self.inner * capital, axis=0))
        self.language = language or _language(usages, float(self.counts[~spaced].sum()))
        self._lemmatise = Lemmatiser(usages, self.language, fixed, lemmas=lemmas)
        self._analysed = {word: self._lemmatise(word) for word in usages}
        self._acronyms = {
            word
            for word, lower, seen, determined in zip(
                self.written, folded, self.counts.tolist(), counts[2].tolist(), strict=True
            )
            if seen > 2 and word.isupper() and len(word) > 1 and lower in english.FUNCTION_WORDS
            if seen > 0.2 * usages.get(lower, Usage()).total or determined > 0.1 * seen + 1
        }

        self.numbers: dict[str, int] = {}  # by key
        entries, pos, is_lemma = [], [], []
        for token, lower in zip(types, folded, strict=True):
            lemma, key, kind = self._analyse(token, lower)
            entries.append(self.numbers.setdefault(key, len(self.numbers)))
            pos.append(kind)
            is_lemma.append(lemma == lower)
        self.keys = list(self.numbers)
        self.entry = np.array(entries, np.int32)
        self.type_pos = np.array(pos, np.int8)
        self.is_lemma = np.array(is_lemma, bool)
        self.is_japanese = np.zeros(len(self.keys), bool)
        self.is_japanese[self.entry[~spaced]] = True
        votes = np.zeros((len(self.keys), len(PartOfSpeech)), np.float32)
        np.add.at(votes, (self.entry, self.type_pos), self.counts)
        votes[:, PartOfSpeech.VERB] *= 2  # an English verb's base form votes for NOUN
        votes[:, [PartOfSpeech.PREFIX, PartOfSpeech.SUFFIX]] /= (
            8  # 寺 is a word, though it is more often a suffix
        )
        self.pos = votes.argmax(axis=1).astype(np.int8)

    def key(self, token: str) -> str:
        """The key of any token, whether or not the corpus has it."""
        return self._analyse(token, fold(token))[1]

    def _analyse(self, token: str, folded: str) -> tuple[str, str, PartOfSpeech]:
        if japanese.is_morpheme(token):
            kind, normal, written = japanese.describe(token)
            return fold(written), fold(normal), kind
        if token in self._acronyms:  # US, IT and WHO, apart from us, it and who
            return folded, token, PartOfSpeech.NAME
        return self._analysed.get(folded) or self._lemmatise(folded)


def _cue(folded: str) -> int:
    return (folded in english.DETERMINERS) + (folded in english.ARTICLES)


def _usages(folded: list[str], spaced: np.ndarray, counts: np.ndarray) -> dict[str, Usage]:
    numbers: dict[str, int] = {}
    chosen = np.flatnonzero(spaced)
    groups = np.array([numbers.setdefault(folded[i], len(numbers)) for i in chosen.tolist()], int)
    sums = [np.bincount(groups, column[chosen]).tolist() for column in counts]
    return dict(zip(numbers, map(Usage, *sums), strict=True))


def _language(usages: dict[str, Usage], morphemes: float) -> str:
    """English, unless much of the spaced text's most frequent words are another language's."""
    words = [(u.total, w) for w, u in usages.items() if w.isalpha() and language_of(w) != "ja"]
    total = sum(count for count, _ in words)
    if total < max(20, morphemes):
        return "en"
    top = sorted(words, reverse=True)[:50]
    known = sum(n for n, w in top if english.is_function_word(w) or english.dictionary_lemma(w))
    the = sum(usages.get(word, Usage()).total for word in ("the", "and", "of", "to", "with"))
    return "en" if the > 0.03 * total or known > 0.85 * sum(n for n, _ in top) else UNDETERMINED


@kernel
def _contexts(tokens: np.ndarray, sentences: np.ndarray, cues: np.ndarray) -> np.ndarray:
    """By type: its count, and its counts inside a sentence, after a determiner and after a/an."""
    counts = np.zeros((len(cues), 4), np.int64)
    for s in range(len(sentences) - 1):
        for i in range(sentences[s], sentences[s + 1]):
            counts[tokens[i], 0] += 1
            if i > sentences[s]:
                for column in range(1, 2 + cues[tokens[i - 1]]):
                    counts[tokens[i], column] += 1
    return counts.T
