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
from kg_thesaurus.relations.inputs import Chunk, RelationInputs
from kg_thesaurus.relations.relation import Findings, Relation
from kg_thesaurus.text import frequent, languages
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
FEW_DOCUMENTS = 5  # a short form in no more documents than this may have a single definition
LEAST_SIGN = 0.1  # or else this share of its documents must have the long form too
LEAST_SIMILARITY = 0.3
Documents = dict[int, np.ndarray]  # by word: those that use it
_SIGNS = re.compile(r"[\W_]+")


class _Pair(NamedTuple):
    """A row of `Corpus.form_pairs`."""

    short: int
    long: int
    kind: int
    times: int
    distinct: int  # `times`, without copies of one sentence
    sentence: int


def find(inputs: RelationInputs) -> Findings:
    """A suggestion for each meaning of each short form, and for each variant."""
    corpus = inputs.corpus
    by_short: defaultdict[int, list[_Pair]] = defaultdict(list)
    variants: dict[tuple[int, int], _Pair] = {}
    for pair in map(_Pair._make, corpus.form_pairs.tolist()):
        if pair.kind < Kind.SPELLING:
            by_short[pair.short].append(pair)
        else:
            rare, usual = max(pair[:2]), min(pair[:2])
            times = pair.times + (variants[rare, usual].times if (rare, usual) in variants else 0)
            variants[rare, usual] = pair._replace(short=rare, long=usual, times=times)
    close = inputs.similarity >= LEAST_SIMILARITY
    close &= np.isin(inputs.a, list(by_short))
    alike = set(zip(inputs.a[close].tolist(), inputs.b[close].tolist(), strict=True))
    documents = _documents(inputs)
    found: Findings = {}
    for pairs in by_short.values():
        found.update(_abbreviations(corpus, pairs, alike, documents))
    taken = {frozenset(one.words) for one in found}
    ways = Counter(rare for rare, _ in variants)
    for pair in variants.values():
        if frozenset(pair[:2]) not in taken:
            found[_variant(corpus, pair, documents, alone=ways[pair.short] == 1)] = pair.sentence
    return found


def _abbreviations(
    corpus: Corpus, pairs: list[_Pair], alike: set[tuple[int, int]], documents: Documents
) -> Iterator[tuple[Relation[int], int]]:
    meanings = _meanings(corpus, pairs)
    total = sum(pair.distinct for pair in pairs)
    for meaning in meanings:
        best, distinct = meaning[0], sum(pair.distinct for pair in meaning)
        confidence = _confidence(best.kind, distinct)
        if best.kind > Kind.LETTERS or distinct < STRAY_SHARE * total:
            confidence *= (distinct / total) ** (0.5 if best.kind > Kind.LETTERS else 0.1)
        if len(meanings) > 1:
            doubt = f"one of {len(meanings)} meanings"
        else:
            doubt = _unsafe(corpus, best.short) or _unsupported(meaning, alike, documents)
        reason = _defined(sum(pair.times for pair in meaning)) + (f"; {doubt}" if doubt else "")
        sure = confidence >= SURE and not doubt
        relation = Relation(best.short, best.long, "abbreviation", confidence, sure, reason)
        yield relation, best.sentence


def _variant(corpus: Corpus, pair: _Pair, documents: Documents, *, alone: bool) -> Relation[int]:
    confidence = _confidence(pair.kind, pair.distinct)
    doubt = "" if alone else "also a variant of another word"
    if pair.kind == Kind.READING:
        doubt = "a reading, which other words may share"
    elif pair.distinct == 1 and documents[pair.short].size > FEW_DOCUMENTS:
        doubt = doubt or _unsafe(corpus, pair.short)
    reason = _defined(pair.times) + (f"; {doubt}" if doubt else "")
    sure = confidence >= SURE and not doubt
    return Relation(pair.short, pair.long, "variant", confidence, sure, reason)


def _defined(times: int) -> str:
    return "defined once" if times == 1 else f"defined {times:,} times"


def _confidence(kind: int, distinct: int) -> float:
    """Each further sentence that agrees multiplies the odds."""
    chance = PRECISION[Kind(kind)]
    odds = chance / (1 - chance) * min(distinct, MOST_AGREEMENT) ** 1.5
    return min(0.99, odds / (1 + odds))


def _meanings(corpus: Corpus, pairs: list[_Pair]) -> list[list[_Pair]]:
    """One short form's pairs, grouped by meaning, each with its usual long form first."""
    texts = corpus.vocabulary.texts
    meanings: list[list[_Pair]] = []
    for pair in sorted(pairs, key=lambda pair: (-pair.distinct, pair.kind, pair.long)):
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
    if languages.get(tag).grammar.unspaced or not (common := frequent.zipf(tag, COMMON_ZIPF)):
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
    if sum(pair.distinct for pair in meaning) > 1 or (short, meaning[0].long) in alike:
        return ""
    if (using := documents[short].size) <= FEW_DOCUMENTS:
        return ""
    others = np.setdiff1d(documents[short], documents[meaning[0].long], assume_unique=True).size
    if others <= FEW_DOCUMENTS or using - others - 1 >= LEAST_SIGN * using:
        return ""
    return f"used in {others:,} documents that lack the full form"


def _documents(inputs: RelationInputs) -> Documents:
    """The documents that use each word that is in a definition."""
    corpus = inputs.corpus
    words = np.union1d(corpus.form_pairs["short"], corpus.form_pairs["long"])
    if not len(words):
        return {}
    found = sparse.hstack(list(inputs.scan(partial(_passages_with, words))), format="csr")
    homes = np.searchsorted(corpus.first_sentences, inputs.passages, side="right") - 1
    found = sparse.csr_array(
        (found.data, homes[found.indices], found.indptr), (len(words), homes[-1])
    )
    found.sum_duplicates()
    return dict(zip(words.tolist(), np.split(found.indices, found.indptr[1:-1]), strict=True))


def _passages_with(words: np.ndarray, chunk: Chunk) -> sparse.csr_array:
    uses = chunk.uses
    return incidence(uses.tokens, uses.size, uses.sentences[chunk.passages])[words]
