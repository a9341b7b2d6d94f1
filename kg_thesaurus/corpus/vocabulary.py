"""From a stream of tokens to a Corpus: decide what the words are, and rewrite the text in them."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from kg_thesaurus.corpus import spelling
from kg_thesaurus.corpus.model import Corpus, Vocabulary
from kg_thesaurus.corpus.rewriting import rewrite
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.corpus.stream import Stream
from kg_thesaurus.corpus.units import Units, sum_by
from kg_thesaurus.corpus.word_lists import Pattern, WordLists
from kg_thesaurus.errors import InputError
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.matching import match
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech
from kg_thesaurus.text.phrases import find_phrases
from kg_thesaurus.text.repeats import repeated

MOST_FUNCTION_WORDS = (
    1000  # kept as contexts of their own; rarer ones share a token by part of speech
)
LEAST_PHRASE_COUNT = 5


def default_min_count(tokens: int) -> int:
    """1 for a page, 2 for 100 kB, 5 for 5 MB, 11 for 80 MB and 24 for 1 GB of English."""
    return 1 if tokens < 1000 else max(2, round((tokens / 1e6) ** 0.29 * 5))


def build_corpus(stream: Stream, settings: WordSettings, pinned: Sequence[str] = ()) -> Corpus:
    """Choose the words and rewrite the text in them. This overwrites the stream's tokens."""
    tokens, sentences = stream.tokens, stream.sentences
    if not len(tokens):
        raise InputError("The files have no words.")
    protected = {fold(term) for term in settings.protected}
    lexicon = Lexicon(
        stream.types, tokens, sentences, settings.language, protected, lemmas=not settings.tokenised
    )
    word_lists = WordLists(lexicon, settings, pinned)
    numeric = lexicon.type_pos == PartOfSpeech.NUMBER
    repeats = repeated(tokens, sentences, np.where(numeric, 0, lexicon.entry + 1))
    least = settings.min_count or default_min_count(len(tokens) - int(repeats.sum()))
    mentions = word_lists.mentions(tokens, sentences)
    patterns = {*word_lists.phrases, *word_lists.pinned_phrases}
    if settings.phrases and not settings.tokenised:
        patterns.update(
            _phrases(stream, repeats, lexicon, word_lists, max(LEAST_PHRASE_COUNT, least))
        )
    units = Units(stream, repeats, lexicon, word_lists, sorted(patterns))
    vocabulary, word_of = _words(stream, lexicon, word_lists, units, least)

    # Tokens are the words, then the frequent function words, then one for each part of speech.
    size, pos = len(vocabulary.keys), units.pos
    functional = (pos > LAST_CONTENT) & (pos != PartOfSpeech.NUMBER) & (units.evidence >= least)
    others = units.by_frequency(functional)[:MOST_FUNCTION_WORDS]
    token_of = np.where(word_of >= 0, word_of, size + len(others) + pos.astype(np.int32))
    token_of[others] = size + np.arange(len(others))
    own = [units.numbers[key] for key in vocabulary.keys] + others
    token_pos = np.concatenate([pos[own], np.array(list(PartOfSpeech), np.int8)])
    joined = (
        units.matches.starts,
        units.matches.lengths,
        token_of[units.of_match].astype(np.int64),
    )
    length = rewrite(tokens, sentences, repeats, token_of[units.of_type], *joined)
    return Corpus(
        vocabulary,
        tokens[:length],
        sentences,
        stream.documents,
        token_pos,
        sum_by(token_of, units.evidence, len(token_pos)),
        mentions,
        [units.keys[unit] for unit in others] + [f"<{part.name.lower()}>" for part in PartOfSpeech],
        stream.files,
        stream.shards,
    )


def _phrases(
    stream: Stream, repeats: np.ndarray, lexicon: Lexicon, word_lists: WordLists, least: int
) -> list[Pattern]:
    """The terms that are found, less those that longer ones leave too rare."""
    found = word_lists.compatible(
        find_phrases(stream.tokens, stream.sentences, repeats, lexicon, least)
    )
    patterns = sorted({*found, *word_lists.phrases})
    matches = match(stream.tokens, stream.sentences, lexicon.entry, patterns)
    counts = np.bincount(matches.patterns, ~repeats[matches.starts], len(patterns))
    return [pattern for pattern, count in zip(patterns, counts, strict=True) if count >= least]


def _words(
    stream: Stream, lexicon: Lexicon, word_lists: WordLists, units: Units, least: int
) -> tuple[Vocabulary, np.ndarray]:
    """The vocabulary, and each unit's word in it, or -1."""
    is_word = (units.pos <= LAST_CONTENT) & (units.evidence >= least)
    is_word[units.wanted] = True
    pinned = [units.numbers[key] for key in word_lists.pinned if key in units.numbers]
    is_word[pinned] |= (units.pos[pinned] <= LAST_CONTENT) & (units.counts[pinned] > 0)
    if not (chosen := units.by_frequency(is_word)):
        raise InputError(f"No word is seen {least} times or more. Lower --min-count, or add text.")
    word_of = np.full(len(units.keys), -1, np.int32)
    word_of[chosen] = np.arange(len(chosen))
    matches, sentences = units.matches, stream.sentences
    initial = sentences[np.searchsorted(sentences, matches.starts)] == matches.starts
    forms = chain(
        spelling.single_forms(lexicon, word_of[units.preferred], units.alone_by_type),
        spelling.phrase_forms(lexicon, stream.tokens, initial, matches, word_of[units.of_match]),
    )
    keys = [units.keys[unit] for unit in chosen]
    spellings = spelling.choose(forms, keys, word_lists.texts, lexicon.language)

    # Units that are written alike are one word too, whatever the analyser made of them.
    texts: dict[str, int] = {}
    word_of[chosen] = [texts.setdefault(own[0], len(texts)) for own in spellings]
    leaders = np.unique(word_of[chosen], return_index=True)[1].tolist()
    keys, spellings = [keys[i] for i in leaders], [spellings[i] for i in leaders]
    for variant, key in word_lists.variants.items():
        if (word := word_of[units.numbers[key]]) >= 0 and variant not in spellings[word]:
            spellings[word].append(variant)
    counts = sum_by(word_of[is_word], units.counts[is_word], len(keys)).tolist()
    return Vocabulary(
        keys, list(texts), spellings, counts, lexicon.language.tag, least, word_lists.terms
    ), word_of
