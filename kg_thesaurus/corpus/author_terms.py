"""The terms that a corpus's authors point out, and the labels of commands, which are not terms."""

import re
from collections.abc import Mapping
from functools import cache

import numpy as np

from kg_thesaurus.corpus.phrases import Tagged
from kg_thesaurus.corpus.units import Units, sum_by
from kg_thesaurus.corpus.word_lists import Pattern
from kg_thesaurus.terms.candidates import LONGEST
from kg_thesaurus.text.grammar import WordClass, words_of
from kg_thesaurus.text.marks import Mark
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech, Segmentation
from kg_thesaurus.text.tokens import tokenise

VERBAL = 0.5  # a word that is a verb more often than this may start a command
DETERMINED = 0.1  # a phrase that follows "the" or "a" this often is a thing, and no command
_WORDS = re.compile(r"[^\W_](?:[^\W_]|[ '・/.+#-])*")
_MAY_START = tuple(set(range(PartOfSpeech.SUFFIX)) - {PartOfSpeech.ADVERB})
_MAY_END = (PartOfSpeech.NOUN, PartOfSpeech.NAME, PartOfSpeech.SUFFIX)


class AuthorTerms:
    """The phrases that have a mark, as patterns of the corpus's entries.

    `listed` are those of glossaries. `kept` are those too, and the noun phrases in indexes,
    headings and bold. They are words however rare they are.
    """

    def __init__(
        self, marks: Mapping[tuple[int, str], int], tagged: Tagged, segmentation: Segmentation
    ) -> None:
        self._lexicon = lexicon = tagged.lexicon
        self._tagged, key_of = tagged, cache(lexicon.key)
        self._vague = words_of(lexicon.grammars, WordClass.VAGUE)
        joining = (words_of(lexicon.grammars, kind) for kind in (WordClass.LINK, WordClass.AND))
        self._links = frozenset.union(*joining)
        texts = sorted({text for _, text in marks if text.count(" ") < LONGEST})
        keys = {
            text: [key_of(token) for token in tokens]
            for text, tokens in zip(texts, tokenise(texts, segmentation), strict=True)
        }
        articles = lexicon.language.cues.determiners
        self._marks: list[tuple[int, str, int]] = []
        self.listed: set[Pattern] = set()
        self.kept: set[Pattern] = set()
        for (mark, text), uses in marks.items():
            own = keys.get(text, [])
            own = own[1:] if own and own[0] in articles else own
            self._marks.append((mark, "".join(own), uses))
            if mark > Mark.BOLD or not (0 < len(own) <= LONGEST and _WORDS.fullmatch(text)):
                continue
            if (pattern := tuple(lexicon.numbers.get(key, -1) for key in own)).count(-1):
                continue
            if mark == Mark.GLOSSARY and min(tagged.pos[list(pattern)]) <= LAST_CONTENT:
                self.listed.add(pattern)
            if pattern in self.listed or self._is_noun_phrase(pattern, mark):
                self.kept.add(pattern)

    def _is_noun_phrase(self, pattern: Pattern, mark: int) -> bool:
        """Judged by each word's usual part of speech, as a heading gives a tagger no context."""
        keys, pos = (
            [self._lexicon.keys[e] for e in pattern],
            self._tagged.pos[list(pattern)].tolist(),
        )
        inner = zip(keys[1:-1], pos[1:-1], strict=True)
        joints = [key for key, own in inner if own not in _MAY_START and own != PartOfSpeech.SUFFIX]
        is_named = mark <= Mark.TITLE  # an index or a whole page has it as its subject
        links = self._links if is_named else self._lexicon.language.cues.name_links
        return (
            pos[0] in _MAY_START
            and (pos[-1] in _MAY_END or (is_named and pos[-1] in _MAY_START[:4]))
            and len(joints) < 2
            and links.issuperset(joints)
            and keys[0] not in self._vague
        )

    def keys(self, patterns: set[Pattern]) -> set[str]:
        """The keys of the words that these patterns make."""
        return {"".join(self._lexicon.keys[entry] for entry in pattern) for pattern in patterns}

    def counts(self, units: Units, word_of: np.ndarray, size: int) -> np.ndarray:
        """Words by Mark: how often the whole word has it. `word_of` is by unit."""
        table = np.zeros((size, len(Mark)), np.float32)
        for mark, key, uses in self._marks:
            if key in units.numbers and (word := word_of[units.preferred[units.numbers[key]]]) >= 0:
                table[word, mark] += uses
        return table


def commands(units: Units, tagged: Tagged, tokens: np.ndarray) -> np.ndarray:
    """A mask of the units such as "Export Image": a verb with a capital, and its object.

    "The Crop tool" is written so too, but it is a whole noun phrase after a determiner.
    """
    lexicon, size = tagged.lexicon, len(units.keys)
    is_verb = lexicon.is_lemma & (tagged.verbal[lexicon.entry] > VERBAL)
    is_verb[is_verb] = [lexicon.written[t].istitle() for t in np.flatnonzero(is_verb).tolist()]
    starts, lengths, _ = units.matches
    as_command = np.bincount(units.of_match[is_verb[tokens[starts]]], minlength=size)
    chosen = np.flatnonzero((is_command := 2 * as_command > units.counts)[units.of_match])
    places = starts[chosen] - 1, starts[chosen] + lengths[chosen]
    before, after = (lexicon.entry[tokens.take(own, mode="clip")] for own in places)
    determiners = [lexicon.numbers.get(word, -1) for word in lexicon.language.cues.determiners]
    is_thing = np.isin(before, determiners) & (tagged.pos[after] > PartOfSpeech.NAME)
    return is_command & (sum_by(units.of_match[chosen], is_thing, size) < DETERMINED * as_command)
