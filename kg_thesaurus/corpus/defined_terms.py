"""The words that a corpus may define or give another name, and the sentences that do so."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from kg_thesaurus.corpus.author_terms import NounPhrases
from kg_thesaurus.corpus.model import ALIAS, DEFINING, Corpus
from kg_thesaurus.corpus.units import Units
from kg_thesaurus.corpus.word_lists import Pattern
from kg_thesaurus.text.defining import IN_GLOSSARY, OUTRIGHT, Defining, raised
from kg_thesaurus.text.grammar import WordClass
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

KEPT = 0.44  # the chance from which a defined term is kept however rare
KEPT_ALIAS = 0.7  # and that from which both of its names are
MOST_NAMES = 1000  # that are kept so, the likeliest first, since any report says who someone is
# From this chance, the term may be long, or end in what is usually a verb: "Priming is a …"
SURELY_A_TERM, SHORT = 0.75, 3
# In text that explains, this share of the sentences has a cue of the chance OUTRIGHT or more. In
# news far fewer do, and there "is a" seldom defines: the odds fall in step, down to LEAST_ODDS.
EXPLAINING, LEAST_ODDS = 0.004, 0.2
_CODE = re.compile(r"[_.=<]|[a-z][A-Z]|0x")  # a list of options or fields is no list of terms
# A term that first appears as a subject is often being introduced, whatever the verb. Only so many
# of the first tokens are read for that, and so many must follow it in its sentence.
INTRODUCED, EARLY, LONG_SENTENCE = 0.42, 2_000_000, 8
FEW_SENTENCES = 200  # too few to tell


class DefinedTerms:
    """Each Defining's term as a pattern of the corpus's entries. `kept` are the likelier ones."""

    def __init__(self, defining: Sequence[Defining], sentences: int, nouns: NounPhrases) -> None:
        defining = sorted(defining, key=lambda one: -one.chance)
        outright = sum(
            (one.chance >= OUTRIGHT or not one.is_worded) and not one.others for one in defining
        )
        share = (outright + EXPLAINING * FEW_SENTENCES) / (sentences + FEW_SENTENCES)
        self._odds = min(1, max(LEAST_ODDS, (share / EXPLAINING) ** 2))
        self._nouns, self._fits = nouns, cache(nouns.is_noun_phrase)
        self._patterns = nouns.patterns({t for d in defining for t in (*d.phrases, *d.others)})
        self._found: list[tuple[str, int, int, float]] = []
        self._aliases: list[tuple[list[str], list[str], int, float]] = []
        self.kept: set[Pattern] = set()
        self._names: dict[Pattern, None] = {}
        for one in defining:
            (self._add_alias if one.others else self._add_definition)(one)
        self.kept.update(islice(self._names, MOST_NAMES))

    def _add_definition(self, one: Defining) -> None:
        phrases, chance = one.phrases, raised(one.chance, self._odds if one.is_worded else 1)
        is_sure = chance >= SURELY_A_TERM
        loose = is_sure and len(phrases) == 1 and phrases[0].isascii()
        is_whole = one.is_title or (chance >= IN_GLOSSARY and not one.is_worded)
        for pattern in self._terms(phrases, loose=loose, is_whole=is_whole)[:1]:
            self._found.append((self._nouns.key(pattern), one.sentence, one.length, chance))
            is_plain = is_sure or (len(pattern) <= SHORT and not _CODE.search(phrases[-1]))
            if chance >= KEPT and (one.is_title or (is_plain and self._fits(pattern, loose=loose))):
                self._keep(pattern, is_title=one.is_title)

    def _add_alias(self, one: Defining) -> None:
        is_kept = one.chance >= KEPT_ALIAS
        sides = [
            self._terms(own, loose=is_kept and len(own) == 1) for own in (one.phrases, one.others)
        ]
        if all(sides):
            a, b = (list(map(self._nouns.key, side)) for side in sides)
            self._aliases.append((a, b, one.sentence, one.chance))
            for side in sides if is_kept else ():
                self._keep(side[0])

    def _terms(
        self, phrases: Sequence[str], *, loose: bool, is_whole: bool = False
    ) -> list[Pattern]:
        """The noun phrases, the likeliest first. "Favour majority rule" is less so than its end."""
        known = [pattern for pattern in map(self._patterns.get, phrases) if pattern]
        known = [p for p in known if len(p) > 1 and self._nouns.starts_plainly(p)][:1] + known
        return [p for p in known if is_whole or self._fits(p, loose=loose)]

    def _keep(self, pattern: Pattern, *, is_title: bool = False) -> None:
        if is_title or self._nouns.is_name(pattern):
            self._names[pattern] = None
        else:
            self.kept.add(pattern)

    def aliases(self, units: Units, word_of: np.ndarray) -> np.ndarray:
        """An array of ALIAS, the likeliest first, for the terms that became two words."""

        def first_word(keys: list[str]) -> int:
            return next((word for key in keys if (word := units.word(key, word_of)) >= 0), -1)

        rows = [(first_word(a), first_word(b), *rest) for a, b, *rest in self._aliases]
        return np.array([row for row in rows if min(row[:2]) >= 0 and row[0] != row[1]], ALIAS)

    def table(self, corpus: Corpus, units: Units, word_of: np.ndarray) -> np.ndarray:
        """An array of DEFINING, for the terms that became words. `word_of` is by unit."""
        rows = [
            (word, *rest) for key, *rest in self._found if (word := units.word(key, word_of)) >= 0
        ]
        chance = raised(INTRODUCED, self._odds)
        rows += [(word, sentence, 1, chance) for word, sentence in _introductions(corpus)]
        return np.array(rows, DEFINING)


def _introductions(corpus: Corpus) -> Iterator[tuple[int, int]]:
    """Each noun whose first use is as the subject of a long sentence, with that sentence."""
    tokens, sentences = corpus.tokens[:EARLY], corpus.sentences
    first = np.full(len(corpus.pos), -1)
    first[tokens[::-1]] = np.arange(len(tokens))[::-1]
    words = np.flatnonzero(((first >= 0) & (corpus.pos == PartOfSpeech.NOUN))[: corpus.size])
    places = first[words]
    numbers = np.searchsorted(sentences, places, "right") - 1
    starts, after = sentences[numbers], tokens.take(places + 1, mode="clip")
    has_article = np.isin(tokens[starts], corpus.tokens_of(WordClass.ARTICLE))
    acts = corpus.pos[after] == PartOfSpeech.VERB
    acts |= np.isin(after, corpus.tokens_of(WordClass.COPULA))
    chosen = (places == starts + has_article) & acts
    chosen &= sentences[numbers + 1] - places > LONG_SENTENCE
    return zip(words[chosen].tolist(), numbers[chosen].tolist(), strict=True)
