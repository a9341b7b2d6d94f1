"""The terms that a corpus's authors point out, and the labels of commands, which are not terms."""

import re
from collections.abc import Iterable, Mapping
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


class NounPhrases:
    """Turns phrases that stand without a context into patterns of a corpus's entries."""

    def __init__(self, tagged: Tagged, segmentation: Segmentation) -> None:
        self._lexicon = lexicon = tagged.lexicon
        self._pos, self._segmentation = tagged.pos.tolist(), segmentation
        vague = (WordClass.VAGUE, WordClass.EMPTY_NOUN)
        self._vague, self._empty = (words_of(lexicon.grammars, kind) for kind in vague)
        joining = (words_of(lexicon.grammars, kind) for kind in (WordClass.LINK, WordClass.AND))
        self._links = frozenset.union(*joining)

    def patterns(self, phrases: Iterable[str]) -> dict[str, Pattern]:
        """For those that are short, and made of words that the corpus has; without an article."""
        lexicon, key_of, found = self._lexicon, cache(self._lexicon.key), {}
        texts = sorted(text for text in phrases if text.count(" ") < LONGEST)
        for text, tokens in zip(texts, tokenise(texts, self._segmentation), strict=True):
            keys = list(map(key_of, tokens))
            keys = keys[1:] if keys and keys[0] in lexicon.language.cues.determiners else keys
            if 0 < len(keys) <= LONGEST and all(key in lexicon.numbers for key in keys):
                found[text] = tuple(lexicon.numbers[key] for key in keys)
        return found

    def key(self, pattern: Pattern) -> str:
        """The key of the word that a pattern makes."""
        return "".join(self._lexicon.keys[entry] for entry in pattern)

    def has_content(self, pattern: Pattern) -> bool:
        """Whether any of it is a content word."""
        return any(self._pos[entry] <= LAST_CONTENT for entry in pattern)

    def starts_plainly(self, pattern: Pattern) -> bool:
        """Whether it starts with a noun or an adjective."""
        return self._pos[pattern[0]] in (*_MAY_END, PartOfSpeech.ADJECTIVE)

    def is_name(self, pattern: Pattern) -> bool:
        """Whether it ends in a name."""
        return bool(self._pos[pattern[-1]] == PartOfSpeech.NAME)

    def is_noun_phrase(self, pattern: Pattern, *, loose: bool) -> bool:
        """Judged by each word's usual part of speech. `loose` is for what is surely a subject."""
        keys, pos = [self._lexicon.keys[e] for e in pattern], [self._pos[e] for e in pattern]
        inner = zip(keys[1:-1], pos[1:-1], strict=True)
        cues = self._lexicon.language.cues
        joints = [
            k for k, own in inner if own not in _MAY_START + _MAY_END and k not in cues.clitics
        ]
        return (
            pos[0] in _MAY_START
            and (pos[-1] in _MAY_END or (loose and pos[-1] in _MAY_START[:4]))
            and len(joints) < 2
            and (self._links if loose else cues.name_links).issuperset(joints)
            and keys[0] not in self._vague
            and not (keys[0] in self._empty and (joints or len(keys) == 1))
        )


class AuthorTerms:
    """The phrases that have a mark, as patterns of the corpus's entries.

    `listed` are those of glossaries. `kept` are those too, and the noun phrases in indexes,
    headings and bold. They are words however rare they are.
    """

    def __init__(self, marks: Mapping[tuple[int, str], int], phrases: NounPhrases) -> None:
        patterns = phrases.patterns({text for _, text in marks})
        self._marks: list[tuple[int, str, int]] = []
        self.listed: set[Pattern] = set()
        self.kept: set[Pattern] = set()
        for (mark, text), uses in marks.items():
            if not (pattern := patterns.get(text)):
                continue
            self._marks.append((mark, phrases.key(pattern), uses))
            if mark > Mark.BOLD or not _WORDS.fullmatch(text):
                continue
            if mark == Mark.GLOSSARY and phrases.has_content(pattern):
                self.listed.add(pattern)
            if pattern in self.listed or phrases.is_noun_phrase(pattern, loose=mark <= Mark.TITLE):
                self.kept.add(pattern)

    def counts(self, units: Units, word_of: np.ndarray, size: int) -> np.ndarray:
        """Words by Mark: how often the whole word has it. `word_of` is by unit."""
        table = np.zeros((size, len(Mark)), np.float32)
        for mark, key, uses in self._marks:
            if (word := units.word(key, word_of)) >= 0:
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
