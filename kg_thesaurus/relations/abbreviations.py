"""Abbreviations and variants, from the definitions that the text gives."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.measures.occurrences import incidence
from kg_thesaurus.relations.inputs import Chunk, RelationInputs, Suggestion
from kg_thesaurus.text import frequent
from kg_thesaurus.text.abbreviations.model import Kind
from kg_thesaurus.text.normalise import fold

# How often one definition is right. From INITIALS to ONE_LETTER these are a little under those on
# the development half of Ab3P, whose text has no code. The others are rough estimates.
PRECISION = {
    Kind.STATED: 0.95,
    Kind.INITIALS: 0.98,
    Kind.LETTERS: 0.95,
    Kind.SKIPPING: 0.8,
    Kind.LOOSE: 0.65,
    Kind.ONE_LETTER: 0.8,
    Kind.CONTRACTION: 0.8,
    Kind.TRANSLATED: 0.6,
    Kind.LABEL: 0.6,
    Kind.SPELLING: 0.92,
    Kind.TRANSCRIPTION: 0.92,
    Kind.READING: 0.7,
}
SURE = 0.9
MOST_AGREEMENT = 4  # writers repeat one another's mistakes, so further definitions add nothing
STRAY_SHARE = 0.1  # a meaning with fewer of the definitions than this is a stray one
COMMON_ZIPF = 3.5
FEW_DOCUMENTS = 5  # without the long form; so few need no sign of the meaning
LEAST_SIGN = 0.1  # the share of a short form's documents that have the long one too
LEAST_SIMILARITY = 0.3
Documents = dict[int, np.ndarray]  # by word: those that use it
_SIGNS = re.compile(r"[\W_]+")


class _Pair(NamedTuple):
    """A row of `Corpus.definitions`."""

    short: int
    long: int
    kind: int
    times: int
    wordings: int
    sentence: int


def find(material: RelationInputs) -> list[Suggestion]:
    """A suggestion for each meaning of each short form, and for each variant."""
    corpus = material.corpus
    by_short: defaultdict[int, list[_Pair]] = defaultdict(list)
    variants: dict[tuple[int, int], _Pair] = {}
    for pair in map(_Pair._make, corpus.definitions.tolist()):
        if pair.kind < Kind.SPELLING:
            by_short[pair.short].append(pair)
        else:
            rare, usual = max(pair[:2]), min(pair[:2])
            times = pair.times + (variants[rare, usual].times if (rare, usual) in variants else 0)
            variants[rare, usual] = pair._replace(short=rare, long=usual, times=times)
    close = material.similarity >= LEAST_SIMILARITY
    close &= np.isin(material.a, list(by_short))
    alike = set(zip(material.a[close].tolist(), material.b[close].tolist(), strict=True))
    documents = _documents(material)
    found = [
        one
        for pairs in by_short.values()
        for one in _abbreviations(corpus, pairs, alike, documents)
    ]
    taken = {frozenset(one[:2]) for one in found}
    ways = Counter(rare for rare, _ in variants)
    for pair in variants.values():
        if frozenset(pair[:2]) not in taken:
            found.append(_variant(corpus, pair, documents, alone=ways[pair.short] == 1))
    return found


def _abbreviations(
    corpus: Corpus, pairs: list[_Pair], alike: set[tuple[int, int]], documents: Documents
) -> Iterator[Suggestion]:
    meanings = _meanings(corpus, pairs)
    total = sum(pair.wordings for pair in pairs)
    for meaning in meanings:
        best, wordings = meaning[0], sum(pair.wordings for pair in meaning)
        confidence = _confidence(best.kind, wordings)
        if best.kind > Kind.LETTERS or wordings < STRAY_SHARE * total:
            confidence *= (wordings / total) ** (0.5 if best.kind > Kind.LETTERS else 0.1)
        if len(meanings) > 1:
            doubt = f"one of {len(meanings)} meanings"
        else:
            doubt = _unsafe(corpus, best.short) or _unsupported(meaning, alike, documents)
        reason = _defined(sum(pair.times for pair in meaning)) + (f"; {doubt}" if doubt else "")
        sure = confidence >= SURE and not doubt
        yield Suggestion(
            best.short, best.long, "abbreviation", confidence, sure, reason, best.sentence
        )


def _variant(corpus: Corpus, pair: _Pair, documents: Documents, *, alone: bool) -> Suggestion:
    confidence = _confidence(pair.kind, pair.wordings)
    doubt = "" if alone else "also a variant of another word"
    if pair.kind == Kind.READING:
        doubt = "a reading, which other words may share"
    elif pair.wordings == 1 and documents[pair.short].size > FEW_DOCUMENTS:
        doubt = doubt or _unsafe(corpus, pair.short)
    reason = _defined(pair.times) + (f"; {doubt}" if doubt else "")
    sure = confidence >= SURE and not doubt
    return Suggestion(pair.short, pair.long, "variant", confidence, sure, reason, pair.sentence)


def _defined(times: int) -> str:
    return "defined once" if times == 1 else f"defined {times:,} times"


def _confidence(kind: int, wordings: int) -> float:
    """Each further sentence that agrees multiplies the odds."""
    chance = PRECISION[Kind(kind)]
    odds = chance / (1 - chance) * min(wordings, MOST_AGREEMENT) ** 1.5
    return min(0.99, odds / (1 + odds))


def _meanings(corpus: Corpus, pairs: list[_Pair]) -> list[list[_Pair]]:
    """One short form's pairs, grouped by meaning, each with its usual long form first."""
    texts = corpus.vocabulary.texts
    meanings: list[list[_Pair]] = []
    for pair in sorted(pairs, key=lambda pair: (-pair.wordings, pair.kind, pair.long)):
        same = (own for own in meanings if _is_same(texts[own[0].long], texts[pair.long]))
        if meaning := next(same, None):
            meaning.append(pair)
        else:
            meanings.append([pair])
    return meanings


def _is_same(one: str, other: str) -> bool:
    """Whether two long forms differ only in signs, endings, a slip or words that were added."""
    short, long = sorted((_SIGNS.sub("", fold(text)) for text in (one, other)), key=len)
    if short in long and 2 * len(short) >= len(long):
        return True
    words = [_SIGNS.split(fold(text)) for text in (one, other)]
    if len(words[0]) == len(words[1]) > 1:
        return all(_is_same_word(*both) for both in zip(*words, strict=True))
    return SequenceMatcher(None, short, long).ratio() >= (0.88 if long.isascii() else 0.8)


def _is_same_word(one: str, other: str) -> bool:
    stem = max(4, min(len(one), len(other)) - 3)
    return one[:stem] == other[:stem] or SequenceMatcher(None, one, other).ratio() >= 0.88


def _unsafe(corpus: Corpus, word: int) -> str:
    """Why a search for this short form should not find its long form, if it should not."""
    vocabulary = corpus.vocabulary
    text, tag = vocabulary.texts[word], vocabulary.languages[word].partition("-")[0]
    if len(_SIGNS.sub("", text)) < 2:
        return "a single letter"
    if tag == "ja" or not (common := frequent.zipf(tag, COMMON_ZIPF)):
        return ""
    # Search ignores case, so ALL is as unsafe as all, if the text uses that.
    lower = corpus.numbers.get(text.lower(), word)
    plain = text[1:].islower() or vocabulary.counts[lower] > vocabulary.counts[word]
    if text.lower() in corpus.others or (plain and text.lower() in common):
        return "also a common word"
    return ""


def _unsupported(meaning: list[_Pair], alike: set[tuple[int, int]], documents: Documents) -> str:
    """Why one definition cannot speak for all the uses of its short form, if it cannot."""
    short = meaning[0].short
    if sum(pair.wordings for pair in meaning) > 1 or (short, meaning[0].long) in alike:
        return ""
    if (using := documents[short].size) <= FEW_DOCUMENTS:
        return ""
    others = np.setdiff1d(documents[short], documents[meaning[0].long], assume_unique=True).size
    if others <= FEW_DOCUMENTS or using - others - 1 >= LEAST_SIGN * using:
        return ""
    return f"used in {others:,} documents that lack the full form"


def _documents(material: RelationInputs) -> Documents:
    """For every word of a definition."""
    corpus = material.corpus
    words = np.union1d(corpus.definitions["short"], corpus.definitions["long"])
    if not len(words):
        return {}
    found = sparse.hstack(list(material.scan(partial(_passages_with, words))), format="csr")
    homes = np.searchsorted(corpus.first_sentences, material.passages, side="right") - 1
    found = sparse.csr_array(
        (found.data, homes[found.indices], found.indptr), (len(words), homes[-1])
    )
    found.sum_duplicates()
    return dict(zip(words.tolist(), np.split(found.indices, found.indptr[1:-1]), strict=True))


def _passages_with(words: np.ndarray, stretch: Chunk) -> sparse.csr_array:
    uses = stretch.uses
    return incidence(uses.tokens, uses.size, uses.sentences[stretch.passages])[words]
