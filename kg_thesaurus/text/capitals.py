"""What capitals mean: a name, an acronym, a heading, or shouting."""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.text.languages import Language
from kg_thesaurus.text.lemmas import CorpusUsage

# The shapes of a token.
OTHER, MINOR, LOWER, TITLE, UPPER, STOP, BRACKET = range(7)
_MARKS = {".": STOP, "。": STOP, "(": BRACKET}
_LONGEST_ACRONYM = 5  # letters, of one that is spelt like a common word


class Contexts(NamedTuple):
    """By type, how often it is found in each kind of place."""

    total: np.ndarray
    inner: np.ndarray  # not at the start of a sentence
    after_determiner: np.ndarray
    after_article: np.ndarray
    in_heading: np.ndarray  # of the inner ones: in a line where every main word has a capital
    quiet: np.ndarray  # in capitals, among words that are not
    quiet_after_determiner: np.ndarray
    bracketed: np.ndarray  # quiet, and after an opening bracket


def shape(written: str) -> int:
    """How a token is capitalised. The caller tells MINOR, a function word, from LOWER."""
    if written.islower():
        return LOWER
    if written.isupper() and len(written) > 1:
        return UPPER
    return TITLE if written[:1].isupper() else _MARKS.get(written, OTHER)


def count_contexts(
    tokens: np.ndarray,
    sentences: np.ndarray,
    cues: np.ndarray,
    shapes: np.ndarray,
    workers: Workers,
) -> Contexts:
    """By type, `cues` is 2 for an indefinite article and 1 for other determiners."""
    parts = workers.spans(lambda span: _count(tokens, span, cues, shapes), sentences)
    return Contexts(*reduce(operator.iadd, parts).T)


@kernel
def _count(
    tokens: np.ndarray, sentences: np.ndarray, cues: np.ndarray, shapes: np.ndarray
) -> np.ndarray:
    counts = np.zeros((len(cues), 8), np.int64)
    for s in range(len(sentences) - 1):
        start, end = sentences[s], sentences[s + 1]
        lower = minor = capitals = 0
        for i in range(start, end):
            own = shapes[tokens[i]]
            lower += own == LOWER
            minor += own == MINOR
            capitals += (own == TITLE) | (own == UPPER)
        heading = lower == 0 and capitals > 0 and (minor == 0 or shapes[tokens[end - 1]] != STOP)
        for i in range(start, end):
            token = tokens[i]
            counts[token, 0] += 1
            cue, before = 0, OTHER
            if i > start:
                cue, before = cues[tokens[i - 1]], shapes[tokens[i - 1]]
                counts[token, 1] += 1
                counts[token, 2] += cue > 0
                counts[token, 3] += cue > 1
                counts[token, 4] += heading
            if shapes[token] == UPPER and lower + minor > 0 and before != UPPER:  # noqa: SIM102
                if i + 1 == end or shapes[tokens[i + 1]] != UPPER:
                    counts[token, 5] += 1
                    counts[token, 6] += cue > 0
                    counts[token, 7] += before == BRACKET
    return counts


def acronyms(
    written: Sequence[str], contexts: Contexts, language: Language, corpus: CorpusUsage
) -> set[str]:
    """The tokens in capitals that are not the common words they look like: LED, WHO, AIDS.

    Such a token stands among lower-case words. It is not emphasis, because it is a noun where the
    common word is not, or has capitals far more often than this corpus's emphasis explains.
    """
    rows = [
        (written[i], word, Contexts(*(column[i] for column in contexts)))
        for i in np.flatnonzero(contexts.quiet).tolist()
        if written[i].isalpha()
        if language.is_function_word(word := written[i].lower())
        or (corpus.lemmatise and language.is_common_word(word))
    ]
    stressed = sum(int(own.quiet) for token, _, own in rows if len(token) > _LONGEST_ACRONYM)
    long = sum(use.total for word, use in corpus.words.items() if len(word) > _LONGEST_ACRONYM)
    emphasis = stressed / max(1, long)
    found = set()
    for token, word, own in rows:
        if len(token) > _LONGEST_ACRONYM or own.quiet < 0.3 * own.total:
            continue
        usage = corpus.of(word)
        usual = (usage.after_determiner - own.after_determiner) / max(1, usage.total - own.total)
        nominal = own.quiet_after_determiner > (0.1 + 3 * usual) * own.quiet
        unexplained = own.quiet > 50 * emphasis * usage.total
        if language.is_function_word(word):
            pronoun = unexplained and word in language.cues.pronouns
            apart = nominal or pronoun or (own.quiet > 2 and own.quiet > 0.2 * usage.total)
        elif own.total > 0.7 * usage.total:
            apart = own.quiet > 1 or nominal or own.bracketed > 0 or unexplained
        else:
            apart = len(token) < _LONGEST_ACRONYM and (nominal or unexplained)
        if apart:
            found.add(token)
    return found
