"""Group a corpus's distinct tokens into entries: one for all forms and spellings of a word."""

from collections.abc import Collection
from functools import cache
from itertools import compress
from operator import itemgetter, ne

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.text import capitals, case_variants, detection, languages
from kg_thesaurus.text.capitals import Contexts
from kg_thesaurus.text.identifiers import identifiers
from kg_thesaurus.text.languages import Language
from kg_thesaurus.text.lemmas import (
    Analysis,
    CorpusUsage,
    Usage,
    analyse_morpheme,
    is_morpheme,
    is_plural_acronym,
)
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech
from kg_thesaurus.text.string_numbers import numbered, renumbered
from kg_thesaurus.text.tallies import tally
from kg_thesaurus.text.tokens import TAG_END

# A language with less than both of these is not worth the seconds that its dictionary takes.
_LEAST_SHARE, _LEAST_TOKENS = 0.01, 20_000


class _Types:
    """A corpus's types as they are written, with their counts, and their folded words.

    By type: `written`, `folded`, `word` (into `words`), `counts`, `marks` (its documents' tag, or
    ""), and the masks `spaced` (not a morpheme) and `capital`.
    """

    def __init__(self, types: list[str], tokens: np.ndarray) -> None:
        self.spaced = ~np.fromiter(map(is_morpheme, types), bool)
        self.marks = [token.rpartition(TAG_END)[0] if TAG_END in token else "" for token in types]
        self.written = [
            token if token.isalpha() else token.rpartition("\t")[2].rpartition(TAG_END)[2]
            for token in types
        ]
        self.numbers, self.word = numbered(map(fold, self.written))
        self.words = np.array(list(self.numbers), object)
        self.folded = self.words[self.word]
        self.capital = np.fromiter(map(ne, self.written, map(str.lower, self.written)), bool)
        self.counts = tally(tokens, len(types))

    def among(self, words: Collection[str]) -> np.ndarray:
        """A mask of the types that are one of these folded words."""
        chosen = np.zeros(len(self.words), bool)
        chosen[[self.numbers[word] for word in words if word in self.numbers]] = True
        return chosen[self.word]

    def words_of(self, types: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The distinct folded words of these types, and each type's place among them."""
        words, places = np.unique(self.word[types], return_inverse=True)
        return self.words[words].tolist(), places


class _Analyser:
    """Analyses tokens in one language, given how the corpus's text in it uses them."""

    def __init__(self, language: Language, usage: CorpusUsage, acronyms: set[str]) -> None:
        self.language, self.usage, self.acronyms = language, usage, acronyms

    def __call__(self, token: str, folded: str) -> Analysis:
        special = self.with_capitals(token, folded) if token != folded else None
        return special or self.language.analyse(folded, self.usage)

    def with_capitals(self, token: str, folded: str) -> Analysis | None:
        """The analysis of a token whose capitals make it more than its folded word."""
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

    By type: `written`, `counts`, `inner` (counts inside sentences), `entry`, `type_pos` and
    `is_lemma`. By entry: `keys`, `pos`, `is_segmented` (a morpheme) and `entry_language`.
    `taggable` has a mask of types for each language with a tagger. `language` is the main one of
    the spaced words. If a tag is given, all those are in it; otherwise each is in its document's.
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
        workers: Workers | None = None,
    ) -> None:
        seen = _Types(types, tokens)
        self.written, self.counts, spaced = seen.written, seen.counts, seen.spaced
        names, group = ([language], np.zeros(len(types), int)) if language else _groups(seen)
        members = [group == number for number in range(len(names))]
        cues, shapes = _cues_and_shapes(seen, names, members)
        contexts = capitals.count_contexts(tokens, sentences, cues, shapes, workers or Workers())
        self.inner = contexts.inner.copy()

        wordlike = np.array([word[:1].isalpha() for word in seen.numbers], bool)[seen.word]
        sizes = np.bincount(group, self.counts * (spaced & wordlike), len(names))
        self.language = languages.get(names[sizes.argmax()])
        self._analysers = {}
        analyses = list(map(analyse_morpheme, compress(types, (~spaced).tolist())))
        which = np.cumsum(~spaced) - 1  # each type's place in `analyses`
        for number, tag in enumerate(names):
            own, chosen = languages.get(tag), np.flatnonzero(spaced & members[number])
            enough = sizes[number] >= min(_LEAST_TOKENS, _LEAST_SHARE * sizes.sum())
            words, places = seen.words_of(chosen)
            within = Contexts(*(column[chosen] for column in contexts))
            usages = _usages(words, places, seen.capital[chosen], within, own)
            kept = {term for term in protected if _looks_common(term, own)}
            others = {fold(term) for term in protected if term not in kept}
            usage = CorpusUsage(usages, others, lemmas and bool(enough or tag == languages.DEFAULT))
            written = list(map(self.written.__getitem__, chosen.tolist()))
            acronyms = capitals.acronyms(written, within, own, usage) | kept
            self._analysers[tag] = analyser = _Analyser(own, usage, acronyms)
            which[chosen] = len(analyses) + places
            analyses += [own.analyse(word, usage) for word in words]
            for type_, token, word in zip(chosen, written, seen.folded[chosen], strict=True):
                if token != word and (special := analyser.with_capitals(token, word)):
                    which[type_] = len(analyses)
                    analyses.append(special)

        lemma, key, pos = (
            np.fromiter(map(itemgetter(field), analyses), kind)[which]
            for field, kind in enumerate((object, object, np.int8))
        )
        uses = dict(zip(seen.numbers, np.bincount(seen.word, self.counts).tolist(), strict=True))
        pos[seen.among(identifiers(uses).difference(map(fold, protected)))] = PartOfSpeech.NUMBER
        self.type_pos, self.is_lemma = pos, lemma == seen.folded
        self._rejoined: dict[str, str] = {}  # the keys that capitals or a plural had set apart
        for number, tag in enumerate(names if lemmas else ()):
            if (own := languages.get(tag)).has_tagger:
                free = spaced & members[number] & ~seen.among(set(map(fold, protected)))
                self._rejoin(seen, key, free & (pos <= LAST_CONTENT), own, tokens, sentences)
        main = names.index(self.language.tag)
        self.numbers, self.entry = _entries(key, pos > LAST_CONTENT, group, main)  # by key
        self.keys = list(self.numbers)
        self.is_segmented = np.zeros(len(self.keys), bool)
        self.is_segmented[self.entry[~spaced]] = True
        taggable = (n for n, tag in enumerate(names) if languages.get(tag).has_tagger)
        self.taggable = {names[number]: spaced & members[number] for number in taggable}
        shares = np.zeros((len(self.keys), len(names) + 1), np.float32)
        np.add.at(shares, (self.entry, np.where(spaced, group, len(names))), self.counts)
        self.grammars = languages.grammars(names)
        names.append(languages.SEGMENTED)
        self.entry_language = [names[number] for number in shares.argmax(axis=1).tolist()]
        votes = np.zeros((len(self.keys), len(PartOfSpeech)), np.float32)
        np.add.at(votes, (self.entry, self.type_pos), self.counts)
        votes[:, PartOfSpeech.VERB] *= 2  # an uninflected verb is taken for a noun
        # 寺 is a word, though it is more often a suffix.
        votes[:, [PartOfSpeech.PREFIX, PartOfSpeech.SUFFIX]] /= 8
        self.pos = votes.argmax(axis=1).astype(np.int8)

    def _rejoin(
        self,
        seen: _Types,
        keys: np.ndarray,
        free: np.ndarray,
        language: Language,
        *text: np.ndarray,
    ) -> None:
        """Change `keys`, by type, so that case variants and plurals of one meaning share one.

        Only the types in the mask `free` may change. `text` is the tokens and the sentences.
        """
        numbers, entry = numbered(keys)
        own = zip(keys[free].tolist(), seen.folded[free].tolist(), strict=True)
        apart = {(key, word) for key, word in own if key.isupper() or key[-1] == word[-1] == "s"}
        plain = {key: case_variants.plain_form(key, word, language) for key, word in sorted(apart)}
        pairs = {numbers[a]: numbers[b] for a, b in plain.items() if a != b and b in numbers}
        is_name = 2 * np.bincount(entry, self.counts * seen.capital) > np.bincount(
            entry, self.counts
        )
        same = case_variants.same_words(pairs, entry, is_name, *text) if pairs else {}
        names = list(numbers)
        self._rejoined |= {names[one]: names[other] for one, other in same.items()}
        for type_ in np.flatnonzero(np.isin(entry, list(same))).tolist():
            self.is_lemma[type_] &= keys[type_].isupper()
            keys[type_] = self._rejoined[keys[type_]]

    def key(self, token: str) -> str:
        """The key of any token, whether or not the corpus has it. The main language goes first."""
        if is_morpheme(token):
            return analyse_morpheme(token).key
        tag, _, token = token.rpartition(TAG_END)
        first = self._analysers.get(tag) or self._analysers[self.language.tag]
        analysers, folded = [first, *self._analysers.values()], fold(token)
        keys = (analyse(token, folded).key for analyse in analysers)
        keys = (self._rejoined.get(key, key) for key in keys)
        known = next((key for key in keys if key in self.numbers), None)
        return first(token, folded).key if known is None else known


def _looks_common(term: str, language: Language) -> bool:
    """Whether the term is an acronym that only its capitals tell from a common word."""
    word = fold(term)
    acronym = len(term) > 1 and term.isalpha() and term.isupper()
    return acronym and (language.is_function_word(word) or language.is_common_word(word))


def _groups(seen: _Types) -> tuple[list[str], np.ndarray]:
    """The corpus's language tags, the default among them, and the number of each type's tag.

    A type has its documents' language. Unrecognised documents are identified all together.
    """
    marks, mark = numbered(seen.marks)
    marked = dict(zip(marks, np.bincount(mark, seen.counts).tolist(), strict=True))
    marked.pop("", None)
    unmarked = np.flatnonzero(seen.spaced & (mark == marks.get("", -1)))
    words, places = seen.words_of(unmarked)
    counts = dict(zip(words, np.bincount(places, seen.counts[unmarked]).tolist(), strict=True))
    rest = detection.identify_rest(counts, marked, float(seen.counts[~seen.spaced].sum()))
    tags = sorted({rest, languages.DEFAULT, *marked})
    group = np.array([tags.index(tag or rest) for tag in marks], int)[mark]
    _regroup_foreign_words(seen, group, tags.index(languages.DEFAULT))
    used, group = renumbered(group)
    return list(dict.fromkeys([*(tags[number] for number in used), languages.DEFAULT])), group


def _regroup_foreign_words(seen: _Types, group: np.ndarray, default_group: int) -> None:
    """Move foreign words in the default language's documents to the language that uses them.

    A page that is half translated would otherwise make a second word of each.
    """
    foreign, own = group != default_group, languages.get(languages.DEFAULT)
    homes, groups = np.zeros(len(seen.words), int), max(default_group, group.max(initial=0)) + 1
    np.maximum.at(homes, seen.word[foreign], (seen.counts * groups + group)[foreign])
    most, home = np.divmod(homes[seen.word], groups)
    for type_ in np.flatnonzero(~foreign & (most > seen.counts)).tolist():
        if not (own.is_function_word(word := seen.folded[type_]) or own.is_common_word(word)):
            group[type_] = home[type_]


def _cues_and_shapes(
    seen: _Types, tags: list[str], members: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """By type, for `capitals.count_contexts`. `members` has a mask of types for each tag."""
    shapes = np.full(len(seen.written), capitals.LOWER, np.int8)
    shapes[seen.spaced] = list(map(capitals.shape, compress(seen.written, seen.spaced.tolist())))
    levels, lower = np.zeros_like(shapes), seen.spaced & (shapes == capitals.LOWER)
    for tag, own in zip(tags, members, strict=True):
        cues = languages.get(tag).cues
        levels += own & seen.among(cues.determiners)
        levels += own & seen.among(cues.articles)
        shapes[own & lower & seen.among(cues.function_words)] = capitals.MINOR
    return levels, shapes


def _entries(
    keys: np.ndarray, function: np.ndarray, group: np.ndarray, main: int
) -> tuple[dict[str, int], np.ndarray]:
    """Number the types' keys. One language's function word never shares another's content word's.

    Where they would, as German and English `die` do, the `main` group keeps the plain key.
    """
    numbers, entry = numbered(keys)
    used = np.zeros((2, len(numbers), max(main, group.max(initial=0)) + 1), bool)
    used[function.astype(int), entry, group] = True
    shared = used.any(axis=2).all(axis=0) & (used[0] != used[1]).any(axis=1)
    if not (apart := shared[entry] & (function != used[1, entry, main])).any():
        return numbers, entry
    keys[apart] += "~"
    return numbered(keys)


def _usages(
    words: list[str],
    places: np.ndarray,
    capital: np.ndarray,
    contexts: Contexts,
    language: Language,
) -> dict[str, Usage]:
    """By folded word, from arrays by type, of which `places` has each one's word.

    Capitals in headings count only for a name that is seen nowhere else.
    """

    def summed(column: np.ndarray) -> np.ndarray:
        return np.bincount(places, column).astype(np.int64)

    running = contexts.inner - contexts.in_heading
    inner, capitalised = summed(running), summed(running * capital)
    in_headings = summed(contexts.in_heading * capital)
    if language.capitalises_headings:
        unseen = np.flatnonzero((inner == 0) & (in_headings > 0)).tolist()
        names = [i for i in unseen if not language.is_common_word(words[i])]
        inner[names] = capitalised[names] = in_headings[names]
    else:
        inner, capitalised = summed(contexts.inner), summed(contexts.inner * capital)
    after = summed(contexts.after_determiner), summed(contexts.after_article)
    columns = (summed(contexts.total), inner, capitalised, *after)
    shared = cache(Usage)  # most words are rare, and have the same counts as many others
    return dict(zip(words, map(shared, *(column.tolist() for column in columns)), strict=True))
