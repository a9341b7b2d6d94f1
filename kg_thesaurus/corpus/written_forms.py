"""Choose how each word is written, from the ways in which the corpus writes it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.text.languages import Language
from kg_thesaurus.text.lemmas import is_elision
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.normalise import CJK
from kg_thesaurus.text.sequence_search import SequenceMatches
from kg_thesaurus.text.tallies import grouped, tally

MOST_FORMS = 16


class WrittenForm(NamedTuple):
    """One way in which the corpus writes a word, with its counts."""

    word: int
    text: str
    count: int  # type: ignore[assignment]
    inner: int  # of them, not at the start of a sentence, where a capital says nothing
    is_lemma: bool


def single_forms(lexicon: Lexicon, word_of_entry: np.ndarray) -> Iterator[WrittenForm]:
    """The forms that are one token."""
    words = word_of_entry[lexicon.entry]
    chosen = np.flatnonzero(words >= 0)
    texts = (lexicon.written[i] for i in chosen.tolist())
    columns = (
        column[chosen].tolist() for column in (lexicon.counts, lexicon.inner, lexicon.is_lemma)
    )
    return map(WrittenForm, words[chosen].tolist(), texts, *columns)


def phrase_forms(
    lexicon: Lexicon,
    tokens: np.ndarray,
    initial: np.ndarray,
    matches: SequenceMatches,
    words: np.ndarray,
) -> Iterator[WrittenForm]:
    """The forms that are several tokens.

    `words` and `initial` say, for each match, which word it is and whether it starts a sentence.
    """
    codes = _codes(tokens, matches.starts, matches.lengths, words)
    first, group = grouped(codes)
    counts, inner = tally(group, len(first)), tally(group[~initial], len(first))
    order = np.argsort(codes[first])
    order = order[words[first[order]] >= 0]
    rows = (column[first[order]].tolist() for column in (words, matches.starts, matches.lengths))
    columns = zip(*rows, counts[order].tolist(), inner[order].tolist(), strict=True)
    for word, start, length, count, inside in columns:
        types = tokens[start : start + length].tolist()
        text = joined([lexicon.written[t] for t in types], lexicon.language)
        yield WrittenForm(word, text, count, inside, bool(lexicon.is_lemma[types[-1]]))


@kernel
def _codes(
    tokens: np.ndarray, starts: np.ndarray, lengths: np.ndarray, words: np.ndarray
) -> np.ndarray:
    """For each match, a hash of its word and its tokens."""
    codes = words.astype(np.uint64)
    for m in range(len(codes)):
        for i in range(starts[m], starts[m] + lengths[m]):
            codes[m] = codes[m] * np.uint64(0x9E3779B97F4A7C15) + np.uint64(tokens[i] + 1)
    return codes


def joined(parts: Sequence[str], language: Language) -> str:
    """The tokens as one text, with spaces where the language writes them."""
    text = " ".join(parts)
    if text.isascii() and "'" not in text:
        return text
    text = parts[0]
    for before, part in pairwise(parts):
        close = CJK.match(text[-1]) or CJK.match(part[0]) or part in language.cues.clitics
        close = close or is_elision(before)
        text += part if close else f" {part}"
    return text


def choose(
    forms: Iterator[WrittenForm], keys: Sequence[str], given: Mapping[str, str], language: Language
) -> list[list[str]]:
    """Each word's forms, with the one to show first. `given` fixes texts by key."""
    by_word: list[list[WrittenForm]] = [[] for _ in keys]
    for form in forms:
        by_word[form.word].append(form)
    spellings = []
    for key, own in zip(keys, by_word, strict=True):
        totals: dict[str, int] = {}
        for form in own:
            totals[form.text] = totals.get(form.text, 0) + form.count
        seen = sorted(sorted(totals), key=totals.__getitem__, reverse=True)
        text = given.get(key) or _best(own, language)
        spellings.append(list(dict.fromkeys([text, *seen]))[:MOST_FORMS])
    return spellings


def _best(forms: list[WrittenForm], language: Language) -> str:
    """The commonest spelling of the lemma, if that is not rare, in its case inside sentences."""
    form = forms[0]
    if len(forms) > 1:
        share = 0.2 if " " in form.text else 0.03
        lemma = sum(f.count for f in forms if f.is_lemma) >= share * sum(f.count for f in forms)

        spelt: Counter[str] = Counter()  # "Layers dialog" and "Layers Dialog" are one spelling
        for own in forms:
            spelt[own.text.lower()] += own.count

        def order(form: WrittenForm) -> tuple[bool, int, int, int, bool, str]:
            shouted = form.text.isupper()
            weight = 1 if form.text[0].isupper() and not shouted else 3  # as in a title
            uses = -spelt[form.text.lower()], -weight * form.inner, -form.count
            return form.is_lemma != lemma, *uses, shouted, form.text

        form = min(forms, key=order)
    text = form.text
    unsure = not form.inner and len(text) > 1 and text == text.capitalize()
    return text.lower() if unsure and language.is_common_word(text.lower().split()[0]) else text
