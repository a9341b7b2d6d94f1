"""Group a corpus's distinct tokens into entries: one for all forms and spellings of a word."""

from collections.abc import Collection

import numpy as np

from kg_thesaurus.text import capitals, english, japanese, languages
from kg_thesaurus.text.capitals import Contexts
from kg_thesaurus.text.languages import Language
from kg_thesaurus.text.lemmas import Analysis, CorpusUsage, Usage, is_plural_acronym
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech
from kg_thesaurus.text.tokens import TAG_END

# A language with less than both of these is not worth the seconds that its dictionary takes.
_LEAST_SHARE, _LEAST_TOKENS = 0.01, 20_000


class _Analyser:
    """Analyses tokens in one language, given how the corpus's text in it uses them."""

    def __init__(self, language: Language, usage: CorpusUsage, acronyms: set[str]) -> None:
        self.language, self.usage, self.acronyms = language, usage, acronyms
        self._known: dict[str, Analysis] = {}

    def __call__(self, token: str, folded: str) -> Analysis:
        if token != folded and (special := self._with_capitals(token, folded)):
            return special
        if not (known := self._known.get(folded)):
            known = self._known[folded] = self.language.analyse(folded, self.usage)
        return known

    def _with_capitals(self, token: str, folded: str) -> Analysis | None:
        if token in self.acronyms:  # US, IT and LED, apart from us, it and led
            return Analysis(folded, token, PartOfSpeech.NAME)
        if not self.usage.lemmatise or folded in self.usage.protected:
            return None
        if is_plural_acronym(token):
            singular = self(token[:-1], folded[:-1])
            return singular if singular.pos <= LAST_CONTENT else None
        if "-" in token.strip("-"):
            parts = token.split("-")
            if any(part in self.acronyms or is_plural_acronym(part) for part in parts):
                key = "".join(self(part, fold(part)).key for part in parts)
                return self.language.analyse(folded, self.usage)._replace(key=key)
        return None


class Lexicon:
    """A corpus's types (distinct tokens) and its entries (the types that share a key).

    By type: `written`, `counts`, `inner` (counts inside sentences), `entry`, `type_pos`,
    `is_lemma` and `is_english`. By entry: `keys`, `pos`, `is_japanese` and `entry_language`.
    `language` is the main one of the words that are not Japanese. If a tag is given, all those
    words are in that language; otherwise each is in the language of its document.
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
        self.written = [token.rpartition("\t")[2].rpartition(TAG_END)[2] for token in types]
        folded = list(map(fold, self.written))
        spaced = np.array([not japanese.is_morpheme(token) for token in types], bool)
        capital = np.array([word != word.lower() for word in self.written], bool)
        marks = [token.rpartition(TAG_END)[0] for token in types]

        def count(tags: list[str]) -> Contexts:
            cues = [languages.get(tag).cues for tag in tags]
            levels = [
                (w in c.determiners) + (w in c.articles) for w, c in zip(folded, cues, strict=True)
            ]
            shapes = [
                capitals.shape(written, function=w in c.function_words) if own else capitals.LOWER
                for written, w, c, own in zip(self.written, folded, cues, spaced, strict=True)
            ]
            arrays = np.array(levels, np.int8), np.array(shapes, np.int8)
            return Contexts(*capitals.count_contexts(tokens, sentences, *arrays))

        tags = [language or mark or languages.DEFAULT for mark in marks]
        contexts = count(tags)
        self.counts, self.inner = contexts.total, contexts.inner
        if not language:
            rest = _unmarked_language(folded, marks, spaced, self.counts)
            if rest != languages.DEFAULT or any(marks):
                tags = _at_home(folded, [mark or rest for mark in marks], self.counts)
                contexts = count(tags)

        names = list(dict.fromkeys([*tags, language or languages.DEFAULT]))
        place = {tag: number for number, tag in enumerate(names)}
        group = np.array([place[tag] for tag in tags], int)
        wordlike = np.array([word[:1].isalpha() for word in folded], bool)
        sizes = np.bincount(group, self.counts * (spaced & wordlike), len(names))
        self.language = languages.get(names[sizes.argmax()])
        self._analysers = {}
        for number, tag in enumerate(names):
            own, chosen = languages.get(tag), spaced & (group == number)
            enough = sizes[number] >= min(_LEAST_TOKENS, _LEAST_SHARE * sizes.sum())
            usages = _usages(folded, chosen, capital, contexts, own)
            kept = {term for term in protected if _looks_common(term, own)}
            others = {fold(term) for term in protected if term not in kept}
            usage = CorpusUsage(usages, others, lemmas and bool(enough or tag == english.TAG))
            within = contexts._replace(quiet=contexts.quiet * chosen)
            acronyms = capitals.acronyms(self.written, within, own, usage) | kept
            self._analysers[tag] = _Analyser(own, usage, acronyms)

        analyses = [
            self._analysers[tag](written, lower) if own else japanese.analyse_morpheme(token)
            for token, written, lower, tag, own in zip(
                types, self.written, folded, tags, spaced.tolist(), strict=True
            )
        ]
        keys = _keys_apart(analyses, tags, self.language.tag)
        self.numbers: dict[str, int] = {}  # by key
        entries = [self.numbers.setdefault(key, len(self.numbers)) for key in keys]
        self.keys = list(self.numbers)
        self.entry = np.array(entries, np.int32)
        self.type_pos = np.array([analysis.pos for analysis in analyses], np.int8)
        self.is_lemma = np.array(
            [analysis.lemma == lower for analysis, lower in zip(analyses, folded, strict=True)],
            bool,
        )
        self.is_japanese = np.zeros(len(self.keys), bool)
        self.is_japanese[self.entry[~spaced]] = True
        in_english = np.array([tag.partition("-")[0] == english.TAG for tag in names])
        self.is_english = spaced & in_english[group]
        shares = np.zeros((len(self.keys), len(names) + 1), np.float32)
        np.add.at(shares, (self.entry, np.where(spaced, group, len(names))), self.counts)
        names.append(japanese.TAG)
        self.entry_language = [names[number] for number in shares.argmax(axis=1).tolist()]
        votes = np.zeros((len(self.keys), len(PartOfSpeech)), np.float32)
        np.add.at(votes, (self.entry, self.type_pos), self.counts)
        votes[:, PartOfSpeech.VERB] *= 2  # an uninflected verb is taken for a noun
        # 寺 is a word, though it is more often a suffix.
        votes[:, [PartOfSpeech.PREFIX, PartOfSpeech.SUFFIX]] /= 8
        self.pos = votes.argmax(axis=1).astype(np.int8)

    def key(self, token: str) -> str:
        """The key of any token, whether or not the corpus has it. The main language goes first."""
        if japanese.is_morpheme(token):
            return japanese.analyse_morpheme(token).key
        tag, _, token = token.rpartition(TAG_END)
        first = self._analysers.get(tag) or self._analysers[self.language.tag]
        analysers, folded = [first, *self._analysers.values()], fold(token)
        keys = (analyse(token, folded).key for analyse in analysers)
        return next((key for key in keys if key in self.numbers), first(token, folded).key)


def _looks_common(term: str, language: Language) -> bool:
    """Whether the term is an acronym that only its capitals tell from a common word."""
    word = fold(term)
    acronym = len(term) > 1 and term.isalpha() and term.isupper()
    return acronym and (language.is_function_word(word) or language.is_common_word(word))


def _unmarked_language(
    folded: list[str], marks: list[str], spaced: np.ndarray, counts: np.ndarray
) -> str:
    """The language of the documents that were not recognised one by one, taken together."""
    words: dict[str, float] = {}
    marked: dict[str, float] = {}
    for word, mark, own, count in zip(folded, marks, spaced.tolist(), counts.tolist(), strict=True):
        if mark:
            marked[mark] = marked.get(mark, 0) + count
        elif own:
            words[word] = words.get(word, 0) + count
    return languages.detect(words, marked, float(counts[~spaced].sum()))


def _at_home(folded: list[str], tags: list[str], counts: np.ndarray) -> list[str]:
    """The tags, with the foreign words of English documents given to the language that uses them.

    A page that is half translated would otherwise make a second word of each.
    """
    homes: dict[str, tuple[int, str]] = {}
    rows = list(zip(folded, tags, counts.tolist(), strict=True))
    for word, tag, count in rows:
        if tag != english.TAG:
            homes[word] = max(homes.get(word, (0, "")), (count, tag))
    own = languages.get(english.TAG)

    def is_foreign(word: str, count: int) -> bool:
        elsewhere = word in homes and homes[word][0] > count
        return elsewhere and not own.is_function_word(word) and not own.is_common_word(word)

    return [
        homes[word][1] if tag == english.TAG and is_foreign(word, count) else tag
        for word, tag, count in rows
    ]


def _keys_apart(analyses: list[Analysis], tags: list[str], main: str) -> list[str]:
    """Each type's key. One language's function word never shares it with another's content word.

    Where they would, as German and English `die` do, the main language keeps the plain key.
    """
    keys = [analysis.key for analysis in analyses]
    if len(set(tags)) > 1:
        function: dict[str, set[str]] = {}
        content: dict[str, set[str]] = {}
        for (_, key, pos), tag in zip(analyses, tags, strict=True):
            (function if pos > LAST_CONTENT else content).setdefault(key, set()).add(tag)
        shared = {key for key in function.keys() & content.keys() if function[key] != content[key]}
        for i, (_, key, pos) in enumerate(analyses):
            if key in shared and (pos > LAST_CONTENT) != (main in function[key]):
                keys[i] = f"{key}~"
    return keys


def _usages(
    folded: list[str],
    chosen: np.ndarray,
    capital: np.ndarray,
    contexts: Contexts,
    language: Language,
) -> dict[str, Usage]:
    """By folded word. Capitals in headings count only for a name that is seen nowhere else."""
    numbers: dict[str, int] = {}
    types = np.flatnonzero(chosen)
    groups = np.array([numbers.setdefault(folded[i], len(numbers)) for i in types.tolist()], int)

    def summed(column: np.ndarray) -> np.ndarray:
        return np.bincount(groups, column[types])

    running = contexts.inner - contexts.in_heading
    inner, capitalised = summed(running), summed(running * capital)
    in_headings, words = summed(contexts.in_heading * capital), list(numbers)
    if language.tag.partition("-")[0] == english.TAG:
        for i in np.flatnonzero((inner == 0) & (in_headings > 0)).tolist():
            if not language.is_common_word(words[i]):
                inner[i] = capitalised[i] = in_headings[i]
    else:  # other languages do not write their headings in capitals
        inner, capitalised = summed(contexts.inner), summed(contexts.inner * capital)
    after = summed(contexts.after_determiner), summed(contexts.after_article)
    columns = (summed(contexts.total), inner, capitalised, *after)
    return dict(zip(words, map(Usage, *(column.tolist() for column in columns)), strict=True))
