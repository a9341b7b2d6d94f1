"""The words that a corpus may define, and the sentences that do so."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import islice

import numpy as np

from kg_thesaurus.corpus.author_terms import NounPhrases
from kg_thesaurus.corpus.model import DEFINING
from kg_thesaurus.corpus.units import Units
from kg_thesaurus.corpus.word_lists import Pattern
from kg_thesaurus.text.defining import IN_GLOSSARY, Defining, raised

KEPT = 0.44  # the chance from which a defined term is kept however rare
MOST_NAMES = 1000  # that are kept so, the likeliest first, since any report says who someone is
# From this chance, the term may be long, or end in what is usually a verb: "Priming is a …"
SURELY_A_TERM, SHORT = 0.75, 3
# In text that explains, this share of the sentences has a cue of the chance OUTRIGHT or more. In
# news far fewer do, and there "is a" seldom defines: the odds fall in step, down to LEAST_ODDS.
EXPLAINING, OUTRIGHT, LEAST_ODDS = 0.004, 0.85, 0.2
_CODE = re.compile(r"[_.=<]|[a-z][A-Z]|0x")  # a list of options or fields is no list of terms
FEW_SENTENCES = 200  # too few to tell


class DefinedTerms:
    """Each Defining's term as a pattern of the corpus's entries. `kept` are the likelier ones."""

    def __init__(self, defining: Sequence[Defining], sentences: int, nouns: NounPhrases) -> None:
        outright = sum(one.chance >= OUTRIGHT or not one.is_worded for one in defining)
        share = (outright + EXPLAINING * FEW_SENTENCES) / (sentences + FEW_SENTENCES)
        odds = min(1, max(LEAST_ODDS, (share / EXPLAINING) ** 2))
        patterns = nouns.patterns({text for one in defining for text in one.phrases})
        fits = cache(nouns.is_noun_phrase)
        self._found: list[tuple[str, int, int, float]] = []
        self.kept: set[Pattern] = set()
        names: dict[Pattern, None] = {}
        for sentence, length, usual, phrases, is_worded in sorted(
            defining, key=lambda d: -d.chance
        ):
            chance = raised(usual, odds) if is_worded else usual
            is_listed, is_sure = chance >= IN_GLOSSARY and not is_worded, chance >= SURELY_A_TERM
            loose = is_sure and len(phrases) == 1 and phrases[0].isascii()
            known = filter(None, map(patterns.get, phrases))
            if not (pattern := next((p for p in known if is_listed or fits(p, loose=loose)), None)):
                continue
            self._found.append((nouns.key(pattern), sentence, length, chance))
            is_plain = (
                len(pattern) <= SHORT
                and nouns.is_compound(pattern)
                and not _CODE.search(phrases[-1])
            )
            if chance >= KEPT and fits(pattern, loose=loose) and (is_sure or is_plain):
                if nouns.is_name(pattern):
                    names[pattern] = None
                else:
                    self.kept.add(pattern)
        self.kept.update(islice(names, MOST_NAMES))

    def table(self, units: Units, word_of: np.ndarray) -> np.ndarray:
        """An array of DEFINING, for the terms that became words. `word_of` is by unit."""
        rows = [
            (word, *rest) for key, *rest in self._found if (word := units.word(key, word_of)) >= 0
        ]
        return np.array(rows, DEFINING)
