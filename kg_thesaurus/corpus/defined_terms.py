"""The words that a corpus may define, and the sentences that do so."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from kg_thesaurus.corpus.author_terms import NounPhrases
from kg_thesaurus.corpus.model import DEFINING, Corpus
from kg_thesaurus.corpus.units import Units
from kg_thesaurus.corpus.word_lists import Pattern
from kg_thesaurus.text.defining import IN_GLOSSARY, Defining, raised
from kg_thesaurus.text.grammar import WordClass
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

KEPT = 0.44  # the chance from which a defined term is kept however rare
MOST_NAMES = 1000  # that are kept so, the likeliest first, since any report says who someone is
# From this chance, the term may be long, or end in what is usually a verb: "Priming is a …"
SURELY_A_TERM, SHORT = 0.75, 3
# In text that explains, this share of the sentences has a cue of the chance OUTRIGHT or more. In
# news far fewer do, and there "is a" seldom defines: the odds fall in step, down to LEAST_ODDS.
EXPLAINING, OUTRIGHT, LEAST_ODDS = 0.004, 0.85, 0.2
_CODE = re.compile(r"[_.=<]|[a-z][A-Z]|0x")  # a list of options or fields is no list of terms
# A term that first appears as a subject is often being introduced, whatever the verb. Only so many
# of the first tokens are read for that, and so many must follow it in its sentence.
INTRODUCED, EARLY, LONG_SENTENCE = 0.42, 2_000_000, 8
FEW_SENTENCES = 200  # too few to tell


class DefinedTerms:
    """Each Defining's term as a pattern of the corpus's entries. `kept` are the likelier ones."""

    def __init__(self, defining: Sequence[Defining], sentences: int, nouns: NounPhrases) -> None:
        outright = sum(one.chance >= OUTRIGHT or not one.is_worded for one in defining)
        share = (outright + EXPLAINING * FEW_SENTENCES) / (sentences + FEW_SENTENCES)
        self._odds = odds = min(1, max(LEAST_ODDS, (share / EXPLAINING) ** 2))
        patterns = nouns.patterns({text for one in defining for text in one.phrases})
        fits = cache(nouns.is_noun_phrase)
        self._found: list[tuple[str, int, int, float]] = []
        self.kept: set[Pattern] = set()
        names: dict[Pattern, None] = {}
        for sentence, length, usual, phrases, is_worded, is_title in sorted(
            defining, key=lambda d: -d.chance
        ):
            chance = raised(usual, odds) if is_worded else usual
            is_listed, is_sure = chance >= IN_GLOSSARY and not is_worded, chance >= SURELY_A_TERM
            loose = is_sure and len(phrases) == 1 and phrases[0].isascii()
            known = [pattern for pattern in map(patterns.get, phrases) if pattern]
            # In "they favour majority rule", the verb is no part of the term.
            known = [p for p in known if len(p) > 1 and nouns.starts_plainly(p)][:1] + known
            if not (
                pattern := next(
                    (p for p in known if is_listed or is_title or fits(p, loose=loose)), None
                )
            ):
                continue
            self._found.append((nouns.key(pattern), sentence, length, chance))
            is_plain = len(pattern) <= SHORT and not _CODE.search(phrases[-1])
            if chance >= KEPT and (
                is_title or (fits(pattern, loose=loose) and (is_sure or is_plain))
            ):
                if is_title or nouns.is_name(pattern):
                    names[pattern] = None
                else:
                    self.kept.add(pattern)
        self.kept.update(islice(names, MOST_NAMES))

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
