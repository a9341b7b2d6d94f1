"""What a corpus shows about each word as a term: its parts, and the features of its termhood."""

import re
from collections import Counter, defaultdict
from itertools import chain

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.corpus.phrases import Tagged
from kg_thesaurus.corpus.units import Units
from kg_thesaurus.corpus.word_lists import Pattern
from kg_thesaurus.measures.occurrences import spread
from kg_thesaurus.terms.candidates import Phrases
from kg_thesaurus.terms.people import find_people
from kg_thesaurus.terms.termhood import CHUNK, FEATURES, READING, generic
from kg_thesaurus.text import frequent, languages
from kg_thesaurus.text.grammar import Traits
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.marks import HEADINGS, Mark, kinds_of
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech

RAREST = 3e-7  # added to a word's frequency in the language, which may be 0
SECTIONS = 50
FEW = 10  # uses, which are too few to show that a name is only a part of others
PASSAGE = 500  # tokens
CODE_WEIGHT = 1.5  # of a use in a block of code, against one in prose
_SIGN = re.compile(r"[^\w '・-]|[\d_]|[a-z][A-Z]")


def usual_patterns(lexicon: Lexicon, units: Units, word_of: np.ndarray, size: int) -> list[Pattern]:
    """The entries that each word is most often made of."""
    entries = len(lexicon.keys)
    words = word_of[np.concatenate([units.preferred[:entries], units.of_pattern])]
    matched = np.bincount(units.matches.patterns, minlength=len(units.patterns))
    counts = np.concatenate([np.bincount(lexicon.entry, lexicon.counts), matched])
    order = np.lexsort((-counts, words))
    usual = order[np.searchsorted(words[order], np.arange(size))].tolist()
    return [(i,) if i < entries else units.patterns[i - entries] for i in usual]


def parts_of(patterns: list[Pattern], word_of_entry: np.ndarray) -> list[list[int]]:
    """For each word that is mostly written as several tokens, their words, with -1 for others."""
    words = word_of_entry.tolist()
    return [[words[entry] for entry in pattern] if len(pattern) > 1 else [] for pattern in patterns]


def term_features(
    corpus: Corpus,
    tagged: Tagged,
    patterns: list[Pattern],
    found: Phrases,
    cohesion: np.ndarray,
    marks: np.ndarray,
) -> np.ndarray:
    """A matrix of words by termhood.FEATURES. `patterns` are the words' usual ones.

    `marks` is words by Mark.
    """
    size, texts, lexicon = corpus.size, corpus.vocabulary.texts, tagged.lexicon
    lengths = np.array(list(map(len, patterns)))
    entries, starts = np.array(list(chain.from_iterable(patterns))), np.cumsum(lengths) - lengths
    content = tagged.pos[entries] <= LAST_CONTENT
    content |= np.repeat(~np.logical_or.reduceat(content, starts), lengths)
    heads, is_phrase = entries[starts + lengths - 1], lengths > 1

    total = max(1, tagged.counts.sum())
    general = np.log(_general_frequencies(lexicon, entries) + RAREST)
    specificity = np.log((tagged.counts + 0.5) / total) - general
    own = specificity[entries]
    mean = np.add.reduceat(own * content, starts) / np.add.reduceat(content * 1, starts)

    places = {pattern: place for place, pattern in enumerate(found.patterns)}
    place = np.array([places.get(pattern, -1) for pattern in patterns])
    evidence, counts = np.maximum(corpus.evidence[:size], 1), np.array(corpus.vocabulary.counts)
    sampled = np.maximum(
        evidence * total / max(1, corpus.evidence[size:].sum() + evidence[~is_phrase].sum()), 1
    )

    def of_phrase(column: np.ndarray, otherwise: np.ndarray | float) -> np.ndarray:
        return np.where(place >= 0, np.append(column, 0)[place], otherwise)

    def has(pos: PartOfSpeech) -> np.ndarray:
        return is_phrase & np.logical_or.reduceat(tagged.pos[entries] == pos, starts)

    holders = Counter(
        pattern[low:high]
        for pattern in found.patterns
        for low in range(len(pattern))
        for high in range(low + 1, len(pattern) + (low > 0))
    )
    sections = np.linspace(0, len(corpus.use_tokens), SECTIONS + 1).astype(np.int64)
    by_chance = SECTIONS * (1 - (1 - 1 / SECTIONS) ** counts)
    frequency, pos = np.log(sampled / total * 1e6), corpus.pos[:size]
    totals, names = corpus.vocabulary.counts, pos == PartOfSpeech.NAME
    traits = [own.traits(text) for own, text in zip(corpus.word_grammars, texts, strict=True)]
    outside = (corpus.counts[:size] + FEW) / (evidence + FEW)  # low for the PHONE of AQUOS PHONE
    free = np.minimum(1 - tagged.counted[heads], np.where(names, outside, 1))
    features = {
        "frequency": frequency,
        "specificity": mean,
        "head_specificity": specificity[heads],
        "least_specificity": np.minimum.reduceat(np.where(content, own, np.inf), starts),
        "most_specificity": np.maximum.reduceat(np.where(content, own, -np.inf), starts),
        "general_frequency": np.maximum.reduceat(np.where(content, general[entries], -99), starts),
        "productivity": np.log1p([holders.get(pattern, 0) for pattern in patterns]),
        "dispersion": np.log(np.maximum(spread(corpus.uses, sections), 1) / by_chance),
        "repeated": 1 - evidence / np.maximum(counts, evidence),
        "nominal": np.minimum(
            of_phrase(found.tagged, tagged.nominal[heads] * sampled) / sampled, 1
        ),
        "whole": np.minimum(of_phrase(found.whole, tagged.alone[heads] * sampled) / sampled, 1),
        "cohesion": of_phrase(cohesion, 0),
        "is_phrase": is_phrase,
        "extra_length": np.maximum(lengths - 2, 0),
        "is_linked": of_phrase(found.linked > 0, 0),
        "has_adjective": has(PartOfSpeech.ADJECTIVE) | has(PartOfSpeech.VERB),
        "is_name": names & [not text.isupper() for text in texts],
        "has_name": has(PartOfSpeech.NAME),
        "is_acronym": [text.isupper() and text.isalpha() and 1 < len(text) < 7 for text in texts],
        "is_verb": pos == PartOfSpeech.VERB,
        "is_adjective": pos == PartOfSpeech.ADJECTIVE,
        "is_adverb": pos == PartOfSpeech.ADVERB,
        "has_sign": [bool(_SIGN.search(text)) for text in texts],
        "is_hyphenated": ["-" in text for text in texts],
        "is_short": [len(text.encode()) < 4 for text in texts],
        "is_person": find_people(texts, totals, names, tagged.titled[heads], lexicon.grammars),
        "free": of_phrase(found.opening / found.tagged, free),
        "generic": generic(corpus.vocabulary.keys, frequency),
        "reach": _reach(corpus),
        "as_verb": np.where(is_phrase, 0, tagged.before_verb[heads]),
        "burstiness": _burstiness(corpus),
        "outside": corpus.counts[:size] / evidence,
        "is_unspaced": [grammar.unspaced for grammar in corpus.word_grammars],
        **dict(zip(Traits._fields, np.array(traits).T, strict=True)),
        **_structure_features(corpus, marks),
    }
    return np.column_stack([features[name] for name in FEATURES]).astype(np.float32)


def _structure_features(corpus: Corpus, marks: np.ndarray) -> dict[str, np.ndarray]:
    """How the authors set each word apart. All are 0 in plain text."""
    uses, times = np.array(corpus.vocabulary.counts), dict(zip(Mark, marks.T, strict=True))
    in_headings = np.zeros(corpus.size, int)
    if (is_heading := np.isin(kinds_of(corpus.layout), HEADINGS)).any():
        chosen = corpus.use_tokens[np.repeat(is_heading, np.diff(corpus.use_sentences))]
        in_headings = np.bincount(chosen, minlength=len(corpus.pos))[: corpus.size]
    as_label = times[Mark.HEADING] + times[Mark.BOLD] + times[Mark.TERM]
    in_prose = np.maximum(uses - in_headings - times[Mark.BOLD] - times[Mark.TERM], 0)
    return {
        **{f"as_{mark.name.lower()}": times[mark] > 0 for mark in Mark},
        "labels": np.log(np.maximum(as_label, 1)),
        "code_share": np.minimum(times[Mark.CODE] / (uses + 1), 1),
        "keyword": np.log(np.maximum(CODE_WEIGHT * times[Mark.LISTING] / (uses + 10), 1)),
        "furniture": np.log(np.maximum((uses - in_prose) / (in_prose + 3), 1)),
    }


def _burstiness(corpus: Corpus) -> np.ndarray:
    """By word: log(the passages that would hold it by chance / those that do)."""
    passages = len(corpus.use_tokens) // PASSAGE + 1
    starts = np.linspace(0, len(corpus.use_tokens), passages + 1).astype(np.int64)
    by_chance = passages * (1 - (1 - 1 / passages) ** np.array(corpus.vocabulary.counts))
    return np.log(np.maximum(by_chance, 1) / np.maximum(spread(corpus.uses, starts), 1))


def _reach(corpus: Corpus) -> np.ndarray:
    """By word: the chance that a random READING tokens of the corpus, taken in chunks, hold it."""
    chunks, read = -(-len(corpus.tokens) // CHUNK), READING // CHUNK
    if chunks <= read:
        return np.ones(corpus.size)
    starts = np.linspace(0, len(corpus.use_tokens), chunks + 1).astype(np.int64)
    holding = np.minimum(spread(corpus.uses, starts), corpus.evidence[: corpus.size])
    return 1 - (1 - read / chunks) ** np.maximum(holding, 0.5)


def _general_frequencies(lexicon: Lexicon, wanted: np.ndarray) -> np.ndarray:
    """By entry: how frequent its forms are in its language at large, where wordfreq knows that."""
    types = np.flatnonzero(np.isin(lexicon.entry, wanted))
    written = map(lexicon.written.__getitem__, types.tolist())
    forms = dict.fromkeys(
        zip(lexicon.entry[types].tolist(), map(str.casefold, written), strict=True)
    )
    by_tag = defaultdict(list)
    for pair in forms:
        by_tag[lexicon.entry_language[pair[0]]].append(pair)
    frequencies = np.zeros(len(lexicon.keys))
    for tag, pairs in by_tag.items():
        entries, own = zip(*pairs, strict=True)
        parts = {form: languages.get(tag).parts_of(form) for form in own}
        table = frequent.frequencies(tag.partition("-")[0], {*own, *chain(*parts.values())})
        # wordfreq has only the parts of a compound, which is far rarer than any of them.
        values = [
            table.get(form) or min([table.get(p, 0) for p in parts[form]] or [0]) / 100
            for form in own
        ]
        frequencies += np.bincount(entries, values, len(frequencies))
    return frequencies
