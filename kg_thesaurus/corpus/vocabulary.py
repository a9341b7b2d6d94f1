"""From a stream of tokens to a Corpus: decide what the words are, and rewrite the text in them."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.corpus import defined_pairs, stream_passes, term_features, written_forms
from kg_thesaurus.corpus.author_terms import AuthorTerms, NounPhrases, commands
from kg_thesaurus.corpus.defined_terms import DefinedTerms
from kg_thesaurus.corpus.model import Corpus, Vocabulary
from kg_thesaurus.corpus.phrases import Tagged, tag_sample
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.corpus.stream import Stream
from kg_thesaurus.corpus.units import Units, sum_by
from kg_thesaurus.corpus.word_lists import Pattern, WordLists
from kg_thesaurus.errors import InputError
from kg_thesaurus.terms.termhood import shipped_model
from kg_thesaurus.text.languages import SEGMENTED, language_of
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech
from kg_thesaurus.text.repeats import repeated
from kg_thesaurus.text.tallies import tally
from kg_thesaurus.text.typography import standard

MOST_FUNCTION_WORDS = 1000  # kept as contexts of their own; rarer ones share a token
LEAST_PHRASE_COUNT = 3  # unless the user gives a least count
NAME_ALONE = 0.1  # a part of names is a word only if this share of its uses is outside them
_PUNCTUATED = re.compile(r"[,/()+:]")  # tokens that are joined by spaces would misspell these


def default_min_count(tokens: int) -> int:
    """1 for a page, 2 for 100 kB, 5 for 5 MB, 11 for 80 MB and 24 for 1 GB of text."""
    return 1 if tokens < 1000 else max(2, round((tokens / 1e6) ** 0.29 * 5))


def build_corpus(
    stream: Stream,
    settings: WordSettings,
    pinned: Sequence[str] = (),
    workers: Workers | None = None,
) -> Corpus:
    """Choose the words and rewrite the text in them. This overwrites the stream's tokens.

    The `pinned` words are kept however rare they are, and so are both forms of a definition.
    """
    tokens, sentences, workers = stream.tokens, stream.sentences, workers or Workers()
    if not len(tokens):
        raise InputError("The files have no words.")
    protected = {standard(term) for term in settings.protected or ()}
    lexicon = Lexicon(
        stream.types,
        tokens,
        sentences,
        settings.language,
        protected,
        lemmas=not settings.tokenised,
        workers=workers,
    )
    sought = settings.phrases is not False and not settings.tokenised
    form_pairs = stream.form_pairs if sought and not settings.terms else ()
    forms = sorted({form for _, _, one in form_pairs for form in (one.short, one.long)})
    shapes = np.where(lexicon.type_pos == PartOfSpeech.NUMBER, 0, lexicon.entry + 1)
    with workers.beside(lambda: repeated(tokens, sentences, shapes)) as marking:
        word_lists = WordLists(
            lexicon, settings, [*pinned, *defined_pairs.forms(form_pairs)], forms
        )
        sample = tag_sample(stream, lexicon, workers)
    repeats = marking.result()
    least = settings.min_count or default_min_count(len(tokens) - int(np.count_nonzero(repeats)))

    tagged = Tagged(sample, repeats, lexicon, word_lists.stopped)
    found, cohesion = tagged.phrases(
        (settings.min_count or max(LEAST_PHRASE_COUNT, least)) if sought else len(tokens) + 1,
        workers,
    )
    nouns, keeps_rare = NounPhrases(tagged, settings.segmentation), sought and not settings.terms
    authors = AuthorTerms(stream.marks if keeps_rare else {}, nouns)
    defined = DefinedTerms(stream.defining, len(sentences) - 1, nouns)
    kept = authors.kept | defined.kept if keeps_rare else set()
    word_lists.pinned |= set(map(nouns.key, authors.listed))
    phrases = [*found.patterns, *(word_lists.phrases if form_pairs else ())]
    phrases += [pattern for pattern in kept if len(pattern) > 1]
    patterns = sorted({*phrases, *word_lists.phrases, *_unhyphenated(lexicon, phrases)})
    units = Units(stream, repeats, tagged, word_lists, patterns, workers)
    is_word = _are_words(units, least, set(map(nouns.key, kept)), commands(units, tagged, tokens))
    vocabulary, word_of = _words(stream, lexicon, word_lists, units, is_word, least, forms)
    words = {form: units.word(word_lists.keys[form], word_of) for form in forms}

    # Tokens are the words, then the frequent function words, then one for each part of speech.
    size, pos = len(vocabulary.keys), units.pos
    functional = (pos > LAST_CONTENT) & (pos != PartOfSpeech.NUMBER) & (units.evidence >= least)
    others = units.by_frequency(functional)[:MOST_FUNCTION_WORDS]
    token_of = np.where(word_of >= 0, word_of, size + len(others) + pos.astype(np.int32))
    token_of[others] = size + np.arange(len(others))
    own = [units.numbers[key] for key in vocabulary.keys] + others
    token_pos = np.concatenate([pos[own], np.array(list(PartOfSpeech), np.int8)])
    matches = units.matches.starts, units.matches.lengths, token_of[units.of_match].astype(np.int64)
    every, widths, bounds = stream_passes.rewrite(
        tokens, sentences, repeats, token_of[units.of_type], matches
    )
    corpus = Corpus(
        vocabulary,
        tokens[: sentences[-1]],
        sentences,
        every,
        widths,
        bounds,
        stream.documents,
        token_pos,
        tally(tokens[: sentences[-1]], len(token_pos)),
        sum_by(token_of, units.evidence, len(token_pos)),
        np.zeros((size, 0)),
        [units.keys[unit] for unit in others] + [f"<{part.name.lower()}>" for part in PartOfSpeech],
        stream.files,
        stream.shards,
        defined_pairs.pairs(form_pairs, words),
        stream.labels,
        stream.layout.astype(np.int16),
    )
    corpus.defining = defined.table(corpus, units, word_of)
    corpus.aliases = defined.aliases(units, word_of)
    usual = term_features.usual_patterns(lexicon, units, word_of, size)
    vocabulary.parts = term_features.parts_of(usual, word_of[units.preferred[: len(lexicon.keys)]])
    marks = authors.counts(units, word_of, size)
    corpus.term_features = term_features.term_features(
        corpus, tagged, usual, found, cohesion, marks
    )
    vocabulary.termhood = shipped_model()(corpus.term_features).round(4).tolist()
    return corpus


def _unhyphenated(lexicon: Lexicon, patterns: Sequence[Pattern]) -> Iterator[Pattern]:
    """Each term that has a hyphenated part, as it is when written with spaces."""
    spaced: dict[int, Pattern] = {}
    used = np.flatnonzero(np.isin(lexicon.entry, list(set(chain.from_iterable(patterns)))))
    for type_, entry in zip(used.tolist(), lexicon.entry[used].tolist(), strict=True):
        if "-" in (written := lexicon.written[type_]):
            keys = [lexicon.key(part) for part in written.split("-") if part]
            if "".join(keys) == lexicon.keys[entry] and all(k in lexicon.numbers for k in keys):
                spaced[entry] = tuple(lexicon.numbers[key] for key in keys)
    for pattern in patterns:
        if not spaced.keys().isdisjoint(pattern):
            yield tuple(chain.from_iterable(spaced.get(entry, [entry]) for entry in pattern))


def _are_words(units: Units, least: int, marked: set[str], is_command: np.ndarray) -> np.ndarray:
    """A mask of the units that are used `least` times, or that an author or the user names."""
    is_word = units.evidence >= least
    is_word[units.preferred[[units.numbers[key] for key in marked]]] = True
    fragment = (units.outside < NAME_ALONE * units.evidence) & (units.outside < least)
    is_word &= ~(fragment & (units.pos == PartOfSpeech.NAME) & (units.evidence >= 10))  # Kong
    is_word &= (units.pos <= LAST_CONTENT) & (units.counts > 0) & ~is_command
    is_word[units.wanted] = True
    return is_word


def _words(
    stream: Stream,
    lexicon: Lexicon,
    word_lists: WordLists,
    units: Units,
    is_word: np.ndarray,
    least: int,
    defined_forms: Sequence[str],
) -> tuple[Vocabulary, np.ndarray]:
    """The vocabulary, and each unit's word in it, or -1."""
    if not (chosen := units.by_frequency(is_word)):
        if not units.counts[units.pos <= LAST_CONTENT].any():
            raise InputError("The text has only function words, numbers, signs and stop words.")
        raise InputError(f"No word is seen {least} times or more. Lower --min-count, or add text.")
    word_of = np.full(len(units.keys), -1, np.int32)
    word_of[chosen] = np.arange(len(chosen))
    matches, sentences = units.matches, stream.sentences
    initial = sentences[np.searchsorted(sentences, matches.starts)] == matches.starts
    forms = chain(
        written_forms.single_forms(lexicon, word_of[units.preferred]),
        written_forms.phrase_forms(
            lexicon, stream.tokens, initial, matches, word_of[units.of_match]
        ),
    )
    keys = [units.keys[unit] for unit in chosen]
    given = {word_lists.keys[form]: form for form in defined_forms if _PUNCTUATED.search(form)}
    given = {key: form for key, form in given.items() if key not in lexicon.numbers}
    spellings = written_forms.choose(forms, keys, given | word_lists.texts, lexicon.language)

    # Units that are written alike are one word too, whatever the analyser made of them.
    texts: dict[str, int] = {}
    word_of[chosen] = [texts.setdefault(own[0], len(texts)) for own in spellings]
    leaders = np.unique(word_of[chosen], return_index=True)[1].tolist()
    keys, spellings = [keys[i] for i in leaders], [spellings[i] for i in leaders]
    for variant, key in word_lists.variants.items():
        if (word := word_of[units.numbers[key]]) >= 0 and variant not in spellings[word]:
            spellings[word].append(variant)
    counts = sum_by(word_of[is_word], units.counts[is_word], len(keys)).tolist()
    heads = dict(zip(units.of_pattern.tolist(), (p[-1] for p in units.patterns), strict=True))
    main = lexicon.language.tag
    tags = [main if tag == SEGMENTED else tag for tag in lexicon.entry_language]
    tags += [main] * (len(units.keys) - len(tags))
    languages = [
        language_of(text, tags[heads.get(unit, unit)])
        for text, unit in zip(texts, (chosen[i] for i in leaders), strict=True)
    ]
    words = keys, list(texts), spellings, counts, languages
    return Vocabulary(*words, main, least, word_lists.terms), word_of
