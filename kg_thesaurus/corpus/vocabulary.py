"""From a stream of tokens to a Corpus: decide what the words are, and rewrite the text in them."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from kg_thesaurus.compiled import kernel
from kg_thesaurus.corpus import spelling
from kg_thesaurus.corpus.model import Corpus, Vocabulary
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.corpus.stream import Stream
from kg_thesaurus.errors import InputError
from kg_thesaurus.text.kinds import LAST_CONTENT, Kind
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.matching import Matches, match
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.phrases import find_phrases
from kg_thesaurus.text.repeats import repeated
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.tokens import tokenise

MOST_FUNCTION_WORDS = 1000  # kept as contexts of their own; rarer ones share a token by kind
Pattern = tuple[int, ...]


def default_min_count(tokens: int) -> int:
    """1 for a page, 2 for 100 kB, 5 for 5 MB, 11 for 80 MB and 24 for 1 GB of English."""
    return 1 if tokens < 1000 else max(2, round((tokens / 1e6) ** 0.29 * 5))


def build_corpus(stream: Stream, settings: WordSettings) -> Corpus:
    """The stream's tokens are overwritten."""
    tokens, sentences = stream.tokens, stream.sentences
    if not len(tokens):
        raise InputError("The files have no words.")
    fixed = {fold(term) for term in settings.protected}
    lexicon = Lexicon(
        stream.types, tokens, sentences, settings.language, fixed, lemmas=not settings.tokenised
    )
    listed = _Listed(lexicon, settings)
    numeric = lexicon.type_kinds == Kind.NUMBER
    repeats = repeated(tokens, sentences, np.where(numeric, 0, lexicon.entry + 1))
    least = settings.min_count or default_min_count(len(tokens) - int(repeats.sum()))
    mentions = listed.mentions(tokens, sentences)

    found: list[Pattern] = []
    if settings.phrases and not settings.tokenised:
        found = find_phrases(tokens, sentences, repeats, lexicon, max(5, least))
    patterns, matches = _join_phrases(stream, repeats, lexicon, listed, found, least)

    # A unit is an entry or a phrase. Units with one key are one word.
    numbers = dict(lexicon.numbers)
    phrase_keys = (_key(lexicon, pattern) for pattern in patterns)
    phrase_units = [numbers.setdefault(key, len(numbers)) for key in phrase_keys]
    for key in listed.preferred.values():
        numbers.setdefault(key, len(numbers))
    keys = list(numbers)
    merged = np.arange(len(keys), dtype=np.int32)
    for variant, key in listed.preferred.items():
        if variant in numbers:
            merged[numbers[variant]] = numbers[key]
    unit_of_type = merged[lexicon.entry]
    unit_of_match = merged[np.array(phrase_units, np.int32)][matches.patterns]
    kinds = np.zeros(len(keys), np.int8)
    kinds[phrase_units] = [_phrase_kind(lexicon, pattern) for pattern in patterns]
    kinds[: len(lexicon.kinds)] = lexicon.kinds

    alone, fresh = _count_singles(tokens, repeats, tuple(matches), len(lexicon.entry))
    counts = _sum(unit_of_type, alone, len(keys)) + np.bincount(unit_of_match, None, len(keys))
    evidence = _sum(unit_of_type, fresh, len(keys))
    evidence += _sum(unit_of_match, ~repeats[matches.starts], len(keys))
    kinds[[numbers[key] for key in listed.stopped if key in numbers]] = Kind.FUNCTION
    wanted = merged[[numbers[key] for key in listed.texts if key in numbers]]
    wanted = wanted[counts[wanted] > 0]
    kinds[wanted[kinds[wanted] > LAST_CONTENT]] = Kind.NOUN
    is_word = (kinds <= LAST_CONTENT) & (evidence >= least)
    is_word[wanted] = True

    def by_frequency(chosen: np.ndarray) -> list[int]:
        units = np.flatnonzero(chosen).tolist()
        rows = zip((-evidence[units]).tolist(), map(keys.__getitem__, units), units, strict=True)
        return [unit for _, _, unit in sorted(rows)]

    if not (words := by_frequency(is_word)):
        raise InputError(
            "No listed term is in the text."
            if settings.terms
            else f"No word is seen {least} times or more. Lower --min-count, or add text."
        )
    word_of = np.full(len(keys), -1, np.int32)
    word_of[words] = np.arange(len(words))
    initial = sentences[np.searchsorted(sentences, matches.starts)] == matches.starts
    forms = chain(
        spelling.single_forms(lexicon, word_of[merged], alone),
        spelling.phrase_forms(lexicon, tokens, initial, matches, word_of[unit_of_match]),
    )
    spellings = spelling.choose(forms, [keys[u] for u in words], listed.texts, lexicon.language)

    # Units that are written alike are one word too, whatever the analyser made of them.
    numbered: dict[str, int] = {}
    word_of[words] = [numbered.setdefault(own[0], len(numbered)) for own in spellings]
    leaders = np.unique(word_of[words], return_index=True)[1].tolist()
    functional = (kinds > LAST_CONTENT) & (kinds != Kind.NUMBER) & (evidence >= least)
    others = by_frequency(functional)[:MOST_FUNCTION_WORDS]
    token_of = np.where(is_word, word_of, len(leaders) + len(others) + kinds.astype(np.int32))
    token_of[others] = len(leaders) + np.arange(len(others))
    words = [words[i] for i in leaders]
    for variant, key in listed.variants.items():
        if (word := word_of[numbers[key]]) >= 0 and variant not in spellings[leaders[word]]:
            spellings[leaders[word]].append(variant)
    vocabulary = Vocabulary(
        [keys[unit] for unit in words],
        list(numbered),
        [spellings[i] for i in leaders],
        _sum(word_of[is_word], counts[is_word], len(words)).tolist(),
        lexicon.language,
        least,
        listed.terms,
    )

    joined = (matches.starts, matches.lengths, token_of[unit_of_match].astype(np.int64))
    size = _rewrite(tokens, sentences, repeats, token_of[unit_of_type], *joined)
    token_kinds = np.concatenate([kinds[words + others], np.array(list(Kind), np.int8)])
    return Corpus(
        vocabulary,
        tokens[:size],
        sentences,
        stream.documents,
        token_kinds,
        _sum(token_of, evidence, len(token_kinds)),
        mentions,
        [keys[unit] for unit in others] + [f"<{kind.name.lower()}>" for kind in Kind],
        stream.files,
        stream.shards,
    )


class _Listed:
    """The user's terms, protected terms, variants and stop words, in the corpus's own keys."""

    def __init__(self, lexicon: Lexicon, settings: WordSettings) -> None:
        self.lexicon = lexicon
        variants = settings.variants
        kept = [*settings.protected, *variants.values(), *settings.terms]
        every = [*kept, *variants, *settings.stop_words]
        lines = [" ".join(split_sentences(term, by_line=True)) for term in every]
        self.parts = {
            term: [lexicon.key(token) for token in tokens]
            for term, tokens in zip(every, tokenise(lines, settings.cutting), strict=True)
        }
        key = {term: "".join(parts) for term, parts in self.parts.items()}
        self.preferred = {key[variant]: key[to] for variant, to in variants.items()}
        shortest_last = sorted(kept, key=lambda term: (len(term), term), reverse=True)
        self.texts = {key[term]: term for term in shortest_last if key[term] not in self.preferred}
        self.texts.update({key[term]: term for term in sorted(variants.values())})
        self.stopped = {key[word] for word in settings.stop_words}
        self.variants = {variant: key[to] for variant, to in sorted(variants.items())}
        term_keys = {self.preferred.get(key[term], key[term]) for term in settings.terms}
        self.terms = {k: self.texts[k] for k in sorted(term_keys, key=self.texts.__getitem__)}
        self.phrases = [p for term in every for p in self._patterns(term) if len(p) > 1]

    def _patterns(self, term: str) -> Iterable[Pattern]:
        """The term as its words, and as one hyphenated or closed word."""
        numbers, parts = self.lexicon.numbers, self.parts[term]
        ways = (keys for keys in (parts, ["".join(parts)]) if keys)
        return {tuple(map(numbers.__getitem__, w)) for w in ways if all(k in numbers for k in w)}

    def mentions(self, tokens: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """Every occurrence of a term, even inside a longer one, as a search engine would see it."""
        first = {key: number for number, key in enumerate(self.terms)}
        owners: dict[Pattern, int] = {}
        for term, parts in self.parts.items():
            key = "".join(parts)
            if (owner := first.get(self.preferred.get(key, key))) is not None:
                owners.update(dict.fromkeys(self._patterns(term), owner))
        if not owners:
            return np.empty((0, 2), np.int32)
        found = match(tokens, sentences, self.lexicon.entry, list(owners), overlapping=True)
        sentence = np.searchsorted(sentences, found.starts, side="right") - 1
        terms = np.array(list(owners.values()))[found.patterns]
        return np.column_stack([sentence, terms]).astype(np.int32)


def _join_phrases(
    stream: Stream,
    repeats: np.ndarray,
    lexicon: Lexicon,
    listed: _Listed,
    found: Sequence[Pattern],
    least: int,
) -> tuple[list[Pattern], Matches]:
    """Match the longest terms, then again without those that longer ones left too rare."""
    given = set(listed.phrases)
    # A term that kgt finds must not swallow one that the user listed.
    reserved = {lexicon.numbers.get(key) for key in (*listed.texts, *listed.preferred)}
    reserved.update(entry for pattern in given for entry in pattern[:1] + pattern[-1:])
    reserved.update(lexicon.numbers.get(key) for key in listed.stopped)
    patterns = sorted(given.union(p for p in found if reserved.isdisjoint(p)))
    matches = match(stream.tokens, stream.sentences, lexicon.entry, patterns)
    counts = np.bincount(matches.patterns, ~repeats[matches.starts], len(patterns))
    patterns = [
        p for p, n in zip(patterns, counts, strict=True) if n >= max(5, least) or p in given
    ]
    return patterns, match(stream.tokens, stream.sentences, lexicon.entry, patterns)


def _key(lexicon: Lexicon, pattern: Pattern) -> str:
    return "".join(lexicon.keys[entry] for entry in pattern)


def _phrase_kind(lexicon: Lexicon, pattern: Pattern) -> Kind:
    return Kind.NAME if any(lexicon.kinds[entry] == Kind.NAME for entry in pattern) else Kind.NOUN


def _sum(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(groups, values, size).astype(np.int64)


@kernel
def _count_singles(
    tokens: np.ndarray, repeats: np.ndarray, matches: tuple[np.ndarray, ...], types: int
) -> tuple[np.ndarray, np.ndarray]:
    """By type, outside the matches: all occurrences, and those that are not repeats."""
    every, fresh = np.zeros(types, np.int64), np.zeros(types, np.int64)
    starts, lengths = matches[0], matches[1]
    i = 0
    for m in range(len(starts) + 1):
        for j in range(i, starts[m] if m < len(starts) else len(tokens)):
            every[tokens[j]] += 1
            fresh[tokens[j]] += not repeats[j]
        if m < len(starts):
            i = starts[m] + lengths[m]
    return every, fresh


@kernel
def _rewrite(
    tokens: np.ndarray,
    sentences: np.ndarray,
    repeats: np.ndarray,
    token_of_type: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    joined: np.ndarray,
) -> int:
    """In place: renumber, join the matches and drop the repeats. Returns the new length."""
    size = i = m = 0
    for s in range(1, len(sentences)):
        while i < sentences[s]:
            token, length = token_of_type[tokens[i]], 1
            if m < len(starts) and starts[m] == i:
                token, length = joined[m], lengths[m]
                m += 1
            if not repeats[i]:
                tokens[size] = token
                size += 1
            i += length
        sentences[s] = size
    return size
